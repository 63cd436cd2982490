import random

import pytest

from playground.course.goals.throughout import Invariant, forget, watch
from playground.sandbox.inputs import Aside, Interrupt, Line, OpenTerminal
from playground.sandbox.sandbox import Sandbox
from playground.sandbox.storage.packing import joined
from playground.sandbox.storage.parts import unpack

TICKER = "k run ticker --image=busybox -- sh -c 'while true; do date | tee -a /tmp/log; sleep 7; done'"
STEPS = [
    "k get pods; k logs ticker",
    "k exec ticker -- sh -c 'date >> /tmp/mine'",
    "k exec web -- kill 1",
    "k exec ticker -- wget -qO- web",
    "k label pod web at=$RANDOM --overwrite",
    "k run -n default tried --image=nginx --dry-run=server",
    "k delete events --all",
    "k create job j$RANDOM --image=busybox -- false",
    "node stop node02",
    "node start node02",
    "node fault node01 disk",
    "node start node01",
    "echo $RANDOM >> a; touch b",
    "touch a",
    "k get pods -w",
    "watch date",
    Interrupt(),
    Aside("k annotate pod web --overwrite at=$RANDOM"),
    OpenTerminal(),
    lambda sandbox: watch(sandbox.cluster, [Invariant(kind="Pod", name="web")], "step", allows_stand_ins=True),
    lambda sandbox: forget(sandbox.cluster, ["step"]),
    lambda sandbox: sandbox.advance_to(sandbox.cluster.now_ms + 9000),
    lambda sandbox: sandbox.advance_to(sandbox.cluster.now_ms + 70_000),
]


def without_time(parts):
    data = {name: unpack(name, part) for name, part in parts.items()}
    return data | {"cluster": data["cluster"] | {"now_ms": 0}}


@pytest.mark.parametrize("seed", range(2))
def test_the_saves_of_a_live_sandbox_miss_no_change(new_learner, seed):
    """A change that raises no revision would never be saved."""
    live, dice = new_learner(runs_containers=True).sandbox, random.Random(seed)
    live.run_script(f"{TICKER}; k run web --image=nginx --port=80 --expose; sleep 3")
    stored = live.dump_changes()
    for number, step in enumerate(dice.sample(2 * STEPS, 2 * len(STEPS))):
        if callable(step):
            step(live)
        elif isinstance(step, str) and live.terminal().job:
            live.run_script(step, f"command-{number}")
        else:
            live.run(live.cluster.now_ms, Line(step) if isinstance(step, str) else step, f"command-{number}")
        stored = joined(stored, live.dump_changes())
        assert without_time(stored) == without_time(live.dump()), step
    reloaded = Sandbox.load(stored)
    reloaded.advance_to(live.cluster.now_ms)
    assert reloaded.dump() == live.dump()


@pytest.mark.parametrize(
    ("line", "is_a_change"),
    [
        ("k get pods; k describe pods; k logs deploy/web; x=1", False),
        ("sleep 100", False),
        ("k apply -f same.yaml", False),
        ("k scale deploy web --replicas=2", True),
        ("k delete events --all", True),
        ("node stop node01", True),
        ("echo a > f", True),
    ],
)
def test_the_learner_revision_rises_with_what_the_learner_changes(new_learner, line, is_a_change):
    sandbox = new_learner(runs_containers=True).sandbox
    sandbox.run_script("k create deploy web --image=nginx --dry-run=client -o yaml > same.yaml")
    sandbox.run_script("k apply -f same.yaml; k apply -f same.yaml; k run crasher --image=busybox -- false; sleep 3")
    before = sandbox.learner_revision
    assert sandbox.run_script(line, "typed").status == 0
    assert (sandbox.learner_revision > before) == is_a_change
