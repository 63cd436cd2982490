"""The beginning and the end of a task."""

import shlex
from dataclasses import replace

from playground.host.processes import signals
from playground.host.processes.dialects import first_syntax_error
from playground.host.processes.launching import Script
from playground.host.processes.process_host import ProcessHost, speaker_for
from playground.host.processes.state import Process, Task, TaskShellState

_ENDINGS_KEPT = 32


def new_task(process: Process, script: Script, now_ms: int, shell: TaskShellState) -> Task:
    if script.options:
        shell = replace(shell, options=list(script.options))
    if script.arguments:
        shell = replace(shell, declarations=[shlex.join(["set", "--", *script.arguments])])
    pid = process.new_pid()
    task = Task(process.count, "", shell=shell, wake_ms=now_ms, pid=pid, shell_pid=pid, name=script.name)
    task.interpreter, task.is_file = script.interpreter, script.is_file
    task.script, task.is_unchecked = (script.text or "").replace("\0", ""), True
    process.tasks.append(task)
    return task


def runnable(host: ProcessHost, process: Process, task: Task, text: str) -> str:
    """A shell runs the lines before a syntax error, and then ends with its complaint."""
    text, speaker = text.replace("\0", ""), speaker_for(host, process, task)
    if not task.interpreter or not (error := first_syntax_error(text, speaker.dialect)):
        return text
    before, line, complaint = error
    speaker = speaker._replace(line=line)
    if speaker.dialect == "bash" and not speaker.source:
        speaker = speaker._replace(name=f"{task.name}: -c")
    ending = "(exit 2)" if speaker.source == "terminal" else "exit 2"
    return f"{before}\nprintf '%s\\n' {shlex.quote(speaker.prefix + complaint)} >&2; {ending}"


def finish(process: Process, task: Task, now_ms: int) -> None:
    """Take the task away, and wake the one that waits for it. The first takes the process with it."""
    if task.parent is None and process.interactive and not task.exits:
        process.idle = True
        return
    process.tasks = [other for other in process.tasks if other is not task]
    if task.parent is None:
        process.exit = task.status
        process.left_behind, process.tasks = process.tasks if process.guest_of else [], []
    for parent in process.tasks:
        if parent.id == task.parent and task.is_background:
            parent.ended = dict([*parent.ended.items(), (str(task.pid), task.status)][-_ENDINGS_KEPT:])
        if task.id not in parent.waits:
            continue
        parent.waits = [] if parent.waits_as == "any" else [it for it in parent.waits if it != task.id]
        if task.reports or parent.waits_as == "any":
            parent.status = task.status
            parent.notice = signals.notice_for(task.status) if task.is_killed and not parent.is_replaced else ""
            parent.exits |= bool(task.status) and task.reports == "fatal"
        if not parent.waits:
            parent.wake_ms, parent.waits_as = now_ms, ""
