"""The socket as a page uses it, against a real server."""

import json
import sqlite3
from contextlib import closing

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.support.sockets import new_session, run, socket
from tests.support.waiting import wait_until


def query(server, sql):
    with closing(sqlite3.connect(server.data_dir / "playground.sqlite3")) as database:
        return database.execute(sql).fetchall()


@pytest.mark.parametrize("origin", ["http://example.com", "http://127.0.0.1:1", "null"])
def test_another_site_cannot_open_the_socket(server, origin):
    with pytest.raises(InvalidStatus), socket(server, new_session(server), origin=origin):
        pass


@pytest.mark.parametrize("cookie", ["", "playground_session=abcdefghijklmnopqrstuvwxyz012345"])
def test_a_stranger_cannot_open_a_socket(server, cookie):
    with pytest.raises(InvalidStatus), socket(server, cookie):
        pass


@pytest.mark.parametrize("path", ["/en/lessons/nope/socket/", "/xx/sandbox/socket/", "/"])
def test_an_unknown_path_is_refused(server, path):
    with pytest.raises(InvalidStatus), socket(server, new_session(server), path):
        pass


@pytest.mark.parametrize("message", ["{", "[]", '{"type": "line"}', '{"type": "skip", "seconds": 1000000}', b"\xff"])
def test_a_malformed_message_closes_the_socket_and_loses_nothing(server, message):
    cookie = new_session(server)
    with socket(server, cookie) as opened:
        run(opened, "echo still here")
        opened.send(message)
        with pytest.raises(ConnectionClosed, match="1008"):
            opened.recv(30)
    with socket(server, cookie) as opened:
        assert "still here" in opened.first


def test_a_resent_command_runs_once(server):
    cookie = new_session(server)
    for _ in range(2):
        with socket(server, cookie) as opened:
            run(opened, "echo line >> count", "the-same-id")
            assert "lines=1" in run(opened, "echo lines=$(wc -l < count)")


def test_two_tabs_that_type_at_once_lose_nothing(server):
    cookie = new_session(server)
    with socket(server, cookie) as one, socket(server, cookie) as two:
        for number in range(10):
            for name, opened in (("one", one), ("two", two)):
                opened.send(json.dumps({"type": "line", "id": f"{name}-{number}", "text": "echo x >> count"}))
        run(two, ":")
        assert "lines=20" in run(one, "echo lines=$(wc -l < count)")


def test_each_lesson_has_a_sandbox_of_its_own(server):
    cookie = new_session(server)
    with socket(server, cookie) as free, socket(server, cookie, "/en/lessons/annotations/socket/") as lesson:
        run(free, "kubectl create namespace only-here")
        assert "NotFound" in run(lesson, "kubectl get namespace only-here")


def test_the_clock_rests_while_no_page_is_open(own_server):
    own_server.start()
    with socket(own_server, new_session(own_server)):
        assert query(own_server, "select count(anchor_ms) from learn_attempt") == [(1,)]
    wait_until(lambda: query(own_server, "select count(anchor_ms) from learn_attempt") == [(0,)], "the clock rests")


def test_sigterm_stops_the_server_as_ctrl_c_does(own_server):
    process = own_server.start().process
    process.terminate()
    assert process.wait(20) == 0
    own_server.process = None
    process.communicate(timeout=20)  # Returns once no worker holds the pipe.
    assert own_server.log == ""
