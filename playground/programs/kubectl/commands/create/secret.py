"""kubectl create secret"""

from collections.abc import Iterable

from playground.machinery.core.secrets import DOCKER_CONFIG_TYPE, TLS_TYPE, encoded
from playground.machinery.go.golang import marshal, quote
from playground.machinery.names import config_key_errors
from playground.machinery.objects import Json
from playground.machinery.pki.trust import pair_error
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.create import data_sources
from playground.programs.kubectl.commands.create.generator import GENERATOR_FLAGS, new_object, submit
from playground.programs.kubectl.errors import KubectlError, file_error
from playground.programs.kubectl.flags import Flag

_DOCKER_KEY = ".dockerconfigjson"


def generic(call: KubectlCall) -> None:
    _create(call, new_object(call, "Secret"), call.flags["type"], data_sources.entries(call))


def docker_registry(call: KubectlCall) -> None:
    secret, sources = new_object(call, "Secret"), call.flags["from-file"]
    if len(sources) == 1 and "=" not in sources[0]:
        sources = [f"{_DOCKER_KEY}={sources[0]}"]
    entries = data_sources.file_entries(call, sources) if sources else [(_DOCKER_KEY, _docker_config(call))]
    _create(call, secret, DOCKER_CONFIG_TYPE, entries)


def tls(call: KubectlCall) -> None:
    secret, paths = new_object(call, "Secret"), (call.flags["cert"], call.flags["key"])
    if not all(paths):
        raise KubectlError("key and cert must be specified")
    certificate, key = (_read(call, path) for path in paths)
    if why := pair_error(certificate, key):
        raise KubectlError(why)
    _create(call, secret, TLS_TYPE, [("tls.crt", certificate), ("tls.key", key)])


def _docker_config(call: KubectlCall) -> bytes:
    server, login = call.flags["docker-server"], {key: call.flags[f"docker-{key}"] for key in ("username", "password")}
    if not server or not all(login.values()):
        raise KubectlError(
            "either --from-file or the combination of --docker-username, --docker-password and --docker-server is "
            "required"
        )
    email = {"email": call.flags["docker-email"]} if call.flags["docker-email"] else {}
    entry = login | email | {"auth": encoded(":".join(login.values()))}
    return marshal({"auths": {server: entry}}, sort_keys=False).encode()


def _read(call: KubectlCall, path: str) -> bytes:
    try:
        return call.context.files.read(path)
    except OSError as error:
        raise file_error(f"Cannot read file {path}, open", path, error) from None


def _create(call: KubectlCall, secret: Json, type_: str, entries: Iterable[tuple[str, bytes]]) -> None:
    secret |= {"data": {}, "type": type_}
    for key, content in entries:
        if errors := config_key_errors(key):
            raise KubectlError(f"{quote(key)} is not valid key name for a Secret {';'.join(errors)}")
        if key in secret["data"]:
            raise KubectlError(f"cannot add key {key}, another key by that name already exists")
        secret["data"][key] = encoded(content)
    data_sources.name_by_content(call, secret)
    submit(call, secret, failure="failed to create secret", separator=" ")


COMMAND = KubectlCommand(
    "secret",
    "Create a Secret of some type",
    usage="(docker-registry | generic | tls)",
    subcommands=[
        KubectlCommand(
            "docker-registry",
            "Create a Secret with which to pull images from a registry",
            docker_registry,
            usage="NAME --docker-username=user --docker-password=password [--docker-server=string]",
            examples=[
                ("Hold a login", "kubectl create secret docker-registry pull --docker-username=a --docker-password=b")
            ],
            flags=[
                *GENERATOR_FLAGS,
                data_sources.APPEND_HASH,
                data_sources.FROM_FILE,
                Flag("docker-email", "The email address of the account."),
                Flag("docker-password", "The password of the account."),
                Flag("docker-server", "The address of the registry.", default="https://index.docker.io/v1/"),
                Flag("docker-username", "The name of the account."),
            ],
        ),
        KubectlCommand(
            "generic",
            "Create a Secret from values or files",
            generic,
            usage="NAME [--type=string] [--from-file=[key=]source] [--from-literal=key1=value1]",
            examples=[("Hold a password", "kubectl create secret generic db --from-literal=password=example")],
            flags=[*GENERATOR_FLAGS, *data_sources.SOURCE_FLAGS, Flag("type", "The Secret's type, if not Opaque.")],
        ),
        KubectlCommand(
            "tls",
            "Create a Secret from a certificate and its key",
            tls,
            usage="NAME --cert=path/to/cert/file --key=path/to/key/file",
            examples=[("Hold a site's certificate", "kubectl create secret tls site --cert=tls.crt --key=tls.key")],
            flags=[
                *GENERATOR_FLAGS,
                data_sources.APPEND_HASH,
                Flag("cert", "A file with the certificate, in PEM format."),
                Flag("key", "A file with its private key, in PEM format."),
            ],
        ),
    ],
)
