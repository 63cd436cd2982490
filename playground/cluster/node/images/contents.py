"""The files and programs that an image holds."""

from functools import lru_cache

from playground.cluster.node.images.bases import BASES
from playground.cluster.node.images.catalogue import TOOLS
from playground.host.accounts import Accounts
from playground.host.tree import FOLDER, Entry, Tree, content_of, file_entry, with_folders
from playground.machinery.objects import Json

UTILITIES = frozenset().union(*(base.programs for base in BASES.values())) - {*TOOLS, "perl", "httpd"}
"""An image that is not in the catalogue is taken to have these."""
STAND_IN = "_server"
"""Runs in the place of an unknown image's own program."""
_ANYBODYS = Entry("directory", 0o1777)


def files_of(image: Json) -> Tree:
    """One tree for all the containers of the image, in every sandbox, unless it was built in this one."""
    if "tree" in image:
        built: Tree = image["tree"]
        return built
    return _tree(image["base"], tuple(image["files"].items()), tuple(image["accounts"].items()), tuple(image["owned"]))


def accounts_of(image: Json) -> Accounts:
    files = files_of(image)
    return _accounts(content_of(files.get("/etc/passwd")), content_of(files.get("/etc/group")))


@lru_cache(maxsize=64)
def _accounts(users: bytes | None, groups: bytes | None) -> Accounts:
    return Accounts({"/etc/passwd": users, "/etc/group": groups}.get)


def own_programs_of(image: Json) -> list[str]:
    return [(entry["run"] or STAND_IN).split()[0] for entry in (*image["servers"], *image["replies"])]


def installed_in(image: Json) -> frozenset[str]:
    common = UTILITIES if "is_plain" in image else BASES[image["base"]].programs
    return _united(common, (*image["tools"], *image["programs"], *own_programs_of(image)))


@lru_cache(maxsize=64)
def _united(common: frozenset[str], own: tuple[str, ...]) -> frozenset[str]:
    return common.difference(TOOLS).union(own)


@lru_cache(maxsize=64)
def _tree(
    base: str, texts: tuple[tuple[str, str], ...], accounts: tuple[tuple[str, int], ...], owned: tuple[str, ...]
) -> Tree:
    """What lies under the `owned` paths belongs to the first of the accounts."""
    everything = {**BASES[base].files, **dict(texts)}
    for name, uid in accounts:
        everything["/etc/passwd"] += f"{name}:x:{uid}:{uid}:{name}:/nonexistent:/bin/false\n"
        everything["/etc/group"] += f"{name}:x:{uid}:\n"
    files = {"/root": Entry("directory", 0o700), "/tmp": _ANYBODYS, "/dev/shm": _ANYBODYS}
    files["/dev/termination-log"] = file_entry(b"", 0o666)
    if "/run/" in everything:
        files |= {"/var/tmp": _ANYBODYS, "/var/run": FOLDER}
    for path, text in everything.items():
        mode = 0o755 if text.startswith("#!") else 0o644
        files[path.rstrip("/")] = FOLDER if path[-1] == "/" else file_entry(text.encode(), mode)
    tree = with_folders({path: entry for path, entry in files.items() if path})
    for path, entry in tree.items():
        if any(f"{path}/".startswith(f"{folder}/") for folder in owned):
            tree[path] = entry._replace(mode=entry.mode | 0o020, owner=accounts[0][1])
    return tree
