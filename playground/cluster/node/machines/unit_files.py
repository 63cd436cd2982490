"""A systemd service's files: where they are found, and the command that they give."""

import re
import shlex
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from playground.cluster.node.machines.machine import Machine
from playground.cluster.node.machines.standard_files import texts_of

FOLDERS = ("/etc/systemd/system", "/run/systemd/system", "/usr/lib/systemd/system")
"""An earlier one's file hides a later one's of the same name."""
_LISTS = ("ExecStart", "Environment", "EnvironmentFile")
_SECONDS = re.compile(r"(\d{1,6})\s*(ms|s|sec|m|min)?")


class MissingEnvironment(Exception):
    pass


@dataclass
class UnitDefinition:
    texts: Mapping[str, str]
    """By path: the unit's own file, and then its drop-ins in their order. Empty if there is no such unit."""
    settings: dict[str, str] = field(default_factory=dict)
    lists: dict[str, list[str]] = field(default_factory=lambda: {name: [] for name in _LISTS})
    complaints: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        for path, text in self.texts.items():
            self._read(path, text)

    @property
    def is_masked(self) -> bool:
        return bool(self.texts) and not next(iter(self.texts.values()))

    @property
    def bad_setting(self) -> str:
        """Why systemd refuses to load it."""
        commands = self.lists["ExecStart"]
        if len(commands) > 1:
            return (
                "Service has more than one ExecStart= setting, "
                "which is only allowed for Type=oneshot services. Refusing."
            )
        if not commands or not _words(commands[0]):
            return "Service has no ExecStart=, ExecStop=, or SuccessAction=. Refusing."
        return ""

    @property
    def restart_ms(self) -> int | None:
        """How long after a failure it is started again."""
        if self.settings.get("Restart") not in ("always", "on-failure"):
            return None
        found = _SECONDS.fullmatch(self.settings.get("RestartSec", ""))
        return max(int(found[1]) * {"ms": 1, "m": 60_000, "min": 60_000}.get(found[2], 1000), 100) if found else 100

    def command(self, read: Callable[[str], bytes | None]) -> list[str]:
        """Environment files are read at each start, with no `daemon-reload`. Raises `MissingEnvironment`."""
        pairs = (word.partition("=") for line in self.lists["Environment"] for word in _words(line))
        env = {name: value for name, _, value in pairs}
        for path in self.lists["EnvironmentFile"]:
            if (content := read(path.removeprefix("-"))) is None and not path.startswith("-"):
                raise MissingEnvironment(path)
            env |= dict(_assignments((content or b"").decode(errors="replace")))
        argv = []
        for word in _words(self.lists["ExecStart"][0]):
            if re.fullmatch(r"\$\w+", word):
                argv += _words(env.get(word[1:], ""))
            else:
                argv.append(re.sub(r"\$\{(\w+)\}", lambda name: env.get(name[1], ""), word))
        return argv or [""]

    def _read(self, path: str, text: str) -> None:
        section = ""
        for number, line in _lines(text):
            name, equals, value = (part.strip() for part in line.partition("="))
            if line.startswith("["):
                section = line.strip("[]")
            elif not section:
                self.complaints.append(f"{path}:{number}: Assignment outside of section. Ignoring.")
            elif not equals:
                self.complaints.append(f"{path}:{number}: Missing '=', ignoring line.")
            elif name in _LISTS and section != "Service":
                self.complaints.append(f"{path}:{number}: Unknown key name '{name}' in section '{section}', ignoring.")
            elif name in _LISTS:
                self.lists[name] = [*self.lists[name], value] if value else []
            else:
                self.settings[name] = value


def on_disk(machine: Machine, unit: str) -> dict[str, str]:
    name = f"{unit}.service"
    own = next((path for folder in FOLDERS if (path := f"{folder}/{name}") in machine.files), None)
    if own is None:
        return {}
    drop_ins = {
        file_name: f"{folder}/{name}.d/{file_name}"
        for folder in reversed(FOLDERS)
        for file_name in machine.list_dir(f"{folder}/{name}.d")
        if file_name.endswith(".conf")
    }
    paths = (own, *(drop_ins[file_name] for file_name in sorted(drop_ins)))
    return {path: (machine.read(path) or b"").decode(errors="replace") for path in paths}


def as_installed(unit: str) -> dict[str, str]:
    return {path: text for path, text in sorted(texts_of("every").items()) if f"/{unit}.service" in path}


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Without comments, and with continued lines joined."""
    begun = ""
    for number, line in enumerate(map(str.strip, text.removeprefix("\ufeff").splitlines()), 1):
        if line.startswith(("#", ";")):
            continue
        if line.endswith("\\"):
            begun += f"{line[:-1]} "
        elif whole := (begun + line).strip():
            yield number, whole
            begun = ""


def _assignments(text: str) -> Iterator[tuple[str, str]]:
    for _, line in _lines(text):
        name, equals, value = (part.strip() for part in line.partition("="))
        if equals:
            yield name, " ".join(_words(value)) if value.startswith(("'", '"')) else value


def _words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError:
        return text.replace('"', " ").replace("'", " ").split()
