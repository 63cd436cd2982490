"""Filling a chart's charts/ folder from what Chart.yaml or Chart.lock asks for."""

import hashlib
import posixpath

from playground.machinery.clock import format_timestamp
from playground.machinery.go.golang import marshal, quote
from playground.machinery.objects import Json
from playground.programs.helm.charts.archive import pack
from playground.programs.helm.charts.chart import Chart
from playground.programs.helm.charts.loading import load_chart
from playground.programs.helm.charts.metadata import check_constraint, read_metadata, satisfies
from playground.programs.helm.command import HelmCall
from playground.programs.helm.data import as_yaml, read_yaml, text_of
from playground.programs.helm.errors import HelmError, doing, on_file
from playground.programs.helm.repositories.local import Repositories, download

_LOCAL = "file://"


def refresh(call: HelmCall, addresses: dict[str, str]) -> None:
    call.out("Hang tight while we grab the latest from your chart repositories...\n")
    for name, address in addresses.items():
        Repositories(call).fetch_index(name, address)
        call.out(f"...Successfully got an update from the {quote(name)} chart repository\n")
    call.out("Update Complete. ⎈Happy Helming!⎈\n")


def update_dependencies(call: HelmCall, path: str) -> None:
    chart = _unpacked(call, path)
    if not chart.dependencies:
        return
    wanted = _with_addresses(call, chart.dependencies)
    if unmanaged := _unmanaged(call, wanted):
        call.out("Getting updates for unmanaged Helm repositories...\n")
        for address in unmanaged:
            download(call, address, "", "")
            call.out(f"...Successfully got an update from the {quote(address)} chart repository\n")
    _refresh_known(call)
    found = [_resolve(call, path, each) for each in wanted]
    pairs = list(zip(wanted, found, strict=True))
    if missing := [each for each, match in pairs if each["repository"] and not match]:
        shown = ", ".join(
            f"{quote(it['name'])} (repository {quote(it['repository'])}, version {quote(it['version'])})"
            for it in missing
        )
        raise HelmError(
            f"can't get a valid version for {len(missing)} subchart(s): {shown}. "
            "Make sure a matching chart version exists in the repo, or change the version constraint in Chart.yaml"
        )
    locked = [
        {"name": each["name"], "version": match.version if match else each["version"], "repository": each["repository"]}
        for each, match in pairs
    ]
    _save(call, path, locked)
    digest = _digest(wanted, locked)
    if _lock_of(call, chart).get("digest") != digest:
        lock = {"dependencies": locked, "digest": digest, "generated": format_timestamp(call.now_ms)}
        call.write(f"{path}/Chart.lock", as_yaml(lock).encode())


def build_dependencies(call: HelmCall, path: str) -> None:
    chart = _unpacked(call, path)
    if "Chart.lock" not in chart.raw:
        update_dependencies(call, path)
        return
    locked = read_metadata(chart.raw["Chart.lock"], call.limits).get("dependencies", [])
    if _lock_of(call, chart).get("digest") != _digest(_with_addresses(call, chart.dependencies), locked):
        raise HelmError(
            "the lock file (Chart.lock) is out of sync with the dependencies file (Chart.yaml). "
            "Please update the dependencies with 'helm dependency update'"
        )
    if unmanaged := _unmanaged(call, locked):
        raise HelmError(
            f"no repository definition for {', '.join(unmanaged)}. Please add the missing repos via 'helm repo add'"
        )
    _refresh_known(call)
    _save(call, path, locked)


def _unpacked(call: HelmCall, path: str) -> Chart:
    if not call.files.exists(path):
        raise HelmError(f"could not find {path}: stat {path}: no such file or directory")
    if not call.files.is_dir(path):
        raise HelmError("only unpacked charts can be updated")
    return load_chart(call.files, path, call.limits)


