"""A cluster, files and a shell as one value. No interpreter outlives a run, so what is saved is all there is."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache
from typing import Any, Self, cast

from bashkit import FileSystem

from playground.cluster.cluster import Cluster
from playground.host.bash import joiners
from playground.host.bash.interpreter import open_tree, tree_of
from playground.host.bash.shell_state import ShellState
from playground.host.bash.stack import on_own_stack
from playground.host.call import ShellCall
from playground.host.file_system import Disk
from playground.host.files import Files, Tree, check_quota
from playground.host.output import Chunk, Printed
from playground.host.processes.running import ScriptShell
from playground.host.shell import Shell
from playground.host.stops import LimitReached, Stop, format_size
from playground.host.users import HOME
from playground.limits import DEFAULT_LIMITS, Limits
from playground.machinery.dice import Dice
from playground.machinery.objects import to_json
from playground.messages import N_
from playground.programs.jobs import Editor, Follow, PodShell, Repeat, Watch
from playground.programs.kubectl.kubeconfig import DEFAULT_KUBECONFIG
from playground.sandbox.context import Extra, Extras, InputContext
from playground.sandbox.inputs import Aside, Input, Line, Skip
from playground.sandbox.outcome import Outcome
from playground.sandbox.storage.packing import NewerFormat, pack, pack_tree, sizes_of, unpack, unpack_tree
from playground.sandbox.terminal.completion import Completion, complete
from playground.sandbox.terminal.editor.open_file import OpenFile, open_file_of
from playground.sandbox.terminal.handler import InputHandler
from playground.sandbox.terminal.recorder import FrameRecorder
from playground.sandbox.terminal.state import Terminal
from playground.sandbox.terminal.waiting import Waiter
from playground.sandbox.terminal.watching import Watcher

logger = logging.getLogger(__name__)

_MINUTE_MS = 60_000
SKIPPED_LESS = N_("The clock moved on by only %(seconds)s s, as this cluster takes long to compute.")


class Sandbox:
    def __init__(self, cluster: Cluster, tree: Tree, terminal: Terminal) -> None:
        self.cluster = cluster
        self._tree = tree
        self._terminal = terminal
        self._saved: dict[str, object] = {}
        self._saved_sizes: dict[str, int] = {}
        self._is_throwaway = False

    @classmethod
    def new(cls, cluster: Cluster, files: Mapping[str, str] = {}) -> Self:
        """The files' paths start at the home folder."""
        fs = open_tree({})
        for path, text in {".kube/config": DEFAULT_KUBECONFIG, **files}.items():
            Files(fs, HOME).write(path, text.encode())
        return cls(cluster, tree_of(fs), Terminal())

    @classmethod
    def around(cls, call: ShellCall) -> Self:
        """The sandbox as a running command finds it. The cluster is shared, so change only a `copy`."""
        state = ShellState(cwd=call.files.cwd, env=call.env)
        return cls(call.context.cluster, tree_of(call.files.fs), Terminal(state))

    @property
    def prompt(self) -> str:
        cwd = joiners.restored(self._terminal.shell.cwd)
        if self._terminal.pending:
            return "> "
        if isinstance(job := self._terminal.job, PodShell | Follow) and job.prompt is not None:
            return job.prompt
        return f"~{cwd.removeprefix(HOME)} $ " if f"{cwd}/".startswith(f"{HOME}/") else f"{cwd} $ "

    @property
    def history(self) -> list[str]:
        return self._terminal.history

    @history.setter
    def history(self, commands: list[str]) -> None:
        self._terminal.history = commands

    @property
    def job(self) -> Editor | Watch | None:
        """What holds the terminal without a prompt."""
        return None if isinstance(self._terminal.job, PodShell) else self._terminal.job

    def open_file(self) -> OpenFile | None:
        if not isinstance(job := self._terminal.job, Editor):
            return None
        with closing(Disk(self._tree)) as disk:
            return open_file_of(job, Files(cast(FileSystem, disk), self._terminal.shell.cwd), self._limits.input_bytes)

    @property
    def is_idle(self) -> bool:
        """There is no job, no shell in a pod and no incomplete input."""
        return not (self._terminal.job or self._terminal.pending)

    def run(
        self,
        time_ms: int,
        action: Input,
        command_id: str,
        *,
        observe: Callable[["Sandbox"], Any] | None = None,
        interrupt_at_ms: int | None = None,
        commands: Mapping[str, Extra] = {},
        translate: Callable[[str], str] = str,
    ) -> Outcome:
        """Advance to the time, then take the input. `observe` gives each frame its view, and may be called on
        another thread. A wait that would pass `interrupt_at_ms` ends there, as with Ctrl-C."""
        self.advance_to(time_ms)
        recorder = FrameRecorder(
            self.cluster.clock, self._limits.output_bytes, lambda: observe(self) if observe else None
        )
        if isinstance(action, Skip):
            status = 0
            if not self.catch_up(time_ms + action.duration_ms, self._limits.compute_seconds):
                values = {"seconds": str((self.cluster.now_ms - time_ms) // 1000)}
                recorder.show(Printed(time_ms, Chunk("tip", SKIPPED_LESS, values=values)))
        elif isinstance(action, Aside):
            aside = Sandbox(self.cluster, self._tree, Terminal(self._terminal.shell, rolls=self._terminal.rolls))
            line = Line(action.text)
            status = on_own_stack(lambda: aside._run(line, command_id, recorder, interrupt_at_ms, False, commands))
            self._tree = aside._tree
            self.advance_to(self.cluster.now_ms)
        else:
            status = on_own_stack(
                lambda: self._run(action, command_id, recorder, interrupt_at_ms, True, commands, translate)
            )
        return recorder.outcome(status)

    def run_script(self, text: str, command_id: str = "", *, commands: Mapping[str, Extra] = {}) -> Outcome:
        """Run complete input now, with no terminal attached: nothing stays pending, and no job can start."""
        recorder = FrameRecorder(self.cluster.clock, self._limits.output_bytes)
        self._terminal.shell = replace(self._terminal.shell, status=0)
        return recorder.outcome(
            on_own_stack(lambda: self._run(Line(text), command_id, recorder, None, False, commands))
        )

    def try_script(self, text: str) -> Outcome:
        """Run a check on a copy, in a fresh shell."""
        copy = self.with_fresh_shell()
        copy._is_throwaway = True
        return copy.run_script(text)

    def advance_to(self, time_ms: int) -> None:
        if isinstance(self._terminal.job, Repeat | Follow):
            self._terminal.job = self._watcher().advance(self._terminal.job, time_ms)
        self.cluster.advance_to(time_ms)
        if isinstance(self._terminal.job, PodShell):
            self._terminal.job = self._watcher().checked(self._terminal.job)

    def catch_up(self, time_ms: int, seconds: float) -> bool:
        """Advance towards the time, for about that much computing. Returns whether it was reached."""
        deadline = time.process_time() + seconds
        while (due_ms := self.cluster.next_due_ms()) is not None and due_ms <= time_ms:
            self.advance_to(due_ms)
            if time.process_time() > deadline and due_ms < time_ms:
                return False
        self.advance_to(max(time_ms, self.cluster.now_ms))
        return True

    def next_due_ms(self) -> int | None:
        """When `advance_to` would next change something that a page shows."""
        job, due_ms = self._terminal.job, self.cluster.next_due_ms()
        if isinstance(job, Repeat) and (due_ms is None or job.ran_ms + job.interval_ms < due_ms):
            return job.ran_ms + job.interval_ms
        if isinstance(job, Follow) and job.due_ms:
            return min(job.due_ms, due_ms or job.due_ms)
        return due_ms

    def complete(self, line: str, *, commands: Mapping[str, Extra] = {}) -> Completion:
        """What Tab offers after this text."""
        if isinstance(self._terminal.job, PodShell):
            return Completion(len(line), [])
        return complete(line, self.cluster, self._terminal.shell, self._files(self._terminal.shell.cwd), commands)

    def read_file(self, path: str) -> bytes:
        """A relative path starts at the home folder. An observer may call this while a command waits."""
        return on_own_stack(lambda: self._files(HOME).read(path))

    def list_files(self) -> list[str]:
        """The regular files under the home folder, outside dot-folders."""
        paths = [path for path, entry in self._tree.items() if entry.file_type == "file"]
        inside = [path.removeprefix(HOME) for path in paths if path.startswith(f"{HOME}/")]
        return sorted(joiners.restored(path[1:]) for path in inside if "/." not in path.rpartition("/")[0])

    def dump(self) -> dict[str, bytes]:
        return self._dump({"cluster", "events", "files", "shell"})

    def dump_changes(self) -> dict[str, bytes]:
        """The parts that changed since `load` or the last call. Time passing alone is no change."""
        saved, self._saved = self._saved, self._marks()
        parts = self._dump({name for name, mark in self._saved.items() if name not in saved or saved[name] != mark})
        self._saved_sizes |= sizes_of(parts)
        return parts

    def estimated_bytes(self) -> int:
        """Of memory, as last saved or loaded. Measured on the lessons."""
        return 60_000 + 2 * sum(self._saved_sizes.values())

    @classmethod
    def load(cls, parts: Mapping[str, bytes], limits: Limits = DEFAULT_LIMITS) -> Self:
        """Raises `storage.FormatError` for a damaged or newer format."""
        data, events = (unpack(name, parts[name])[0] for name in ("cluster", "events"))
        cluster = Cluster.load(data, events, limits, ScriptShell())
        try:
            terminal = Terminal.load(unpack("shell", parts["shell"])[0])
        except NewerFormat:
            raise
        except (ValueError, LookupError, TypeError):
            logger.exception("The shell's state is unreadable, so it starts afresh")
            terminal = Terminal()
        sandbox = cls(cluster, unpack_tree(parts["files"]), terminal)
        sandbox._saved, sandbox._saved_sizes = sandbox._marks(), sizes_of(parts)
        return sandbox

    def mark(self) -> object:
        """Equal while a script would find the same cluster and files. Ages grow, so it lasts a minute at most."""
        now_ms = self.cluster.now_ms
        return self._cluster_mark(), self._tree, now_ms if self.cluster.has_lazy_loops() else now_ms // _MINUTE_MS

    def orders(self) -> object:
        """Equal until the learner changes the cluster or a file."""
        return self.cluster.orders(), self._tree

    def copy(self) -> Self:
        return type(self)(self.cluster.copy(), self._tree, self._terminal.copy())

    def with_fresh_shell(self) -> Self:
        """A copy for checks, which the learner's aliases, variables and jobs must not sway."""
        return type(self)(self.cluster.copy(), self._tree, Terminal())

    @property
    def _limits(self) -> Limits:
        return self.cluster.api.limits

    def _files(self, cwd: str) -> Files:
        return Files(open_tree(self._tree), cwd)

    def _watcher(self) -> Watcher:
        return Watcher(self.cluster, self._terminal.shell, self._tree, self._terminal.forwards)

    def _run(
        self,
        action: Input,
        command_id: str,
        recorder: FrameRecorder,
        interrupt_at_ms: int | None,
        is_interactive: bool,
        extras: Extras,
        translate: Callable[[str], str] = str,
    ) -> int:
        terminal, cluster = self._terminal, self.cluster
        dice = Dice(~cluster.dice.seed, terminal.rolls)
        run = InputContext(
            cluster, command_id, Waiter(cluster, recorder, interrupt_at_ms), dice, terminal.history, extras=extras
        )
        run.translate = translate
        run.forwards, run.has_terminal = terminal.forwards, is_interactive
        with (
            closing(Disk(self._tree)) as disk,
            closing(Shell(run, terminal.shell, disk, recorder.show, terminal=is_interactive)) as shell,
        ):
            with _reporting_stop(shell, recorder):
                InputHandler(terminal, shell, recorder).handle(action, self.prompt)
            if self._is_throwaway:
                return shell.status
            with _reporting_stop(shell, recorder):
                self._keep_files(shell)
            with _reporting_stop(shell, recorder):
                self._keep_state(shell)
        terminal.rolls = dice.rolls
        if run.job:
            terminal.job = run.job if isinstance(run.job, Editor | PodShell) else self._watcher().start(run.job)
        return shell.status

    def _keep_files(self, shell: Shell) -> None:
        tree = shell.tree()
        if tree != self._tree:
            check_quota(tree, self._limits)
        self._tree = tree

    def _keep_state(self, shell: Shell) -> None:
        state = shell.state()
        if state.size > self._limits.input_bytes:
            size = format_size(self._limits.input_bytes)
            raise LimitReached(f"{size} of variables, functions and aliases; they are as they were before")
        self._terminal.shell = state

    def _marks(self) -> dict[str, object]:
        """For each part, a value that changes when the part does and is cheaper than its bytes."""
        return {
            "cluster": self._cluster_mark(),
            "events": list(self.cluster.store.of_kind("Event").values()),
            "files": list(self._tree.items()),
            "shell": self._terminal.copy(),
        }

    def _cluster_mark(self) -> object:
        return self.cluster.fingerprint(), self.cluster.dice.rolls, hash(to_json(self.cluster.manager.dump()))

    def _dump(self, names: set[str]) -> dict[str, bytes]:
        cluster = cache(self.cluster.dump)
        parts: dict[str, Callable[[], bytes]] = {
            "cluster": lambda: pack(cluster()[0]),
            "events": lambda: pack(cluster()[1]),
            "files": lambda: pack_tree(self._tree),
            "shell": lambda: pack(self._terminal.dump()),
        }
        return {name: make() for name, make in parts.items() if name in names}


@contextmanager
def _reporting_stop(shell: Shell, recorder: FrameRecorder) -> Iterator[None]:
    try:
        yield
    except Stop as stop:
        shell.status = stop.status
        recorder.say("stderr", stop.message)
        if stop.tip:
            recorder.say("tip", stop.tip)
