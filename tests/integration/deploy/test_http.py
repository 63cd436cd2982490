"""Headers, static files and bounds, against a real server."""

import gzip
import re
import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest

from playground import paths
from playground.limits import MIB
from tests.support import manual


def ask(server, path, method="GET", body=None, **headers):
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        connection.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
        response = connection.getresponse()
        response.body = response.read()
        return response


def stylesheet(server):
    return re.search(r'"(/static/[^"]*base.css)"', ask(server, "/en/").body.decode())[1]


@pytest.mark.parametrize("path", ["/", "/en/", "/ja/sandbox/", "/en/sign-in/", "/en/nope/", "/static/nope.js"])
def test_every_answer_carries_the_policy_in_the_manual(server, path):
    policy = ask(server, path).headers["Content-Security-Policy"]
    assert policy == manual.example("default-src").strip()
    assert "unsafe" not in policy


def test_pages_are_compressed_for_those_who_ask(server):
    assert b"<html" in gzip.decompress(ask(server, "/en/", Accept_Encoding="gzip").body)
    assert b"<html" in ask(server, "/en/").body


def test_a_static_file_is_compressed_and_kept_for_good(server):
    response = ask(server, stylesheet(server), Accept_Encoding="gzip, br")
    assert gzip.decompress(response.body) == (paths.STATIC / "css/base.css").read_bytes()
    assert response.headers["Content-Type"] == "text/css; charset=utf-8"
    assert "immutable" in response.headers["Cache-Control"]
    assert ask(server, stylesheet(server), "HEAD").body == b""


@pytest.mark.parametrize("path", ["/static/css/base.css", "/static/0123456789ab/css/base.css"])
def test_a_static_file_of_no_version_or_another_is_checked_each_time(server, path):
    response = ask(server, path)
    assert response.body == (paths.STATIC / "css/base.css").read_bytes()
    assert response.headers["Cache-Control"] == "no-cache"
    assert ask(server, path, If_None_Match=response.headers["ETag"]).status == 304


@pytest.mark.parametrize("path", ["/static/../pyproject.toml", "/static/css/", "/static/css/base.css%00"])
def test_only_static_files_are_served_as_such(server, path):
    assert ask(server, path).status == 404


@pytest.mark.parametrize("is_chunked", [False, True], ids=["announced", "chunked"])
def test_a_body_past_the_limit_is_refused_in_the_pages_language(server, is_chunked):
    body = (b"x" * MIB for _ in range(9)) if is_chunked else b"x" * 9 * MIB
    response = ask(server, "/de/sign-in/", "POST", body)
    assert response.status == 413
    assert "8,0\N{NO-BREAK SPACE}MB" in response.body.decode()


def test_a_body_within_the_limit_reaches_django(server):
    assert ask(server, "/en/sign-in/", "POST", b"x" * 8 * MIB).status == 403


def test_headers_without_end_are_refused(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        connection.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\nCookie: ".ljust(64 * 1024 + 1, b"x"))
        assert b" 400 " in connection.recv(100)


def test_the_limit_on_headers_counts_each_request_of_a_connection_alone(server):
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        for _ in range(3):
            connection.request("GET", "/healthz", headers={"Cookie": "x" * 40_000})
            assert connection.getresponse().read() == b"ok\n"


def test_a_path_is_read_as_utf8(server):
    assert ask(server, "/en/sign-in/?next=/%E6%97%A5").status == 200
    assert ask(server, "/%E6%97%A5/%FF").status == 404


def test_slow_senders_keep_nobody_waiting(server):
    with ExitStack() as stack:
        for _ in range(100):
            connection = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            connection.sendall(b"POST /en/sign-in/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nx")
        assert ask(server, "/healthz").status == 200


def test_the_server_holds_more_sockets_than_its_shell_allowed(own_server, tmp_path):
    shell = tmp_path / "with-few-files"
    shell.write_text(f'#!/bin/sh\nulimit -Sn 256 && exec "{own_server.program}" "$@"\n')
    shell.chmod(0o755)
    own_server.program = shell
    own_server.start()
    with ExitStack() as stack:
        for _ in range(400):
            stack.enter_context(socket.create_connection(("127.0.0.1", own_server.port)))
        assert ask(own_server, "/healthz").status == 200
    assert own_server.log == ""
