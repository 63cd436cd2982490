"""Faults under a small load. Each command appends its number to a file, which must then hold each number once."""

import asyncio
import os
import signal
from contextlib import AsyncExitStack, ExitStack, suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen
from uuid import uuid4

import pytest
from redis import Redis as RedisClient
from websockets.exceptions import ConnectionClosed

from tests.support.server import Server
from tests.support.services import Redis
from tests.support.sockets import new_session, read_until, run, socket
from tests.support.waiting import await_until, wait_until
from tools.bench.client import Page

LEARNERS = 6


class Typist:
    def __init__(self, page):
        self.page, self.done, self.stopped = page, [], []

    async def type_until(self, enough):
        while not enough.is_set():
            number = len(self.done) + len(self.stopped)
            answer = await self.page.run(f"echo {number} >> log; kubectl create configmap c{number} || echo 2x >> log")
            (self.stopped if "Stopped: " in answer else self.done).append(number)

    async def assert_each_ran_once(self):
        answer = await self.page.run("echo log: $(cat log), maps: $(kubectl get cm -o name | grep -c '/c[0-9]').")
        assert f"log: {' '.join(map(str, self.done))}, maps: {len(self.done)}." in answer


async def each_gets(count, typists):
    goals = {typist: len(typist.done) + count for typist in typists}
    await await_until(lambda: all(len(it.done) >= goal for it, goal in goals.items()), "commands run")


def under_load(servers, fault):
    """Each learner gets some answers before the fault and some after it. `fault` is awaited with the typists."""

    async def play():
        urls, enough = [server.url for server in servers], asyncio.Event()
        async with asyncio.timeout(300), AsyncExitStack() as stack:
            pages = [await stack.enter_async_context(Page(*urls[:: (-1) ** number])) for number in range(LEARNERS)]
            await asyncio.gather(*(page.open() for page in pages))
            typists = [Typist(page) for page in pages]
            async with asyncio.TaskGroup() as tasks:
                for typist in typists:
                    tasks.create_task(typist.type_until(enough))
                await each_gets(3, typists)
                await fault(typists)
                await each_gets(3, typists)
                enough.set()
            for typist in typists:
                await typist.assert_each_ran_once()
        return typists

    typists = asyncio.run(play())
    assert "Traceback" not in "".join(server.log for server in servers)
    return typists


def children_of(server):
    lists = Path(f"/proc/{server.process.pid}/task").glob("*/children")
    return [int(pid) for children in lists for pid in children.read_text().split()]


def workers_of(server):
    return [pid for pid in children_of(server) if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes()]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def health(server):
    try:
        with urlopen(f"{server.url}/healthz") as response:
            return response.status
    except HTTPError as error:
        with error:
            return error.code


@pytest.fixture
def pair(servers, shared):
    return [server.start(**shared) for server in servers]


@pytest.fixture(scope="module")
def lasting_pair(postgres, tmp_path_factory):
    """For faults that leave no trace in a server. Its Redis is its own, which no test restarts."""
    with Redis() as redis, ExitStack() as stack:
        settings = {"DATABASE_URL": postgres.migrated_database(), "REDIS_URL": redis.url()}
        pair = [Server(tmp_path_factory.mktemp("data")) for _ in range(2)]
        for server in pair:
            stack.callback(server.start(**settings).stop)
        yield pair


def test_a_killed_worker_fails_only_the_command_that_it_was_running(own_server):
    own_server.start(PLAYGROUND_WORKERS="2")
    workers = []

    async def kill(typists):
        """Again, in the rare case that all were idle."""
        while not any(typist.stopped for typist in typists):
            for pid in workers_of(own_server):
                os.kill(pid, signal.SIGKILL)
                workers.append(pid)
            await each_gets(2, typists)

    typists = under_load([own_server], kill)
    assert 0 < sum(len(typist.stopped) for typist in typists) <= len(workers)
    assert not any(map(is_running, workers))
    assert [typist.page.connections for typist in typists] == [1] * LEARNERS


