"""PostgreSQL, Redis and nginx as real processes on loopback, each in a temporary folder of its own."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from functools import cached_property
from pathlib import Path
from uuid import uuid4

import psycopg
import pytest
import redis

from tests.support.server import migrate, prepared_folder
from tests.support.waiting import wait_until

PASSWORD = "not-for-the-log"


def program(name):
    """Debian keeps PostgreSQL's programs, and for ordinary users nginx, off the PATH."""
    folders = [*sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True), os.environ["PATH"], "/usr/sbin"]
    return shutil.which(name, path=os.pathsep.join(map(str, folders))) or pytest.skip(f"this test needs {name}")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Service:
    """It keeps its port and its folder across `stop` and `start`."""

    user = None
    stop_signal = signal.SIGTERM
    process = None

    def __enter__(self):
        self.program = program(self.name)
        self.folder, self.port = Path(tempfile.mkdtemp(prefix=f"playground-{self.name}-")), free_port()
        try:
            self.prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def start(self):
        with (self.folder / "log").open("a") as log:
            command = [self.program, *self.arguments()]
            self.process = subprocess.Popen(command, stdout=log, stderr=log, cwd=self.folder, user=self.user)
        wait_until(lambda: self.process.poll() is not None or self.answers(), f"{self.name} answers")
        assert self.process.poll() is None, (self.folder / "log").read_text()

    def stop(self, how=None):
        if self.process:
            self.process.send_signal(how or self.stop_signal)
            self.process.wait(60)
            self.process = None


class Postgres(Service):
    name = "postgres"
    user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
    stop_signal = signal.SIGINT
    CRASH = signal.SIGQUIT

    def prepare(self):
        (self.folder / "password").write_text(PASSWORD)
        if self.user:
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, self.user)
        options = "-D data -U playground --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync"
        command = [program("initdb"), *options.split()]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, capture_output=True)

    def arguments(self):
        return ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-c", "fsync=off"]

    def url(self, database="postgres"):
        return f"postgresql://playground:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def answers(self):
        try:
            psycopg.connect(self.url()).close()
        except psycopg.OperationalError:
            return False
        return True

    def new_database(self, encoding="UTF8"):
        """The URL of an empty database."""
        return self.url(self._create(f"TEMPLATE template0 ENCODING {encoding}"))

    def migrated_database(self):
        """The URL of a new database that has its tables."""
        return self.url(self._create(f"TEMPLATE {self._migrated_template}"))

    @cached_property
    def _migrated_template(self):
        name = self._create("TEMPLATE template0")
        migrate(prepared_folder(), DATABASE_URL=self.url(name))
        return name

    def _create(self, options):
        name = f"playground_{uuid4().hex}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return name


class Redis(Service):
    name = "redis-server"

    def arguments(self):
        return ["--bind", "127.0.0.1", "--port", str(self.port), "--save", "", "--requirepass", PASSWORD]

    def url(self):
        return f"redis://:{PASSWORD}@127.0.0.1:{self.port}/0"

    def answers(self):
        try:
            with redis.Redis.from_url(self.url()) as client:
                return client.ping()
        except redis.RedisError:
            return False


class Nginx(Service):
    """`site` is what would stand in /etc/nginx/conf.d/, given this service for its port and certificate."""

    name = "nginx"

    def __init__(self, site):
        self.site = site

    def prepare(self):
        request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -subj"
        command = [program("openssl"), *request.split(), "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1"]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)
        spools = "".join(f"{it}_temp_path {it};" for it in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        main = "daemon off; master_process off; pid pid; events {}"
        (self.folder / "nginx.conf").write_text(
            f"{main} http {{ access_log access.log; {spools}\n{self.site(self)}\n}}"
        )

    def arguments(self):
        return ["-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
