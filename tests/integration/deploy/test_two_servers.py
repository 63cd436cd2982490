"""Two servers with PostgreSQL and Redis, and nothing to keep a visitor on one of them."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.classes import Class
from tests.support.people import Visitor
from tests.support.server import Server
from tests.support.sockets import new_session, read_until, run, socket

LESSON = "taints-and-tolerations"


@pytest.fixture(scope="module")
def pair(postgres, redis, tmp_path_factory):
    settings = {"DATABASE_URL": postgres.migrated_database(), "REDIS_URL": redis.url()}
    first, second = (Server(tmp_path_factory.mktemp("data")) for _ in range(2))
    try:
        yield SimpleNamespace(first=first.start(**settings), second=second.start(**settings), settings=settings)
    finally:
        first.stop()
        second.stop()
    assert first.log + second.log == ""


def test_a_learners_tabs_on_two_servers_stay_in_step(pair):
    cookie = new_session(pair.first)
    with socket(pair.first, cookie) as one, socket(pair.second, cookie) as two:
        run(one, "kubectl run shared --image=nginx")
        assert 'data-pod="shared"' in read_until(two, "pod/shared created")
        run(two, "kubectl label pod shared seen=yes")
        read_until(one, "pod/shared labeled")


def test_commands_sent_to_both_servers_at_once_each_run_once(pair):
    cookie = new_session(pair.first)
    with socket(pair.first, cookie) as one, socket(pair.second, cookie) as two:
        for number in range(10):
            for name, opened in (("one", one), ("two", two), ("both", one), ("both", two)):
                line = {"type": "line", "id": f"{name}-{number}", "text": f"echo {name}-{number} >> log"}
                opened.send(json.dumps(line))
        run(two, ":")
        assert "lines=30 different=30" in run(one, "echo lines=$(wc -l < log) different=$(sort -u log | wc -l)")


def test_a_board_on_one_server_follows_learners_on_both(pair):
    teacher = Visitor(pair.first).become_instructor(**pair.settings)
    classroom = Class(teacher)
    board_path = classroom.assign(LESSON)
    with socket(pair.second, teacher.cookie, f"{board_path}socket/") as board:
        for number, server in enumerate([pair.first, pair.second], 1):
            learner = Visitor(server)
            row = f'id="row-{classroom.admit(learner, f"Learner {number}")}"'
            with socket(server, learner.cookie, f"/en/lessons/{LESSON}/socket/") as workspace:
                run(workspace, "kubectl taint node node01 app=fronend:NoSchedule")
            html = ""
            while not re.search(f'{row}>\n.*Learner {number}.*\n.*<progress value="[1-9]', html):
                html += board.recv(30)


def test_signing_out_on_one_server_ends_a_socket_on_the_other(pair):
    visitor = Visitor(pair.first).sign_up("Learner 3")
    with socket(pair.second, visitor.cookie) as opened:
        visitor.post("/en/sign-out/")
        with pytest.raises(ConnectionClosed):
            read_until(opened, "what never comes")


def test_more_visitors_at_once_than_postgresql_has_connections_are_all_served(pair):
    with ThreadPoolExecutor(150) as threads:
        assert len(set(threads.map(new_session, [pair.first, pair.second] * 150))) == 300
