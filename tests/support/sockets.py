"""A page's socket on a real `Server`, one message at a time."""

import json
from contextlib import contextmanager
from urllib.request import urlopen
from uuid import uuid4

from websockets.sync.client import connect


def new_session(server):
    with urlopen(f"{server.url}/en/") as response:
        return response.headers["Set-Cookie"].partition(";")[0]


@contextmanager
def socket(server, cookie, path="/en/sandbox/socket/", origin=None):
    address, headers = f"ws://127.0.0.1:{server.port}{path}", {"Cookie": cookie}
    with connect(address, origin=origin or server.url, additional_headers=headers, proxy=None, max_size=None) as opened:
        opened.first = opened.recv(30)
        yield opened


def read_until(opened, text):
    html = ""
    while text not in html:
        html += opened.recv(30)
    return html


def send(opened, **message):
    """All that arrives until the input is acknowledged."""
    message.setdefault("id", uuid4().hex)
    opened.send(json.dumps(message))
    return read_until(opened, message["id"])


def run(opened, text, command_id=None):
    return send(opened, type="line", id=command_id or uuid4().hex, text=text)
