"""Help, in kubectl's layout, from each command's declaration."""

from collections.abc import Iterable, Sequence
from textwrap import indent

from playground.machinery.go.durations import format_duration
from playground.programs.kubectl import verbs
from playground.programs.kubectl.command import KubectlCommand
from playground.programs.kubectl.dispatch import ROOT, Found
from playground.programs.kubectl.flags import Flag

_MORE_HELP = 'Use "{path} <command> --help" for more information about a given command.\n'
_MORE_OPTIONS = 'Use "kubectl options" for a list of global command-line options (applies to all commands).\n'
_MIN_NAME_WIDTH = 11
_UNSIMULATED = " (not simulated here)"


def help_text(found: Found) -> str:
    command = found.command
    sections = [(command.description or f"{command.summary}.").strip() + "\n"]
    if command.aliases:
        sections.append(f"Aliases:\n{', '.join([command.name, *command.aliases])}\n")
    if command.examples:
        examples = (f"  # {purpose}\n{indent(line, '  ')}\n" for purpose, line in command.examples)
        sections.append("Examples:\n" + "  \n".join(examples))
    if command is ROOT:
        groups = {title: [verbs.load(verb) for verb in names] for title, names in verbs.GROUPS.items()}
    else:
        subcommands = sorted(command.subcommands, key=lambda each: each.name)
        groups = {"Available Commands": subcommands} if subcommands else {}
    width = max([_MIN_NAME_WIDTH, *(len(each.name) for members in groups.values() for each in members)])
    sections += [_command_list(title, members, width) for title, members in groups.items()]
    if options := flag_list(command.flags):
        sections.append(f"Options:\n{options}")
    sections.append(f"Usage:\n  {' '.join(filter(None, [found.path, command.usage]))} [options]\n")
    sections.append((_MORE_HELP.format(path=found.path) if groups else "") + _MORE_OPTIONS)
    return "\n".join(sections)


def flag_list(flags: Iterable[Flag]) -> str:
    shown = sorted((flag for flag in flags if not flag.hidden and not flag.deprecated), key=lambda flag: flag.name)
    return "\n".join(_flag_entry(flag) for flag in shown)


def _command_list(title: str, members: Sequence[KubectlCommand], width: int) -> str:
    rows = (f"  {each.name:{width}}   {each.summary}{'' if each.simulated else _UNSIMULATED}\n" for each in members)
    return f"{title}:\n{''.join(rows)}"


def _flag_entry(flag: Flag) -> str:
    match flag.type:
        case "string":
            default = f"'{flag.initial}'"
        case "slice" | "array":
            default = f"[{','.join(flag.initial)}]"
        case "duration":
            default = format_duration(flag.initial)
        case _:
            default = str(flag.initial).lower()
    short = f"-{flag.short}, " if flag.short else ""
    return f"    {short}--{flag.name}={default}:\n\t{flag.help}{'' if flag.simulated else _UNSIMULATED}\n"
