"""The repositories that the user has added, and the indexes that helm has fetched from them."""

import posixpath

from playground.machinery.go.golang import quote
from playground.machinery.objects import Json, dig
from playground.programs.helm.charts.chart import Chart
from playground.programs.helm.charts.loading import load_chart
from playground.programs.helm.charts.metadata import check_constraint, satisfies
from playground.programs.helm.command import HelmCall
from playground.programs.helm.data import as_yaml, read_yaml, text_of
from playground.programs.helm.errors import HelmError, doing, on_file
from playground.programs.helm.repositories.sources import index_of, served_at

_UNUSED_FIELDS = dict.fromkeys(("caFile", "certFile", "keyFile", "password", "username"), "") | dict.fromkeys(
    ("insecure_skip_tls_verify", "pass_credentials_all"), False
)


class Repositories:
    def __init__(self, call: HelmCall) -> None:
        self._call = call
        env = call.context.env
        self.config_path: str = (
            call.flags["repository-config"]
            or env.get("HELM_REPOSITORY_CONFIG")
            or f"{call.home('CONFIG')}/repositories.yaml"
        )
        self.cache_path: str = (
            call.flags["repository-cache"] or env.get("HELM_REPOSITORY_CACHE") or f"{call.home('CACHE')}/repository"
        )

    def addresses(self) -> dict[str, str]:
        """By name, in the order in which they were added."""
        with doing(f"failed loading file: {self.config_path}"):
            config = read_yaml(text_of(self._call.files.content_of(self.config_path) or b""), self._call.limits)
        return {str(each.get("name")): str(each.get("url")) for each in _maps(config.get("repositories"))}

    def save(self, addresses: dict[str, str]) -> None:
        entries = [{"name": name, "url": url} | _UNUSED_FIELDS for name, url in addresses.items()]
        config = {"apiVersion": "", "generated": "0001-01-01T00:00:00Z", "repositories": entries}
        self._call.write(self.config_path, as_yaml(config).encode())

    def index_path(self, name: str) -> str:
        return f"{self.cache_path}/{name}-index.yaml"

    def fetch_index(self, name: str, address: str) -> None:
        index = index_of(served_at(self._call, address), address, self._call.now_ms)
        self._call.write(self.index_path(name), as_yaml(index).encode())

    def index(self, name: str) -> dict[str, list[Json]]:
        """As of the last `helm repo update`: each chart's versions, from the newest."""
        with doing("no cached repo found. (try 'helm repo update')"), on_file("open", self.index_path(name)):
            index = read_yaml(text_of(self._call.files.read(self.index_path(name))), self._call.limits)
        entries = dig(index, "entries")
        return {chart: _maps(entries[chart]) for chart in (entries if isinstance(entries, dict) else ())}


def _maps(value: object) -> list[Json]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def newest_match(versions: list[str], constraint: str) -> str | None:
    """`versions` begin with the newest. Without a constraint, pre-releases do not count."""
    check_constraint(constraint or "*")
    return (
        constraint
        if constraint in versions
        else next((it for it in versions if satisfies(it, constraint or "*")), None)
    )


def download(call: HelmCall, address: str, name: str, constraint: str) -> Chart | None:
    charts = [each for each in served_at(call, address) if each.name == name]
    versions = [each["version"] for each in index_of(charts, address, 0)["entries"].get(name, ())]
    version = newest_match(versions, constraint)
    return next((each for each in reversed(charts) if each.version == version), None)


def locate_chart(call: HelmCall, reference: str) -> Chart:
    """A folder or an archive if there is one of that name, and otherwise a chart of a repository."""
    if not call.flags["repo"]:
        if reference and call.files.exists(reference):
            return load_chart(call.files, call.files.absolute(reference), call.limits)
        if reference.startswith(("/", ".")):
            raise HelmError(f"path {quote(reference)} not found")
    return remote_chart(call, reference)


def remote_chart(call: HelmCall, reference: str) -> Chart:
    constraint = call.flags["version"].strip() or (">0.0.0-0" if call.flags["devel"] else "")
    if address := call.flags["repo"]:
        if chart := download(call, address, reference, constraint):
            return chart
        version = constraint and f" version {quote(constraint)}"
        raise HelmError(f"chart {quote(reference)}{version} not found in {address} repository")
    if "://" in reference:
        address, file_name = posixpath.split(reference)
        if chart := next((each for each in served_at(call, address) if each.archive_name == file_name), None):
            return chart
        raise HelmError(f"failed to fetch {reference} : 404 Not Found")
    repository, slash, name = reference.partition("/")
    if not slash:
        raise HelmError(f"non-absolute URLs should be in form of repo_name/path_to_chart, got: {reference}")
    repositories = Repositories(call)
    if not (address := repositories.addresses().get(repository)):
        raise HelmError(f"repo {repository} not found")
    versions = [str(each.get("version")) for each in repositories.index(repository).get(name, ())]
    with doing(f"chart {quote(name)} matching {constraint} not found in {repository} index. (try 'helm repo update')"):
        if not versions:
            raise HelmError("no chart name found")
        if not (found := newest_match(versions, constraint)):
            raise HelmError(f"no chart version found for {name}-{constraint}")
    if constraint and found != constraint:
        fields = {"chart": name, "requested": constraint, "selected": found}
        call.log("WARN", "unable to find exact version requested; falling back to closest available version", **fields)
    if chart := download(call, address, name, found):
        return chart
    raise HelmError(f"failed to fetch {address.rstrip('/')}/{name}-{found}.tgz : 404 Not Found")
