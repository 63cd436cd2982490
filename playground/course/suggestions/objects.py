"""Goals about what is written in an object, for the changes that no outcome covers."""

from collections import defaultdict

from playground.course.goals.allowed_nodes import PASSING_TAINTS
from playground.course.goals.metadata import field_text
from playground.course.grading.authored import own_annotations, own_labels
from playground.course.suggestions.offers import Offers, meets
from playground.course.suggestions.repairs import is_means
from playground.course.suggestions.settings import Setting, changed_settings
from playground.machinery.core.secrets import contents_of
from playground.machinery.core.taints import format_taint
from playground.machinery.objects import Json, dig, has_condition, kind_id, name_of, namespace_of
from playground.messages import N_

LABELS = N_("%(kind)s `%(name)s` has the right labels")
ANNOTATIONS = N_("%(kind)s `%(name)s` has the right annotations")
TAINTS = N_("The node `%(name)s` has the right taints")
CORDONED = N_("The node `%(name)s` takes no new pods")
EMPTIED = N_("The node `%(name)s` has been emptied")
UNCORDONED = N_("The node `%(name)s` takes new pods again")
NODE_READY = N_("The node `%(name)s` is ready")
NODE_DOWN = N_("The node `%(name)s` is not ready")
HOLDS = N_("%(kind)s `%(name)s` holds the right data")
SETS = N_("%(kind)s `%(name)s` has the right `%(field)s`")

_MAX_VALUE_LENGTH = 200
_READY = '.status.conditions[?(@.type=="Ready")].status'
_CORDON = "node.kubernetes.io/unschedulable"
# A new workload must have these, and any value will do.
_BOILERPLATE = ("selector", "metadata.labels", "restartPolicy")


def offer_metadata(offers: Offers, old: Json | None, new: Json) -> None:
    before, labels = own_labels(old) if old else {}, own_labels(new)
    wanted = [f"{key}={it}" for key, it in labels.items() if before.get(key) != it and not _is_automatic(key, old, new)]
    wanted += [f"!{key}" for key in sorted(before.keys() - labels.keys())]
    if wanted and not (old and _is_means(offers, new, "metadata", "labels")):
        offers.add(new, "labels", LABELS, labels=",".join(wanted))
    before, annotations = own_annotations(old) if old else {}, own_annotations(new)
    changed = {key: value for key, value in annotations.items() if before.get(key) != value and _is_typable(value)}
    removed = {
        ".metadata.annotations." + key.replace(".", "\\."): "" for key in sorted(before.keys() - annotations.keys())
    }
    if changed or removed:
        offers.add(new, "annotations", ANNOTATIONS, annotations=changed, fields=removed)


def offer_node(offers: Offers, old: Json | None, new: Json) -> None:
    before, taints = _taints(old or {}), _taints(new)
    added = sorted(taints.keys() - before.keys())
    # If the solution removes a taint's key, the same key with another value or effect must not pass.
    removed = [it if before[it] in taints.values() else before[it] for it in sorted(before.keys() - taints.keys())]
    if added or (removed and not _is_means(offers, new, "spec", "taints")):
        offers.add(new, "taints", TAINTS, taints=added, no_taints=removed)
    if dig(new, "spec", "unschedulable"):
        offers.add(new, "cordoned", CORDONED, taints=_CORDON)
        _offer_emptiness(offers, new)
    elif dig(old, "spec", "unschedulable"):
        offers.add(new, "uncordoned", UNCORDONED, no_taints=_CORDON)
    if has_condition(new, "Ready") != has_condition(old or {}, "Ready"):
        label = NODE_READY if has_condition(new, "Ready") else NODE_DOWN
        offers.add(new, "readiness", label, fields={_READY: field_text(_READY, new)})


