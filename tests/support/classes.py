"""A class on a real `Server`, made through its pages. The people are `Visitor`s."""

import json
import re
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit
from uuid import uuid4

from websockets.exceptions import ConnectionClosed

from tests.support import sockets

ALL_AIDS = {"hints": "on", "fixes": "on", "solutions": "on"}


class Class:
    def __init__(self, teacher, name="Class 1"):
        self.teacher = teacher
        self.code = re.search(r'id="code">([\w-]+)<', teacher.post("/en/teach/", name=name))[1]
        self.path = urlsplit(teacher.url).path

    def assign(self, slug, terms=ALL_AIDS):
        """Returns the path of its board, whose socket is at `socket/` below it."""
        page = self.teacher.post(f"{self.path}assign/", slugs=slug, **terms)
        return re.findall(r'href="(/en/teach/assignments/\d+/)"', page)[-1]

    def admit(self, visitor, name="Learner 1"):
        """Returns the member's id."""
        visitor.post(f"/en/join/{self.code}/", name=name, work="add")
        return max(map(int, re.findall(r"/teach/learners/(\d+)/", self.teacher.get(self.path))))


@contextmanager
def socket(visitor, path):
    """The socket of the page at `path`."""
    with sockets.socket(visitor.server, visitor.cookie, f"{path}socket/") as opened:
        yield Socket(opened)


class Socket:
    """Remembers all that it has `heard`."""

    def __init__(self, connection):
        self.connection = connection
        self.heard = self.first = connection.first

    def send(self, **message):
        self.connection.send(json.dumps(message))

    def until(self, text):
        """All that arrives until the text has."""
        html = sockets.read_until(self.connection, text)
        self.heard += html
        return html

    def command(self, **message):
        command_id = uuid4().hex
        self.send(id=command_id, **message)
        return self.until(command_id)

    def run(self, text):
        return self.command(type="line", text=text)

    def wait_for_close(self):
        with suppress(ConnectionClosed):
            self.until("what never comes")
        return self.connection.close_code
