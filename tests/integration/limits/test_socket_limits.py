"""What a page sends, on a real server."""

import json

import pytest
from websockets.exceptions import ConnectionClosed

from playground.limits import MIB
from tests.support.sockets import new_session, read_until, run, socket


def line(text):
    return json.dumps({"type": "line", "id": "a", "text": text})


REFUSED = {
    "an oversized message": (lambda: line("a" * 7 * MIB), "1009"),
    "an oversized message in small pieces": (lambda: ["a" * MIB] * 7, "1009"),
    "deep JSON": (lambda: "[" * MIB, "1008"),
    "a lone surrogate": (lambda: line("\ud800"), "1008"),
    "a huge number": (lambda: '{"type": "skip", "seconds": ' + "9" * MIB + "}", "1008"),
    "an over-long id": (lambda: json.dumps({"type": "line", "id": "a" * MIB, "text": ""}), "1008"),
    "an over-long line to complete": (lambda: json.dumps({"type": "complete", "line": "a" * MIB}), "1008"),
    "an upload that is not base64": (lambda: '{"type": "upload", "id": "a", "name": "a", "content": "a"}', "1008"),
    "binary data": (lambda: bytes(MIB), "1008"),
}


@pytest.mark.parametrize(("message", "code"), REFUSED.values(), ids=REFUSED)
def test_an_oversized_or_malformed_message_closes_only_its_socket(server, message, code):
    cookie = new_session(server)
    with socket(server, cookie) as one, socket(server, cookie) as other:
        with pytest.raises(ConnectionClosed) as closed:  # noqa: PT012
            one.send(message())
            read_until(one, "nothing that is ever sent")
        # A peer that is still sending may be cut off before it can read the reason.
        assert code in str(closed.value) or (code == "1009" and closed.value.rcvd is None)
        assert "answer=42" in run(other, "echo answer=$((6 * 7))")


def test_input_past_the_limit_is_told_so_over_the_socket(server):
    with socket(server, new_session(server)) as opened:
        assert "1 MiB of input" in run(opened, "echo " + "a" * MIB)
        assert "answer=42" in run(opened, "echo answer=$((6 * 7))\0")
