"""kubectl cp"""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from playground.cluster.client.streams import ContainerStream
from playground.host.files import Files
from playground.machinery.core.pod_spec import containers_of
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.exec import container_for_exec
from playground.programs.kubectl.containers import choice
from playground.programs.kubectl.errors import Fatal, KubectlError, file_error
from playground.programs.kubectl.flags import Flag


class Place(NamedTuple):
    namespace: str
    pod: str
    path: str


def run(call: KubectlCall) -> None:
    if len(call.args) != 2:
        raise KubectlError("source and destination are required")
    source, target = map(_place, call.args)
    if source.pod and target.pod:
        raise KubectlError("one of src or dest must be a local file specification")
    if not source.path or not target.path:
        raise KubectlError("filepath can not be empty")
    if not source.pod and not target.pod:
        raise KubectlError("one of src or dest must be a remote file specification")
    try:
        if source.pod:
            _download(call, source, target.path)
        else:
            _upload(call, source.path, target)
    except OSError as error:
        raise file_error("open", error.filename, error) from None


def _place(text: str) -> Place:
    owner, colon, path = text.partition(":")
    if not colon:
        return Place("", "", text)
    if not owner or owner.count("/") > 1:
        raise KubectlError("filespec must match the canonical format: [[namespace/]pod:]file/path")
    namespace, _, pod = owner.rpartition("/")
    return Place(namespace, pod, path)


def _enter(call: KubectlCall, place: Place) -> tuple[ContainerStream, str]:
    """The container, and the absolute path in it."""
    pod = call.client.get("Pod", place.namespace or call.namespace, place.pod)
    name = container_for_exec(call, pod)
    folder = containers_of(pod).get(name, {}).get("workingDir", "/")
    return choice.connect(call, pod, "exec", name), posixpath.normpath(posixpath.join(folder, place.path))


def _download(call: KubectlCall, source: Place, target: str) -> None:
    container, path = _enter(call, source)
    if source.path.startswith("/"):
        call.out("tar: Removing leading `/' from member names\n")
    if (content := container.read_file(path)) is not None:
        call.context.files.write(target, content)
        return
    inside = container.list_files(path)
    if not inside:
        call.out(f"tar: {source.path}: Cannot stat: No such file or directory\n")
    for each in inside:
        copy = posixpath.join(target, posixpath.relpath(each, path))
        call.context.files.write(copy, container.read_file(each) or b"")


def _upload(call: KubectlCall, source: str, target: Place) -> None:
    files = call.context.files
    if not files.exists(source):
        raise KubectlError(f"{source} doesn't exist in local filesystem")
    container, path = _enter(call, target)
    probe = container.spawn(["test", "-d", path])
    container.resume(probe)
    if probe.exit == 0:
        path = posixpath.join(path, posixpath.basename(posixpath.normpath(source)))
    for local, remote in _pairs(files, source, path):
        if not container.write_file(posixpath.normpath(remote), files.read(local)):
            raise Fatal(f"tar: {remote}: Cannot open\ncommand terminated with exit code 2", 2)


def _pairs(files: Files, local: str, remote: str) -> Iterator[tuple[str, str]]:
    if not files.is_dir(local):
        yield local, remote
        return
    for entry in files.list_dir(local):
        yield from _pairs(files, posixpath.join(local, entry), posixpath.join(remote, entry))


COMMAND = KubectlCommand(
    "cp",
    "Copy files into or out of a container",
    run,
    usage="<file-spec-src> <file-spec-dest>",
    description="A path in a container is written as [NAMESPACE/]POD:PATH.",
    examples=[
        ("Give nginx a page", "kubectl cp index.html web:/usr/share/nginx/html/"),
        ("Fetch a file", "kubectl cp web:/etc/resolv.conf resolv.conf"),
    ],
    flags=[
        choice.CONTAINER,
        Flag("no-preserve", "Do not keep the files' owners and permissions.", "bool"),
        Flag("retries", "How often to try again when a copy breaks off.", "int"),
    ],
)
