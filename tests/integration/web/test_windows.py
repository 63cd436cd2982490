"""Rules that Windows has and Linux lacks."""

import asyncio
import io
import json
import os
import threading
from asyncio.selector_events import BaseSelectorEventLoop
from uuid import uuid4

import pytest

from playground import cli, paths
from playground.cluster.cluster import Cluster
from playground.course.format.lesson import Lesson
from playground.engine.pool import Pool
from playground.host.bash import stack
from playground.limits import MIB
from playground.sandbox.sandbox import Sandbox
from playground.web.learn import course


@pytest.fixture
def one_loop_for_a_socket(monkeypatch):
    loops, receive = {}, BaseSelectorEventLoop.sock_recv

    def receive_in_the_first_loop(loop, socket, size):
        if loops.setdefault(socket, loop) is not loop:
            raise OSError("[WinError 87] The parameter is incorrect")
        return receive(loop, socket, size)

    monkeypatch.setattr(BaseSelectorEventLoop, "sock_recv", receive_in_the_first_loop)


def test_the_pool_leaves_its_sockets_to_the_servers_event_loop(one_loop_for_a_socket):
    with Pool(1, 512 * MIB, deadline_seconds=60) as pool:
        pool.wait_until_ready()
        assert asyncio.run(pool.call(uuid4(), abs, -1)) == 1


def test_lesson_folders_are_loaded_in_one_event_loop(one_loop_for_a_socket):
    folders = sorted(path.parent for path in paths.LESSONS.glob("*/lesson.yaml"))[:2]
    assert [type(loaded) for loaded in course._load_in_a_worker(folders)] == [Lesson, Lesson]


def test_the_shells_stack_is_under_256_mib(monkeypatch):
    sizes, stack_size = [], threading.stack_size
    monkeypatch.setattr(threading, "stack_size", lambda size: sizes.append(size) or stack_size(size))
    stack._new_thread().shutdown()
    assert 0 < max(sizes) < 256 * MIB


def test_replay_reads_utf_8_whatever_the_code_page(monkeypatch, capsys):
    request = '{"commands": ["echo ポッド"]}\r\n'.encode("utf-8-sig")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(request), encoding="cp1252"))
    assert cli.main(["replay"]) == 0
    assert json.loads(capsys.readouterr().out)[0]["stdout"] == "ポッド\n"


def test_a_files_error_is_in_linuxs_words(monkeypatch):
    monkeypatch.setattr(os, "strerror", lambda number: "Unknown error")
    with pytest.raises(FileNotFoundError, match="No such file or directory"):
        Sandbox.new(Cluster.new()).read_file("missing")
