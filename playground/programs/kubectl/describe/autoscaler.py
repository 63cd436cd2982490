"""`kubectl describe horizontalpodautoscaler`"""

from playground.machinery.core.autoscalers import KIND, UNKNOWN, readings, source_of, target_field, target_of
from playground.machinery.objects import Json, name_of, namespace_of
from playground.programs.kubectl.describe import text
from playground.programs.kubectl.describe.surroundings import Surroundings
from playground.programs.kubectl.describe.text import Lines


def describe(autoscaler: Json, surroundings: Surroundings) -> Lines:
    if autoscaler["apiVersion"] != "autoscaling/v2":
        autoscaler = surroundings.client.get(KIND, namespace_of(autoscaler), name_of(autoscaler))
    spec, status = autoscaler["spec"], autoscaler["status"]
    yield from text.identity(autoscaler)
    yield from text.labels_and_annotations(autoscaler)
    yield f"CreationTimestamp:\t{text.long_time(autoscaler['metadata']['creationTimestamp'])}"
    yield f"Reference:\t{target_of(autoscaler)}"
    yield "Metrics:\t( current / target )"
    yield from text.indent(_metric(*reading) for reading in readings(autoscaler))
    yield f"Min replicas:\t{spec['minReplicas']}"
    yield f"Max replicas:\t{spec['maxReplicas']}"
    if behavior := spec.get("behavior"):
        yield "Behavior:"
        yield from text.indent([*_rules("Scale Up", behavior["scaleUp"]), *_rules("Scale Down", behavior["scaleDown"])])
    counts = f"{status.get('currentReplicas', 0)} current / {status['desiredReplicas']} desired"
    yield f"{spec['scaleTargetRef']['kind']} pods:\t{counts}"
    if conditions := status.get("conditions"):
        yield "Conditions:"
        rows = ([it.get(key, "") for key in ("type", "status", "reason", "message")] for it in conditions)
        yield from text.table("Type", "Status", "Reason", "Message", rows=rows)


def _metric(metric: Json, current: Json) -> str:
    source, field = source_of(metric), target_field(metric)
    now, goal = current.get(field, UNKNOWN), source["target"].get(field)
    if "metric" in source:
        about = source.get("describedObject")
        place = " on pods" if metric["type"] == "Pods" else f" on {about['kind']}/{about['name']}" if about else ""
        how = "" if metric["type"] == "Pods" else f" (target {'average ' * (field == 'averageValue')}value)"
        return f'"{source["metric"]["name"]}"{place}{how}:\t{now} / {goal}'
    container = f' of container "{source["container"]}"' if "container" in source else ""
    subject = f"resource {source['name']}{container} on pods"
    if field == "averageValue":
        return f"{subject}:\t{now} / {goal}"
    now = f"{now}% ({current.get('averageValue', 0)})" if field in current else now
    return f"{subject}  (as a percentage of request):\t{now} / {goal}%"


def _rules(title: str, rules: Json) -> Lines:
    yield f"{title}:"
    if "stabilizationWindowSeconds" in rules:
        yield f"  Stabilization Window: {rules['stabilizationWindowSeconds']} seconds"
    yield f"  Select Policy: {rules['selectPolicy']}"
    yield "  Policies:"
    for it in rules["policies"]:
        yield f"    - Type: {it['type']}\tValue: {it['value']}\tPeriod: {it['periodSeconds']} seconds"
