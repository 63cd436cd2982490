"""A container's environment variables."""

import math
import re
from collections.abc import Mapping

from playground.cluster.apiserver.reader import Reader
from playground.cluster.node.images.stores import ENGINE_NAMESPACE
from playground.cluster.node.machines.machine import CAPACITY
from playground.cluster.node.runtime.state import ContainerRun
from playground.machinery.clock import format_timestamp
from playground.machinery.core.pod_spec import all_containers, hostname_of
from playground.machinery.core.secrets import contents_of
from playground.machinery.objects import Json, dig, name_of, namespace_of
from playground.machinery.quantity import parse_quantity

PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
MAX_BYTES = 64 * 1024
"""Of the variables, and of what they add to the arguments. Each running container keeps a copy."""
_REFERENCE = re.compile(r"\$(?:\$|\(([^()]*)\))")


class ConfigError(Exception):
    """Something that the container needs is missing."""


def expand(text: str, env: Mapping[str, str]) -> str:
    """`$(NAME)` stays as it is unless the variable exists, and `$$` is one dollar."""
    return _REFERENCE.sub(lambda found: "$" if found[1] is None else env.get(found[1], found[0]), text)


def declared(api: Reader, pod: Json, container: Json) -> dict[str, str]:
    """What the spec asks for, as it is now. Raises `ConfigError`."""
    env: dict[str, str] = {}
    size = 0
    for source in container.get("envFrom", ()):
        kind, reference = (
            ("Secret", source["secretRef"]) if "secretRef" in source else ("ConfigMap", source["configMapRef"])
        )
        data = data_of(api, pod, kind, reference, binary=False) or {}
        prefix = source.get("prefix", "")
        env |= {prefix + key: _text(value) for key, value in data.items()}
        _check_size(size := size + sum(len(prefix) + len(key) + len(value) for key, value in data.items()))
    for variable in container.get("env", ()):
        if source := variable.get("valueFrom"):
            value = _value_from(api, pod, container, source)
        elif "$" in (value := variable.get("value", "")):
            _check_size(_growth(value, env))
            value = expand(value, service_variables(api, pod, api.clock.now_ms) | env)
        if value is not None:
            env[variable["name"]] = value
            _check_size(size := size + len(variable["name"]) + len(value))
    paths = (mount.get("subPathExpr", "") for mount in container.get("volumeMounts", ()))
    _check_size(sum(_growth(text, env) for text in (*container.get("command", ()), *container.get("args", ()), *paths)))
    return env


def _growth(text: str, env: Mapping[str, str]) -> int:
    """Counted before it is made, since variables that name one another double at each step."""
    return sum(len(env.get(name, "")) for name in _REFERENCE.findall(text))


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ConfigError(f"exceeded the playground's limit of {MAX_BYTES} bytes of environment for one container")


def complete(api: Reader, pod: Json, image: Json, run: ContainerRun, *, is_root: bool) -> dict[str, str]:
    """The Services' variables are worked out again each time, which keeps a saved pod small."""
    env = {"PATH": PATH, "HOSTNAME": hostname_of(pod)}
    env |= {name: value.replace("{version}", image["version"]) for name, value in image["env"].items()}
    env |= {"HOME": env.get("HOME", "/root" if is_root else "/")} | service_variables(api, pod, run.started_ms)
    return env | run.env


def service_variables(api: Reader, pod: Json, started_ms: int) -> dict[str, str]:
    if namespace_of(pod) == ENGINE_NAMESPACE:
        return {}
    services = api.list("Service", namespace_of(pod)) if pod["spec"].get("enableServiceLinks", True) else []
    started = format_timestamp(started_ms)
    env: dict[str, str] = {}
    for service in filter(None, [api.find("Service", "default", "kubernetes"), *services]):
        address, ports = service["spec"].get("clusterIP", "None"), service["spec"].get("ports")
        if address == "None" or not ports or service["metadata"]["creationTimestamp"] > started:
            continue
        name = _variable_name(name_of(service))
        env |= {f"{name}_SERVICE_HOST": address, f"{name}_SERVICE_PORT": str(ports[0]["port"])}
        for port in ports:
            number, protocol = str(port["port"]), port["protocol"].lower()
            link, url = f"{name}_PORT_{number}_{protocol.upper()}", f"{protocol}://{address}:{number}"
            if "name" in port:
                env[f"{name}_SERVICE_PORT_{_variable_name(port['name'])}"] = number
            env.setdefault(f"{name}_PORT", url)
            env |= {link: url, f"{link}_PROTO": protocol, f"{link}_PORT": number, f"{link}_ADDR": address}
    return env


def data_of(api: Reader, pod: Json, kind: str, reference: Json, *, binary: bool = True) -> dict[str, bytes] | None:
    """The data of a ConfigMap or Secret; None if it is missing and optional."""
    name = reference.get("name") or reference.get("secretName", "")
    obj = api.find(kind, namespace_of(pod), name)
    if obj is None:
        if reference.get("optional"):
            return None
        raise ConfigError(f'{kind.lower()} "{name}" not found')
    return contents_of(obj if binary else obj | {"binaryData": {}})


def field_value(pod: Json, path: str) -> str:
    if found := re.fullmatch(r"metadata\.(\w+)\['(.*)'\]", path):
        return str(dig(pod, "metadata", found[1], found[2], default=""))
    value = dig(pod, *path.split("."), default="")
    if isinstance(value, dict):
        quoted = {
            key: text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") for key, text in value.items()
        }
        return "\n".join(f'{key}="{text}"' for key, text in sorted(quoted.items()))
    return ",".join(item["ip"] for item in value) if isinstance(value, list) else str(value)


def resource_value(pod: Json, container: Json, reference: Json) -> str:
    """A missing limit is the node's capacity."""
    everyone = all_containers(pod["spec"])
    container = next((each for each in everyone if each["name"] == reference.get("containerName")), container)
    group, _, resource = reference["resource"].partition(".")
    amount = dig(container, "resources", group, resource, default=CAPACITY.get(resource, 0) if group == "limits" else 0)
    return str(math.ceil(parse_quantity(amount) / (parse_quantity(reference.get("divisor", 1)) or 1)))


def _value_from(api: Reader, pod: Json, container: Json, source: Json) -> str | None:
    if "fieldRef" in source:
        return field_value(pod, source["fieldRef"]["fieldPath"])
    if "resourceFieldRef" in source:
        return resource_value(pod, container, source["resourceFieldRef"])
    kind = "Secret" if "secretKeyRef" in source else "ConfigMap"
    reference = source.get("secretKeyRef") or source.get("configMapKeyRef")
    if not reference:
        return None
    data = data_of(api, pod, kind, reference, binary=False) or {}
    if reference["key"] in data:
        return _text(data[reference["key"]])
    if reference.get("optional"):
        return None
    raise ConfigError(f"couldn't find key {reference['key']} in {kind} {namespace_of(pod)}/{reference['name']}")


def _text(content: bytes) -> str:
    return content.decode(errors="replace")


def _variable_name(name: str) -> str:
    return name.upper().replace("-", "_")
