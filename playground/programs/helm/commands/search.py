"""`helm search`."""

from collections.abc import Iterator

from gotpl._compat import goregexp

from playground.programs.helm import flags
from playground.programs.helm.charts.metadata import check_constraint, satisfies
from playground.programs.helm.command import HelmCall, HelmCommand
from playground.programs.helm.data import show
from playground.programs.helm.errors import HelmError, doing
from playground.programs.helm.printing import print_output, table
from playground.programs.helm.repositories.local import Repositories
from playground.programs.kubectl.flags import Flag

_KEYS = ("name", "version", "app_version", "description")
_HEADER = ("NAME", "CHART VERSION", "APP VERSION", "DESCRIPTION")


def _repo(call: HelmCall) -> None:
    rows = [row for _, row in sorted(_found(call), key=lambda each: (each[0], each[1][0]))]
    if not rows and call.flags["fail-on-no-result"]:
        raise HelmError("no results found")
    print_output(
        call,
        [dict(zip(_KEYS, row, strict=True)) for row in rows],
        lambda: table([_HEADER, *rows], call.flags["max-col-width"]) if rows else "No results found\n",
    )


def _found(call: HelmCall) -> Iterator[tuple[int, list[str]]]:
    """Each row with its rank: a match in the name comes before one in the description or the keywords."""
    repositories, words = Repositories(call), " ".join(call.args)
    if not (known := repositories.addresses()):
        raise HelmError("no repositories configured")
    constraint = call.flags["version"] or (">0.0.0-0" if call.flags["devel"] else ">0.0.0")
    with doing("an invalid version/constraint format"):
        check_constraint(constraint)
    try:
        pattern = goregexp.compile(words if call.flags["regexp"] else goregexp.quote_meta(words.lower()))
    except ValueError as error:
        raise HelmError(f"error parsing regexp: {error}") from None
    for repository in known:
        for name, entries in repositories.index(repository).items():
            wanted = [each for each in entries if satisfies(str(each.get("version")), constraint)]
            for each in wanted if call.flags["versions"] else wanted[:1]:
                row = [
                    f"{repository}/{name}",
                    *(str(each.get(it, "")) for it in ("version", "appVersion", "description")),
                ]
                texts = (name, row[0], row[-1], show(each.get("keywords", "")))
                if ranks := [rank for rank, text in enumerate(texts) if pattern.matches(text.lower())]:
                    yield ranks[0], row


COMMAND = HelmCommand(
    "search",
    "Look for charts",
    subcommands=(
        HelmCommand("hub", "Search Artifact Hub"),
        HelmCommand(
            "repo",
            "Search the repositories that you have added",
            _repo,
            "[keyword]",
            (
                flags.OUTPUT,
                Flag("devel", "Also list pre-releases.", "bool"),
                Flag("fail-on-no-result", "Fail if nothing is found.", "bool"),
                Flag("max-col-width", "Cut cells to this width.", "int", default=50),
                Flag("regexp", "The keyword is a regular expression.", "bool", "r"),
                Flag("version", "Only versions in this range."),
                Flag("versions", "List every version, and not only the newest.", "bool", "l"),
            ),
            arguments=("repository",),
        ),
    ),
)
