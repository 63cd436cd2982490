"""What the recordings in `tests/conformance/cases/shell` cannot show: limits, refusals and containers."""

import gzip

import pytest

from playground.cluster.cluster import Cluster
from playground.limits import DEFAULT_LIMITS
from playground.sandbox.inputs import Upload
from playground.sandbox.runtime import simulated
from playground.sandbox.sandbox import Sandbox

REFUSED = {
    "bc <<< '9^99999999'": "limit of 2000 digits",
    "bc <<< 'while (1) 1'": "'while' is not simulated here",
    "head -c 1G /dev/zero": "limit of 8 MiB from /dev/zero",
    "shuf -i 1-999999999": "limit of 100000 lines",
    "yq --gui": "not simulated here",
    "yq -n '[1] | add'": "lexer: invalid input text",
    "trap 'echo a' ERR": "not simulated here",
    "dd if=/dev/zero of=f conv=notrunc": "conv is not simulated here",
}


@pytest.mark.parametrize(("line", "expected"), REFUSED.items(), ids=REFUSED)
def test_refused_plainly(learner, line, expected):
    assert expected in learner.out(line)


def test_an_archive_that_unpacks_to_too_much_is_refused(learner):
    learner.do(Upload("big.tgz", gzip.compress(bytes(DEFAULT_LIMITS.file_bytes + 1), 1)))
    assert "limit of 8 MiB from one archive" in learner.out("tar xf big.tgz")


def test_yq_sees_nothing_of_the_server(new_learner, tmp_path, monkeypatch):
    (tmp_path / "a.yaml").write_text("a: server")
    monkeypatch.setenv("SERVER_ONLY", "server")
    lines = f"yq . {tmp_path}/a.yaml; yq -n 'load(\"{tmp_path}/a.yaml\")'; yq -n 'strenv(SERVER_ONLY)'"
    assert new_learner().do(lines).stdout == "\n"


def test_random_bytes_follow_the_seed(new_learner):
    line = "uuidgen; shuf -i 1-999 -n 3; head -c 9 /dev/urandom | base64; tr -dc a-z < /dev/urandom | head -c 9"
    assert new_learner(1).out(line) == new_learner(1).out(line) != new_learner(2).out(line)


def test_only_what_is_there_is_found(learner):
    assert learner.out("command -v git kubectl perl", "which git kubectl; type git") == (
        "/usr/local/bin/kubectl\nbash: type: git: not found\n"
    )


IN_A_CONTAINER = {
    "seq 2 > f; sed s/1/x/ f > f; wc -c < f": "0\n",
    "command -v curl || echo none": "none\n",
    "seq 2 | cat": "1\n2\n",
    "touch a; mv a nodir/ 2>/dev/null || ls a": "a\n",
    "echo //6ACg== | base64 -d | tail -c 3 | base64": "/oAK\n",
}


def test_the_same_holds_in_a_container():
    sandbox = Sandbox.new(Cluster.new(runtime=simulated()))
    sandbox.run_script("kubectl run box --image=busybox -- sleep 999; sleep 3")
    assert {
        it: sandbox.run_script(f"kubectl exec box -- sh -c '{it}'").stdout for it in IN_A_CONTAINER
    } == IN_A_CONTAINER
