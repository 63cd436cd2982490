import io
import json

import pytest

from playground.sandbox.replay import replay


def answers(*lines):
    out = io.StringIO()
    status = replay(io.StringIO("\n".join(lines)), out)
    return status, [json.loads(line) for line in out.getvalue().splitlines()]


def results(*commands):
    return answers(json.dumps({"nodes": ["main", "worker"], "commands": commands}))[1][0]


def test_commands_share_a_shell_and_the_cluster_settles_between_them():
    assert results("k run a --image=nginx; x=a", "k get pod $x -o jsonpath='{.spec.nodeName} {.status.phase}'") == [
        {"stdout": "pod/a created\n", "stderr": "", "status": 0},
        {"stdout": "worker Running", "stderr": "", "status": 0},
    ]


def test_time_passes_only_after_a_write():
    first, second, _, third = (r["stdout"] for r in results("date +%s", "date +%s", "k create ns a", "date +%s"))
    assert (int(second) - int(first), int(third) - int(first)) == (0, 2)


def test_each_command_is_complete_and_has_no_terminal():
    unfinished, editor, last = results("echo 'a", "vi f", "echo b")
    assert (unfinished["status"], editor["status"], last["stdout"]) == (2, 1, "b\n")


def test_with_containers_the_clock_moves_a_tenth_of_a_second_and_commands_really_run():
    commands = ["k run a --image=busybox --restart=Never -- echo hello", "k get pod a -o jsonpath={.status.phase}"]
    request = {"containers": True, "commands": [*commands, "sleep 5; k logs a"]}
    assert [it["stdout"] for it in answers(json.dumps(request))[1][0]] == ["pod/a created\n", "Pending", "hello\n"]


BAD_REQUESTS = {
    "containers is no boolean": ('{"commands": [], "containers": "run"}', '"containers" must be true or false'),
    "not JSON": ("{nodes", "not JSON"),
    "not an object": ("[]", "a request is an object"),
    "no commands": ('{"nodes": ["a"]}', '"commands" must be a list of strings'),
    "a node that is no string": ('{"nodes": [1], "commands": []}', '"nodes" must be a list of strings'),
    "a lone surrogate": ('{"commands": ["echo \\ud800"]}', "half a character"),
    "no nodes": ('{"nodes": [], "commands": []}', "at least one node"),
    "a node's name is invalid": ('{"nodes": ["A_"], "commands": []}', "A_"),
}


@pytest.mark.parametrize(("line", "problem"), BAD_REQUESTS.values(), ids=BAD_REQUESTS)
def test_a_bad_request_gets_an_error_and_the_next_an_answer(capsys, line, problem):
    status, (bad, good) = answers(line, '{"commands": []}')
    assert (status, problem in bad["error"], good) == (1, True, [])
    assert capsys.readouterr().err.startswith("kube-playground replay: line 1: ")
