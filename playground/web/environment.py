"""What the person who hosts the playground can set, read from `PLAYGROUND_*` environment variables."""

import os
import secrets
import tempfile
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

from playground.limits import Limits


def data_dir() -> Path:
    folder = Path(os.environ.get("PLAYGROUND_DATA_DIR") or user_data_path("kube-playground")).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    if not path.exists():
        # Linking a finished file lets servers that start together agree on one whole key.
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


def allowed_hosts() -> list[str]:
    return os.environ.get("PLAYGROUND_ALLOWED_HOSTS", "localhost,127.0.0.1,[::1]").replace(",", " ").split()
