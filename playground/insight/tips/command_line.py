"""Mistakes on kubectl's command line: verbs, flags, types and taints."""

import re
from collections.abc import Iterator

from playground.insight.tips.failure import FailedCommand, nearest
from playground.insight.wording import say
from playground.messages import N_, Message
from playground.programs.kubectl import dispatch
from playground.programs.kubectl.verbs import VERBS

MISSPELT = N_("`%(typed)s` is not known here. Did you mean `%(meant)s`?")
VERB_FIRST = N_("A verb comes before the type, as in `kubectl get %(type)s`.")
TYPE_FIRST = N_("The type comes before the name, as in `%(type)s %(name)s`.")
TAINT = N_(
    "Write a taint as `key=value:Effect`, where the effect is `NoSchedule`, `PreferNoSchedule` or `NoExecute`. "
    "To remove one, add `-` at the end."
)
NO_SUCH_TAINT = N_("That taint is not on the node. `kubectl describe node` lists the taints that are.")


def _types(failure: FailedCommand) -> list[str]:
    resources = failure.sandbox.cluster.registry.resources
    return [name for each in resources for name in (each.plural, each.singular, *each.short_names)]


def verb(failure: FailedCommand) -> Iterator[Message]:
    found = failure.found
    is_root = found.command is dispatch.ROOT
    known = VERBS if is_root else [name for each in found.command.subcommands for name in (each.name, *each.aliases)]
    if not known or (index := dispatch.first_argument(found.words, found.flags)) is None:
        return
    typed = found.words[index]
    if is_root and index == 0 and typed in _types(failure):
        yield say(VERB_FIRST, type=typed)
    elif (meant := nearest(typed, known)) and meant != typed:
        yield say(MISSPELT, typed=typed, meant=meant)


def flag(failure: FailedCommand) -> Iterator[Message]:
    match = re.match(r"error: unknown flag: --(\S+)", failure.error)
    if match and (meant := nearest(match[1], (each.name for each in failure.found.flags))):
        yield say(MISSPELT, typed=f"--{match[1]}", meant=f"--{meant}")


def resource_type(failure: FailedCommand) -> Iterator[Message]:
    match = re.search('the server doesn\'t have a resource type "(.+)"', failure.error)
    if not match or match[1].lower() in _types(failure):
        return
    typed, api = match[1], failure.sandbox.cluster.api
    for kind in ("Deployment", "Pod", "Service", "Node"):
        if api.find(kind, "" if kind == "Node" else failure.invocation.namespace, typed):
            yield say(TYPE_FIRST, type=kind.lower(), name=typed)
            return
    if meant := nearest(typed, _types(failure)):
        yield say(MISSPELT, typed=typed, meant=meant)


def taint(failure: FailedCommand) -> Iterator[Message]:
    if failure.found.command.name != "taint":
        return
    if re.search("invalid taint (effect|spec)|at least one taint update|taints.*effect: Required", failure.error):
        # The form is right, and the error says what is wrong with the key or the value.
        if not re.search(
            r"invalid taint spec: [^=:]*(=[^=:]*)?:(NoSchedule|PreferNoSchedule|NoExecute),", failure.error
        ):
            yield Message(TAINT)
    elif re.search('taint ".*" not found', failure.error):
        yield Message(NO_SUCH_TAINT)