def test_a_killed_server_leaves_no_workers_and_the_other_takes_its_learners(pair):
    children = children_of(pair[0])

    async def kill(_):
        pair[0].process.kill()

    typists = under_load(pair, kill)
    assert [typist.page.connections > 1 for typist in typists] == [True, False] * (LEARNERS // 2)
    assert not any(typist.stopped for typist in typists)
    assert children
    wait_until(lambda: not any(map(is_running, children)), "the workers have ended")


def test_a_killed_server_on_sqlite_goes_on_after_a_restart(own_server):
    async def kill_and_start(_):
        await asyncio.to_thread(own_server.stop, signal.SIGKILL)
        await asyncio.to_thread(own_server.start)

    typists = under_load([own_server.start()], kill_and_start)
    assert all(typist.page.connections > 1 and not typist.stopped for typist in typists)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGQUIT], ids=["shut down", "crashed"])
def test_commands_wait_for_postgresql_to_restart(lasting_pair, postgres, how):
    def restart(typists):
        postgres.stop(how)
        try:
            wait_until(lambda: all(typist.page.troubles for typist in typists), "everybody is told")
            assert [health(server) for server in lasting_pair] == [503, 503]
        finally:
            postgres.start()

    typists = under_load(lasting_pair, lambda typists: asyncio.to_thread(restart, typists))
    assert all("cannot reach its database" in typist.page.troubles[0] and not typist.stopped for typist in typists)
    assert [health(server) for server in lasting_pair] == [200, 200]


def test_commands_go_on_while_redis_restarts(pair, redis):
    async def restart(typists):
        redis.stop(signal.SIGKILL)
        try:
            await await_until(lambda: all("channel layer is away" in it.log for it in pair), "the servers notice")
            await each_gets(1, typists)
        finally:
            await asyncio.to_thread(redis.start)
        # Each server finds that it has missed something, and has its pages connect again.
        await await_until(lambda: all(it.page.connections > 1 for it in typists), "all have connected again")

    typists = under_load(pair, restart)
    assert not any(typist.stopped or typist.page.troubles for typist in typists)


@pytest.mark.parametrize("is_known", [True, False], ids=["from a server that it knows", "from one new to it"])
def test_a_tab_catches_up_on_what_it_missed_once_redis_is_back(pair, redis, is_known):
    cookie = new_session(pair[0])

    def create_on_the_other_server(name):
        with socket(pair[1], cookie) as typing:
            run(typing, f"kubectl create namespace {name}")

    with socket(pair[0], cookie) as watching:
        if is_known:
            create_on_the_other_server("early")
            read_until(watching, "namespace/early created")
        redis.stop(signal.SIGKILL)
        try:
            wait_until(lambda: "channel layer is away" in pair[0].log, "the first server notices")
            create_on_the_other_server("missed")
            wait_until(lambda: "channel layer is away" in pair[1].log, "the second server notices")
        finally:
            redis.start()
        with pytest.raises(ConnectionClosed, match="1012"):  # On which the page connects again.
            read_until(watching, "what never comes")
    with RedisClient.from_url(redis.url()) as client:
        group = "playground__group__servers"
        wait_until(lambda: client.pubsub_numsub(group)[0][1] == 2, "both servers have subscribed again")

    def hears_again():
        """Each server has its pages connect again as it finds what it missed."""
        with suppress(ConnectionClosed), socket(pair[0], cookie) as watching:
            assert "namespace/missed created" in watching.first
            create_on_the_other_server(name := f"later-{uuid4().hex}")
            return read_until(watching, f"namespace/{name} created")

    wait_until(hears_again, "a tab hears of the other server's command")


def test_dropped_sockets_lose_and_repeat_nothing(lasting_pair):
    async def drop(typists):
        for _ in range(8):
            await asyncio.gather(*(typist.page.drop() for typist in typists))
            await each_gets(2, typists)

    typists = under_load(lasting_pair, drop)
    assert all(typist.page.connections > 8 and not typist.stopped for typist in typists)
