"""Goals about what is written in an object."""

import shlex
from collections import defaultdict

from playground.cluster.objects import Json, dig, has_condition, name_of, namespace_of
from playground.cluster.taints import format_taint
from playground.course.authored import own_annotations, own_labels
from playground.course.goals import PASSING_TAINTS, field_text
from playground.course.suggestions.offers import Offers
from playground.course.suggestions.settings import Setting, changed_settings
from playground.messages import N_

LABELLED = N_("%(kind)s `%(name)s` has the label `%(value)s`")
UNLABELLED = N_("%(kind)s `%(name)s` no longer has the label `%(value)s`")
ANNOTATED = N_("%(kind)s `%(name)s` has the annotation `%(value)s`")
TAINTED = N_("The node `%(name)s` has the taint `%(value)s`")
UNTAINTED = N_("The node `%(name)s` no longer has the taint `%(value)s`")
CORDONED = N_("The node `%(name)s` is cordoned")
UNCORDONED = N_("The node `%(name)s` is no longer cordoned")
NODE_READY = N_("The node `%(name)s` is ready")
NODE_DOWN = N_("The node `%(name)s` is not ready")
IMAGE = N_("%(kind)s `%(name)s` uses the image `%(value)s`")
TOLERATES = N_("%(kind)s `%(name)s` tolerates the taint `%(value)s`")
SELECTS = N_("%(kind)s `%(name)s` selects pods with `%(value)s`")
HAS_KEY = N_("%(kind)s `%(name)s` has the key `%(field)s`")
HOLDS = N_("%(kind)s `%(name)s` holds the right value under the key `%(field)s`")
SETS = N_("%(kind)s `%(name)s` sets `%(field)s` to `%(value)s`")
UNSETS = N_("%(kind)s `%(name)s` no longer has `%(field)s`")

_MAX_VALUE_LENGTH = 200
_READY = '.status.conditions[?(@.type=="Ready")].status'
_PLACING = ("nodeSelector", "nodeName", "affinity.nodeAffinity")
# A new workload must have these, and any value will do.
_BOILERPLATE = ("selector", "metadata.labels", "restartPolicy")


def read_command(obj: Json, path: str) -> str:
    """For a goal's script."""
    where = ["-n", namespace_of(obj)] if namespace_of(obj) else []
    return shlex.join(["kubectl", *where, "get", obj["kind"].lower(), name_of(obj), "-o", f"jsonpath={{{path}}}"])


def offer_metadata(offers: Offers, old: Json | None, new: Json) -> None:
    before, labels = own_labels(old) if old else {}, own_labels(new)
    for key, value in labels.items():
        if before.get(key) != value:
            # `kubectl create` and `kubectl run` add these by themselves, and `kubectl expose` copies them.
            is_meant = bool(old) or not (key in ("app", "run") and (value == name_of(new) or new["kind"] == "Service"))
            pair = f"{key}={value}"
            offers.add(new, f"label {key}", LABELLED, {"value": pair}, is_ticked=is_meant, labels=pair)
    for key in sorted(before.keys() - labels.keys()):
        offers.add(new, f"no label {key}", UNLABELLED, {"value": key}, labels=f"!{key}")
    before, annotations = own_annotations(old) if old else {}, own_annotations(new)
    for key, value in annotations.items():
        if before.get(key) != value and _is_typable(value):
            offers.add(new, f"annotation {key}", ANNOTATED, {"value": f"{key}={value}"}, annotations={key: value})
    for key in sorted(before.keys() - annotations.keys()):
        path = ".metadata.annotations." + key.replace(".", "\\.")
        offers.add(new, f"no annotation {key}", UNSETS, {"field": key}, fields={path: ""})


