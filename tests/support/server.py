"""`kube-playground serve` as a real process on loopback."""

import atexit
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

PROGRAM = Path(sys.executable).with_name("kube-playground")
DATABASE = "playground.sqlite3"


def migrate(data_dir, **settings):
    """Unlike a server's start, this puts no secret key in the database, so its copies have nothing in common."""
    command = [sys.executable, "-m", "django", "migrate", "--settings=playground.web.settings", "--skip-checks", "-v0"]
    subprocess.run(command, env=os.environ | {"PLAYGROUND_DATA_DIR": str(data_dir)} | settings, check=True)


@cache
def prepared_folder():
    """What every first start would make: the migrated database and the compiled translations."""
    folder = Path(tempfile.mkdtemp(prefix="playground-prepared-"))
    atexit.register(shutil.rmtree, folder)
    migrate(folder)
    return folder


class Server:
    """It has one worker unless it is told otherwise, since each takes time to start."""

    def __init__(self, data_dir, program=PROGRAM, *, is_prepared=True):
        self.data_dir = data_dir
        self.program = program
        self.is_prepared = is_prepared
        self.port = 0
        self.process = None
        if is_prepared:
            shutil.copytree(prepared_folder() / "locale", data_dir / "locale", dirs_exist_ok=True)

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
        return inherited | {"PLAYGROUND_DATA_DIR": str(self.data_dir), "PLAYGROUND_WORKERS": "1"} | settings

    def command(self, *arguments, **settings):
        """Run another command of `kube-playground` on this server's data."""
        command, environment = [self.program, *arguments], self.environment(**settings)
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)

    def start(self, **settings):
        self.data_dir.mkdir(exist_ok=True)
        if self.is_prepared and "DATABASE_URL" not in settings and not (self.data_dir / DATABASE).exists():
            shutil.copy(prepared_folder() / DATABASE, self.data_dir)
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
                    process.wait(60)
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
            self.process = None
