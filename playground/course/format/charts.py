"""The charts that a lesson adds to a Helm repository."""

from collections.abc import Iterable
from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from playground.course.values import Model
from playground.limits import DEFAULT_LIMITS
from playground.programs.helm.repositories.addresses import BUILT_IN_ADDRESS, folder_for

_PART = r"\.?[A-Za-z0-9_][A-Za-z0-9_.-]{0,62}"
Address = Annotated[str, StringConstraints(pattern=rf"^https?://{_PART}(:[0-9]{{1,5}})?(/{_PART}){{0,4}}/?$")]
ChartPath = Annotated[str, StringConstraints(pattern=rf"^{_PART}(/{_PART}){{0,8}}$")]


class RepositoryChart(Model):
    repository: Address = BUILT_IN_ADDRESS
    files: dict[ChartPath, str] = Field(max_length=100)

    @model_validator(mode="after")
    def _loads(self) -> Self:
        # Imported on first use: few lessons have a chart.
        from playground.programs.helm.charts.archive import Allowance
        from playground.programs.helm.charts.loading import chart_of
        from playground.programs.helm.errors import HelmError, Refused

        if clash := next((name for name in self.files if any(it.startswith(f"{name}/") for it in self.files)), None):
            raise ValueError(f'"{clash}" is both a file and a folder. Rename one.')
        raw = {path: text.encode() for path, text in self.files.items()}
        try:
            chart_of(raw, DEFAULT_LIMITS, Allowance(DEFAULT_LIMITS.file_bytes))
        except (HelmError, Refused) as error:
            raise ValueError(f"Helm cannot load this chart: {error}. Mend its files.") from None
        return self


def served_files(charts: Iterable[RepositoryChart]) -> dict[str, str]:
    """By their paths on the learner's machine, where helm looks for a repository's charts."""
    return {
        f"{folder_for(chart.repository)}/lesson-{number}/{path}": text
        for number, chart in enumerate(charts, 1)
        for path, text in chart.files.items()
    }
