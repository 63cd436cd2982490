"""Printing a container's log, and what it gains later. A stream is a container's mark with a place in its log."""

from collections.abc import Sequence

from playground.cluster.client.streams import ContainerStream
from playground.machinery.clock import SECOND_MS, format_timestamp
from playground.machinery.objects import Json
from playground.machinery.responses import LogLine
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.containers.choice import mark_of


def open_stream(pod: Json, name: str, seen: Sequence[LogLine] = (), prefix: str = "") -> Json:
    return mark_of(pod, name) | {"prefix": prefix, "due_ms": None} | place_after(seen)


def format_lines(call: KubectlCall, lines: Sequence[LogLine], prefix: str) -> str:
    begin = stamp if call.flags.get("timestamps") else lambda time_ms: ""
    return "".join(f"{prefix}{begin(line.time_ms)}{line.text}\n" for line in lines)


def take_news(call: KubectlCall, container: ContainerStream, pod: Json, stream: Json) -> str:
    """The lines after the stream's place, which moves on."""
    lines = container.follow_log(previous=mark_of(pod, stream["name"])["run"] != stream["run"])
    news = lines_after(lines, stream)
    stream.update(place_after(lines), due_ms=container.next_line_ms())
    return format_lines(call, news, stream["prefix"])


def lines_after(lines: Sequence[LogLine], place: Json) -> list[LogLine]:
    same_time = [line for line in lines if line.time_ms == place["time_ms"]]
    return [*same_time[place["count"] :], *(line for line in lines if line.time_ms > place["time_ms"])]


def place_after(lines: Sequence[LogLine]) -> Json:
    """Old lines drop out of a log, so a place is a time and the number of lines seen of that time."""
    time_ms = lines[-1].time_ms if lines else 0
    return {"time_ms": time_ms, "count": sum(line.time_ms == time_ms for line in lines)}


def stamp(time_ms: int) -> str:
    return f"{format_timestamp(time_ms).removesuffix('Z')}.{time_ms % SECOND_MS:03}000000Z "
