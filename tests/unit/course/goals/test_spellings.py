"""The goals that ask for a meaning, however it is spelt: `settings`, `data` and `runs`."""

import pytest

from playground.course.format.spec import Goal
from playground.course.grading.grader import grade
from playground.course.running.rehearsal import START_MS, after
from playground.course.running.start import start_sandbox

SCENE = r"""
kubectl create role r --verb=list,get --resource=pods
kubectl create configmap c --from-literal=word=on --from-literal=spaced='on ' --from-literal=text=$'a \nb'
kubectl create secret generic s --from-literal=bare=pw --from-literal=echoed=$'pw\n'
kubectl run p --image=docker.io/library/busybox --command -- /bin/sh -c 'echo "hello there"; sleep 3600'
"""
ROLE, MAP, SECRET, POD = (
    {"kind": kind, "name": name} for kind, name in [("Role", "r"), ("ConfigMap", "c"), ("Secret", "s"), ("Pod", "p")]
)


@pytest.fixture(scope="module")
def sandbox():
    return after(start_sandbox(None, seed=1, now_ms=START_MS), [SCENE], 5000)


@pytest.mark.parametrize(
    ("goal", "finding"),
    [
        (ROLE | {"settings": {".rules[*].verbs[*]": "get list"}}, ""),
        (ROLE | {"settings": {".rules[*].verbs[*]": "get"}}, "Role `r` has `verbs: list get`"),
        (MAP | {"data": {"word": "on\n", "text": "a\nb\n"}}, ""),
        (MAP | {"data": {"spaced": "on"}}, 'ConfigMap `c` holds `"on "` under `spaced`'),
        (MAP | {"data": {"other": "on"}}, "ConfigMap `c` has no key `other`"),
        (SECRET | {"data": {"bare": "pw\n"}}, ""),
        (SECRET | {"data": {"echoed": "pw"}}, r"Secret `s` holds `pw\n` under `echoed`"),
        (POD | {"runs": {"image": "busybox:latest", "command": "echo 'hello there';sleep 3600"}}, ""),
        (POD | {"runs": {"image": "busybox:*", "prints": "hello"}}, ""),
        (POD | {"runs": {"image": "busybox:1.36"}}, "Pod `p` has the image `docker.io/library/busybox`"),
        (POD | {"runs": {"image": "Not an image"}}, "Pod `p` has the image `docker.io/library/busybox`"),
        (POD | {"runs": {"command": "sleep '"}}, 'Pod `p` runs `echo "hello there"; sleep 3600`'),
        (POD | {"runs": {"prints": "goodbye"}}, "the log of Pod `p` lacks what the task asks for"),
        (POD | {"runs": {"mounts": {"/data": "emptyDir"}}}, "Pod `p` lacks a mount that the task asks for"),
        (POD | {"answers": {"port": 81}}, "a call to Pod `p` is refused"),
    ],
)
def test_a_goal_accepts_other_spellings_and_says_what_is_there_instead(sandbox, goal, finding):
    verdict = grade(Goal(id="x", **goal), sandbox)
    assert (verdict.met, verdict.found % verdict.values) == (not finding, finding)
