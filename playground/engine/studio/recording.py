"""Running a bench's journal again, statement by statement, to see which of them changed anything."""

import posixpath
import shlex
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from playground.course.format.lesson import Lesson
from playground.course.grading.machines import is_system_file, system_files
from playground.course.running.start import start_sandbox
from playground.engine.protocol import messages
from playground.engine.studio import commands, logins
from playground.host.bash import joiners, syntax
from playground.host.bash.history.designators import ExpansionError
from playground.host.bash.history.expansion import Piece, expand, pieces_of
from playground.host.bash.history.quoting import quoting_after
from playground.host.bash.shell_state import NO_HISTORY_EXPANSION, ShellState
from playground.host.tree import Tree, content_of
from playground.limits import Limits
from playground.machinery.clock import SECOND_MS
from playground.machinery.objects import name_of
from playground.messages import N_, Message
from playground.programs.jobs import Editor, Question, Watch
from playground.sandbox import inputs
from playground.sandbox.outcome import Outcome
from playground.sandbox.sandbox import Sandbox
from playground.sandbox.storage.packing import joined
from playground.sandbox.terminal.opening import NeedsItsTerminal
from playground.sandbox.terminal.state import FIRST, Terminal

SETTLING_MS = 10 * SECOND_MS
INTERRUPTED, KILLED = 130, 137
NEW_LINE = "\n"
"""The connector of a line's first statement."""
EDIT_COPY = "/tmp/kubectl-edit-"
IN_CONTAINER = N_(
    "`%(command)s` opened a shell in a container, and what is typed there cannot be captured. "
    "If it matters, use `kubectl exec POD -- COMMAND`."
)
NOT_TEXT = N_("`%(name)s` cannot be captured: only plain UTF-8 text of up to 256 KiB can.")


class JournalInput(NamedTuple):
    """A row of the journal."""

    command_id: str
    time_ms: int
    status: int
    input: dict[str, Any]


@dataclass(frozen=True)
class Action:
    command: str
    changes: frozenset[str]
    """Any of `cluster`, `machines`, `files`, `shell` and `clock`."""
    has_failed: bool = False
    wait_ms: int = 0
    """How long the cluster went on changing between the action before and this one."""
    path: str = ""
    """The file that it writes, if it stands for an editor or an upload."""


@dataclass
class Recording:
    actions: list[Action] = field(default_factory=list)
    remarks: list[Message] = field(default_factory=list)
    ended_ms: int = 0
    """When the last action ended."""


def record(bench: Lesson, seed: int, start_ms: int, journal: list[JournalInput], limits: Limits) -> Recording:
    # The same seed and times give the same generated names, which the author's commands may hold.
    sandbox = start_sandbox(bench, seed=seed, now_ms=start_ms, limits=limits)
    if setup_ms := sandbox.cluster.now_ms - start_ms:
        sandbox = start_sandbox(bench, seed=seed, now_ms=start_ms - setup_ms, limits=limits)
    recorder = _Recorder(sandbox)
    for entry, following in zip(journal, [*journal[1:], None], strict=False):
        recorder.take(entry, following.time_ms if following else None)
    return recorder.finish()


class _State(NamedTuple):
    parts: dict[str, bytes]
    time_ms: int
    recording: Recording


class _Begun(NamedTuple):
    """A statement, and what is needed to tell later what it has changed."""

    command: str
    shell: ShellState
    is_logged_in: bool
    marks: dict[str, object]
    wait_ms: int
    answers: list[str]


@dataclass
class _Typed:
    """What has been typed into one terminal. The sandbox is given it one statement at a time."""

    history: list[str] = field(default_factory=list)
    """Whole lines, as typed. The sandbox's own history has single statements here."""
    pending: str = ""
    queued: deque[syntax.Statement] = field(default_factory=deque)
    status: int = 0
    behind_logins: list[list[syntax.Statement]] = field(default_factory=list)
    """For each open login, the rest of its line, which runs when it ends."""
    asking: _Begun | None = None


