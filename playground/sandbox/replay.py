"""`kube-playground replay`: answers the requests that the reference cluster answers, from a sandbox."""

import json
import sys
from typing import TextIO

from playground.cluster.cluster import DEFAULT_NODES, Cluster
from playground.host.bash.shell_state import ShellState
from playground.host.users import LEARNER, ROOT_UID
from playground.machinery.clock import SECOND_MS
from playground.machinery.errors import StatusError
from playground.machinery.go.json_syntax import SURROGATE
from playground.machinery.objects import Json
from playground.sandbox.runtime import simulated
from playground.sandbox.sandbox import Sandbox

QUIET_MS = 2 * SECOND_MS
LONGEST_SETTLING_MS = 600 * SECOND_MS
BETWEEN_COMMANDS_MS = 100


def replay(stdin: TextIO, stdout: TextIO) -> int:
    """A bad line is answered with `{"error": …}`, so that answers and requests stay in step."""
    status = 0
    for number, line in enumerate(stdin, 1):
        if not line.strip():
            continue
        answer: list[Json] | Json
        try:
            nodes, commands, containers = _parse_request(line)
            sandbox = Sandbox.new(
                Cluster.new(nodes, system_pods=containers, runtime=simulated() if containers else None)
            )
            # The reference's shell is root's wherever it has machines.
            sandbox.terminal().shell = ShellState(uid=ROOT_UID if containers else LEARNER.uid)
        except (ValueError, RecursionError, StatusError) as error:
            print(f"kube-playground replay: line {number}: {error}", file=sys.stderr)
            answer, status = {"error": str(error)}, 1
        else:
            answer = [_answer(sandbox, it, f"command-{index}", containers) for index, it in enumerate(commands, 1)]
        print(json.dumps(answer), file=stdout, flush=True)
    return status


def _parse_request(line: str) -> tuple[list[str], list[str], bool]:
    try:
        request = json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"not JSON: {error.msg} at column {error.colno}") from None
    if not isinstance(request, dict):
        raise ValueError('a request is an object with "nodes" and "commands"')
    nodes, commands = request.get("nodes", list(DEFAULT_NODES)), request.get("commands")
    for key, value in ("nodes", nodes), ("commands", commands):
        if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            raise ValueError(f'"{key}" must be a list of strings')
        if any(map(SURROGATE.search, value)):
            raise ValueError(f'"{key}" has a \\u escape that names half a character')
    if not nodes:
        raise ValueError('"nodes" must name at least one node')
    if not isinstance(containers := request.get("containers", False), bool):
        raise ValueError('"containers" must be true or false')
    return nodes, request["commands"], containers


def _answer(sandbox: Sandbox, command: str, command_id: str, containers: bool) -> Json:
    cluster = sandbox.cluster
    revision = cluster.store.revision
    outcome = sandbox.run_script(command, command_id)
    if containers:
        # Real kubelets never fall quiet, so such a case says itself what it waits for.
        sandbox.advance_to(cluster.now_ms + BETWEEN_COMMANDS_MS)
    else:
        _settle(sandbox, has_written=cluster.store.revision != revision)
    return {"stdout": outcome.stdout, "stderr": outcome.stderr, "status": outcome.status}


def _settle(sandbox: Sandbox, *, has_written: bool) -> None:
    """The recorder waits for the real cluster to fall quiet, but only after a write."""
    cluster = sandbox.cluster
    if has_written:
        sandbox.advance_to(cluster.now_ms + QUIET_MS)
    latest_ms = cluster.now_ms + LONGEST_SETTLING_MS
    while (due_ms := cluster.next_due_ms()) is not None and due_ms <= min(cluster.now_ms + QUIET_MS, latest_ms):
        sandbox.advance_to(due_ms)
