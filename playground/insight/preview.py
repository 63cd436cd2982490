"""What a command would do, found by running it on a copy."""

from collections import Counter
from dataclasses import dataclass, replace

from playground.insight.diagram import Diagram, Drawer, PodCard
from playground.insight.why_command import why_command
from playground.machinery.clock import SECOND_MS
from playground.sandbox.inputs import Aside, Line
from playground.sandbox.sandbox import Sandbox
from playground.sandbox.terminal.state import FIRST

HORIZON_MS = 60 * SECOND_MS
"""Long enough for a stopped node to be marked NotReady."""
OUTPUT_SHOWN = 1000


@dataclass(frozen=True)
class CommandPreview:
    command: str
    errors: str
    until_ms: int
    diagram: Diagram
    """The cluster afterwards, still including the pods that would be removed.

    Each pod's `change` says what happens to it.
    """
    is_unfinished: bool
    """It stops for more input, an editor or Ctrl-C, so what comes after that is not known."""

    @property
    def changes(self) -> dict[str, int]:
        return dict(Counter(pod.change for pod in self.diagram.pods))


def preview(sandbox: Sandbox, command: str, *, is_aside: bool = False, terminal_id: str = FIRST) -> CommandPreview:
    """With `is_aside`, it runs beside whatever holds the terminal."""
    copy = sandbox.copy()
    drawer = Drawer(copy.cluster)
    drawn_before = drawer.draw()
    action = Aside(command) if is_aside else Line(command, is_typed=True)
    outcome = copy.run(
        copy.cluster.now_ms, action, "", terminal_id=terminal_id, commands={"why": why_command(with_fixes=False)}
    )
    cluster = copy.cluster
    cluster.advance_to(cluster.now_ms + HORIZON_MS)
    after = drawer.draw()
    pods = _compared(drawn_before, after)
    before, left = sandbox.terminal(terminal_id), copy.terminal(terminal_id)
    is_unfinished = not is_aside and (left.foreground is not None or (before.is_idle and not left.is_idle))
    return CommandPreview(
        command, outcome.stderr[:OUTPUT_SHOWN], cluster.now_ms, replace(after, pods=pods), is_unfinished
    )


def _compared(before: Diagram, after: Diagram) -> tuple[PodCard, ...]:
    earlier = {pod.uid: pod for pod in before.pods}
    later = {pod.uid: pod for pod in after.pods}
    nodes = {node.name for node in after.nodes}
    pods = []
    for uid, pod in (earlier | later).items():
        if uid not in later or pod.health == "leaving":
            pods.append(pod._replace(change="removed", node=pod.node if pod.node in nodes else ""))
        elif uid not in earlier:
            pods.append(pod._replace(change="created"))
        else:
            pods.append(pod._replace(change="placed" if pod.node and not earlier[uid].node else ""))
    return tuple(pods)
