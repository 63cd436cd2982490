"""What the person who hosts the playground can set, read from `PLAYGROUND_*` environment variables."""

import os
import re
import secrets
import tempfile
from contextlib import suppress
from dataclasses import fields
from hashlib import sha256
from importlib.metadata import version
from ipaddress import ip_network
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

from playground import paths
from playground.limits import Limits

KEY_FILE = "secret-key"
SHORTEST_KEY = 50
PUBLIC_URL = re.compile(r"(?P<scheme>https?)://(?P<host>[a-z0-9.-]+|\[[0-9a-f:]+\])(?::(?P<port>[0-9]{1,5}))?/?")


def data_dir() -> Path:
    folder = Path(os.environ.get("PLAYGROUND_DATA_DIR") or user_data_path("kube-playground")).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def given_secret_key() -> str:
    key = os.environ.get("PLAYGROUND_SECRET_KEY", "").strip()
    if 0 < len(key) < SHORTEST_KEY:
        raise ImproperlyConfigured(f"PLAYGROUND_SECRET_KEY must have {SHORTEST_KEY} characters or more")
    return key


def generated_secret_key(folder: Path) -> str:
    path = folder / KEY_FILE
    if not path.exists():
        # Link the finished file into place, so that servers which start together all read the same whole key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            print(secrets.token_urlsafe(50), file=draft, flush=True)
            os.link(draft.name, path)
    return path.read_text().strip()


def positive_number(name: str, default: int) -> int:
    text = os.environ.get(name, str(default)).strip()
    if not text.isdecimal() or int(text) == 0:
        raise ImproperlyConfigured(f"{name} must be a whole number above 0, not {text!r}")
    return int(text)


def limits() -> Limits:
    usual = Limits()
    names = [field.name for field in fields(usual)]
    return Limits(**{name: positive_number(f"PLAYGROUND_MAX_{name.upper()}", getattr(usual, name)) for name in names})


def lesson_dirs() -> list[Path]:
    """Separated as in PATH."""
    texts = [text.strip() for text in os.environ.get("PLAYGROUND_LESSON_DIRS", "").split(os.pathsep)]
    return [Path(os.path.abspath(os.path.expanduser(text))) for text in texts if text]


def switch(name: str) -> bool:
    text = os.environ.get(name, "").strip()
    if text not in ("", "0", "1"):
        raise ImproperlyConfigured(f"{name} must be 1 or 0, not {text!r}")
    return text == "1"


def public_url() -> str:
    """As a browser writes an origin, or empty."""
    text = os.environ.get("PLAYGROUND_URL", "").strip().lower()
    if not text:
        return ""
    parts = PUBLIC_URL.fullmatch(text)
    if not parts:
        raise ImproperlyConfigured(
            "PLAYGROUND_URL must look like https://playground.example.org: in ASCII, with no path, and a port at most"
        )
    is_usual_port = parts["port"] in (None, {"http": "80", "https": "443"}[parts["scheme"]])
    return f"{parts['scheme']}://{parts['host']}" + ("" if is_usual_port else f":{parts['port']}")


def allowed_hosts() -> list[str]:
    hosts = _listed("PLAYGROUND_ALLOWED_HOSTS", "localhost,127.0.0.1,[::1]")
    public = PUBLIC_URL.fullmatch(public_url())
    return [*hosts, public["host"]] if public else hosts


def trusted_proxies() -> list[str]:
    try:
        return [str(ip_network(text)) for text in _listed("PLAYGROUND_TRUSTED_PROXIES", "127.0.0.1,::1")]
    except ValueError as error:
        raise ImproperlyConfigured(f"PLAYGROUND_TRUSTED_PROXIES must list addresses or networks: {error}") from error


def static_version() -> str:
    """Changes when any static file does.

    It is a folder in their addresses, so it also covers modules that import each other.
    """
    digest = sha256(f"{version('django-ace')} {version('django-htmx')}".encode())
    for path in sorted(filter(Path.is_file, paths.STATIC.rglob("*"))):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def _listed(name: str, default: str) -> list[str]:
    return os.environ.get(name, default).replace(",", " ").split()
