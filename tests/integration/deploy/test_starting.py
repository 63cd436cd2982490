"""Starting: the address, and servers that share a database, which migrate together and agree on a key."""

import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from socket import AF_INET6, create_server
from subprocess import PIPE, Popen
from urllib.request import ProxyHandler, build_opener

import psycopg
import pytest

from tests.support.sockets import new_session, run, socket

KEY, OTHER_KEY = "a key for the tests, " * 3, "another key for the tests, " * 3


def start_together(servers, **settings):
    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda server: server.start(**settings), servers))


def assert_one_session_serves_both(servers):
    cookie = new_session(servers[0])
    for count, server in enumerate(servers, 1):
        with socket(server, cookie) as opened:
            assert f"lines={count}" in run(opened, "echo >> count; echo lines=$(wc -l < count)")
        assert server.log == ""


def test_servers_that_start_together_on_an_empty_postgresql_share_a_generated_key(servers, postgres, redis):
    start_together(servers, DATABASE_URL=postgres.new_database(), REDIS_URL=redis.url())
    assert_one_session_serves_both(servers)
    assert not (servers[0].data_dir / "playground.sqlite3").exists()


def test_servers_that_start_together_in_an_empty_data_folder_both_serve(servers, tmp_path):
    start_together(servers, PLAYGROUND_DATA_DIR=str(tmp_path / "common"))
    assert_one_session_serves_both(servers)


def test_a_given_key_stays_out_of_the_database(servers, shared):
    start_together(servers, **shared, PLAYGROUND_SECRET_KEY=KEY)
    assert_one_session_serves_both(servers)
    with psycopg.connect(shared["DATABASE_URL"]) as database:
        assert database.execute("SELECT generated FROM hosting_secretkey").fetchall() == [("",)]


@pytest.mark.parametrize(("first", "then"), [(KEY, OTHER_KEY), (KEY, ""), ("", KEY)], ids=["other", "unset", "set"])
def test_another_key_is_refused_until_the_old_one_is_forgotten(own_server, first, then):
    assert own_server.command("prune", PLAYGROUND_SECRET_KEY=first).returncode == 0
    refused = own_server.command("--port", "0", PLAYGROUND_SECRET_KEY=then)
    assert refused.returncode == 1
    assert "in use with another secret key" in refused.stderr
    assert "for the tests" not in refused.stderr
    assert own_server.command("forget-key").returncode == 0
    assert own_server.command("prune", PLAYGROUND_SECRET_KEY=then).returncode == 0


def test_a_database_from_a_newer_version_is_refused(own_server):
    own_server.command("prune")
    with closing(sqlite3.connect(own_server.data_dir / "playground.sqlite3")) as database, database:
        database.execute("INSERT INTO django_migrations VALUES (NULL, 'learn', '9999_later', '2100-01-01')")
    refused = own_server.command("--port", "0")
    assert refused.returncode == 1
    assert "comes from a newer version (it has the migration learn.9999_later)" in refused.stderr


def test_a_database_that_cannot_hold_every_script_is_refused(own_server, postgres):
    refused = own_server.command("--port", "0", DATABASE_URL=postgres.new_database("LATIN1"))
    assert (refused.returncode, "encoding is LATIN1" in refused.stderr) == (1, True)


@pytest.mark.parametrize(("host", "shown"), [("::", "[::1]"), ("[::1]", "[::1]"), ("", "127.0.0.1")])
def test_the_printed_address_answers_and_an_instructors_link_leads_there(own_server, host, shown):
    if ":" in host:
        try:
            create_server(("::1", 0), family=AF_INET6).close()
        except OSError:
            pytest.skip("this test needs IPv6")
    command = [own_server.program, "--host", host, "--port", "0"]
    environment = own_server.environment()
    own_server.process = Popen(command, env=environment, stdout=PIPE, text=True, start_new_session=True)
    address = re.search(r"http://\S+", own_server.process.stdout.readline())[0]
    assert address.startswith(f"http://{shown}:")
    link = own_server.command("add-instructor", "teacher").stdout.split()[-1]
    assert link.startswith(address)
    with build_opener(ProxyHandler({})).open(link) as page:
        assert "teacher" in page.read().decode()
