"""What `why request` prints."""

from collections.abc import Callable, Iterator

from playground.cluster.cluster import Cluster
from playground.insight.trace.fixes import RequestFix
from playground.insight.trace.following import Trace
from playground.insight.trace.sentences import lines_of
from playground.insight.wording import say
from playground.machinery.objects import name_of
from playground.messages import N_, Message

GETS_THROUGH = N_("The request from `%(source)s` to `%(url)s` gets through.")
STOPS = N_("The request from `%(source)s` to `%(url)s` stops at this step: %(stage)s")
FIXES = N_("What would let it through")
_MARKS = {True: "✓", False: "✗", None: " "}


def paragraphs(
    cluster: Cluster, trace: Trace, fixes: list[RequestFix], worded: Callable[[Message], str]
) -> Iterator[list[str]]:
    lines, source = lines_of(cluster, trace), name_of(trace.pod) if trace.pod else trace.source.node
    stage = next((line.stage for line in lines if line.is_fine is False), "")
    yield [worded(say(GETS_THROUGH if trace.gets_through else STOPS, source=source, url=trace.url, stage=stage))]
    width = max(len(line.stage) for line in lines)
    yield [f"  {_MARKS[line.is_fine]} {line.stage:{width}}  {worded(line.message)}" for line in lines]
    for number, fix in enumerate(fixes):
        heading = [] if number else [f"{worded(Message(FIXES))}:"]
        urls = [remedy for remedy in fix.remedies if remedy.url]
        changes = [remedy for remedy in fix.remedies if remedy.command]
        summary = " ".join(worded(remedy.summary) for remedy in (*urls[-1:], *changes))
        yield [*heading, f"  {summary}", *(f"    {remedy.command}" for remedy in changes)]
