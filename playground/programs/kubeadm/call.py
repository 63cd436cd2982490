"""One run of kubeadm, on one machine."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from playground.cluster.client import Client
from playground.cluster.client.machines import KubeconfigError, Login, Machine, MachineAccess, read_login
from playground.machinery.go.golang import quote
from playground.machinery.pki.kubeadm import FOLDER
from playground.programs.kubectl import klog
from playground.programs.kubectl.flags import Flags
from playground.programs.machine.common import NEEDS_ROOT, is_root
from playground.programs.questions import Questions
from playground.programs.terminal.context import TerminalCall, command_line

ADMIN_CONF, KUBELET_CONF = f"{FOLDER}/admin.conf", f"{FOLDER}/kubelet.conf"


class KubeadmError(Exception):
    pass


@dataclass
class KubeadmCall:
    program: TerminalCall
    machines: MachineAccess
    flags: Flags
    args: list[str]

    @property
    def machine(self) -> Machine:
        return self.machines[self.program.host.name]

    @property
    def now_ms(self) -> int:
        return self.program.now_ms

    @property
    def version(self) -> str:
        return self.machine.version_of("kubeadm")

    def out(self, *lines: str) -> None:
        self.program.out("".join(f"{line}\n" for line in lines))

    def say(self, phase: str, *lines: str) -> None:
        self.out(*(f"[{phase}] {line}" for line in lines))

    def warn(self, source: str, message: str) -> None:
        self.program.err(klog.line("W", self.now_ms, source, message))

    def seed(self) -> str:
        return f"{self.program.roll()}/{self.program.roll()}"

    def confirms(self, phase: str) -> None:
        answer = Questions(self.program).ask(f"[{phase}] Are you sure you want to proceed? [y/N]: ")
        if (answer or "").lower() not in ("y", "yes"):
            raise in_phase("preflight", "won't proceed; the user didn't answer (Y|y) in order to continue")

    def wait(self, done: Callable[[], bool], timeout_ms: int, what: str) -> bool:
        self.machines.settle()
        return self.program.context.waiter.wait(done, timeout_ms=timeout_ms, what=what)

    def exists(self, path: str) -> bool:
        return self.machine.entry(self.program.files.absolute(path)) is not None

    def read(self, path: str, before: str = "") -> bytes:
        """The machine's own file, not the shell's view of it, since the kubelet acts while kubeadm runs."""
        if (content := self.machine.read(self.program.files.absolute(path))) is None:
            raise KubeadmError(f"{before}open {path}: no such file or directory")
        self._require(path, self.program.files.may(path, "r"), before)
        return content

    def write(self, path: str, content: bytes, mode: int = 0o600) -> None:
        self._require(path, False, "")
        self.machine.write(self.machine.real_path(self.program.files.absolute(path)), content, mode)
        self.machine.note_change()

    def remove(self, path: str) -> None:
        if self.exists(path):
            self.machine.remove(path)
            self.machine.note_change()

    def client(self, path: str = ADMIN_CONF, before: str = "failed to load admin kubeconfig: ") -> Client:
        self.read(path, before)
        try:
            return self.client_for(
                read_login(self.machine.read, self.program.files.absolute(path), self.program.host.limits)
            )
        except KubeconfigError as error:
            raise KubeadmError(f"{before}{error}") from None

    def client_for(self, login: Login, path: str = "/version") -> Client:
        self.machines.settle()
        client = self.program.context.client("kubeadm", command_line(self.program))
        if error := client.dial(login.server, self.machine.name) or client.log_in(login, self.machine.name):
            raise KubeadmError(
                f"Get {quote(login.server + path)}: {error}" if error.startswith(("dial", "tls")) else error
            )
        return client

    def refuse_args(self, path: str) -> None:
        if self.args:
            raise KubeadmError(f"unknown command {quote(self.args[0])} for {quote(path)}")

    def _require(self, path: str, is_allowed: bool, before: str) -> None:
        if not is_allowed and not is_root(self.program):
            self.program.tip(NEEDS_ROOT)
            raise KubeadmError(f"{before}open {path}: permission denied")


def in_phase(phase: str, problem: object) -> KubeadmError:
    return KubeadmError(f"error execution phase {phase}: {problem}")


def unsimulated(what: str) -> KubeadmError:
    return KubeadmError(f"{what} is not simulated here")


def table(rows: Iterable[Sequence[str]]) -> list[str]:
    """As Go's tabwriter aligns it: the last cell of a row is not padded."""
    listed = list(rows)
    widths = [max(7, *(len(row[at]) for row in listed if at < len(row) - 1)) + 3 for at in range(len(listed[0]) - 1)]
    return [
        "".join(cell.ljust(width) for cell, width in zip(row[:-1], widths, strict=False)) + row[-1] for row in listed
    ]


def residual(duration_ms: int) -> str:
    """In its largest unit."""
    seconds = duration_ms // 1000
    units = ("y", 365 * 86400), ("d", 86400), ("h", 3600), ("m", 60)
    unit, size = next((it for it in units if seconds >= it[1]), ("s", 1))
    return "<invalid>" if seconds < -1 else f"{max(seconds, 0) // size}{unit}"
