"""The address of a webhook, and what comes of calling it. No program here answers an AdmissionReview."""

from urllib.parse import urlsplit

from playground.cluster.apiserver.reader import Reader
from playground.machinery.addresses import parse_ip
from playground.machinery.field import Errors, invalid, required
from playground.machinery.names import range_errors
from playground.machinery.objects import Json

_FORM = "; desired format: https://host[/path]"


def validate_client_config(config: Json, path: str) -> Errors:
    if ("url" in config) == ("service" in config):
        yield required(path, "exactly one of url or service is required")
    elif "url" in config:
        yield from _validate_url(config["url"], f"{path}.url")
    else:
        service, at = config["service"], f"{path}.service"
        yield from (
            required(f"{at}.{key}", f"service {key} is required") for key in ("name", "namespace") if not service[key]
        )
        if errors := range_errors(service["port"], 1, 65535):
            yield invalid(f"{at}.port", service["port"], f"port is not valid: {', '.join(errors)}")
        if not service.get("path", "/").startswith("/"):
            yield invalid(f"{at}.path", service["path"], "must start with a '/'")


def validate_versions(versions: list[str] | None, path: str) -> Errors:
    if not versions:
        yield required(path, "must specify one of v1, v1beta1")
    elif not {"v1", "v1beta1"} & set(versions):
        yield invalid(path, versions, "must include at least one of v1, v1beta1")


def call_failure(api: Reader, config: Json, seconds: int) -> str:
    if "url" in config:
        url = urlsplit(config["url"])
        host = url.hostname or ""
        why = _refused(host, url.port or 443) if parse_ip(host) else f"dial tcp: lookup {host}: no such host"
        return f'Post "{config["url"]}{"" if url.path else "/"}?timeout={seconds}s": {why}'
    name, namespace, port = (config["service"][key] for key in ("name", "namespace", "port"))
    if not (service := api.find("Service", namespace, name)):
        why = f'service "{name}" not found'
    elif all(each["port"] != port for each in service["spec"].get("ports", ())):
        why = f'no service port {port} found for service "{name}"'
    elif (address := service["spec"].get("clusterIP", "None")) == "None":
        why = 'cannot route to service with ClusterIP "None"'
    else:
        why = _refused(address, port)
    return f'Post "https://{name}.{namespace}.svc:{port}{config["service"].get("path", "/")}?timeout={seconds}s": {why}'


def _refused(address: str, port: int) -> str:
    return f"dial tcp {address}:{port}: connect: connection refused"


def _validate_url(text: str, path: str) -> Errors:
    try:
        url = urlsplit(text)
        host = url.port != -1 and url.netloc
    except ValueError as error:
        yield required(path, f"url must be a valid URL: {error}{_FORM}")
        return
    if url.scheme != "https":
        yield invalid(path, url.scheme, f"'https' is the only allowed URL scheme{_FORM}")
    if not host:
        yield invalid(path, "", f"host must be specified{_FORM}")
    if url.fragment:
        yield invalid(path, url.fragment, "fragments are not permitted in the URL")
    if url.query:
        yield invalid(path, url.query, "query parameters are not permitted in the URL")
