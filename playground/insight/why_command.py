"""`why`: the inspector's explanation of a pod or a machine, and the trace of a request, in the terminal."""

import getopt
from collections.abc import Callable, Iterator
from typing import NamedTuple

from playground.cluster.cluster import Cluster
from playground.host.program import ProgramError
from playground.host.shell_call import ShellCall
from playground.insight.causes import story_of
from playground.insight.fixes import Fix, fixes_for
from playground.insight.placement import NodeVerdict, explain
from playground.insight.trace.command import NO_POD, Tracer
from playground.insight.trace.following import RequestOptions
from playground.insight.troubles.edits import edits_behind
from playground.insight.troubles.machines import troubles_of_machine
from playground.insight.troubles.pods import stand_in_notes, troubles_of_containers
from playground.insight.troubles.trouble import WRONG, trouble_lines
from playground.machinery.addresses import parse_ip
from playground.machinery.objects import Json, name_of, uid_of
from playground.messages import N_, Message
from playground.programs.kubectl.client_config import current_namespace
from playground.programs.terminal.kubectl import context_of
from playground.sandbox.context import Extra, InputContext
from playground.sandbox.sandbox import Sandbox

USAGE = """why pod NAME [-n NAMESPACE]
       why node NAME
       why cluster
       why request URL [--from POD] [-n NAMESPACE] [-H HEADER] [--resolve HOST:PORT:ADDRESS]
       why service NAME [--from POD] [-n NAMESPACE]"""
ABOUT = N_("Explains why a pod is on its node, or Pending. This command is no part of Kubernetes.")
ABOUT_REQUESTS = N_("It also traces a request, from this terminal or from a pod, and names the step that stops it.")
ABOUT_MACHINES = N_("For a node or the whole cluster, it names the services and components that fail, and why.")
NO_MACHINE = N_("There is no machine `%(name)s`.")
ALL_WELL = N_("No service or control plane component has failed.")
WRONG_ON = N_("What is wrong on `%(name)s`")
FITS = N_("The pod fits.")
SCORED = N_("Score %(total)s")
STORY = N_("How it came about")
FIXES = N_("What would get it placed")
SUBJECTS = {
    **dict.fromkeys(("pod", "pods", "po"), "Pod"),
    **dict.fromkeys(("service", "services", "svc"), "Service"),
    **dict.fromkeys(("node", "nodes", "no"), "Node"),
    **dict.fromkeys(("request", "curl", "wget"), "request"),
}

Say = Callable[[Message], str]


class _Question(NamedTuple):
    subject: str
    name: str
    namespace: str
    caller: str
    options: RequestOptions


def why_command(translate: Callable[[str], str] = str, *, with_fixes: bool = True) -> Extra:
    def say(message: Message) -> str:
        return message.worded(translate)

    def why(call: ShellCall[InputContext]) -> int:
        if not (question := _parse(call.args)):
            call.out(f"usage: {USAGE}\n\n{translate(ABOUT)}\n{translate(ABOUT_MACHINES)}\n")
            call.out(f"{translate(ABOUT_REQUESTS)}\n")
            return 0
        cluster, name = call.context.cluster, question.name
        if question.subject == "Node":
            if name and name not in cluster.machines:
                raise ProgramError(say(Message(NO_MACHINE, {"name": name})))
            lines = [
                line for it in ([name] if name else cluster.machines) for line in _machine(cluster, it, say, with_fixes)
            ]
            call.out("\n".join(lines or [translate(ALL_WELL)]) + "\n")
            return 0
        namespace = question.namespace or current_namespace(context_of(call))
        if question.subject != "Pod":
            tracer = Tracer(call, namespace, question.caller, say, with_fixes, question.options)
            tracer.trace(tracer.url_of_service(name) if question.subject == "Service" else name)
            return 0
        pod = cluster.api.find("Pod", namespace, name)
        if pod is None:
            raise ProgramError(say(Message(NO_POD, {"name": name, "namespace": namespace})))
        paragraphs = [_troubles(cluster, pod, say), _machine(cluster, pod["spec"].get("nodeName", ""), say, with_fixes)]
        paragraphs += [*_placement(cluster, pod, say)]
        if story := story_of(cluster, uid_of(pod)):
            paragraphs.append([f"{translate(STORY)}:", *(f"  {say(step)}" for step in story.steps)])
        if with_fixes and (fixes := fixes_for(Sandbox.around(call), pod)):
            paragraphs.append([f"{translate(FIXES)}:", *(line for fix in fixes for line in _fix_lines(fix, say))])
        call.out("\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n")
        return 0

    return Extra(why, "why pod NAME", N_("explain why a pod is on its node, or where a request stops"), _candidates)


