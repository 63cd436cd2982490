"""`login`, `logout`, `pull` and `push`."""

import base64
import json
import re
from collections.abc import Callable
from hashlib import sha256

from playground.cluster.client.engines import Image, Reference, digest_of, registry
from playground.host.raw import as_bytes
from playground.machinery.objects import Json, from_json
from playground.programs.engine import tips
from playground.programs.engine.call import (
    EngineCall,
    EngineCommand,
    EngineError,
    daemon_error,
    file_error,
    unsimulated,
)
from playground.programs.kubectl.flags import Flag

AUTHFILE = Flag("authfile", "The file that holds the logins (podman only).")
_COMMON = (AUTHFILE, Flag("tls-verify", "Check the registry's certificate (podman only).", "bool", default=True))
_QUIET = Flag("quiet", "Print no progress.", "bool", "q")


def _login_files(call: EngineCall) -> list[str]:
    """The first is written to. podman also reads docker's."""
    env, uid = call.context.env, call.files.fs.host.user.uid
    dockers = f"{env.get('DOCKER_CONFIG') or env.get('HOME', '') + '/.docker'}/config.json"
    if not call.is_podman:
        return [dockers]
    if chosen := call.flags.get("authfile") or env.get("REGISTRY_AUTH_FILE"):
        return [chosen]
    usual = f"/tmp/containers-user-{uid}" if uid else "/run"
    return [f"{env.get('XDG_RUNTIME_DIR') or usual}/containers/auth.json", dockers]


def _is_logged_in(call: EngineCall) -> bool:
    logins = (registry.login_in(call.files.content_of(path) or b"") for path in _login_files(call))
    return next((it for it in logins if it != "none"), "none") == "right"


def _edit_logins(call: EngineCall, edit: Callable[[Json], object]) -> str:
    path = _login_files(call)[0]
    try:
        config = from_json(call.files.content_of(path) or b"{}")
        edit(config.setdefault("auths", {}))
        call.files.write(path, json.dumps(config, indent="\t").encode() + b"\n")
        call.files.chmod(path, 0o600)
    except (ValueError, AttributeError, TypeError):
        raise EngineError(f"parsing config file ({path}): it is not a JSON object with logins") from None
    except OSError as error:
        raise file_error("open", path, error) from None
    return path


def _out_of_reach(host: str, tip: str = tips.ONE_REGISTRY) -> EngineError:
    why = registry.dial_error(host)
    return daemon_error(why, f"pinging container registry {host}: {why}", tip=tip)


def _login(call: EngineCall) -> None:
    flags, host = call.flags, registry.host_of(call.args[0]) if call.args else "docker.io"
    password = re.sub(r"\r?\n\Z", "", call.context.stdin) if flags["password-stdin"] else flags["password"]
    if host != registry.REGISTRY:
        raise _out_of_reach(host, tips.LOG_IN)
    if not (flags["username"] and password):
        error = unsimulated("asking for a login without -u, and -p or --password-stdin,")
        error.tip = tips.LOG_IN
        raise error
    if flags["password"] and not call.is_podman:
        call.err("WARNING! Using --password via the CLI is insecure. Use --password-stdin.\n")
    if (account := f"{flags['username']}:{password}") != registry.ACCOUNT:
        docker = f"login attempt to https://{host}/v2/ failed with status: 401 Unauthorized"
        raise daemon_error(docker, f'logging into "{host}": invalid username/password', tip=tips.LOG_IN)
    path = _edit_logins(
        call, lambda auths: auths.update({host: {"auth": base64.b64encode(as_bytes(account)).decode()}})
    )
    if not call.is_podman:
        call.err(f"\nWARNING! Your credentials are stored unencrypted in '{path}'.\n\n")
    call.out(call.either("Login Succeeded\n", "Login Succeeded!\n"))


def _logout(call: EngineCall) -> None:
    host = registry.host_of(call.args[0]) if call.args else "docker.io"
    removed: list[object] = []
    _edit_logins(call, lambda auths: removed.append(auths.pop(host, None)))
    if call.is_podman and not any(removed):
        raise EngineError(f"not logged into {host}")
    call.out(f"{call.either('Removing', 'Removed')} login credentials for {host}\n")


def published(call: EngineCall, reference: Reference) -> Image:
    """What the registry of that name has."""
    name, host = reference.name, reference.name.partition("/")[0]
    reading = (
        f"initializing source docker://{reference}: reading manifest {reference.digest or reference.tag} in {name}"
    )
    if registry.is_private(name) and not _is_logged_in(call):
        head = f"https://{host}/v2/{name.partition('/')[2]}/manifests/{reference.tag}"
        raise daemon_error(
            f'Head "{head}": no basic auth credentials', f"{reading}: authentication required", tip=tips.LOG_IN
        )
    if host.partition(":")[0] in ("localhost", "127.0.0.1"):
        raise _out_of_reach(host)
    if image := call.images.published(reference):
        return image
    if host == "docker.io" and not call.images.has_repository(reference):
        denied = "requested access to the resource is denied"
        docker = f"pull access denied for {call.shown(name)}, repository does not exist or may require 'docker login'"
        raise daemon_error(f"{docker}: denied: {denied}", f"{reading}: {denied}")
    docker = f"manifest for {call.shown(str(reference))} not found: manifest unknown: manifest unknown"
    raise daemon_error(docker, f"{reading}: manifest unknown")


