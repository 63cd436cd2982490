"""`kube-playground serve` as a real process on loopback."""

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

PROGRAM = Path(sys.executable).with_name("kube-playground")


class Server:
    def __init__(self, data_dir, program=PROGRAM):
        self.data_dir = data_dir
        self.program = program
        self.port = 0
        self.process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self):
        return (self.data_dir / "log").read_text()

    def environment(self, **settings):
        inherited = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
        return inherited | {"PLAYGROUND_DATA_DIR": str(self.data_dir)} | settings

    def command(self, *arguments, **settings):
        """Run another command of `kube-playground` on this server's data."""
        command, environment = [self.program, *arguments], self.environment(**settings)
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)

    def start(self, **settings):
        self.data_dir.mkdir(exist_ok=True)
        with (self.data_dir / "log").open("a") as log:
            self.process = subprocess.Popen(
                [self.program, "--port", str(self.port)],
                env=self.environment(**settings),
                cwd=self.data_dir,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                start_new_session=True,
            )
        address = re.search(r"http://127\.0\.0\.1:(\d+)/", self.process.stdout.readline())
        if not address:
            self.stop()
            raise AssertionError(self.log)
        self.port = int(address[1])
        return self

    def stop(self, how=signal.SIGINT):
        """Signal the server and its workers together, as a terminal's Ctrl-C does."""
        if self.process:
            with self.process as process:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, how)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(20)
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
            self.process = None
