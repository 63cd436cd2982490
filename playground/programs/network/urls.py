"""URLs as the network tools read them."""

from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

USUAL_PORTS = {"http": 80, "https": 443}


class Url(NamedTuple):
    scheme: str
    host: str
    port: int
    path: str
    """With its query."""
    authority: str
    """The host, with the port if that was written."""
    login: str = ""
    """`user:password`"""

    def __str__(self) -> str:
        return f"{self.scheme}://{self.authority}{self.path}"

    @property
    def host_header(self) -> str:
        is_usual = self.port == USUAL_PORTS.get(self.scheme)
        return self.authority.removesuffix(f":{self.port}") if is_usual else self.authority

    @property
    def file_name(self) -> str:
        return self.path.partition("?")[0].rpartition("/")[2]

    def joined(self, location: str) -> "Url":
        """Raises ValueError."""
        return parse_url(urljoin(str(self), location))


def parse_url(text: str) -> Url:
    """Raises ValueError."""
    parts = urlsplit(text if "://" in text.partition("?")[0] else f"http://{text}")
    if not parts.hostname:
        raise ValueError(text)
    login, _, authority = parts.netloc.rpartition("@")
    path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    return Url(
        parts.scheme, parts.hostname, parts.port or USUAL_PORTS.get(parts.scheme, 0), path, authority, unquote(login)
    )
