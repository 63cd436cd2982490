"""`helm lint`."""

from playground.programs.helm import flags
from playground.programs.helm.charts.archive import Allowance
from playground.programs.helm.charts.loading import chart_files
from playground.programs.helm.command import HelmCall, HelmCommand
from playground.programs.helm.errors import HelmError, doing
from playground.programs.helm.given_values import given_values
from playground.programs.helm.linting import findings
from playground.programs.kubectl.flags import Flag


def run(call: HelmCall) -> None:
    given, paths, is_quiet = given_values(call), list(call.args), call.flags["quiet"]
    if call.flags["with-subcharts"]:
        paths += [inner for path in call.args for inner in _subchart_paths(call, path)]
    failing = ("ERROR", "WARNING") if call.flags["strict"] else ("ERROR",)
    failed = has_trouble = 0
    for path in paths:
        try:
            found = list(findings(call, path, _files(call, path), given))
        except HelmError as error:
            lines, levels = [f"Error {error}"], {"ERROR"}
        else:
            lines = [f"[{level}] {place}: {text}" for level, place, text in found if not (is_quiet and level == "INFO")]
            levels = {each.level for each in found}
        failed += bool(levels.intersection(failing))
        has_trouble |= bool(levels - {"INFO"})
        if not is_quiet or levels - {"INFO"}:
            call.out("\n".join([f"==> Linting {path}", *lines, "\n"]))
    summary = f"{len(paths)} chart(s) linted, {failed} chart(s) failed"
    if failed:
        raise HelmError(summary)
    if has_trouble or not is_quiet:
        call.out(f"{summary}\n")


def _files(call: HelmCall, path: str) -> dict[str, bytes]:
    allowance = Allowance(call.limits.file_bytes)
    if path.endswith((".tgz", ".tar.gz")):
        if not call.files.exists(path):
            raise HelmError(f"unable to open tarball: open {path}: no such file or directory")
        with doing("unable to extract tarball"):
            return chart_files(call.files, path, allowance)
    if not call.files.exists(chart_file := f"{path.rstrip('/')}/Chart.yaml".removeprefix("./")):
        problem = (
            "not a directory"
            if call.files.exists(path) and not call.files.is_dir(path)
            else "no such file or directory"
        )
        raise HelmError(f"unable to check Chart.yaml file in chart: stat {chart_file}: {problem}")
    return chart_files(call.files, path, allowance)


def _subchart_paths(call: HelmCall, path: str) -> list[str]:
    names = chart_files(call.files, path, Allowance(call.limits.file_bytes)) if call.files.is_dir(path) else ()
    inner = (name for name in names if name.startswith("charts/") and name.endswith(("/Chart.yaml", ".tgz")))
    return [f"{path.rstrip('/')}/{name.removesuffix('/Chart.yaml')}".removeprefix("./") for name in inner]


COMMAND = HelmCommand(
    "lint",
    "Check a chart for mistakes",
    run,
    "PATH",
    (
        *(*flags.VALUES, flags.KUBE_VERSION, flags.SKIP_SCHEMA),
        Flag("quiet", "Print only warnings and errors.", "bool"),
        Flag("strict", "Fail on warnings too.", "bool"),
        Flag("with-subcharts", "Also check each subchart.", "bool"),
    ),
    counts=(1, None),
    arguments=("file",),
)
