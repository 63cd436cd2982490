"""Where the server last listened, for the commands that print a link to it."""

from contextlib import suppress
from pathlib import Path

ADDRESS_FILE = "address"
USUAL_URL = "http://127.0.0.1:8000"


def remember_url(data_dir: Path, url: str) -> None:
    with suppress(OSError):  # A full disk must not keep the server from starting.
        (data_dir / ADDRESS_FILE).write_text(url, encoding="utf-8")


def last_url(data_dir: Path) -> str:
    with suppress(OSError):
        return (data_dir / ADDRESS_FILE).read_text(encoding="utf-8") or USUAL_URL
    return USUAL_URL
