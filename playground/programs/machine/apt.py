"""`apt`, `apt-get`, `apt-cache` and `apt-mark`, for the three packages of Kubernetes."""

from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatchcase

from playground.cluster.client.machines import Machine, MachineAccess, program_file
from playground.machinery.version import PATCH_RELEASES
from playground.programs.absent import NO_NETWORK
from playground.programs.machine.common import lacks_root, with_machines
from playground.programs.questions import Questions
from playground.programs.terminal.context import TerminalCall

PACKAGES = ("kubeadm", "kubectl", "kubelet")
_REPOSITORY = "https://pkgs.k8s.io/core:/stable:/v1.34/deb"
_OFFERED = {f"{release[1:]}-1.1": release for release in reversed(PATCH_RELEASES)}
_NEWEST = next(iter(_OFFERED))
_READING = "Reading package lists...\nBuilding dependency tree...\nReading state information...\n"
_YES = {"-y", "--yes", "--assume-yes", "-qy", "-yq", "-qqy", "-yqq"}
_OPTIONS = {
    *_YES,
    *("-q", "-qq", "--quiet", "-a", "--all-versions", "--upgradable", "--installed", "--reinstall", "--only-upgrade"),
    *("--allow-change-held-packages", "--allow-downgrades", "--no-install-recommends"),
}


class AptError(Exception):
    pass


@dataclass
class _Apt:
    call: TerminalCall
    machine: Machine
    options: set[str]
    names: list[str]

    def installed(self, name: str) -> str:
        return f"{self.machine.version_of(name)[1:]}-1.1"

    def known(self, names: list[str]) -> list[str]:
        if other := next((name for name in names if name not in PACKAGES), None):
            self.call.tip(NO_NETWORK)
            raise AptError(f"the package {other} is not simulated here: there are only {', '.join(PACKAGES)}")
        return names

    def lock(self, path: str = "/var/lib/dpkg/lock-frontend") -> None:
        if lacks_root(self.call):
            ending = (
                f"acquire the dpkg frontend lock ({path}), are you root?"
                if "dpkg" in path
                else f"lock directory {path[:-4]}"
            )
            raise AptError(f"Could not open lock file {path} - open (13: Permission denied)\nE: Unable to {ending}")

    def update(self) -> None:
        self.lock("/var/lib/apt/lists/lock")
        self.call.out(f"Hit:1 {_REPOSITORY}  InRelease\n")
        self.call.out(_READING if self.call.name == "apt" else "Reading package lists...\n")

    def upgrade(self) -> None:
        held = self.machine.state.held_packages
        self.names = self.names or [name for name in PACKAGES if name not in held and self.installed(name) != _NEWEST]
        self.install()

    def install(self) -> None:
        self.lock()
        self.call.out(_READING)
        self.known([word.partition("=")[0] for word in self.names])
        wanted = dict(sorted(map(self._chosen, self.names)))
        same = [name for name in wanted if wanted[name] == self.installed(name) and "--reinstall" not in self.options]
        self.call.out("".join(f"{name} is already the newest version ({wanted.pop(name)}).\n" for name in same))
        held = [name for name in wanted if name in self.machine.state.held_packages]
        higher = [name for name in wanted if wanted[name] > self.installed(name)]
        lower = [name for name in wanted if wanted[name] < self.installed(name)]
        lists = {
            "held packages will be changed": held,
            "packages will be upgraded": higher,
            "packages will be DOWNGRADED": lower,
        }
        self.call.out(
            "".join(f"The following {what}:\n  {' '.join(names)}\n" for what, names in lists.items() if names)
        )
        behind = sum(name not in wanted and self.installed(name) != _NEWEST for name in PACKAGES)
        downgraded = f"{len(lower)} downgraded, " * bool(lower)
        self.call.out(
            f"{len(higher)} upgraded, 0 newly installed, {downgraded}0 to remove and {behind} not upgraded.\n"
        )
        self._confirm("--allow-downgrades" * bool(lower), "--allow-change-held-packages" * bool(held))
        for name, version in wanted.items():
            self.call.out(
                f"Unpacking {name} ({version}) over ({self.installed(name)}) ...\nSetting up {name} ({version}) ...\n"
            )
            self.machine.state.packages[name] = _OFFERED[version]
            self.machine.put(f"/usr/bin/{name}", program_file(name))
            self.machine.note_change()
        self.machine.state.held_packages = [name for name in self.machine.state.held_packages if name not in held]

    def _chosen(self, word: str) -> tuple[str, str]:
        name, _, pattern = word.partition("=")
        if not (version := next((it for it in _OFFERED if fnmatchcase(it, pattern or "*")), None)):
            raise AptError(f"Version '{pattern}' for '{name}' was not found")
        return name, version

    def _confirm(self, *needed: str) -> None:
        """Each is an option that `-y` needs beside it, or empty."""
        missing = [option for option in needed if option and option not in self.options]
        if missing and self.options & _YES:
            what = "Packages were downgraded" if "downgrades" in missing[0] else "Held packages were changed"
            raise AptError(f"{what} and -y was used without {missing[0]}.")
        if any(needed) and not self.options & _YES:
            answer = Questions(self.call).ask("Do you want to continue? [Y/n] ")
            if answer is None or answer.lower() not in ("", "y", "yes"):
                self.call.out("Abort.\n")
                raise AptError

    def madison(self) -> None:
        self.call.out(
            "".join(
                f"{name:>10} | {it} | {_REPOSITORY}  Packages\n" for name in self.known(self.names) for it in _OFFERED
            )
        )

    def policy(self) -> None:
        for name in self.known(self.names):
            self.call.out(f"{name}:\n  Installed: {self.installed(name)}\n  Candidate: {_NEWEST}\n  Version table:\n")
            for version in _OFFERED:
                is_own = version == self.installed(name)
                self.call.out(f" {'***' if is_own else '   '} {version} 500\n        500 {_REPOSITORY}  Packages\n")
                self.call.out("        100 /var/lib/dpkg/status\n" * is_own)

    def show(self) -> None:
        has_all = self.call.name == "apt-cache" or self.options & {"-a", "--all-versions"}
        for name in self.known(self.names):
            for version in _OFFERED if has_all else [_NEWEST]:
                self.call.out(
                    f"Package: {name}\nVersion: {version}\nSection: admin\nAPT-Sources: {_REPOSITORY}  Packages\n\n"
                )

    def list_packages(self) -> None:
        self.call.out("Listing...\n")
        for name in (name for name in PACKAGES if any(fnmatchcase(name, it) for it in self.names or ["*"])):
            own = self.installed(name)
            versions = (
                [own]
                if "--installed" in self.options
                else [_NEWEST] * (own != _NEWEST or "--upgradable" not in self.options)
            )
            for version in _OFFERED if self.options & {"-a", "--all-versions"} else versions:
                if version == own:
                    note = f",now {version} amd64 [installed{f',upgradable to: {_NEWEST}' * (own != _NEWEST)}]"
                else:
                    note = f" {version} amd64" + f" [upgradable from: {own}]" * (version == _NEWEST)
                self.call.out(f"{name}/unknown{note}\n")

    def hold(self) -> None:
        self._mark(True, "{} set on hold.", "{} was already set on hold.")

    def unhold(self) -> None:
        self._mark(False, "Canceled hold on {}.", "{} was already not on hold.")

    def showhold(self) -> None:
        self.call.out("".join(f"{name}\n" for name in self.machine.state.held_packages))

    def _mark(self, is_held: bool, changed: str, unchanged: str) -> None:
        if not self.known(self.names):
            raise AptError("No packages found")
        if lacks_root(self.call):
            self.call.err("dpkg: error: requested operation requires superuser privilege\n")
            raise AptError(
                "Sub-process dpkg --set-selections returned an error code (2)\nE: Executing dpkg failed. Are you root?"
            )
        state = self.machine.state
        self.call.out(
            "".join(
                (unchanged if (it in state.held_packages) == is_held else changed).format(it) + "\n"
                for it in self.names
            )
        )
        state.held_packages = [it for it in PACKAGES if (is_held if it in self.names else it in state.held_packages)]
        self.machine.note_change()


