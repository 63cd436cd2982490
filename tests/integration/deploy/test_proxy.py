"""The manual's settings and nginx configuration, on loopback. Visitors come from 127.0.0.2 and up."""

import re
import socket
import ssl
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPSConnection
from http.cookies import SimpleCookie
from urllib.parse import urlencode

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.support import manual
from tests.support.people import add_instructor
from tests.support.sockets import run
from tests.support.waiting import wait_until

FORM = "application/x-www-form-urlencoded"


@pytest.fixture(scope="module")
def proxy(tmp_path_factory):
    with manual.behind_nginx(tmp_path_factory.mktemp("data"), PLAYGROUND_SANDBOXES_PER_HOUR="1") as nginx:
        yield nginx


class Visitor:
    def __init__(self, proxy, number):
        self.proxy, self.source, self.cookies = proxy, (f"127.0.0.{number}", 0), SimpleCookie()
        self.tls = ssl.create_default_context(cafile=proxy.folder / "cert.pem")
        self.page = self.ask("/en/sign-in/")
        self.ask("/en/")

    @property
    def headers(self):
        """The second is what a visitor may make up, and must count for nothing."""
        cookie = "; ".join(f"{name}={it.value}" for name, it in self.cookies.items())
        return {"Cookie": cookie, "X-Forwarded-For": "127.0.0.200"}

    def ask(self, path, origin=None, **fields):
        headers = self.headers | {"Origin": origin or self.proxy.url, "Content-Type": FORM}
        body = urlencode(fields | {"csrfmiddlewaretoken": self.cookies["csrftoken"].value}) if fields else None
        with closing(HTTPSConnection("127.0.0.1", self.proxy.port, source_address=self.source, context=self.tls)) as to:
            to.request("POST" if fields else "GET", path, body, headers)
            response = to.getresponse()
            response.text = response.read().decode()
        for cookie in response.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        return response

    @contextmanager
    def socket(self, origin=None):
        address = f"wss://127.0.0.1:{self.proxy.port}/en/sandbox/socket/"
        raw = socket.create_connection(("127.0.0.1", self.proxy.port), source_address=self.source)
        options = {"origin": origin or self.proxy.url, "additional_headers": self.headers}
        with raw, connect(address, sock=raw, ssl=self.tls, **options) as opened:
            yield opened


def directly(proxy, path, source="127.0.0.1", **headers):
    with closing(HTTPConnection("127.0.0.1", proxy.server.port, source_address=(source, 0))) as connection:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.headers["Location"], response.read().decode()


def test_cookies_are_secure_and_browsers_are_told_to_insist_on_https(proxy):
    visitor = Visitor(proxy, 2)
    assert visitor.page.headers["Strict-Transport-Security"] == "max-age=31536000; includeSubDomains; preload"
    assert {"csrftoken", "playground_session"} <= set(visitor.cookies)
    assert all(cookie["secure"] for cookie in visitor.cookies.values())


def test_forms_and_sockets_work_from_the_public_address_alone(proxy):
    visitor, plain = Visitor(proxy, 3), proxy.url.replace("https", "http")
    fields = {"username": "Learner 1", "password1": "seven quiet pods", "password2": "seven quiet pods"}
    assert visitor.ask("/en/sign-up/", plain, **fields).status == 403
    assert visitor.ask("/en/sign-up/", **fields).status == 302
    with visitor.socket() as opened:
        assert "node02" in run(opened, "kubectl get nodes")
    with pytest.raises(InvalidStatus), visitor.socket(plain):
        pass


def test_sockets_are_counted_by_the_visitors_own_address(proxy):
    for number, is_refused in [(4, False), (5, False), (4, True)]:
        with Visitor(proxy, number).socket() as opened:
            assert ("used up" in opened.recv(30)) == is_refused


def test_pages_are_throttled_by_the_visitors_own_address(proxy):
    guesser, neighbour, guess = Visitor(proxy, 6), Visitor(proxy, 7), {"username": "teacher", "password": "wrong"}
    assert any("Too many tries" in guesser.ask("/en/sign-in/", **guess).text for _ in range(20))
    assert "Too many tries" not in neighbour.ask("/en/sign-in/", **guess).text


def test_plain_http_is_sent_to_the_public_address_but_for_the_health_check(proxy):
    assert directly(proxy, "/de/")[:2] == (301, f"{proxy.url}/de/")
    assert directly(proxy, "/healthz") == (200, None, "ok\n")


def test_a_proxy_that_is_not_listed_is_told_so(proxy):
    status, _, text = directly(proxy, "/en/", "127.0.0.8", **{"X-Forwarded-Proto": "https"})
    assert status == 400
    assert re.search(r"127\.0\.0\.8.*PLAYGROUND_TRUSTED_PROXIES", text)


def on_port_80(proxy, path):
    with closing(HTTPConnection("127.0.0.1", proxy.plain_port)) as connection:
        connection.request("GET", path)
        response = connection.getresponse()
        return response.status, response.headers["Location"]


def test_port_80_leads_to_https(proxy):
    assert on_port_80(proxy, "/join/CHKM-PTX3/?a=b") == (301, "https://playground.example.org/join/CHKM-PTX3/?a=b")


def test_no_log_holds_a_one_time_link_even_while_the_server_is_away(tmp_path):
    with manual.behind_nginx(tmp_path) as proxy:
        visitor, link = Visitor(proxy, 9), add_instructor(proxy.server, "teacher")
        token = link.split("/")[-2]
        page = visitor.ask(link)
        assert (page.status, page.headers["Referrer-Policy"]) == (200, "strict-origin")
        paths = [link, f"/recover/{token}/", f"/ja/invitation/{token}", f"/en/sign-in/?next=%2Finvitation%2F{token}%2F"]
        for path in paths:
            on_port_80(proxy, path)
            visitor.ask(path)
        proxy.server.stop()
        assert {visitor.ask(path).status for path in [*paths, "/en/last/"]} == {502}
        wait_until(lambda: "/en/last/" in (proxy.folder / "playground.log").read_text(), "nginx has logged all")
        logs = {path.name: path.read_text() for path in proxy.folder.glob("*log")}
    assert '"GET /en/set-password/..." 200' in logs["playground.log"]
    assert "/en/last/" in logs["log"]
    assert token[:20] not in "".join(logs.values())
