"""A playground of its own, on loopback and with no data, for a tool to work on."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Served:
    url: str
    pid: int
    data_dir: Path


@contextmanager
def serving() -> Iterator[Served]:
    command = [str(Path(sys.executable).with_name("kube-playground")), "--port", "0"]
    # Not in the system's temporary folder, which may be memory, where a save would not have to reach a disk.
    with tempfile.TemporaryDirectory(dir=sys.prefix) as data_dir:
        environment = {"PLAYGROUND_DATA_DIR": data_dir, "PATH": os.defpath}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
            assert server.stdout
            try:
                url = next(word for word in server.stdout.readline().split() if word.startswith("http"))
                yield Served(url.rstrip("/"), server.pid, Path(data_dir))
            finally:
                server.terminate()
