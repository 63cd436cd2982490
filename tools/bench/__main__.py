import argparse
import asyncio
import os
import platform
import resource
from collections.abc import Callable, Coroutine

from tools.bench import alone, crowd, diagram, opening


def main() -> None:
    options: argparse.Namespace
    parts: dict[str, Callable[[], Coroutine[None, None, None]]] = {
        "commands": alone.commands,
        "pods": alone.pods,
        "diagram": diagram.diagram,
        "opening": opening.opening,
        "crowd": lambda: crowd.crowd(options.learners, options.seconds),
        # At half the load, where a busy server's own delays do not hide the greedy learner's.
        "hog": lambda: crowd.hog(options.learners // 2, options.seconds // 2),
    }
    parser = argparse.ArgumentParser(prog="make bench ARGS=", description="Measure the playground against its targets.")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(parts)}; by default all")
    parser.add_argument("--learners", type=int, default=1000)
    parser.add_argument("--seconds", type=int, default=120)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 10_000), most_files))
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    for name in options.parts or parts:
        asyncio.run(parts[name]())


main()
