import re
from dataclasses import asdict

import pytest
from django.core.exceptions import ImproperlyConfigured

from playground import paths
from playground.limits import Limits
from playground.web import environment, services
from tests.support import manual
from tests.support.services import PASSWORD, free_port


def test_the_manual_lists_every_setting_and_no_other():
    source = "".join(module.read_text(encoding="utf-8") for module in paths.PACKAGE.rglob("*.py"))
    limits = {f"PLAYGROUND_MAX_{name.upper()}": str(value) for name, value in asdict(Limits()).items()}
    numbers = dict(re.findall(r'positive_number\("(\w+)", (\d+)\)', source))
    listed = dict(re.findall(r"^\| `([A-Z_]+)` \| (.*?) \|", manual.TEXT, re.MULTILINE))
    assert set(listed) == {*re.findall(r'"(PLAYGROUND_\w+|DATABASE_URL|REDIS_URL)"', source), *limits}
    assert (limits | numbers).items() <= listed.items()


def test_the_deployment_check_is_clean_with_the_manuals_settings(own_server):
    done = own_server.command("check", "--deploy", **manual.https_settings())
    assert (done.returncode, done.stdout) == (0, "System check identified no issues (0 silenced).\n")


def test_the_deployment_check_warns_as_the_manual_says_without_the_whole_domain(own_server):
    done = own_server.command("check", "--deploy", PLAYGROUND_URL="https://playground.example.org")
    assert done.returncode == 1
    assert re.findall(r"security\.(\w+)\)", done.stderr) == ["W005", "W021"]


@pytest.mark.parametrize(
    ("text", "origin"),
    [
        (" HTTPS://Playground.Example.org:443/\r", "https://playground.example.org"),
        ("https://playground.example.org:8443", "https://playground.example.org:8443"),
        ("http://[::1]:80/", "http://[::1]"),
    ],
)
def test_the_public_url_becomes_an_origin_as_browsers_write_it(monkeypatch, text, origin):
    monkeypatch.setenv("PLAYGROUND_URL", text)
    assert environment.public_url() == origin


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("PLAYGROUND_URL", "playground.example.org", "must look like https://"),
        ("PLAYGROUND_URL", "https://example.org/playground/", "with no path"),
        ("PLAYGROUND_TRUSTED_PROXIES", "proxy", "must list addresses or networks"),
        ("PLAYGROUND_HSTS_WHOLE_DOMAIN", "yes", "must be 1 or 0"),
        ("PLAYGROUND_SECRET_KEY", PASSWORD, "50 characters or more"),
        ("DATABASE_URL", f"mysql://user:{PASSWORD}@127.0.0.1/name", "must start with postgresql://"),
        ("DATABASE_URL", f"postgresql://user:{PASSWORD}@127.0.0.1:port/name", "not a valid URL"),
        ("DATABASE_URL", f"postgresql://127.0.0.1:1/{PASSWORD}@127.0.0.1/name", "percent-encode"),
        ("DATABASE_URL", f"postgresql://user:{PASSWORD}@127.0.0.1", "names no database"),
        ("REDIS_URL", f"{PASSWORD}@127.0.0.1", "must start with redis://"),
        ("REDIS_URL", f"redis://:{PASSWORD}#@127.0.0.1", "percent-encode"),
    ],
)
def test_a_bad_setting_is_named_without_its_password(own_server, name, value, message):
    done = own_server.command("--port", "0", **{name: value})
    assert done.returncode == 1
    assert re.fullmatch(f"kube-playground: {name} .*{message}.*\n", done.stderr)
    assert PASSWORD not in done.stderr


@pytest.mark.parametrize("name", ["DATABASE_URL", "REDIS_URL"])
@pytest.mark.parametrize("fault", ["wrong password", "wrong port", "wrong option"])
def test_a_service_that_cannot_be_used_stops_the_start_with_a_message(own_server, postgres, redis, name, fault):
    service = postgres if name == "DATABASE_URL" else redis
    url = {
        "wrong password": service.url().replace(PASSWORD, f"{PASSWORD}-either"),
        "wrong port": service.url().replace(f":{service.port}/", f":{free_port()}/"),
        "wrong option": f"{service.url()}?colour=blue",
    }[fault]
    done = own_server.command("--port", "0", **{name: url})
    assert done.returncode == 1
    assert done.stderr.startswith("kube-playground: cannot use ")
    assert PASSWORD not in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(("name", "url"), [("DATABASE_URL", "postgresql:///name"), ("REDIS_URL", "redis://127.0.0.1")])
def test_a_missing_extra_is_named(monkeypatch, tmp_path, name, url):
    monkeypatch.setenv(name, url)
    monkeypatch.setattr(services, "find_spec", lambda module: None)
    with pytest.raises(ImproperlyConfigured, match=rf"{name} needs .* pip install '\.\[servers\]'"):
        services.database(tmp_path), services.redis_url()


def test_a_password_is_decoded_and_the_urls_options_win():
    database = services.postgresql("postgresql://user:p%40ss%2F@127.0.0.1/name?connect_timeout=30&sslmode=require")
    assert database["PASSWORD"] == "p@ss/"
    assert {"connect_timeout": 30, "sslmode": "require"}.items() <= database["OPTIONS"].items()