_Verbs = dict[str, Callable[[_Apt], None]]
_CHANGING: _Verbs = {"update": _Apt.update, "install": _Apt.install, "upgrade": _Apt.upgrade}
_LOOKING: _Verbs = {"policy": _Apt.policy, "show": _Apt.show}
_VERBS: dict[str, _Verbs] = {
    "apt": _CHANGING | _LOOKING | {"list": _Apt.list_packages},
    "apt-get": _CHANGING,
    "apt-cache": _LOOKING | {"madison": _Apt.madison},
    "apt-mark": {"hold": _Apt.hold, "unhold": _Apt.unhold, "showhold": _Apt.showhold},
}


@with_machines
def apt(call: TerminalCall, machines: MachineAccess) -> int:
    options, verbs = {word for word in call.args if word.startswith("-")}, _VERBS[call.name]
    verb, *names = [word for word in call.args if word not in options] or [""]
    try:
        if unknown := sorted(options - _OPTIONS):
            raise AptError(f"the option {unknown[0]} is not simulated here")
        if verb not in verbs:
            raise AptError(f"of {call.name}, only {', '.join(verbs)} are simulated here")
        verbs[verb](_Apt(call, machines[call.host.name], options, names))
    except AptError as error:
        call.err(f"E: {error}\n" * bool(error.args))
        return 100 if error.args else 1
    return 0
