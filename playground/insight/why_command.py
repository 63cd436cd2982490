"""`why`: the inspector's explanation of a pod, in the terminal."""

import getopt
from collections.abc import Callable, Iterator

from playground.cluster.cluster import Cluster
from playground.host.program import ProgramError
from playground.host.shell_call import ShellCall
from playground.insight.causes import story_of
from playground.insight.fixes import Fix, fixes_for
from playground.insight.placement import NodeVerdict, explain
from playground.machinery.objects import Json, name_of, uid_of
from playground.messages import N_, Message
from playground.programs.kubectl.client_config import current_namespace
from playground.programs.terminal.kubectl import context_of
from playground.sandbox.context import Extra, InputContext
from playground.sandbox.sandbox import Sandbox

USAGE = "why pod NAME [-n NAMESPACE]"
ABOUT = N_("Explains why a pod is on its node, or Pending. This command is no part of Kubernetes.")
NO_POD = N_("There is no pod `%(name)s` in the namespace `%(namespace)s`.")
FITS = N_("The pod fits.")
SCORED = N_("Score %(total)s")
STORY = N_("How it came about")
FIXES = N_("What would get it placed")
POD_WORDS = ("pod", "pods", "po")

Say = Callable[[Message], str]


def why_command(translate: Callable[[str], str] = str, *, with_fixes: bool = True) -> Extra:
    def say(message: Message) -> str:
        return message.worded(translate)

    def why(call: ShellCall[InputContext]) -> int:
        name, namespace = _parse(call.args)
        if not name:
            call.out(f"{USAGE}\n\n{translate(ABOUT)}\n")
            return 0
        cluster, namespace = call.context.cluster, namespace or current_namespace(context_of(call))
        pod = cluster.api.find("Pod", namespace, name)
        if pod is None:
            raise ProgramError(say(Message(NO_POD, {"name": name, "namespace": namespace})))
        paragraphs = list(_placement(cluster, pod, say))
        if story := story_of(cluster, uid_of(pod)):
            paragraphs.append([f"{translate(STORY)}:", *(f"  {say(step)}" for step in story.steps)])
        if with_fixes and (fixes := fixes_for(Sandbox.around(call), pod)):
            paragraphs.append([f"{translate(FIXES)}:", *(line for fix in fixes for line in _fix_lines(fix, say))])
        call.out("\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n")
        return 0

    return Extra(why, "why pod NAME", N_("explain why a pod is on its node, or Pending"), _candidates)


def _parse(args: list[str]) -> tuple[str, str]:
    """The pod's name, which is empty if help is wanted, and the namespace if one is given."""
    try:
        options, words = getopt.gnu_getopt(args, "n:h", ["namespace=", "help"])
    except getopt.GetoptError as error:
        raise ProgramError(f"{error.msg}\nusage: {USAGE}", 2) from None
    if not args or any(flag in ("-h", "--help") for flag, _ in options):
        return "", ""
    namespace = options[-1][1].removeprefix("=") if options else ""
    match words[0].split("/") if len(words) == 1 else words:
        case [kind, name] if name and kind.lower() in POD_WORDS:
            return name, namespace
        case [name] if name and name not in POD_WORDS:
            return name, namespace
    raise ProgramError(f"name one pod\nusage: {USAGE}", 2)


def _placement(cluster: Cluster, pod: Json, say: Say) -> Iterator[list[str]]:
    placement = explain(cluster, pod)
    yield [say(placement.summary)]
    width = max((len(verdict.name) for verdict in placement.nodes), default=0)
    lines = []
    for verdict in placement.nodes:
        name = f"{'→' if verdict.is_chosen else ' '} {verdict.name}"
        for text in _verdict_lines(verdict, say):
            lines.append(f"{name:{width + 4}}{text}")
            name = ""
    is_lone_choice = len(placement.nodes) == 1 and placement.nodes[0].is_chosen
    yield [] if is_lone_choice else lines
    yield [say(note) for note in placement.notes]


def _verdict_lines(verdict: NodeVerdict, say: Say) -> list[str]:
    if verdict.total is not None:
        parts = " + ".join(f"{plugin} {score}" for plugin, score in verdict.scores)
        return [f"✓ {say(Message(SCORED, {'total': str(verdict.total)}))} = {parts}"]
    return [f"✗ {say(rejection)}" for rejection in verdict.rejections] or [f"✓ {say(Message(FITS))}"]


def _fix_lines(fix: Fix, say: Say) -> list[str]:
    return [f"  {' '.join(map(say, (fix.summary, *fix.also)))} → {fix.node}", f"    {fix.command}"]


def _candidates(words: list[str], cluster: Cluster, namespace: str) -> list[str]:
    if words[-1:] in (["-n"], ["--namespace"]):
        return [name_of(each) for each in cluster.api.list("Namespace")]
    try:
        options, operands = getopt.gnu_getopt(words, "n:", ["namespace="])
    except getopt.GetoptError:
        return []
    names = [name_of(pod) for pod in cluster.api.list("Pod", options[-1][1] if options else namespace)]
    if not operands:
        return ["pod", *names]
    return names if len(operands) == 1 and operands[0] in POD_WORDS else []
