"""`helm repo`."""

from playground.machinery.go.golang import quote
from playground.programs.helm import flags
from playground.programs.helm.command import HelmCall, HelmCommand
from playground.programs.helm.data import as_yaml
from playground.programs.helm.errors import HelmError, on_file
from playground.programs.helm.printing import print_output, table
from playground.programs.helm.repositories.dependencies import refresh
from playground.programs.helm.repositories.local import Repositories
from playground.programs.helm.repositories.sources import charts_in, index_of
from playground.programs.kubectl.flags import Flag


def _add(call: HelmCall) -> None:
    (name, address), repositories = call.args, Repositories(call)
    known = repositories.addresses()
    if "/" in name:
        raise HelmError(f"repository name ({name}) contains '/', please specify a different name without '/'")
    if name in known and not call.flags["force-update"]:
        if known[name] != address:
            raise HelmError(f"repository name ({name}) already exists, please specify a different name")
        call.out(f"{quote(name)} already exists with the same configuration, skipping\n")
        return
    repositories.fetch_index(name, address)
    repositories.save(known | {name: address})
    call.out(f"{quote(name)} has been added to your repositories\n")


def _list(call: HelmCall) -> None:
    known = Repositories(call).addresses()
    if not known and call.flags["output"] == "table":
        call.err("no repositories to show\n")
        return
    header = [] if call.flags["no-headers"] else [("NAME", "URL")]
    print_output(
        call, [{"name": name, "url": url} for name, url in known.items()], lambda: table([*header, *known.items()])
    )


def _remove(call: HelmCall) -> None:
    repositories = Repositories(call)
    if not (known := repositories.addresses()):
        raise HelmError("no repositories configured")
    for name in call.args:
        if not known.pop(name, None):
            raise HelmError(f"no repo named {quote(name)} found")
        repositories.save(known)
        if call.files.exists(index := repositories.index_path(name)):
            with on_file("remove", index):
                call.files.remove(index)
        call.out(f"{quote(name)} has been removed from your repositories\n")


def _update(call: HelmCall) -> None:
    if not (known := Repositories(call).addresses()):
        raise HelmError("no repositories found. You must add one before updating")
    if unknown := [name for name in call.args if name not in known]:
        raise HelmError(f"no repositories found matching '{unknown[0]}'.  Nothing will be updated")
    refresh(call, {name: address for name, address in known.items() if name in call.args or not call.args})


def _index(call: HelmCall) -> None:
    folder = call.files.absolute(call.args[0])
    if not call.files.is_dir(folder):
        raise HelmError(f"open {folder}/index.yaml: no such file or directory")
    packed = [each for each in charts_in(call, folder) if call.files.exists(f"{folder}/{each.archive_name}")]
    call.write(f"{folder}/index.yaml", as_yaml(index_of(packed, call.flags["url"], call.now_ms)).encode())


_FORCE = Flag("force-update", "Replace a repository of the same name.", "bool")
_NO_HEADERS = Flag("no-headers", "Leave out the first row.", "bool")
_INDEXING = (Flag("url", "The repository's address."), Flag("merge", "Add to this index.", simulated=False))
COMMAND = HelmCommand(
    "repo",
    "Add, list, update and remove chart repositories",
    subcommands=(
        HelmCommand(
            "add", "Add a repository", _add, "[NAME] [URL]", (_FORCE, *flags.ACCESS), (2, 2), ("word", "address")
        ),
        HelmCommand(
            "index", "Write index.yaml for a folder of archives", _index, "[DIR]", _INDEXING, (1, 1), ("file",)
        ),
        HelmCommand("list", "List the repositories", _list, "", (flags.OUTPUT, _NO_HEADERS), (0, 0), aliases=("ls",)),
        HelmCommand(
            "remove", "Remove repositories", _remove, "[REPO1 [REPO2 ...]]", (), (1, None), ("repository",), ("rm",)
        ),
        HelmCommand(
            "update",
            "Fetch the indexes again",
            _update,
            "[REPO1 [REPO2 ...]]",
            arguments=("repository",),
            aliases=("up",),
        ),
    ),
)
