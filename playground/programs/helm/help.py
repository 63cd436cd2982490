"""Help, in helm's layout, from each command's declaration."""

from collections.abc import Iterable

from playground.programs.helm import flags
from playground.programs.helm.dispatch import Found
from playground.programs.kubectl.flags import Flag

_UNSIMULATED = " (not simulated here)"
_VALUE_NAMES = {"bool": "", "slice": " strings", "array": " stringArray"}


def usage_line(found: Found) -> str:
    ending = "[command]" if found.command.subcommands else "[flags]"
    return " ".join(filter(None, [found.path, found.command.usage, ending]))


def help_text(found: Found) -> str:
    command = found.command
    sections = [f"{command.summary}.\n", f"Usage:\n  {usage_line(found)}\n"]
    if command.aliases:
        sections.append(f"Aliases:\n  {', '.join([command.name, *command.aliases])}\n")
    if command.subcommands:
        rows = (
            f"  {it.name:11} {it.summary}{'' if it.run or it.subcommands else _UNSIMULATED}\n"
            for it in command.subcommands
        )
        sections.append(f"Available Commands:\n{''.join(rows)}")
    if command.flags:
        sections.append(f"Flags:\n{_flag_list(command.flags)}")
    sections.append(f"Global Flags:\n{_flag_list(flags.GLOBAL)}")
    if command.subcommands:
        sections.append(f'Use "{found.path} [command] --help" for more information about a command.\n')
    return "\n".join(sections)


def _flag_list(declared: Iterable[Flag]) -> str:
    shown = {flag.name: flag for flag in declared if not flag.hidden and not flag.deprecated}
    heads = {
        name: f"{f'-{flag.short},' if flag.short else '   '} --{name}{_VALUE_NAMES.get(flag.type, f' {flag.type}')}"
        for name, flag in sorted(shown.items())
    }
    width = max(map(len, heads.values()))
    return "".join(
        f"  {head:{width}}   {shown[name].help}{'' if shown[name].simulated else _UNSIMULATED}\n"
        for name, head in heads.items()
    )