class _Recorder:
    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        sandbox.run_script(":")  # A shell's first command, whichever it is, changes its stored state.
        self.parts = sandbox.dump_changes()
        self.recording = Recording(ended_ms=sandbox.cluster.now_ms)
        self.earlier: dict[str, _State] = {}
        """From before each input."""
        self.undone: list[_State] = []
        self.terminal_id = FIRST
        self.typed_into = {FIRST: _Typed(list(sandbox.terminals[FIRST].history))}
        self.interrupt_at_ms: int | None = None
        self.command_id, self.revision = "", 0

    def take(self, entry: JournalInput, next_ms: int | None) -> None:
        kind, self.command_id = entry.input["type"], entry.command_id
        if kind == "undo":
            self.undone.append(self._state())
            self._go_back(self.earlier[entry.input["before"]])
            return
        if kind == "redo":
            self._go_back(self.undone.pop())
            return
        self.sandbox.advance_to(max(entry.time_ms, self.sandbox.cluster.now_ms))
        self.earlier[entry.command_id] = self._state()
        if kind == "restart":  # A bench has one step, which began with it.
            self._go_back(next(iter(self.earlier.values())))
        if kind in ("restart", "cancelled") or entry.status == KILLED:
            return
        # The journal does not say how long a wait ran before Ctrl-C.
        soon_ms = min(next_ms or entry.time_ms, entry.time_ms + SECOND_MS)
        self.interrupt_at_ms = soon_ms if entry.status == INTERRUPTED else None
        message = messages.MESSAGE.validate_python(entry.input | {"id": "replayed"})
        assert isinstance(message, messages.SandboxMessage)
        action, is_open = message.as_input(), message.terminal in self.sandbox.terminals
        if not is_open and isinstance(action, NeedsItsTerminal):
            return
        self.terminal_id = message.terminal if is_open else FIRST
        # A journal from before uploads asked does not say that one replaced a file.
        self._input(
            replace(action, replaces=True) if isinstance(action, inputs.Upload) and not entry.status else action
        )
        while self._terminal.is_idle and self._follow_logins():
            connector, text = self._typed.queued.popleft()
            if connector != ("&&" if self._typed.status else "||"):
                self._statement(inputs.Line(text))

    def finish(self) -> Recording:
        """A copy that `kubectl edit` left behind counts only if a later command used it."""
        actions = self.recording.actions
        used = [
            action
            for index, action in enumerate(actions)
            if not action.path.startswith(EDIT_COPY)
            or any(posixpath.basename(action.path) in later.command for later in actions[index + 1 :])
        ]
        return replace(self.recording, actions=used)

    def _follow_logins(self) -> bool:
        """Holds back or releases the rest of a line that logged in. Says whether any statement is to run."""
        typed, depth = self._typed, len(self._terminal.outer)
        if self.terminal_id in self.sandbox.terminals and depth != len(typed.behind_logins):
            rest = []
            while typed.queued and typed.queued[0].connector != NEW_LINE:
                rest.append(typed.queued.popleft())
            while len(typed.behind_logins) < depth:
                typed.behind_logins.append(rest)
                rest = []
            while len(typed.behind_logins) > depth:
                rest = typed.behind_logins.pop()
            typed.queued.extendleft(reversed(rest))
        return bool(typed.queued)

    def _state(self) -> _State:
        self.parts = joined(self.parts, self.sandbox.dump_changes())
        recording = replace(self.recording, actions=list(self.recording.actions), remarks=list(self.recording.remarks))
        return _State(self.parts, self.sandbox.cluster.now_ms, recording)

    def _go_back(self, state: _State) -> None:
        """As on the page, the shell keeps its variables and its folder."""
        parts, time_ms, then = state
        since = [action for action in self.recording.actions if not any(action is it for it in then.actions)]
        actions = [*then.actions, *(action for action in since if action.changes == {"shell"})]
        self.recording = replace(then, actions=actions, remarks=list(then.remarks))
        self.parts = parts | {"shell": self._state().parts["shell"]}
        self.sandbox = Sandbox.load(self.parts, self.sandbox.cluster.api.limits)
        self.sandbox.advance_to(max(time_ms, self.sandbox.cluster.now_ms))

    def _input(self, action: inputs.Input) -> None:
        job = self._terminal.foreground
        if isinstance(job, Watch) and job.is_over and isinstance(action, inputs.Line):
            self._run(inputs.Interrupt())
        match action:
            case inputs.Line(text, is_typed) if self._terminal.is_idle or (job and self._terminal.takes_lines):
                text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").removesuffix("\n")
                for piece in pieces_of(text, self._typed.pending) if is_typed else [Piece(text)]:
                    self._queue(piece)
            case inputs.Line(text) if isinstance(self._terminal.job, Question) and (begun := self._typed.asking):
                begun.answers.append(text.strip())
                outcome = self._run(action)
                if self._terminal.is_idle:
                    self._conclude(begun, outcome)
            case inputs.EndOfInput() if self._terminal.is_idle and not self._typed.pending:
                self._run(action)
            case inputs.EndOfInput() if self._terminal.is_idle:
                for heredoc in quoting_after(self._typed.pending).heredocs:
                    self._queue(Piece(heredoc.delimiter))
                self._typed.pending = ""
            case inputs.CloseTerminal():
                self._typed.queued.clear()
                self._run(action)
            case inputs.Aside():
                self._statement(action)
            case inputs.EditorSave() | inputs.EditorClose() if isinstance(job, Editor) and job.kubectl:
                self._edit_object(action, job)
            case inputs.EditorSave() | inputs.Upload():
                shell, is_logged_in = self._shell, bool(self._terminal.outer)
                before = self._files_of(shell)
                self._run(action)
                self._note_files(before, shell, is_logged_in)
            case inputs.Interrupt() if not (isinstance(job, Watch) and job.is_over):
                self._typed.pending = ""
                self._typed.queued.clear()
                self._run(action)
            case inputs.Line():
                known = len(self._terminal.history)
                self._run(action)
                self._typed.history += self._terminal.history[known:]
            case _:
                self._run(action)

    def _queue(self, piece: Piece) -> None:
        """With `!!` and its relatives written out, since a lesson's commands have no history."""
        if NO_HISTORY_EXPANSION in self._shell.options:
            piece = Piece(piece.text)
        with suppress(ExpansionError):
            text, _, is_run = expand(piece, self._typed.history, self.sandbox.cluster.api.limits)
            lines, self._typed.pending = syntax.complete_commands(self._typed.pending + text)
            self._typed.history += filter(str.strip, lines)
            for statements in filter(None, map(syntax.split, lines if is_run else ())):
                self._typed.queued += [statements[0]._replace(connector=NEW_LINE), *statements[1:]]

    def _statement(self, action: inputs.Line | inputs.Aside) -> None:
        cluster, terminal = self.sandbox.cluster, self._terminal
        command, was_idle = (
            logins.with_new_token(commands.with_lookups(action.text.strip(), cluster), cluster),
            terminal.is_idle,
        )
        action = replace(action, text=logins.with_new_token(action.text, cluster))
        is_logged_in = bool(terminal.outer) and not isinstance(action, inputs.Aside)
        shell = terminal.shell if is_logged_in else terminal.first_shell
        begun = _Begun(command, shell, is_logged_in, self._marks(command), self._wait_ms(), [])
        outcome = self._run(action)
        if was_idle and isinstance(self._terminal.job, Question):
            self._typed.asking = begun
        elif not was_idle or self._terminal.is_idle:
            self._conclude(begun, outcome)
        elif self._terminal.foreground is None:
            self.recording.remarks.append(Message(IN_CONTAINER, {"command": action.text.strip()}))

    def _conclude(self, begun: _Begun, outcome: Outcome) -> None:
        cluster, command = self.sandbox.cluster, begun.command
        changes = {name for name, mark in self._marks(command).items() if mark != begun.marks[name]}
        if "commands" in changes:
            # That counter also rises with a file in the home folder, for which a starting file can stand.
            changes = changes - {"commands"} | (
                set() if "files" in changes and not begun.is_logged_in else {"machines"}
            )
        if self.terminal_id != FIRST:
            changes.discard("shell")
        if self._own_revisions():
            changes.add("cluster")
        if not (changes - {"clock"} or (changes and not outcome.status)):
            return
        if outcome.status == INTERRUPTED and command.startswith(("kubectl ", "k ")):
            command = f"timeout 5 {command}"
        command = logins.answering(command, begun.answers) if begun.answers else command
        if begun.is_logged_in:
            command = logins.in_login(command, begun.shell, cluster)
        elif self.terminal_id != FIRST:
            # A lesson has one shell, so a subshell stands in for another terminal's.
            setup = commands.becoming(self.sandbox.terminals[FIRST].first_shell, begun.shell)
            lines = [commands.with_lookups(line, cluster) for line in setup]
            command = "\n".join(["(", *lines, command, ")"]) if lines else command
        self._note(Action(command, frozenset(changes), bool(outcome.status), begun.wait_ms))

    def _edit_object(self, action: inputs.EditorSave | inputs.EditorClose, editor: Editor) -> None:
        shell, is_logged_in, wait_ms = self._shell, bool(self._terminal.outer), self._wait_ms()
        before = self._files_of(shell)
        outcome = self._run(action)
        own = self._own_revisions()
        for change in (change for run in outcome.invocations for change in run.changes):
            if change.revision in own and change.old and change.new:
                command = commands.with_lookups(commands.patching(change), self.sandbox.cluster)
                self._note(Action(command, frozenset({"cluster"}), wait_ms=wait_ms))
        if self._terminal.is_idle:
            # A refused edit leaves its copy behind, saved or not.
            before = {path: entry for path, entry in before.items() if path != editor.file_name}
        self._note_files(before, shell, is_logged_in)

    def _files_of(self, shell: ShellState) -> Tree:
        machines = self.sandbox.cluster.machines
        return (machines.get(shell.machine) or machines.first).files

    def _note_files(self, before: Tree, shell: ShellState, is_logged_in: bool) -> None:
        after = self._files_of(shell)
        for path, entry in after.items():
            if entry.file_type != "file" or entry == before.get(path):
                continue
            name, folder = joiners.restored(path), posixpath.dirname(path)
            making = [f"mkdir -p {shlex.quote(posixpath.dirname(name))}"] * (folder in after.keys() - before.keys())
            if is_logged_in or is_system_file(path):
                self._note_machines_file(name, content_of(before.get(path)), entry.content, making, shell)
            else:
                self.recording.actions += [Action(command, frozenset({"files"})) for command in making]
                self._note_file(name, entry.content)

    def _note_machines_file(
        self, path: str, old: bytes | None, content: bytes, making: list[str], shell: ShellState
    ) -> None:
        cluster = self.sandbox.cluster
        if (text := commands.as_text(content)) is None:
            self.recording.remarks.append(Message(NOT_TEXT, {"name": path}))
            return
        edit = logins.editing(path, commands.as_text(old or b"") or "", text)
        script = "\n".join([*making, edit or commands.writing(path, text, cluster)])
        self._note(Action(logins.in_login(script, shell, cluster, with_state=False), frozenset({"machines"})))

    def _note_file(self, path: str, content: bytes) -> None:
        name = (
            path.removeprefix(f"{joiners.restored(self.sandbox.terminals[FIRST].first_shell.cwd)}/")
            if not path.startswith(EDIT_COPY)
            else path
        )
        if (text := commands.as_text(content)) is None:
            self.recording.remarks.append(Message(NOT_TEXT, {"name": name}))
            return
        actions = self.recording.actions
        if actions and actions[-1].path == path:
            actions.pop()
        actions.append(Action(commands.writing(name, text, self.sandbox.cluster), frozenset({"files"}), path=path))

    def _note(self, action: Action) -> None:
        if action.changes & {"cluster", "machines", "clock"} or "kubectl" in action.command:
            self.recording.ended_ms = self.sandbox.cluster.now_ms
        else:
            action = replace(action, wait_ms=0)
        self.recording.actions.append(action)

    def _run(self, action: inputs.Input) -> Outcome:
        """Uses the journal's command id, because later saves name an editor by the id of the command that opened it."""
        now_ms, self.revision = self.sandbox.cluster.now_ms, self.sandbox.cluster.store.revision
        outcome = self.sandbox.run(
            now_ms, action, self.command_id, terminal_id=self.terminal_id, interrupt_at_ms=self.interrupt_at_ms
        )
        self._typed.status = outcome.status
        if outcome.status == INTERRUPTED and self.interrupt_at_ms is not None:
            self._typed.queued.clear()
        return outcome

    def _own_revisions(self) -> set[int]:
        """The writes of the last command itself, without the controllers' reactions."""
        writes = self.sandbox.cluster.store.writes
        return {write.revision for write in writes if write.cause == self.command_id and write.revision > self.revision}

    def _wait_ms(self) -> int:
        return changing_ms(self.sandbox, self.recording.ended_ms)

    def _marks(self, command: str) -> dict[str, object]:
        cluster = self.sandbox.cluster
        # Both change a container's files, which is no write to the API.
        with_containers = bool({"exec", "cp"} & set(command.split()))
        faults = [cluster.kubelet.faults_of(name_of(node)) for node in cluster.api.list("Node")]
        return {
            "cluster": (faults, cluster.containers.lasting_state() if with_containers else None),
            "files": self.sandbox.tree,
            "machines": system_files(cluster.machines.first),
            "commands": cluster.machines.learner_revision,
            "shell": replace(self._terminal.first_shell, status=0),
            "clock": cluster.now_ms,
        }

    @property
    def _terminal(self) -> Terminal:
        return self.sandbox.terminal(self.terminal_id)

    @property
    def _typed(self) -> _Typed:
        return self.typed_into.setdefault(self.terminal_id, _Typed())

    @property
    def _shell(self) -> ShellState:
        return self._terminal.shell


def changing_ms(sandbox: Sandbox, since_ms: int) -> int:
    """For how long after that time the cluster was still being written to."""
    writes = sandbox.cluster.store.writes
    return max(writes[-1].time_ms - since_ms, 0) if writes else 0
