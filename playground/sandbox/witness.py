"""Notes what a command was given and what it wrote, for the stories and tips that are told afterwards."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Protocol

from playground.cluster.apiserver.store import Change
from playground.cluster.cluster import Cluster
from playground.host.files import Files
from playground.host.output import Chunk, text_of
from playground.host.shell_call import ShellCall
from playground.programs.jobs import Suspended
from playground.programs.kubectl import dispatch
from playground.programs.kubectl.client_config import ClientConfig
from playground.programs.kubectl.context import Context
from playground.programs.kubectl.errors import FAILURES
from playground.programs.kubectl.flags import parse
from playground.programs.terminal.context import TerminalContext
from playground.programs.terminal.kubectl import context_of, resume_with
from playground.sandbox.invocation import Invocation, Witnessed

CHANGES_KEPT = 20
LARGEST_MANIFEST = 100_000
"""A tip reads a manifest again, several times."""


class _Context(TerminalContext, Protocol):
    cluster: Cluster


_Call = ShellCall[_Context]


class _WatchedFiles(Files):
    def __init__(self, files: Files) -> None:
        super().__init__(files.fs, files.cwd)
        self.contents: dict[str, bytes] = {}

    def read(self, path: str) -> bytes:
        self.contents[path] = super().read(path)
        return self.contents[path]


def witnessed(kubectl: Callable[[_Call], int]) -> Callable[[_Call], int]:
    """kubectl, leaving an `Invocation` among its output."""

    def run(call: _Call) -> int:
        cluster, files = call.context.cluster, _WatchedFiles(call.files)
        changes: list[Change] = []

        def notice(change: Change) -> None:
            if change.request.command and len(changes) < CHANGES_KEPT:
                changes.append(change)

        call.files = files
        cluster.store.watchers.append(notice)
        try:
            return kubectl(call)
        finally:
            cluster.store.watchers.remove(notice)
            stdout, stderr = text_of(call.printed, "stdout"), text_of(call.printed, "stderr")
            if stderr or changes:
                namespace, manifests = _given(context_of(call), call.args, files.contents) if stderr else ("", {})
                mark = Witnessed(cluster.now_ms, Chunk("tip", ""))
                mark.invocation = Invocation(call.args, namespace, files.cwd, manifests, stdout, stderr, changes)
                call.printed.append(mark)

    return run


def finish_witnessed_edit(suspended: Suspended, text: str | None, call: _Call) -> int:
    """The second half of `kubectl edit`, put down to the command line that began it."""
    call.name, call.args = "kubectl", suspended.state["argv"]
    return witnessed(partial(resume_with, suspended, text))(call)


def _given(context: Context, args: list[str], contents: dict[str, bytes]) -> tuple[str, dict[str, bytes]]:
    """The namespace and the manifests, so far as the command line can be read."""
    with suppress(*FAILURES):
        found = dispatch.find(args)
        flags, _, _ = parse(found.words, found.flags)
        names = flags.get("filename") or ()
        manifests = {
            path: content
            for path, content in contents.items()
            if path in names or (names and path.endswith((".yaml", ".yml", ".json")))
        }
        stdin = {"-": context.stdin.encode()} if "-" in names else {}
        small = {path: content for path, content in (manifests | stdin).items() if len(content) <= LARGEST_MANIFEST}
        return flags["namespace"] or ClientConfig(context, flags).namespace, small
    return "", {}
