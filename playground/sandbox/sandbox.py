"""A cluster, files and terminals as one value. No interpreter outlives a run, so what is saved is all there is."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any, NamedTuple, Self

from playground.cluster.cluster import Cluster
from playground.host.bash import joiners
from playground.host.bash.shell_state import ShellState
from playground.host.bash.stack import on_own_stack
from playground.host.files import Files
from playground.host.output import Chunk, Printed
from playground.host.shell_call import ShellCall
from playground.host.stops import Stop
from playground.host.tree import Entry, Tree, existing
from playground.host.users import HOME, ROOT_UID
from playground.limits import DEFAULT_LIMITS, Limits
from playground.machinery.dice import Dice
from playground.messages import N_
from playground.programs.jobs import Editor, Follow, PodShell, Repeat
from playground.programs.kubectl.kubeconfig import DEFAULT_KUBECONFIG
from playground.programs.table import CONTAINER_PROGRAMS
from playground.programs.terminal.background import notices
from playground.sandbox.context import Extra, InputContext
from playground.sandbox.inputs import Aside, CloseTerminal, Input, Line, OpenTerminal, Skip
from playground.sandbox.machines.files import MachineFiles
from playground.sandbox.machines.host import MachineHost
from playground.sandbox.outcome import Outcome
from playground.sandbox.recorder import FrameRecorder
from playground.sandbox.storage.packing import NewerFormat, Parts
from playground.sandbox.storage.parts import NAMES, SavedPart, snapshot
from playground.sandbox.terminal.completion import Completion, complete
from playground.sandbox.terminal.editor.open_file import OpenFile, open_file_of
from playground.sandbox.terminal.handler import InputHandler
from playground.sandbox.terminal.open_shell import OpenShell
from playground.sandbox.terminal.opening import NeedsItsTerminal, hand_back, open_terminal
from playground.sandbox.terminal.state import FIRST, Terminal, copy_terminals, dump_terminals, load_terminals
from playground.sandbox.terminal.timekeeper import Timekeeper
from playground.sandbox.waiting import Waiter

logger = logging.getLogger(__name__)

SKIPPED_LESS = N_("The clock moved on by only %(seconds)s s, as this cluster takes long to compute.")


class Revisions(NamedTuple):
    """A counter for each part, which rises whenever the part may have changed. Time passing alone is no change."""

    cluster: int
    events: int
    files: int
    shell: int


class Sandbox:
    def __init__(self, cluster: Cluster, terminals: dict[str, Terminal]) -> None:
        self.cluster = cluster
        self.terminals = terminals
        self._shell_revision = 0
        self._saved = {name: SavedPart(name) for name in NAMES}
        self._branches = 0
        self._others_share = 0
        """Of the saved size, what counts for the earlier branches of the same sandbox."""

    @classmethod
    def new(cls, cluster: Cluster, files: Mapping[str, str] = {}) -> Self:
        """The files' paths start at the home folder."""
        leaves_home = any(path.startswith("/") or ".." in path for path in files)
        with closing(MachineFiles(MachineHost(cluster, ShellState(), for_author=leaves_home))) as fs:
            has_own = cluster.machines.are_kubeadms
            for path, text in {**({} if has_own else {".kube/config": DEFAULT_KUBECONFIG}), **files}.items():
                Files(fs, HOME).write(path, text.encode())
            fs.hand_in()
        return cls(cluster, {FIRST: Terminal()})

    @classmethod
    def around(cls, call: ShellCall[InputContext]) -> Self:
        """The sandbox as a running command finds it. The cluster is shared, so change only a `copy`."""
        cluster, host = call.context.cluster, call.host
        cluster.machines[host.name].disk.changes  # noqa: B018  (It has the shell hand in its files.)
        state = ShellState(call.files.cwd, env=call.env, machine=host.name, uid=host.user.uid)
        return cls(cluster, {FIRST: Terminal(state)})

    @property
    def tree(self) -> Tree:
        """The first machine's files, without those that are as installed."""
        return existing(self.cluster.machines.first.disk.saved)

    @property
    def revisions(self) -> Revisions:
        cluster = self.cluster
        files = cluster.machines.first.disk.revision
        return Revisions(cluster.revision, cluster.store.events_revision, files, self._shell_revision)

    @property
    def learner_revision(self) -> int:
        """Rises when the learner changes the cluster or a file."""
        return self.cluster.learner_revision

    def terminal(self, terminal_id: str = FIRST) -> Terminal:
        """The first stands in for one that has been closed."""
        return self.terminals.get(terminal_id) or self.terminals[FIRST]

    def open_file(self, terminal_id: str = FIRST) -> OpenFile | None:
        terminal = self.terminal(terminal_id)
        if not isinstance(job := terminal.job, Editor):
            return None
        with closing(self._file_system(terminal.shell)) as fs:
            return open_file_of(job, Files(fs, terminal.shell.cwd), self._limits.input_bytes)

    def run(
        self,
        time_ms: int,
        action: Input,
        command_id: str,
        *,
        terminal_id: str = FIRST,
        observe: Callable[["Sandbox"], Any] | None = None,
        interrupt_at_ms: int | None = None,
        commands: Mapping[str, Extra] = {},
        translate: Callable[[str], str] = str,
        for_author: bool = False,
    ) -> Outcome:
        """Advance to the time, then take the input. `observe` gives each frame its view, and may be called on
        another thread. A wait that would pass `interrupt_at_ms` ends there, as with Ctrl-C. A lesson's set-up
        runs `for_author`, and may touch any file."""
        self.advance_to(time_ms)
        self._shell_revision += 1
        terminal, shown_in = self.terminal(terminal_id), terminal_id if terminal_id in self.terminals else FIRST
        terminal.keep_to(self.cluster.machines)
        if isinstance(action, Aside):
            terminal = Terminal(
                terminal.first_shell, rolls=terminal.rolls, background=terminal.background, number=terminal.number
            )
        timekeeper = self._timekeeper(terminal)

        def view() -> Any:
            timekeeper.catch_up()
            return observe(self) if observe else None

        recorder, status = FrameRecorder(self.cluster.clock, self._limits.output_bytes, view), 0
        timekeeper.runner(terminal).show_on(recorder)
        if isinstance(action, Skip):
            if not self.catch_up(time_ms + action.duration_ms, self._limits.compute_seconds):
                values = {"seconds": str((self.cluster.now_ms - time_ms) // 1000)}
                recorder.show(Printed(time_ms, Chunk("tip", SKIPPED_LESS, values=values)))
        elif isinstance(action, OpenTerminal):
            shown_in, status = (command_id, 0) if open_terminal(self.terminals, command_id, recorder) else (shown_in, 1)
        elif shown_in != terminal_id and isinstance(action, NeedsItsTerminal):
            status = hand_back(action, recorder)
        else:
            context = self._context(terminal, timekeeper, command_id, recorder, interrupt_at_ms, commands)
            context.has_terminal, context.translate = not isinstance(action, Aside), translate
            context.for_author = for_author
            taken = Line(action.text) if isinstance(action, Aside) else action
            status = on_own_stack(lambda: self._run(terminal, taken, context, recorder))
            timekeeper.run_background(all_look=True)
            recorder.say("stderr", notices(terminal.background))
            if isinstance(action, CloseTerminal) and terminal_id != FIRST:
                del self.terminals[terminal_id]
        outcome = recorder.outcome(status, shown_in)
        self.cluster.store.changes.clear()
        return outcome

    def run_script(self, text: str, command_id: str = "", *, commands: Mapping[str, Extra] = {}) -> Outcome:
        """Run complete input now, with no terminal attached: nothing stays pending, and no job can start."""
        recorder = FrameRecorder(self.cluster.clock, self._limits.output_bytes)
        terminal = self.terminal()
        terminal.shell = replace(terminal.shell, status=0)
        self._shell_revision += 1
        timekeeper = self._timekeeper(terminal)
        timekeeper.runner(terminal).show_on(recorder, with_earlier=False)
        context = self._context(terminal, timekeeper, command_id, recorder, None, commands)
        status = on_own_stack(lambda: self._run(terminal, Line(text), context, recorder))
        timekeeper.catch_up(all_look=True)
        self.cluster.store.changes.clear()
        return recorder.outcome(status)

    def try_script(self, text: str) -> Outcome:
        """Run a check on a copy, in a fresh shell. Only what it prints and its status come back."""
        copy = self.with_fresh_shell()
        terminal, recorder = copy.terminal(), FrameRecorder(copy.cluster.clock, self._limits.output_bytes)
        context = copy._context(terminal, copy._timekeeper(terminal), "", recorder)
        context.for_author = True

        def check() -> int:
            with copy._after(terminal, Line(text), context, recorder) as opened:
                return opened.shell.status

        return recorder.outcome(on_own_stack(check))

    def advance_to(self, time_ms: int) -> None:
        if any(terminal.job or terminal.background.running for terminal in self.terminals.values()):
            self._shell_revision += 1
        self._timekeeper().advance_to(time_ms)
        # Every watch has looked, so nothing needs the old objects any more.
        self.cluster.store.changes.clear()

    def catch_up(self, time_ms: int, seconds: float) -> bool:
        """Advance towards the time, for about that much computing. Returns whether it was reached."""
        deadline = time.process_time() + seconds
        next_due_ms = self._timekeeper().next_due_ms
        while (due_ms := next_due_ms()) is not None and due_ms <= time_ms:
            self.advance_to(due_ms)
            if time.process_time() > deadline and due_ms < time_ms:
                return False
        self.advance_to(max(time_ms, self.cluster.now_ms))
        return True

    def next_due_ms(self) -> int | None:
        """When `advance_to` would next change something that a page shows."""
        jobs = [terminal.job for terminal in self.terminals.values()]
        runs = [job.ran_ms + job.interval_ms for job in jobs if isinstance(job, Repeat)]
        looks = [job.due_ms for job in jobs if isinstance(job, Follow)]
        return min(filter(None, (self._timekeeper().next_due_ms(), *runs, *looks)), default=None)

    def complete(self, line: str, *, terminal_id: str = FIRST, commands: Mapping[str, Extra] = {}) -> Completion:
        """What Tab offers after this text."""
        terminal = self.terminal(terminal_id)
        if isinstance(terminal.job, PodShell):
            return Completion(len(line), [])
        # After `sudo`, root's files are offered too.
        state = replace(terminal.shell, uid=ROOT_UID) if line.lstrip().startswith("sudo ") else terminal.shell
        with closing(self._file_system(state)) as fs:
            fs.expect(f"{line} {terminal.shell.cwd}")
            return complete(line, self.cluster, terminal.shell, Files(fs, terminal.shell.cwd), commands)

    def read_file(self, path: str) -> bytes:
        """A relative path starts at the home folder. An observer may call this while a command waits."""

        def read() -> bytes:
            with closing(self._file_system(ShellState(uid=ROOT_UID))) as fs:
                return Files(fs, HOME).read(path)

        return on_own_stack(read)

    def list_files(self) -> list[str]:
        """The regular files under the home folder, outside dot-folders."""
        paths = [path for path, entry in self.tree.items() if entry.file_type == "file"]
        inside = [path.removeprefix(HOME) for path in paths if path.startswith(f"{HOME}/")]
        return sorted(joiners.restored(path[1:]) for path in inside if "/." not in path.rpartition("/")[0])

    def dump(self) -> Parts:
        return {name: snapshot(name, data()) for name, data in self._data().items()}

    def dump_changes(self) -> Parts:
        """A delta or a snapshot of each part that has changed since `load` or the last call."""
        data, changes = self._data(), {}
        for name, revision in zip(NAMES, self.revisions, strict=True):
            if revision != (saved := self._saved[name]).revision:
                saved.revision = revision
                changes[name] = saved.save(data[name]())
        return {name: save for name, save in changes.items() if save}

    def estimated_bytes(self) -> int:
        """Of memory, as last saved or loaded. Measured on the lessons."""
        return 60_000 + 2 * max(self._saved_size - self._others_share, 0)

    @classmethod
    def load(cls, parts: Mapping[str, bytes], limits: Limits = DEFAULT_LIMITS) -> Self:
        """Raises `FormatError` for a damaged or newer format."""
        saved = {name: SavedPart(name) for name in NAMES}
        data, events, files = (saved[name].load(parts[name]) for name in ("cluster", "events", "files"))
        cluster = Cluster.load(data, events, limits, CONTAINER_PROGRAMS)
        try:
            terminals = load_terminals(saved["shell"].load(parts["shell"]))
        except NewerFormat:
            raise
        except (ValueError, LookupError, TypeError):
            logger.exception("The shell's state is unreadable, so it starts afresh")
            terminals, saved["shell"] = {FIRST: Terminal()}, SavedPart("shell")
        disk = cluster.machines.first.disk
        disk.saved = {**disk.saved, **{path: entry and Entry(*entry) for path, entry in files.items()}}
        sandbox = cls(cluster, terminals)
        sandbox._saved = saved
        for name, revision in zip(NAMES, sandbox.revisions, strict=True):
            saved[name].revision = revision
        return sandbox

    def copy(self) -> Self:
        return type(self)(self.cluster.copy(), copy_terminals(self.terminals))

    def branch(self) -> Self:
        """A copy whose saves continue this one's."""
        copy = self.copy()
        copy._saved = {name: saved.for_copy() for name, saved in self._saved.items()}
        self._branches += 1
        copy._others_share = self._saved_size - self._saved_size // self._branches
        return copy

    def with_fresh_shell(self, *, keeps_events: bool = True) -> Self:
        """A copy for checks, which the learner's aliases, variables and jobs must not sway."""
        return type(self)(self.cluster.copy(keeps_events=keeps_events), {FIRST: Terminal()})

    @property
    def _saved_size(self) -> int:
        return sum(part.size for part in self._saved.values())

    @property
    def _limits(self) -> Limits:
        return self.cluster.api.limits

    def _file_system(self, state: ShellState) -> MachineFiles:
        return MachineFiles(MachineHost(self.cluster, state), is_live=False)

    def _timekeeper(self, busy: Terminal | None = None) -> Timekeeper:
        return Timekeeper(self.cluster, list(self.terminals.values()), busy)

    def _context(
        self,
        terminal: Terminal,
        timekeeper: Timekeeper,
        command_id: str,
        recorder: FrameRecorder,
        interrupt_at_ms: int | None = None,
        extras: Mapping[str, Extra] = {},
    ) -> InputContext:
        runner = timekeeper.runner(terminal)
        return InputContext(
            self.cluster,
            command_id,
            Waiter(self.cluster, timekeeper.advance_to, recorder, interrupt_at_ms, timekeeper.next_due_ms),
            Dice(~self.cluster.dice.seed, terminal.rolls),
            terminal.history,
            extras=extras,
            ports=timekeeper.ports,
            background=terminal.background,
            start_jobs=timekeeper.run_background,
            passing_jobs_output=runner.passing_output,
            has_other_terminals=len(self.terminals) > 1,
        )

    @contextmanager
    def _after(
        self, terminal: Terminal, action: Input, context: InputContext, recorder: FrameRecorder
    ) -> Iterator[OpenShell]:
        """A shell that has taken the input."""
        with closing(OpenShell(terminal, context, recorder)) as opened:
            with _reporting_stop(opened, recorder):
                InputHandler(terminal, opened, recorder).handle(action)
            yield opened

    def _run(self, terminal: Terminal, action: Input, context: InputContext, recorder: FrameRecorder) -> int:
        with self._after(terminal, action, context, recorder) as opened:
            with _reporting_stop(opened, recorder):
                opened.keep_files()
            with _reporting_stop(opened, recorder):
                opened.keep_state()
        terminal.rolls = context.dice.rolls
        if isinstance(context.job, Repeat | Follow):
            terminal.job = self._timekeeper().watcher(terminal).start(context.job)
        elif context.job:
            terminal.job = context.job
        return opened.shell.status

    def _data(self) -> dict[str, Callable[[], Any]]:
        return {
            "cluster": lambda: self.cluster.dump(with_first_files=False)[0],
            "events": lambda: dict(self.cluster.store.of_kind("Event")),
            "files": lambda: self.cluster.machines.first.disk.saved,
            "shell": lambda: dump_terminals(self.terminals),
        }


@contextmanager
def _reporting_stop(opened: OpenShell, recorder: FrameRecorder) -> Iterator[None]:
    try:
        yield
    except Stop as stop:
        opened.shell.status = stop.status
        recorder.say("stderr", stop.message)
        if stop.tip:
            recorder.say("tip", stop.tip)