def offer_node(offers: Offers, old: Json | None, new: Json) -> None:
    before, taints = _taints(old or {}), _taints(new)
    for taint in sorted(taints.keys() - before.keys()):
        offers.add(new, f"taint {taint}", TAINTED, {"value": taint}, taints=taint)
    for taint in sorted(before.keys() - taints.keys()):
        # Where its key is gone altogether, giving it another value or effect must not pass.
        pattern = taint if before[taint] in taints.values() else before[taint]
        offers.add(new, f"no taint {pattern}", UNTAINTED, {"value": pattern}, no_taints=pattern)
    offers.add(new, "cordoned", CORDONED, {}, fields={".spec.unschedulable": "true"})
    offers.add(new, "uncordoned", UNCORDONED, {}, fields={".spec.unschedulable": ""})
    if has_condition(new, "Ready") != has_condition(old or {}, "Ready"):
        label = NODE_READY if has_condition(new, "Ready") else NODE_DOWN
        offers.add(new, "readiness", label, {}, fields={_READY: field_text(_READY, new)})


def offer_settings(offers: Offers, old: Json | None, new: Json, *, is_placed: bool) -> None:
    """`is_placed`: another goal says where the pods belong, and leaves open which rule brings them there."""
    topics: dict[str, list[Setting]] = defaultdict(list)
    for setting in changed_settings(old, new):
        topics[setting.topic].append(setting)
    topics.pop("replicas", None)
    for topic, settings in topics.items():
        if topic.startswith(("data.", "binaryData.")):
            _offer_key(offers, new, settings[0])
        else:
            is_routine = (
                not old and topic in _BOILERPLATE and bool({"template", "jobTemplate"} & {*new.get("spec", ())})
            )
            _offer_topic(offers, new, settings, is_ticked=not (is_routine or (is_placed and topic in _PLACING)))


def _offer_topic(offers: Offers, obj: Json, settings: list[Setting], *, is_ticked: bool) -> None:
    topic = settings[0].topic
    present = [setting for setting in settings if setting.value and _is_typable(setting.value)]
    # What is new says enough, and leaves the learner free to keep the old beside it. A selector must be exact.
    asked = settings if topic == "selector" or not any(setting.value for setting in settings) else present
    told = [setting for setting in present if setting.detail != "name" or not topic.endswith("]")] or present
    value = ", ".join(f"{it.detail}={it.value}" if it.detail not in ("", "value") else it.value for it in told)
    label, field = SETS, topic
    if not present:
        is_whole = len(settings) > 1 or not settings[0].detail
        label, field = UNSETS, topic if is_whole else f"{topic}.{settings[0].detail}"
    elif topic.rpartition(".")[2] == "image":
        label = IMAGE
    elif topic == "selector" and not any("matchExpressions" in setting.detail for setting in settings):
        label, value = SELECTS, value.replace("matchLabels.", "")
    elif topic.startswith("tolerations[") and (keys := [it for it in present if it.detail == "key"]):
        # `Exists` and `Equal` are both good ways.
        label, asked, value = TOLERATES, keys, keys[0].value
    if asked:
        fields = {setting.path: setting.value for setting in asked}
        offers.add(obj, topic, label, {"field": field, "value": value}, is_ticked=is_ticked, fields=fields)


def _offer_key(offers: Offers, obj: Json, setting: Setting) -> None:
    path, topic, _, value = setting
    key: dict[str, object] = {"field": topic.partition(".")[2]}
    if not value:
        offers.add(obj, topic, UNSETS, key, fields={path: ""})
    elif obj.get("type") == "kubernetes.io/service-account-token":
        return
    elif not _is_typable(value):
        # A whole file need not match to the byte, if having the key is already news.
        is_new = offers.add(obj, topic, HAS_KEY, key, script=f'[ -n "$({read_command(obj, path)})" ]')
        offers.add(obj, f"{topic} value", HOLDS, key, is_ticked=not is_new, fields={path: value})
    elif obj["kind"] == "Secret":
        offers.add(obj, topic, HOLDS, key, fields={path: value})
    else:
        offers.add(obj, topic, SETS, key | {"value": value}, fields={path: value})


def _is_typable(value: str) -> bool:
    return len(value) <= _MAX_VALUE_LENGTH and value.isprintable()


def _taints(node: Json) -> dict[str, str]:
    """The key of each, but for those that follow from a cordon or a fault."""
    taints = dig(node, "spec", "taints", default=())
    return {format_taint(taint): taint["key"] for taint in taints if not taint["key"].startswith(PASSING_TAINTS)}
