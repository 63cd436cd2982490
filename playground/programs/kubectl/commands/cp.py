"""kubectl cp"""

import io
import posixpath
import re
import tarfile
from typing import NamedTuple

from playground.host.files import Files
from playground.host.raw import as_bytes, as_text
from playground.machinery.objects import Json
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.exec import container_for_exec
from playground.programs.kubectl.containers import choice, process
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


def _enter(call: KubectlCall, place: Place) -> tuple[Json, str]:
    pod = call.client.get("Pod", place.namespace or call.namespace, place.pod)
    return pod, container_for_exec(call, pod)


def _execute(call: KubectlCall, pod: Json, name: str, argv: list[str], stdin: str = "") -> tuple[str, str, int]:
    """What it prints on each stream, and its status."""
    container = choice.connect(call, pod, "exec", name)
    running = process.spawn(call, container, pod, argv, stdin)
    outputs = container.resume(running)
    stdout, stderr = ("".join(it.text for it in outputs if it.stream == stream) for stream in ("stdout", "stderr"))
    return stdout, stderr, running.exit or 0


def _download(call: KubectlCall, source: Place, target: str) -> None:
    """What the container's tar says goes to standard output, and its failure goes unnoticed."""
    archive, complaints, _ = _execute(call, *_enter(call, source), ["tar", "cf", "-", source.path])
    call.out(complaints)
    files, prefix = call.context.files, re.sub(r"^(\.\./)+", "", posixpath.normpath(source.path)).lstrip("/")
    if not as_bytes(archive).strip(b"\0"):
        return
    with tarfile.open(fileobj=io.BytesIO(as_bytes(archive))) as members:
        for member in members:
            inside = posixpath.relpath(f"/{member.name}", f"/{prefix}")
            path = posixpath.normpath(posixpath.join(target, inside))
            if member.isdir():
                files.make_dir(path, parents=True)
            elif member.issym():
                advice = f'kubectl exec -n "{source.namespace}" "{source.pod}" -- tar cf - "{source.path}" | tar xf -'
                call.err(f'warning: skipping symlink: "{path}" -> "{member.linkname}" (consider using "{advice}")\n')
            elif content := members.extractfile(member):
                if files.is_dir(path):
                    raise KubectlError(f"open {path}: is a directory")
                files.write(path, content.read())


def _upload(call: KubectlCall, source: str, target: Place) -> None:
    files, path = call.context.files, target.path.rstrip("/") or "/"
    if not files.exists(source):
        raise KubectlError(f"{source} doesn't exist in local filesystem")
    pod, name = _enter(call, target)
    has_test = "sh" in choice.connect(call, pod, "exec", name).image_tools
    if has_test and not _execute(call, pod, name, ["test", "-d", path])[2]:
        path = posixpath.join(path, posixpath.basename(posixpath.normpath(source)))
    with tarfile.open(fileobj=(archive := io.BytesIO()), mode="w") as members:
        _pack(files, members, source, posixpath.basename(path))
    options = ["--no-same-permissions", "--no-same-owner"] * call.flags["no-preserve"]
    argv = ["tar", *options, "-xmf", "-", "-C", posixpath.dirname(path) or "."]
    _, complaints, status = _execute(call, pod, name, argv, as_text(archive.getvalue()))
    call.err(complaints)
    if status:
        raise Fatal(f"command terminated with exit code {status}", status)


def _pack(files: Files, members: tarfile.TarFile, path: str, name: str) -> None:
    """Only an empty folder is a member of its own."""
    entry, member = files.status(path, follow=False), tarfile.TarInfo(name)
    inside = files.list_dir(path) if entry.file_type == "directory" else []
    for each in inside:
        _pack(files, members, posixpath.join(path, each), f"{name}/{each}")
    if not inside:
        content = files.read(path) if entry.file_type == "file" else b""
        member.type = {"file": tarfile.REGTYPE, "directory": tarfile.DIRTYPE, "symlink": tarfile.SYMTYPE}[
            entry.file_type
        ]
        member.linkname = entry.content.decode() if entry.file_type == "symlink" else ""
        member.mode, member.uid, member.gid, member.size = entry.mode, entry.owner, entry.group, len(content)
        members.addfile(member, io.BytesIO(content))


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