def _parse(args: list[str]) -> _Question | None:
    """None if help is wanted."""
    try:
        pairs, words = getopt.gnu_getopt(args, "n:hH:", ["namespace=", "from=", "help", "header=", "resolve="])
    except getopt.GetoptError as error:
        raise ProgramError(f"{error.msg}\nusage: {USAGE}", 2) from None
    options = {flag.lstrip("-")[0]: value.removeprefix("=") for flag, value in pairs}
    if not args or any(flag in ("-h", "--help") for flag, _ in pairs):
        return None
    rest = options.get("n", ""), options.get("f", ""), _request_options(pairs)
    match words[0].split("/") if len(words) == 1 else words:
        case ["cluster"] | ["nodes"]:
            return _Question("Node", "", *rest)
        case [kind, name] if name and kind.lower() in SUBJECTS:
            return _Question(SUBJECTS[kind.lower()], name, *rest)
        case _ if len(words) == 1 and (":" in words[0] or "f" in options):
            return _Question("request", words[0], *rest)
        case [name] if name and name not in SUBJECTS:
            return _Question("Pod", name, *rest)
    raise ProgramError(f"name one pod, node, Service or URL\nusage: {USAGE}", 2)


def _request_options(pairs: list[tuple[str, str]]) -> RequestOptions:
    headers, resolved = [], []
    for flag, text in pairs:
        name, colon, value = text.partition(":")
        port, _, address = value.partition(":")
        if flag in ("-H", "--header") and name and colon:
            headers.append((name, value.strip()))
        elif flag == "--resolve" and port.isdecimal() and len(port) < 6 and parse_ip(address):
            resolved.append((name.lower(), int(port), address))
        elif flag in ("-H", "--header", "--resolve"):
            raise ProgramError(f"cannot read {flag} {text!r}\nusage: {USAGE}", 2)
    return RequestOptions(headers, resolved)


def _troubles(cluster: Cluster, pod: Json, say: Say) -> list[str]:
    lines = list(trouble_lines(troubles_of_containers(cluster, pod), say))
    return [f"{say(Message(WRONG))}:"] * bool(lines) + lines + list(map(say, stand_in_notes(cluster, pod)))


def _machine(cluster: Cluster, name: str, say: Say, with_fixes: bool) -> list[str]:
    """The broken line is as good as the fix, so a task that offers no fixes does not show it."""
    lines: list[str] = []
    for trouble in troubles_of_machine(cluster, name):
        lines += trouble_lines([trouble], say)
        for edit in edits_behind(cluster.machines[name], trouble) if with_fixes else ():
            lines += [f"  {say(edit.summary)}", *(f"    {line}" for line in edit.lines)]
    return [f"{say(Message(WRONG_ON, {'name': name}))}:"] * bool(lines) + lines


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
    is_caller = words[-1:] == ["--from"]
    try:
        pairs, operands = getopt.gnu_getopt(words[:-1] if is_caller else words, "n:", ["namespace=", "from="])
    except getopt.GetoptError:
        return []
    namespace = [namespace, *(value for flag, value in pairs if flag != "--from")][-1]
    kind = "Pod" if is_caller or not operands else SUBJECTS.get(operands[0], "")
    if not kind or (len(operands) > 1 and not is_caller):
        return []
    names = [
        name_of(each)
        for each in cluster.api.list("Service" if kind == "request" else kind, "" if kind == "Node" else namespace)
    ]
    return names if operands or is_caller else ["cluster", "node", "pod", "request", "service", *names]
