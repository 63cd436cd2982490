"""An instructor, an account holder and a stranger: as Django test clients, and as visitors of a real `Server`."""

import re
from functools import cache
from http.cookiejar import CookieJar
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener
from uuid import uuid4

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.test import Client

from playground.web.accounts.names import create_user
from playground.web.accounts.roles import make_instructor
from playground.web.learn.identity import SESSION_KEY
from playground.web.learn.models import Learner

PASSWORD = "seven quiet pods"


@cache
def _hashed_password(hasher):
    """Once for each hasher that tests set."""
    return make_password(PASSWORD)


def stranger():
    """A client with no account. Its `learner` is stored already."""
    client = Client()
    client.user, client.learner = None, Learner.objects.create(id=uuid4())
    session = client.session
    session[SESSION_KEY] = str(client.learner.id)
    session.save()
    return client


def account_holder(name="Learner 1"):
    """A client that is signed in, with its `user` and `learner`."""
    client = Client()
    client.user = create_user(name)
    client.user.password = _hashed_password(settings.PASSWORD_HASHERS[0])
    client.user.save()
    client.learner = Learner.objects.create(id=uuid4(), user=client.user)
    client.force_login(client.user)
    return client


def instructor(name="teacher"):
    client = account_holder(name)
    make_instructor(client.user)
    return client


class Visitor:
    """A browser's cookies on a real server, starting as a stranger. A status of 400 or more raises `HTTPError`."""

    def __init__(self, server):
        self.server = server
        self.jar = CookieJar()
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self.jar))
        self.get("/en/")

    @property
    def cookie(self):
        """For the `Cookie` header of a socket."""
        return "; ".join(f"{cookie.name}={cookie.value}" for cookie in self.jar)

    @property
    def browser_cookies(self):
        """For Playwright's `add_cookies`."""
        return [{"name": cookie.name, "value": cookie.value, "url": self.server.url} for cookie in self.jar]

    def get(self, path):
        return self._open(path, None)

    def post(self, path, /, **fields):
        self.get("/en/account/")
        token = next(cookie.value for cookie in self.jar if cookie.name == settings.CSRF_COOKIE_NAME)
        return self._open(path, urlencode(fields | {"csrfmiddlewaretoken": token}, doseq=True).encode())

    def sign_up(self, name="Learner 1"):
        self.post("/en/sign-up/", username=name, password1=PASSWORD, password2=PASSWORD, work="add")
        return self

    def sign_in(self, name="Learner 1"):
        self.post("/en/sign-in/", username=name, password=PASSWORD, work="add")
        return self

    def become_instructor(self, name="teacher", **environment):
        """`environment` is what the server was started with, such as `DATABASE_URL`."""
        self.post(add_instructor(self.server, name, **environment), new_password1=PASSWORD, new_password2=PASSWORD)
        return self

    def _open(self, path, body):
        """The page's text, after redirects; `url` is where they led."""
        with self.opener.open(self.server.url + path, body, timeout=60) as response:
            self.url = response.url
            return response.read().decode()


def add_instructor(server, name, **environment):
    """Runs the command, and returns the path of the link that it prints."""
    done = server.command("add-instructor", name, **environment)
    assert done.returncode == 0, done.stderr
    return re.search(r"/en/set-password/\w+/", done.stdout)[0]
