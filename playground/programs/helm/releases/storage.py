"""Releases live in the cluster, a Secret for each revision. Helm keeps nothing else of them."""

import base64
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress

from playground.machinery.errors import AlreadyExists, NotFound, StatusError
from playground.machinery.go.golang import marshal
from playground.machinery.objects import Json, dig, from_json, labels_of
from playground.programs.helm.command import HelmCall
from playground.programs.helm.errors import HelmError, doing, past_limit
from playground.programs.helm.releases.release import Release

SYSTEM_LABELS = ("name", "owner", "status", "version", "createdAt", "modifiedAt")
NAME_PATTERN = r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
LONGEST_NAME = 53
NOT_FOUND = "release: not found"


def is_release_name(name: str) -> bool:
    return len(name) <= LONGEST_NAME and bool(re.fullmatch(NAME_PATTERN, name))


class Storage:
    def __init__(self, call: HelmCall) -> None:
        self._call, self._client = call, call.client

    def everything(self, namespace: str | None) -> list[Release]:
        with doing("list: failed to list"):
            return list(self._find(namespace, "owner=helm"))

    def history(self, name: str) -> list[Release]:
        """From the oldest."""
        with doing("query: failed to query with labels"):
            return sorted(self._find(self._call.namespace, f"name={name},owner=helm"), key=lambda each: each.revision)

    def revision(self, name: str, number: int = 0, asker: str = "releaseContent") -> Release:
        """Without a number, the latest."""
        if not is_release_name(name):
            raise HelmError(f"{asker}: Release name is invalid: {name}")
        if found := [each for each in self.history(name) if number <= 0 or each.revision == number]:
            return found[-1]
        raise HelmError(NOT_FOUND)

    def create(self, release: Release, most: int = 0) -> None:
        """Older revisions make room, so that at most `most` are kept, but never the deployed one."""
        history = self.history(release.name) if most > 0 else []
        deployed = [each for each in history if each.status == "deployed"][-1:]
        for old in [each for each in history if each not in deployed][: max(len(history) + 1 - most, 0)]:
            self.delete(old)
        try:
            self._client.create("Secret", release.namespace, self._secret(release, "createdAt"))
        except AlreadyExists:
            raise HelmError("release: already exists") from None
        except StatusError as error:
            raise HelmError(f"create: failed to create: {error}") from None

    def update(self, release: Release) -> None:
        with doing("update: failed to update"), suppress(NotFound):
            self._client.update("Secret", release.namespace, _secret_name(release), self._secret(release, "modifiedAt"))

    def record(self, release: Release, status: str, description: str = "") -> None:
        release.status, release.description = status, description or release.description
        self.update(release)

    def delete(self, release: Release) -> None:
        with suppress(NotFound):
            self._client.delete("Secret", release.namespace, _secret_name(release))

    def _secret(self, release: Release, time_label: str) -> Json:
        packed = gzip.compress(marshal(release.to_json(), sort_keys=False).encode(), mtime=0)
        own = {"name": release.name, "owner": "helm", "status": release.status, "version": str(release.revision)}
        labels = release.labels | own | {time_label: str(self._call.now_ms // 1000)}
        return {
            "apiVersion": "v1",
            "kind": "Secret",
            "type": "helm.sh/release.v1",
            "metadata": {"name": _secret_name(release), "labels": labels},
            # Helm encodes it, and the API encodes a Secret's data again.
            "data": {"release": base64.b64encode(base64.b64encode(packed)).decode()},
        }

    def _find(self, namespace: str | None, selector: str) -> Iterator[Release]:
        room = 4 * self._call.limits.cluster_bytes
        for secret in self._client.list("Secret", namespace, label_selector=selector):
            labels = {key: value for key, value in labels_of(secret).items() if key not in SYSTEM_LABELS}
            # Helm passes over a Secret that it cannot read.
            with suppress(ValueError, OSError, EOFError, zlib.error):
                content = base64.b64decode(base64.b64decode(dig(secret, "data", "release", default="")))
                if content.startswith(b"\x1f\x8b"):
                    content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(room + 1)
                if (room := room - len(content)) < 0:
                    raise past_limit(f"{4 * self._call.limits.cluster_bytes} bytes of unpacked releases")
                yield Release.from_json(from_json(content), labels)


def _secret_name(release: Release) -> str:
    return f"sh.helm.release.v1.{release.name}.v{release.revision}"