def offer_settings(offers: Offers, old: Json | None, new: Json) -> None:
    topics: dict[str, list[Setting]] = defaultdict(list)
    for setting in changed_settings(old, new):
        # A node port that the solution chose gets its own goal, since `answers` does not check it.
        topics["nodePort" if setting.detail == "nodePort" else setting.topic].append(setting)
    is_new_workload = not old and bool({"template", "jobTemplate"} & {*new.get("spec", ())})
    data: list[Setting] = []
    for topic, settings in topics.items():
        if topic == "replicas" or offers.is_covered(new, topic) or (is_new_workload and topic in _BOILERPLATE):
            continue
        is_spare = not offers.is_full and bool(old) and is_means(offers, new, settings[0].keys)
        if not topic.startswith(("data.", "binaryData.")):
            _offer_topic(offers, new, topic, settings, is_spare=is_spare)
        elif not is_spare:
            data.append(settings[0])
    if data and new.get("type") != "kubernetes.io/service-account-token":
        _offer_data(offers, new, data)


def _offer_emptiness(offers: Offers, node: Json) -> None:
    """Offers that no pods are left on the node.

    It uses no selector, since a pod that has lost its labels is still there.
    """
    namespaces = {namespace_of(pod) for pod in offers.start.cluster.store.pods_on(name_of(node))} - {"kube-system"}
    none = {"kind": "Pod", "name": None, "nodes": [name_of(node)], "at_most": 0}
    emptied: list[Json] = [none | {"namespace": it} for it in sorted(namespaces)]
    if emptied := [it for it in emptied if meets(offers.solved, **it)]:
        offers.add(node, "empty", EMPTIED, also=emptied[1:], **emptied[0])


def _offer_topic(offers: Offers, obj: Json, topic: str, settings: list[Setting], *, is_spare: bool) -> None:
    present = [setting for setting in settings if setting.value and _is_typable(setting.value)]
    # Ask only for the new values, so that a learner may keep the old ones too. A selector must match exactly.
    asked = settings if topic == "selector" or not any(setting.value for setting in settings) else present
    if topic.startswith("tolerations["):
        asked = [it for it in present if it.detail == "key"] or asked  # `Exists` and `Equal` are both good ways.
    if asked:
        field = topic.rpartition("].")[2].partition("[")[0]
        offers.add(obj, topic, SETS, {"field": field}, is_spare=is_spare, settings={it.path: it.value for it in asked})


def _offer_data(offers: Offers, obj: Json, settings: list[Setting]) -> None:
    contents, texts, fields = contents_of(obj), {}, {}
    for setting in settings:
        key = setting.topic.partition(".")[2]
        try:
            texts[key] = contents[key].decode()
        except (KeyError, UnicodeDecodeError):
            fields[setting.path] = setting.value
    offers.add(obj, "data", HOLDS, data=texts, fields=fields)


def _is_means(offers: Offers, obj: Json, *keys: str) -> bool:
    """As `is_means`, except that a node's change keeps its own goal if a workload was changed too."""
    others = (it for it in offers.after.values() if kind_id(it) != "Node")
    if kind_id(obj) == "Node" and any(dig(offers.old(it), "spec") != it.get("spec") for it in others):
        return False
    return is_means(offers, obj, keys)


def _is_automatic(label: str, old: Json | None, new: Json) -> bool:
    """`kubectl create` and `kubectl run` add these by themselves, and `kubectl expose` copies them."""
    is_own_name = own_labels(new)[label] == new["metadata"]["name"]
    return not old and (kind_id(new) in ("Service", "Node") or (label in ("app", "run") and is_own_name))


def _is_typable(value: str) -> bool:
    return len(value) <= _MAX_VALUE_LENGTH and value.isprintable()


def _taints(node: Json) -> dict[str, str]:
    """Each taint with its key, without those that Kubernetes adds for a cordon or a fault."""
    taints = dig(node, "spec", "taints", default=())
    return {format_taint(taint): taint["key"] for taint in taints if not taint["key"].startswith(PASSING_TAINTS)}
