"""The certificates with which kubectl checks the server and signs in."""

import base64
import binascii
import posixpath
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache

from playground.cluster.client.machines import Login
from playground.host.files import Files
from playground.machinery.objects import Json
from playground.machinery.pki import certificates, trust
from playground.programs.kubectl.errors import Fatal, KubectlError
from playground.programs.kubectl.flags import Flags

_DISCOVERY_ATTEMPTS = 5
NO_AUTHORITY = "none"
"""Stands for the system's authorities, none of which has signed a cluster's certificate."""


@dataclass
class Entry:
    """A cluster or a user of a kubeconfig."""

    name: str
    fields: Json
    path: str
    """Of its file, beside which its relative paths start."""


@dataclass
class LoginReader:
    files: Files
    flags: Flags
    now_ms: int
    _problems: list[str] = field(default_factory=list)

    def read(self, server: str, cluster: Entry, user: Entry) -> Login:
        """Raises `KubectlError`."""
        flags = self.flags
        is_insecure = flags["insecure-skip-tls-verify"] or (
            not flags["certificate-authority"] and cluster.fields.get("insecure-skip-tls-verify")
        )
        certificate = self._pem(user, "client-certificate", "client-cert")
        key = self._pem(user, "client-key", "client-key") if certificate is not None else None
        if certificate is not None and key is None:
            self._problems.append(
                f"client-key-data or client-key must be specified for {user.name} to use the clientCert "
                "authentication method."
            )
        authority = (
            None
            if flags["insecure-skip-tls-verify"]
            else self._pem(cluster, "certificate-authority", "certificate-authority")
        )
        if len(self._problems) > 1:
            raise Fatal("Error in configuration: " + "".join(f"\n* {problem}" for problem in self._problems))
        if self._problems:
            raise KubectlError(self._problems[0])
        if authority is not None and is_insecure:
            raise KubectlError("specifying a root certificates file with the insecure flag is not allowed")
        if authority and not trust.holds_certificate(authority):
            why = (
                "no valid certificate authority data seen"
                if certificates.blocks(authority)
                else "unable to parse bytes as PEM block"
            )
            raise KubectlError(f"unable to load root certificates: {why}")
        if certificate is not None and (problem := trust.pair_error(certificate, key or b"")):
            is_embedded = not flags["client-certificate"] and user.fields.get("client-certificate-data")
            if is_embedded:
                raise KubectlError(problem)
            moment = f"{datetime.fromtimestamp(self.now_ms / 1000, UTC):%m%d %H:%M:%S.%f}"
            line = f'E{moment}    1483 cert_rotation.go:172] "Loading client cert failed" err="{problem}" key="key"\n'
            raise Fatal(f"{line * _DISCOVERY_ATTEMPTS}Unable to connect to the server: {problem}")
        trusted = "" if is_insecure else (authority or b"").decode("latin-1") or NO_AUTHORITY
        return Login(
            server, trusted, (certificate or b"").decode("latin-1"), flags["token"] or user.fields.get("token", "")
        )

    def _pem(self, entry: Entry, name: str, word: str) -> bytes | None:
        """None if it is not given."""
        path, data = self.flags[name], entry.fields.get(f"{name}-data")
        if not path and data:
            if entry.fields.get(name):
                self._problems.append(
                    f"{word}-data and {word} are both specified for {entry.name}. {word}-data will override."
                )
            return _decoded(data)
        if not path and not entry.fields.get(name):
            return None
        path = path or self.files.absolute(posixpath.join(posixpath.dirname(entry.path), entry.fields[name]))
        try:
            return self.files.read(path)
        except OSError as error:
            self._problems.append(
                f"unable to read {word} {path} for {entry.name} due to open {path}: {(error.strerror or '').lower()}"
            )
            return b""


@lru_cache(maxsize=8)
def _decoded(data: str) -> bytes:
    try:
        return base64.b64decode(data)
    except (binascii.Error, ValueError):
        raise KubectlError("error loading config file: illegal base64 data") from None