def _lock_of(call: HelmCall, chart: Chart) -> Json:
    with doing("cannot load Chart.lock"):
        lock: Json = read_yaml(text_of(chart.raw.get("Chart.lock", b"")), call.limits)
    return lock


def _digest(wanted: list[Json], locked: list[Json]) -> str:
    return "sha256:" + hashlib.sha256(marshal([wanted, locked], sort_keys=False).encode()).hexdigest()


def _with_addresses(call: HelmCall, dependencies: list[Json]) -> list[Json]:
    """A repository may be named as `@name` or `alias:name`."""
    known = {f"{mark}{name}": url for name, url in Repositories(call).addresses().items() for mark in ("@", "alias:")}
    resolved = [each | {"repository": known.get(each["repository"], each["repository"])} for each in dependencies]
    if unknown := [each["repository"] for each in resolved if each["repository"] and "://" not in each["repository"]]:
        note = (
            '\nNote that repositories must be URLs or aliases. For example, to refer to the "example"\n'
            'repository, use "https://charts.example.com/" or "@example" instead of\n'
            "\"example\". Don't forget to add the repo, too ('helm repo add')."
        )
        is_bare = any(not each.startswith(("@", "alias:")) for each in unknown)
        advice = "Please add them via 'helm repo add'" + (note if is_bare else "")
        raise HelmError(f"no repository definition for {', '.join(unknown)}. {advice}")
    return resolved


def _unmanaged(call: HelmCall, dependencies: list[Json]) -> list[str]:
    known = {address.rstrip("/") for address in Repositories(call).addresses().values()}
    addresses = dict.fromkeys(each["repository"] for each in dependencies)
    return [each for each in addresses if each and not each.startswith(_LOCAL) and each.rstrip("/") not in known]


def _refresh_known(call: HelmCall) -> None:
    if (addresses := Repositories(call).addresses()) and not call.flags.get("skip-refresh"):
        refresh(call, addresses)


def _resolve(call: HelmCall, path: str, dependency: Json) -> Chart | None:
    name, address, constraint = dependency["name"], dependency["repository"], dependency.get("version", "")
    with doing(f"dependency {quote(name)} has an invalid version/constraint format"):
        check_constraint(constraint)
    if address and not address.startswith(_LOCAL):
        if not download(call, address, name, ">=0.0.0-0"):
            raise HelmError(f"{name} chart not found in repo {address}")
        return download(call, address, name, constraint)
    folder = posixpath.normpath(posixpath.join(path, address.removeprefix(_LOCAL) or f"charts/{name}"))
    if not call.files.exists(folder):
        raise HelmError(f"directory {folder} not found")
    chart = load_chart(call.files, folder, call.limits)
    if not address and not satisfies(chart.version, constraint):
        raise HelmError(f"dependency {name} at version {chart.version} does not satisfy the constraint {constraint}")
    return chart if address and satisfies(chart.version, constraint) else None


def _save(call: HelmCall, path: str, locked: list[Json]) -> None:
    call.out(f"Saving {len(locked)} charts\n")
    archives: dict[str, bytes] = {}
    for each in locked:
        name, address = each["name"], each["repository"]
        if not address:
            call.out(f"Dependency {name} did not declare a repository. Assuming it exists in the charts directory\n")
            continue
        if not (chart := _resolve(call, path, each)):
            raise HelmError(f"can't get a valid version for dependency {name}")
        if not address.startswith(_LOCAL):
            verb = "Already downloaded" if chart.archive_name in archives else "Downloading"
            call.out(f"{verb} {name} from repo {address}\n")
        archives[chart.archive_name] = pack(chart)
    call.out("Deleting outdated charts\n")
    folder = f"{path}/charts"
    with on_file("remove", folder):
        for name in call.files.list_dir(folder) if call.files.is_dir(folder) else ():
            if name.endswith(".tgz") and name not in archives:
                call.files.remove(f"{folder}/{name}")
    for name, content in archives.items():
        call.write(f"{folder}/{name}", content)
