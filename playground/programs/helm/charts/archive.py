"""A chart as a .tgz file."""

import gzip
import io
import posixpath
import tarfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

from playground.machinery.go.golang import quote
from playground.programs.helm.charts.chart import Chart
from playground.programs.helm.data import as_yaml
from playground.programs.helm.errors import HelmError, past_limit

MAX_FILES = 2000
BOM = b"\xef\xbb\xbf"


@dataclass
class Allowance:
    """What one chart may unpack to, with the archives inside it."""

    limit: int
    used: int = 0
    files: int = 0


def unpack(content: bytes, allowance: Allowance) -> dict[str, bytes]:
    """The files by their paths below the archive's one folder."""
    try:
        tar = gzip.GzipFile(fileobj=io.BytesIO(content)).read(allowance.limit - allowance.used + 1)
        allowance.used += len(tar)
        if allowance.used > allowance.limit:
            raise past_limit(f"{allowance.limit} bytes in an unpacked chart")
        with tarfile.open(fileobj=io.BytesIO(tar), mode="r:") as archive:
            files = dict(_members(archive, allowance))
    except (OSError, zlib.error):
        raise HelmError("gzip: invalid header") from None
    except EOFError:
        raise HelmError("unexpected EOF") from None
    except (tarfile.TarError, ValueError, RecursionError):
        raise HelmError("archive/tar: invalid tar header") from None
    if not files:
        raise HelmError("no files in chart archive")
    return files


def _members(archive: tarfile.TarFile, allowance: Allowance) -> Iterator[tuple[str, bytes]]:
    for member in archive:
        allowance.files += 1
        # A sparse file takes no room in the archive.
        allowance.used += member.size if member.issparse() else 0
        if allowance.files > MAX_FILES or allowance.used > allowance.limit:
            raise past_limit(f"{MAX_FILES} files and {allowance.limit} bytes in an unpacked chart")
        if member.isdir():
            continue
        name = member.name.encode(errors="replace").decode()
        path = posixpath.normpath(name.replace("\\", "/").partition("/")[2])
        if path.startswith("/"):
            raise HelmError("chart illegally contains absolute paths")
        if path == ".":
            raise HelmError(f"chart illegally contains content outside the base directory: {quote(name)}")
        if path.startswith(".."):
            raise HelmError("chart illegally references parent directory")
        # As in Helm, a link is an empty file.
        reader = archive.extractfile(member) if member.isfile() else None
        yield path, reader.read().removeprefix(BOM) if reader else b""


def pack(chart: Chart, time_s: int = 0) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:") as archive:
        for path, content in packed_files(chart):
            member = tarfile.TarInfo(path)
            member.size, member.mtime = len(content), time_s
            archive.addfile(member, io.BytesIO(content))
    return gzip.compress(buffer.getvalue(), mtime=0)


def packed_files(chart: Chart, parent: str = "") -> Iterator[tuple[str, bytes]]:
    """Chart.yaml is written anew, and subcharts are unpacked."""
    own = {name: chart.raw[name] for name in ("Chart.lock", "values.yaml", "values.schema.json") if name in chart.raw}
    files = {"Chart.yaml": as_yaml(chart.metadata).encode()} | own | chart.templates | chart.files
    yield from ((f"{parent}{chart.name}/{name}", content) for name, content in files.items())
    for each in chart.subcharts:
        yield from packed_files(each, f"{parent}{chart.name}/charts/")
