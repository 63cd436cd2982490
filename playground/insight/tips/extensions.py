"""The usual mistakes with server-side apply, custom resources, admission policies and webhooks."""

import re
from collections.abc import Iterator

from playground.insight.tips.command_line import MISSPELT
from playground.insight.tips.failure import FailedCommand, nearest
from playground.insight.wording import say
from playground.machinery.objects import dig
from playground.messages import N_, Message

CONFLICT = N_(
    "Somebody else has set that field. Add `--force-conflicts` to take it over, or leave it out of your manifest."
)
NOT_DEFINED = N_("No CustomResourceDefinition defines `%(kind)s` yet. Apply it first; `kubectl get crd` lists them.")
DEFINITION_NAME = N_("A CustomResourceDefinition is named by its plural and its group. Write `name: %(meant)s`.")
NEEDS_TYPE = N_("Every field of a schema needs a `type`, and every array needs `items`.")
TOO_COSTLY = N_(
    "A rule's cost is estimated for the largest value that the schema allows. "
    "Give the lists that it reads `maxItems`, and the strings `maxLength`."
)
ABSENT_KEY = N_("The rule reads `%(key)s`, which this object does not have. Test for it first, with `has(...)`.")
NEEDS_MERGE = N_("A custom resource takes no strategic patch. Add `--type=merge`.")
NOT_IN_SCHEMA = N_(
    "A custom resource keeps only the fields in its schema. "
    "Declare `%(field)s` there, or set `x-kubernetes-preserve-unknown-fields: true` on its parent."
)
NO_SUBRESOURCE = N_(
    "The object exists, but its CustomResourceDefinition does not list `%(name)s` under `subresources`."
)
POLICY = N_(
    "An admission policy refused this. `kubectl get validatingadmissionpolicy %(name)s -o yaml` shows its rules."
)
WEBHOOK = N_(
    "Nothing answers the webhook `%(name)s`, and its `failurePolicy` is `Fail`. "
    "Set that to `Ignore`, or delete the webhook's configuration."
)
_BY_SIGN = {
    "Apply failed with": CONFLICT,
    "must not be empty for specified": NEEDS_TYPE,
    ".items: Required value: must be specified": NEEDS_TYPE,
    "estimated rule cost exceeds budget": TOO_COSTLY,
    "strategic-merge-patch+json is not supported": NEEDS_MERGE,
}
_BY_PATTERN = {
    r"no such key: (?P<key>[\w./-]+)": ABSENT_KEY,
    r"ValidatingAdmissionPolicy '(?P<name>[^']+)'.* denied request": POLICY,
    r'failed calling webhook "(?P<name>[^"]+)"': WEBHOOK,
}


def refusal(failure: FailedCommand) -> Iterator[Message]:
    if 'must be spec.names.plural+"."+spec.group' in failure.error:
        for document in failure.documents:
            if (plural := dig(document, "spec", "names", "plural")) and (group := dig(document, "spec", "group")):
                yield say(DEFINITION_NAME, meant=f"{plural}.{group}")
                return
    yield from [Message(text) for sign, text in _BY_SIGN.items() if sign in failure.error][:1]
    for pattern, text in _BY_PATTERN.items():
        if found := re.search(pattern, failure.error):
            yield say(text, **found.groupdict())
            return


def undefined_kind(failure: FailedCommand) -> Iterator[Message]:
    found = re.search(r'no matches for kind "(.+?)" in version "([^"/]+\.[^"/]+)/', failure.error)
    resources = failure.sandbox.cluster.registry.resources
    if found and all(each.kind != found[1] for each in resources):
        meant = nearest(found[1], (each.kind for each in resources if each.group == found[2]))
        yield say(MISSPELT, typed=found[1], meant=meant) if meant else say(NOT_DEFINED, kind=found[1])


def missing_subresource(failure: FailedCommand) -> Iterator[Message]:
    wanted = "scale" if failure.found.command.name == "scale" else failure.parsed[0].get("subresource")
    if wanted and (found := re.search(r'NotFound\): (\S+) "(.+)" not found', failure.error)):
        cluster = failure.sandbox.cluster
        for kind, strategy in cluster.registry.strategies.items():
            is_meant = strategy.resource.custom and strategy.resource.qualified_plural == found[1]
            exists = any(key.endswith(f"/{found[2]}") for key in cluster.store.of_kind(kind))
            if is_meant and exists and wanted not in strategy.subresources:
                yield say(NO_SUBRESOURCE, name=wanted)


def undeclared_field(failure: FailedCommand) -> Iterator[Message]:
    """For a field that is no typo of a declared one, which `fields` has looked for."""
    registry = failure.sandbox.cluster.registry
    kinds = (registry.find(str(each.get("apiVersion")), str(each.get("kind"))) for each in failure.documents)
    found = re.search(r'strict decoding error: unknown field "([^"]+)"', failure.error)
    if found and any(kind and kind.resource.custom for kind in kinds):
        yield say(NOT_IN_SCHEMA, field=found[1])
