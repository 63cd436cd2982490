"""The files and programs that an image holds."""

from functools import lru_cache

from playground.cluster.node.images.catalogue import TOOLS
from playground.host.processes.workbench import BASHKITS_PROGRAMS
from playground.host.tree import FOLDER, Tree, file_entry, with_folders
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


def files_of(image: Json) -> Tree:
    """One tree for all the containers of the image, in every sandbox."""
    return _tree(tuple(image["files"].items()))


def own_programs_of(image: Json) -> list[str]:
    return [(entry["run"] or STAND_IN).split()[0] for entry in (*image["servers"], *image["replies"])]


@lru_cache(maxsize=64)
def _tree(texts: tuple[tuple[str, str], ...]) -> Tree:
    files = dict.fromkeys(_FOLDERS, FOLDER)
    for path, text in (*texts, ("/etc/passwd", _USERS), ("/dev/termination-log", "")):
        files[path.rstrip("/")] = FOLDER if path[-1] == "/" else file_entry(text.encode())
    return with_folders({path: entry for path, entry in files.items() if path})
