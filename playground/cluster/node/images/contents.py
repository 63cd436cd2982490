"""The files and programs that an image holds."""

from functools import lru_cache

from playground.cluster.node.images.catalogue import TOOLS
from playground.host.accounts import Accounts
from playground.host.processes.workbench import BASHKITS_PROGRAMS
from playground.host.tree import FOLDER, Entry, Tree, content_of, file_entry, with_folders
from playground.machinery.objects import Json

ABSENT = (
    "assert", "csv", "dotenv", "git", "glob", "http", "jq", "json", "log", "make", "man", "nano", "openssl", "parallel",
    "retry", "rg", "semver", "sudo", "template", "tomlq", "uuidgen", "verify", "yq",
)  # fmt: skip
"""bashkit has these, and the images do not."""
UTILITIES = BASHKITS_PROGRAMS - {*ABSENT, *TOOLS}
"""Every image with a shell has these."""
STAND_IN = "_server"
"""Runs in the place of an unknown image's own program."""
_FOLDERS = ("/bin", "/home", "/mnt", "/opt", "/proc", "/root", "/run", "/tmp", "/usr/bin", "/var/log", "/var/tmp")
_USERS = "root:x:0:0:root:/root:/bin/sh\nnobody:x:65534:65534:nobody:/home:/bin/false\n"
_GROUPS = "root:x:0:\nnobody:x:65534:\n"


def files_of(image: Json) -> Tree:
    """One tree for all the containers of the image, in every sandbox."""
    return _tree(tuple(image["files"].items()))


def accounts_of(image: Json) -> Accounts:
    files = files_of(image)
    return Accounts(lambda path: content_of(files.get(path)))


def own_programs_of(image: Json) -> list[str]:
    return [(entry["run"] or STAND_IN).split()[0] for entry in (*image["servers"], *image["replies"])]


@lru_cache(maxsize=64)
def _tree(texts: tuple[tuple[str, str], ...]) -> Tree:
    files = dict.fromkeys(_FOLDERS, FOLDER) | {"/root": Entry("directory", 0o700)}
    files |= dict.fromkeys(("/tmp", "/var/tmp", "/dev/shm"), Entry("directory", 0o1777))
    files["/dev/termination-log"] = file_entry(b"", 0o666)
    for path, text in (("/etc/passwd", _USERS), ("/etc/group", _GROUPS), *texts):
        files[path.rstrip("/")] = FOLDER if path[-1] == "/" else file_entry(text.encode())
    return with_folders({path: entry for path, entry in files.items() if path})