def pull(call: EngineCall, text: str, say: Callable[[str], None]) -> str:
    """Returns the image's id. `say` gets the progress."""
    reference = call.reference(text)
    if call.is_podman:
        say(f"Trying to pull {reference}...\n")
    image = published(call, reference)
    before, image_id = call.images.tags.get(str(reference)), call.images.add(image)
    call.images.tag(image_id, str(reference))
    if call.is_podman:
        say(_copying(call, image_id))
    else:
        say(f"{reference.digest or reference.tag}: Pulling from {reference.name.partition('/')[2]}\n")
        say("".join(f"{layer[:12]}: Pull complete\n" for layer in layers_of(image) if before != image_id))
        status = "Image is up to date" if before == image_id else "Downloaded newer image"
        say(f"Digest: {digest_of(image_id)}\nStatus: {status} for {call.shown(str(reference))}\n")
    warn_of_stand_in(call, image)
    return image_id


def warn_of_stand_in(call: EngineCall, image: Image) -> None:
    if "is_plain" in call.images.describe(image):
        call.context.tip(tips.STAND_IN)


def layers_of(image: Image) -> list[str]:
    """Their digests. The base counts as one."""
    texts = [*filter(None, [image.base]), *(f"{step}" for step in image.steps if step.size)]
    return [sha256(text.encode()).hexdigest() for text in texts]


def _copying(call: EngineCall, image_id: str) -> str:
    blobs = "".join(f"Copying blob {layer[:12]} done\n" for layer in layers_of(call.images[image_id]))
    return (
        f"Getting image source signatures\n{blobs}Copying config {image_id[:10]} done\n"
        "Writing manifest to image destination\n"
    )


def _pull(call: EngineCall) -> None:
    reference, text = call.reference(call.args[0]), call.args[0]
    say = (lambda text: None) if call.flags["quiet"] else call.either(call.out, call.err)
    if not call.is_podman and ":" not in text.rpartition("/")[2]:
        say("Using default tag: latest\n")
    call.out(f"{call.either(str(reference), pull(call, text, say))}\n")


def _push(call: EngineCall) -> None:
    text, say = call.args[0], (lambda text: None) if call.flags["quiet"] else call.either(call.out, call.err)
    if len(call.args) > 1 and not call.is_podman:
        raise EngineError("docker: 'docker push' requires 1 argument")
    name = call.find_name(text)
    target = call.reference(call.args[1].removeprefix("docker://") if call.args[1:] else name or text)
    if not call.is_podman:
        say("Using default tag: latest\n" * (":" not in text.rpartition("/")[2]))
        say(f"The push refers to repository [{target.name}]\n")
        if not name:
            raise EngineError(f"An image does not exist locally with the tag: {call.shown(target.name)}")
    image_id = call.image(text)
    if target.digest:
        raise EngineError("cannot push a digest reference")
    if not registry.is_in_registry(target.name):
        raise _out_of_reach(target.name.partition("/")[0])
    if registry.is_private(target.name) and not _is_logged_in(call):
        podman = f"trying to reuse blob at destination: checking whether a blob exists in {target.name}"
        raise EngineError("no basic auth credentials", f"{podman}: authentication required", tip=tips.LOG_IN)
    done = "Layer already exists" if call.images.library.pushed(target) == image_id else "Pushed"
    call.images.push(image_id, str(target))
    layers = layers_of(call.images[image_id])
    summary = f"{target.tag}: digest: {digest_of(image_id)} size: {317 + 211 * len(layers)}\n"
    say(call.either("".join(f"{it[:12]}: {done}\n" for it in layers[::-1]) + summary, _copying(call, image_id)))
    if call.flags["quiet"] and not call.is_podman:
        call.out(f"{target}\n")


_LOGIN_FLAGS = (
    *_COMMON,
    Flag("username", "The user's name.", short="u"),
    Flag("password", "The password.", short="p"),
    Flag("password-stdin", "Read the password from standard input.", "bool"),
)
COMMANDS = {
    "login": EngineCommand("Log in to a registry", "REGISTRY", _login, _LOGIN_FLAGS, 0, 1, "registry"),
    "logout": EngineCommand("Log out of a registry", "REGISTRY", _logout, [AUTHFILE], 0, 1, "registry"),
    "pull": EngineCommand("Copy an image from a registry", "IMAGE", _pull, [*_COMMON, _QUIET], 1, 1, "image"),
    "push": EngineCommand("Copy an image to a registry", "IMAGE", _push, [*_COMMON, _QUIET], 1, 2, "image"),
}
