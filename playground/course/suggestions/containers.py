"""Goals about the inside of pods: what they run, print, mount and see."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from posixpath import join, normpath
from typing import NamedTuple

from playground.cluster.cluster import Cluster
from playground.cluster.node.images.catalogue import InvalidImageName, parse_reference
from playground.course.goals.base import WORKLOADS, pods_of
from playground.course.goals.runs import ANY_TAG, command_of, containers_of, logs_of, mounts_of, pod_spec_of
from playground.course.grading.workloads import TEMPLATE_PATHS
from playground.course.suggestions.offers import Offers, meets, picking
from playground.course.suggestions.repairs import is_means
from playground.course.suggestions.settings import FieldKeys
from playground.machinery.core.secrets import contents_of
from playground.machinery.objects import Json, dig, kind_id, namespace_of
from playground.messages import N_

IMAGE = N_("%(kind)s `%(name)s` uses the right image")
SAME_PROGRAM = N_("%(kind)s `%(name)s` runs the right application")
COMMAND = N_("%(kind)s `%(name)s` runs the right command")
PRINTS = N_("%(kind)s `%(name)s` prints what it should")
MOUNTS = N_("%(kind)s `%(name)s` mounts the right volumes")
SEES_VARIABLES = N_("%(kind)s `%(name)s` runs with the right variables")
SEES_FILES = N_("%(kind)s `%(name)s` runs with the right files")

_KEEPS_ALIVE = re.compile(r"sleep \w+|tail -f /dev/null")
_SOURCE_KINDS = {"configMap": "ConfigMap", "secret": "Secret"}
_MOST_LINES = 3


class _Value(NamedTuple):
    """What a variable or a mounted file is meant to hold."""

    text: str
    source: Json | None = None
    key: str = ""


def offer_containers(offers: Offers, workload: Json) -> None:
    old, spec = offers.old(workload), pod_spec_of(workload)
    old_spec = pod_spec_of(old) if old else {"containers": []}
    for container, keys in _containers(workload):
        before = next((it for it in containers_of(old_spec) if it["name"] == container["name"]), {})
        if not before and len(containers_of(old_spec)) == len(containers_of(spec)) == 1:
            before = old_spec["containers"][0]
        topic = f" {container['name']}" if len(containers_of(spec)) > 1 else ""
        _offer_program(offers, workload, container, before, keys, topic)
        seen: set[str] = set()
        if kind_id(workload) in ("Pod", *WORKLOADS):
            seen = _offer_sight(offers, workload, container, (old_spec, before), keys, topic)
        mounts = mounts_of(spec, container).items() - mounts_of(old_spec, before).items()
        mounts = {(path, source) for path, source in mounts if not path.startswith("/var/run/secrets/")}
        if mounts:
            is_enough = all(any(name.startswith(path) for name in seen) for path, _ in mounts) and bool(before)
            is_repair = bool(before) and is_means(offers, workload, (*keys[:-2], "volumes"))
            if not (is_enough and is_repair):
                offers.add(
                    workload, f"mounts{topic}", MOUNTS, is_ticked=not is_repair, runs={"mounts": dict(sorted(mounts))}
                )
            offers.cover(workload, "volumes", *(f"volumeMounts[{path}]" for path, _ in mounts))


def _containers(workload: Json) -> Iterator[tuple[Json, FieldKeys]]:
    at = (*TEMPLATE_PATHS[kind_id(workload)], "spec")
    for field in ("containers", "initContainers"):
        yield from ((it, (*at, field, index)) for index, it in enumerate(dig(workload, *at, field, default=())))


def _offer_program(offers: Offers, workload: Json, container: Json, before: Json, keys: FieldKeys, topic: str) -> None:
    image, command = container["image"], command_of(container)
    if image != before.get("image"):
        is_repair = bool(before) and is_means(offers, workload, (*keys, "image"))
        if is_repair:
            any_tag = {"image": _repository(image) + ANY_TAG}
            offers.add(workload, f"application{topic}", SAME_PROGRAM, even_if_met=True, runs=any_tag)
        # An image without a tag leaves the version open.
        wanted = image if re.search(r"[:@][^/]*$", image) or before else _repository(image) + ANY_TAG
        offers.add(workload, f"image{topic}", IMAGE, is_ticked=not is_repair, runs={"image": wanted})
        offers.cover(workload, "image")
    # This goal is unmet at the start only if a rollout to this image was stuck. It keeps `rollout undo` from passing.
    else:
        offers.add(workload, f"image{topic}", IMAGE, runs={"image": image})
    if command and command != command_of(before):
        # A command is judged by its log only if it prints fixed text.
        logs = logs_of(workload, offers.solved.cluster)
        lines = list(dict.fromkeys(line.strip() for line in logs[0].splitlines() if line.strip())) if logs else []
        is_literal = bool(lines) and all(line in command for line in lines)
        prints = is_literal and offers.add(workload, f"prints{topic}", PRINTS, runs={"prints": lines[:_MOST_LINES]})
        is_repair = bool(before) and any(is_means(offers, workload, (*keys, it)) for it in ("command", "args"))
        is_ticked = not (prints or is_repair or _KEEPS_ALIVE.fullmatch(command))
        offers.add(workload, f"command{topic}", COMMAND, is_ticked=is_ticked, runs={"command": command})
        offers.cover(workload, "command", "args")


def _repository(image: str) -> str:
    with suppress(InvalidImageName):
        return parse_reference(image).name.removeprefix("docker.io/").removeprefix("library/")
    return image


def _offer_sight(
    offers: Offers, workload: Json, container: Json, before: tuple[Json, Json], keys: FieldKeys, topic: str
) -> set[str]:
    """Offers `sees` goals, and returns the paths of the files that they cover."""
    start, solved, namespace = offers.start.cluster, offers.solved.cluster, namespace_of(workload)
    old = offers.old(workload)
    was_running = bool(old) and any(dig(it, "status", "phase") == "Running" for it in pods_of(old or {}, start))
    where = {"container": container["name"]} if topic and before[1] else {}
    paths: set[str] = set()
    for field, read in (("env", _variables), ("files", _files)):
        earlier, values = read(*before, start, namespace), read(pod_spec_of(workload), container, solved, namespace)
        by_repair: dict[bool, dict[str, _Value]] = defaultdict(dict)
        for name, value in values.items():
            condition = picking(workload) | {"sees": where | {field: {name: value.text}}}
            is_changed = name not in earlier or _origin(earlier[name]) != _origin(value)
            is_news = is_changed or (was_running and not meets(offers.start, **condition))
            if is_news and meets(offers.solved, **condition):
                was_there = is_changed and name in earlier
                is_repair = was_there and _is_repair(offers, workload, value, (*keys, "env") if field == "env" else ())
                by_repair[is_repair][name] = value
        for is_repair, chosen in by_repair.items():
            is_offered = _offer_values(offers, workload, field, chosen, where, is_ticked=not is_repair)
            paths |= chosen.keys() if is_offered and field == "files" else set()
    return paths


def _offer_values(
    offers: Offers, workload: Json, field: str, values: dict[str, _Value], where: Json, *, is_ticked: bool
) -> bool:
    sight: Json = where | {field: {name: value.text for name, value in values.items()}}
    if field == "env":
        sight["env_from"] = {name: _source(offers, it.source) for name, it in values.items() if it.source}
    topic = " ".join([field, *where.values(), "" if is_ticked else "exactly"])
    label = SEES_VARIABLES if field == "env" else SEES_FILES
    # New pods must see it too, or the source could have been changed back.
    for trial in (True, False) if any(value.source for value in values.values()) else (False,):
        if offers.add(workload, topic, label, is_ticked=is_ticked, sees=sight, after_recreating=trial):
            for name, value in values.items():
                offers.cover(workload, *((f"env[{name}]", "envFrom") if field == "env" else ()))
                # A value that the solution corrects in place keeps its own goal, or a copy beside it would pass.
                if value.source and not ((old := offers.old(value.source)) and value.key in contents_of(old)):
                    offers.cover(value.source, f"data.{value.key}")
            return True
    return False


def _origin(value: _Value) -> tuple[str, str]:
    return value.text, dig(value.source, "kind", default="")


def _is_repair(offers: Offers, workload: Json, value: _Value, keys: FieldKeys) -> bool:
    if value.source and offers.old(value.source):
        return is_means(offers, value.source, ("data", value.key))
    return bool(keys) and is_means(offers, workload, keys)


def _source(offers: Offers, source: Json) -> str:
    """A new ConfigMap or Secret is asked for by name. For an existing one, any other of that kind will do."""
    return str(source["kind"]) if offers.old(source) else f"{source['kind']}/{source['metadata']['name']}"


def _variables(_: Json, container: Json, cluster: Cluster, namespace: str) -> dict[str, _Value]:
    """The container's variables, without those whose value depends on the pod."""
    values: dict[str, _Value | None] = {}
    for entry in container.get("envFrom", ()):
        for field, kind in _SOURCE_KINDS.items():
            held = _held(cluster, kind, namespace, dig(entry, f"{field}Ref", "name"))
            values |= {entry.get("prefix", "") + key: value for key, value in held.items()}
    for variable in container.get("env", ()):
        text = variable.get("value", "")
        values[variable["name"]] = None if "valueFrom" in variable or "$(" in text else _Value(text)
        for field, kind in _SOURCE_KINDS.items():
            if reference := dig(variable, "valueFrom", f"{field}KeyRef"):
                values[variable["name"]] = _held(cluster, kind, namespace, reference.get("name")).get(reference["key"])
    return {name: value for name, value in values.items() if value}


def _files(pod_spec: Json, container: Json, cluster: Cluster, namespace: str) -> dict[str, _Value]:
    volumes, values = {it["name"]: it for it in pod_spec.get("volumes", ())}, {}
    for mount in container.get("volumeMounts", ()):
        for field, kind in _SOURCE_KINDS.items():
            volume = dig(volumes, mount["name"], field, default={})
            held = _held(cluster, kind, namespace, volume.get("name") or volume.get("secretName"))
            paths = {it["path"]: it["key"] for it in volume.get("items", ())} or {key: key for key in held}
            for path, key in paths.items():
                if key in held and mount.get("subPath", path) == path:
                    values[normpath(join(mount["mountPath"], "" if "subPath" in mount else path))] = held[key]
    return values


def _held(cluster: Cluster, kind: str, namespace: str, name: str | None) -> dict[str, _Value]:
    source, values = cluster.api.find(kind, namespace, name or ""), {}
    if source and source.get("type") != "kubernetes.io/service-account-token":
        for key, content in contents_of(source).items():
            with suppress(UnicodeDecodeError):
                values[key] = _Value(content.decode(), source, key)
    return values
