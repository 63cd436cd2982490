"""What needs real processes: sockets that lose access, parallel requests and restarts."""

import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from uuid import uuid4

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.support.paths import ROOT
from tests.support.people import PASSWORD, Visitor
from tests.support.server import Server
from tests.support.sockets import run, socket

NEW = {"new_password1": "eight loud nodes", "new_password2": "eight loud nodes"}


@pytest.fixture(scope="module", params=["SQLite", "PostgreSQL"])
def environment(request):
    if request.param == "SQLite":
        return {}
    return {"DATABASE_URL": request.getfixturevalue("postgres").migrated_database()}


@pytest.fixture(scope="module")
def running(tmp_path_factory, environment):
    """Two on one database, because each takes its own forms in turn."""
    folder = tmp_path_factory.mktemp("data")
    with ExitStack() as stack:
        servers = [Server(folder), Server(folder)]
        for server in servers:
            stack.callback(server.start(**environment).stop)
        yield servers


@pytest.fixture
def site(running):
    known = len(running[0].log)
    yield running[0]
    assert running[0].log[known:] == ""


@pytest.fixture
def crowd(running):
    return lambda count: [Visitor(running[number % 2]) for number in range(count)]


@pytest.fixture
def name():
    return f"Learner {uuid4().hex[:8]}"


def wait_for_the_end(opened):
    while True:
        opened.recv(30)


def at_once(action, things):
    """How many calls ended in each way: with what they returned, or an error's status."""

    def outcome(thing):
        try:
            return action(thing)
        except HTTPError as error:
            with error:
                return error.code

    with ThreadPoolExecutor(len(things)) as threads:
        return Counter(threads.map(outcome, things))


@pytest.mark.parametrize(
    ("path", "fields", "elsewhere"),
    [
        ("/en/sign-out/", {}, False),
        ("/en/account/password/", NEW | {"password": PASSWORD}, True),
        ("/en/account/delete/", {"password": PASSWORD}, True),
    ],
)
def test_an_open_workspace_loses_access(site, name, path, fields, elsewhere):
    browser = Visitor(site).sign_up(name)
    cookie = browser.cookie
    with socket(site, cookie) as opened:
        (Visitor(site).sign_in(name) if elsewhere else browser).post(path, **fields)
        with pytest.raises(ConnectionClosed):
            wait_for_the_end(opened)
    with pytest.raises(InvalidStatus), socket(site, cookie):
        pass


def test_a_cookie_from_before_signing_up_no_longer_opens_the_work(site, name):
    browser = Visitor(site)
    cookie = browser.cookie
    with socket(site, cookie) as opened:
        run(opened, "kubectl run early --image=nginx")
        browser.sign_up(name)
        with pytest.raises(ConnectionClosed):
            wait_for_the_end(opened)
    with pytest.raises(InvalidStatus), socket(site, cookie):
        pass
    with socket(site, Visitor(site).sign_in(name).cookie) as opened:
        assert "pod/early" in run(opened, "kubectl get pods -o name")


def test_parallel_guesses_get_no_more_tries_and_a_restart_gives_none_back(site, crowd, environment, name):
    def guess(visitor):
        return "do not match" in visitor.post("/en/sign-in/", username=name, password="wrong")

    Visitor(site).sign_up(name)
    assert at_once(guess, crowd(20)) == {True: 8, 429: 12}
    site.stop()
    site.start(**environment)
    assert at_once(guess, [Visitor(site)]) == {429: 1}


def test_the_manuals_command_makes_the_first_instructor(site, environment):
    manual = (ROOT / "docs/accounts.md").read_text(encoding="utf-8")
    arguments = re.search(r"```sh\n\.venv/bin/kube-playground (.*)", manual)[1].split()
    printed = site.command(*arguments, "--url", site.url, **environment).stdout
    teacher = Visitor(site)
    teacher.post(printed.split()[-1].removeprefix(site.url), **NEW)
    assert teacher.url == f"{site.url}/en/teach/"
    assert "/set-password/" in site.command("reset-password", arguments[1], **environment).stdout
    assert site.command("reset-password", "nobody", **environment).returncode == 1


def test_one_of_several_who_want_a_name_gets_it(site, crowd, name):
    def sign_up(visitor):
        return urlsplit(visitor.sign_up(name).url).path

    assert at_once(sign_up, crowd(6)) == {"/en/": 1, "/en/sign-up/": 5}


def test_one_of_several_who_accept_an_invitation_becomes_an_instructor(site, crowd, environment, name):
    page = Visitor(site).become_instructor(name, **environment).post("/en/teach/invitations/")
    link = "/en" + page.partition(f'value="{site.url}')[2].partition('"')[0]
    guests = [guest.sign_up(f"{name} {number}") for number, guest in enumerate(crowd(6))]
    assert at_once(lambda guest: "an instructor now" in guest.post(link), guests) == {True: 1, 404: 5}


def test_browsers_that_sign_in_at_once_all_have_their_work_kept(site, crowd, name):
    owner, browsers = Visitor(site).sign_up(name), crowd(4)
    for browser in browsers:
        with socket(site, browser.cookie) as opened:
            run(opened, "touch notes")
    assert at_once(lambda browser: urlsplit(browser.sign_in(name).url).path, browsers) == {"/en/": 4}
    assert owner.get("/en/account/").count("Switch to it") == 3


def test_a_form_that_is_sent_several_times_at_once_never_crashes(site, running, name):
    def repeat(browser, path, **fields):
        browser.get("/en/account/")
        token = re.search(r"csrftoken=(\w+)", browser.cookie)[1]
        body = urlencode(fields | {"csrfmiddlewaretoken": token})
        headers = {"Cookie": browser.cookie, "Content-Type": "application/x-www-form-urlencoded"}

        def send(server):
            with closing(HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
                connection.request("POST", path, body, headers)
                return connection.getresponse().status

        statuses = at_once(send, running * 2)
        assert statuses[302], (path, statuses)
        assert max(statuses) < 500, (path, statuses)

    def with_work():
        browser = Visitor(site)
        with socket(site, browser.cookie) as opened:
            run(opened, "touch notes")
        return browser

    repeat(with_work(), "/en/account/delete/")
    repeat(with_work(), "/en/sign-up/", username=name, password1=PASSWORD, password2=PASSWORD, work="add")
    repeat(with_work(), "/en/sign-in/", username=name, password=PASSWORD, work="add")
    owner = Visitor(site).sign_in(name)
    repeat(owner, re.search(r"/en/account/set-aside/[-\w]+/", owner.get("/en/account/"))[0])
    assert owner.get("/en/account/").count("Switch to it") == 1
    repeat(owner, "/en/account/password/", password=PASSWORD, new_password1=PASSWORD, new_password2=PASSWORD)
    repeat(Visitor(site).sign_in(name), "/en/sign-out/")
    repeat(Visitor(site).sign_in(name), "/en/account/delete/", password=PASSWORD)
