"""One line for each figure."""

from collections.abc import Sequence


def percentile(values: Sequence[float], percent: int) -> float:
    return sorted(values)[min(len(values) * percent // 100, len(values) - 1)]


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"


def say(what: str, figure: str, is_met: bool | None = None) -> None:
    verdict = "" if is_met is None else "met" if is_met else "MISSED"
    print(f"{verdict:7}{what}: {figure}", flush=True)


def say_against_real(what: str, ours: float, real: float | None, times_faster: int) -> None:
    if real is None:
        say(what, f"{duration(ours)}; the reference cluster is not installed")
    else:
        figure = f"{duration(ours)}, real {duration(real)}: {real / ours:.1f} times faster (target {times_faster})"
        say(what, figure, real / ours >= times_faster)
