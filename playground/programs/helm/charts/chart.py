"""A loaded chart."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from playground.machinery.objects import Json

_OWN_FILES = ("Chart.yaml", "Chart.lock", "values.yaml", "values.schema.json")


@dataclass
class Chart:
    metadata: Json
    values: Json = field(default_factory=dict)
    raw: dict[str, bytes] = field(default_factory=dict)
    """Every file by its path in the chart, those of subcharts included."""
    subcharts: list["Chart"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return str(self.metadata.get("name", ""))

    @property
    def version(self) -> str:
        return str(self.metadata.get("version", ""))

    @property
    def archive_name(self) -> str:
        return f"{self.name}-{self.version}.tgz"

    @property
    def is_library(self) -> bool:
        return self.metadata.get("type") == "library"

    @property
    def dependencies(self) -> list[Json]:
        """As Chart.yaml declares them."""
        return list(self.metadata.get("dependencies", ()))

    @property
    def missing_dependencies(self) -> list[str]:
        present = {each.name for each in self.subcharts}
        return [each["name"] for each in self.dependencies if each["name"] not in present]

    @property
    def templates(self) -> dict[str, bytes]:
        return {name: content for name, content in self.raw.items() if name.startswith("templates/")}

    @property
    def files(self) -> dict[str, bytes]:
        """Those that a template can read."""
        return {
            name: content
            for name, content in self.raw.items()
            if name not in _OWN_FILES and not name.startswith(("templates/", "charts/"))
        }

    def crds(self, parent: str = "") -> Iterator[tuple[str, bytes]]:
        for name, content in self.raw.items():
            if name.startswith("crds/") and name.lower().endswith((".yaml", ".yml", ".json")):
                yield f"{parent}{self.name}/{name}", content
        for each in self.subcharts:
            yield from each.crds(f"{parent}{self.name}/charts/")
