"""`images`, `tag`, `rmi`, `history` and `image prune`."""

from fnmatch import fnmatchcase

from playground.programs.engine import printing
from playground.programs.engine.call import EngineCall, EngineCommand, EngineError, daemon_error
from playground.programs.kubectl.flags import Flag

FORCE = Flag("force", "Do it even so.", "bool", "f")
_ALL = Flag("all", "All images.", "bool", "a")
_LISTING = (printing.FORMAT, printing.QUIET, printing.NO_TRUNC)


def _age(call: EngineCall, time_ms: int) -> str:
    return f"{printing.duration(call.now_ms - time_ms)} ago"


def _list(call: EngineCall) -> None:
    rows = []
    for image_id in call.images.ids:
        image = call.images[image_id]
        for name in call.images.names_of(image_id) or ["<none>:<none>"]:
            repository, _, tag = (name.partition("@")[0] + ":<none>" * ("@" in name)).rpartition(":")
            names = {
                call.shown(repository),
                repository.removeprefix("localhost/"),
                repository.removeprefix("docker.io/library/"),
            }
            if call.args and not any(fnmatchcase(it + end, call.args[0]) for it in names for end in ("", f":{tag}")):
                continue
            identity = f"sha256:{image_id}" if call.flags["no-trunc"] else image_id[:12]
            size = printing.size(call, call.images.describe(image)["size_bytes"])
            row = {"Repository": call.shown(repository), "Tag": tag, "ID": identity}
            rows.append(row | {"CreatedSince": _age(call, image.created_ms), "Size": size})
    headings = {"Repository": "REPOSITORY", "Tag": "TAG", "ID": "IMAGE ID", "CreatedSince": "CREATED", "Size": "SIZE"}
    printing.print_rows(call, headings, rows)


def _history(call: EngineCall) -> None:
    image_id = call.image(call.args[0])
    image = call.images[image_id]
    own = sum(step.size for step in image.steps)
    base = [(f"FROM {image.base}", max(0, call.images.describe(image)["size_bytes"] - own))] if image.base else []
    rows = [
        {
            "ID": "<missing>" if at else printing.short_id(call, image_id),
            "CreatedSince": _age(call, image.created_ms),
            "CreatedBy": text if call.flags["no-trunc"] or len(text) <= 45 else f"{text[:44]}…",
            "Size": printing.size(call, size),
        }
        for at, (text, size) in enumerate([*reversed(image.steps), *base])
    ]
    headings = {"ID": call.either("IMAGE", "ID"), "CreatedSince": "CREATED", "CreatedBy": "CREATED BY", "Size": "SIZE"}
    printing.print_rows(call, headings, rows)


def _tag(call: EngineCall) -> None:
    if len(call.args) > 2 and not call.is_podman:
        raise EngineError("docker: 'docker tag' requires 2 arguments")
    image_id = call.image(call.args[0])
    for name in [call.new_name(text) for text in call.args[1:]]:
        call.images.tag(image_id, name)


def _remove_one(call: EngineCall, text: str) -> None:
    image_id, name, is_forced = call.image(text, status=1), call.find_name(text), call.flags["force"]
    names, refusal = call.images.names_of(image_id), f"conflict: unable to delete {image_id[:12]}"
    if name and len(names) > 1:
        call.images.untag(name)
        call.out(f"Untagged: {call.shown(name)}\n")
        return
    if len(names) > 1 and not is_forced:
        podman = f'unable to delete image "{image_id}" by ID with more than one tag ([{" ".join(names)}])'
        docker = f"{refusal} (must be forced) - image is referenced in multiple repositories"
        raise daemon_error(docker, f"{podman}: please force removal")
    users = [it for it in call.containers() if it.image_id == image_id]
    if users and not is_forced:
        docker = (
            f'conflict: unable to remove repository reference "{text}" (must force) - '
            f"container {users[0].id[:12]} is using its referenced image {image_id[:12]}"
        )
        raise daemon_error(
            docker, f"image used by {users[0].id}: image is in use by a container", status=call.either(1, 2)
        )
    running = next(filter(call.is_running, users), None) if not call.is_podman else None
    if running and not name:
        raise daemon_error(f"{refusal} (cannot be forced) - image is being used by running container {running.id[:12]}")
    for container in users if call.is_podman else ():
        call.engine.containers.discard(container)
    for each in names:
        call.images.untag(each)
        call.out(f"Untagged: {call.shown(each)}\n")
    if not running:
        call.images.remove(image_id)
        call.out(f"Deleted: {call.either('sha256:', '')}{image_id}\n")


def _remove(call: EngineCall) -> int:
    if not call.args and not (call.is_podman and call.flags["all"]):
        raise EngineError("docker: 'docker rmi' requires at least 1 argument", "image name or ID must be specified")
    return call.for_each(call.args or call.images.ids, lambda text: _remove_one(call, text))


def _prune(call: EngineCall) -> None:
    if not call.flags["force"]:
        raise EngineError("asking for confirmation is not simulated here: add --force")
    used = {it.image_id for it in call.containers()}
    for image_id in call.images.ids:
        if image_id not in used and (call.flags["all"] or not call.images.names_of(image_id)):
            call.images.remove(image_id)
            call.out(f"{call.either('deleted: sha256:', '')}{image_id}\n")


PRUNE = EngineCommand("Remove the images that have no name", "", _prune, [FORCE, _ALL], 0, 0)
COMMANDS = {
    "images": EngineCommand("List images", "[NAME]", _list, [*_LISTING, _ALL], 0, 1, "image"),
    "history": EngineCommand("Show the steps that made an image", "IMAGE", _history, _LISTING, 1, 1, "image"),
    "tag": EngineCommand("Give an image another name", "IMAGE NAME", _tag, (), 2, None, "image"),
    "rmi": EngineCommand("Remove images", "IMAGE...", _remove, [FORCE, _ALL], 0, None, "image"),
}
