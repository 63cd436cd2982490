"""A release's objects in the cluster: who owns them, and creating, changing, deleting and awaiting them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from playground.machinery.discovery import Resource
from playground.machinery.errors import Conflict, NotFound, StatusError
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json, annotations_of, labels_of
from playground.programs.helm.command import HelmCall
from playground.programs.helm.errors import HelmError, doing
from playground.programs.helm.releases import readiness
from playground.programs.kubectl.errors import Aggregate
from playground.programs.kubectl.selecting.manifest_files import decode_manifests
from playground.programs.kubectl.selecting.resource_types import schema_for
from playground.programs.kubectl.writing.patch_maker import UNTYPED, PatchError, three_way_patch

_MANAGED_BY = {"app.kubernetes.io/managed-by": "Helm"}
_VALIDATION_ADVICE = "; if you choose to ignore these errors, turn validation off with --validate=false"


class Member(NamedTuple):
    """An object as a release's manifest has it."""

    resource: Resource
    namespace: str
    obj: Json

    @property
    def name(self) -> str:
        return str(self.obj["metadata"].get("name") or "")

    @property
    def address(self) -> tuple[str, str, str]:
        return self.resource.kind_id, self.namespace, self.name


def is_kept(obj: Json) -> bool:
    return str((obj["metadata"].get("annotations") or {}).get("helm.sh/resource-policy")).strip().lower() == "keep"


class Objects:
    def __init__(self, call: HelmCall, release_name: str, *, is_server_side: bool = True) -> None:
        self._call, self._client, self._is_server_side = call, call.client, is_server_side
        self._owner = {"meta.helm.sh/release-name": release_name, "meta.helm.sh/release-namespace": call.namespace}
        self.created: list[Member] = []

    def read(self, manifest: str, *, validate: bool = False) -> list[Member]:
        members, errors = [], []
        for each in decode_manifests(self._call.kubectl, manifest.encode(), "", validate=validate):
            if isinstance(each, Exception):
                errors.append(each)
            else:
                namespace = each.obj["metadata"].pop("namespace", None) or self._call.namespace
                if each.resource.namespaced:
                    each.obj["metadata"]["namespace"] = namespace
                members.append(Member(each.resource, namespace if each.resource.namespaced else "", each.obj))
        if errors:
            raise HelmError(str(Aggregate(errors)).replace(_VALIDATION_ADVICE, ""))
        return members

    def read_as_own(self, manifest: str, *, validate: bool = False) -> list[Member]:
        members = self.read(manifest, validate=validate)
        for each in members:
            for key, marks in (("labels", _MANAGED_BY), ("annotations", self._owner)):
                each.obj["metadata"][key] = (each.obj["metadata"].get(key) or {}) | marks
        return members

    def live(self, member: Member) -> Json | None:
        with suppress(NotFound):
            return self._client.get(*member.address)
        return None

    def adoptable(self, members: Iterable[Member]) -> list[Member]:
        """Those that exist already. One that is not marked as this release's is an error."""
        found = []
        for each in members:
            shown = f"{each.resource.kind} {quote(each.name)} in namespace {quote(each.namespace)}"
            with doing(f"could not get information about the resource {shown}"):
                if not each.name and not each.obj["metadata"].get("generateName"):
                    raise HelmError("resource name may not be empty")
                live = self.live(each)
            if live is None:
                continue
            problems = [*_missing("label", labels_of(live), _MANAGED_BY)]
            problems += _missing("annotation", annotations_of(live), self._owner)
            if problems and not self._call.flags["take-ownership"]:
                why = "; ".join(["invalid ownership metadata", *problems])
                raise HelmError(f"{shown} exists and cannot be imported into the current release: {why}")
            found.append(each)
        return found

    def create(self, members: Sequence[Member]) -> None:
        """A failure does not stop the others."""
        errors = []
        for each in members:
            try:
                self._create(each)
            except (HelmError, StatusError) as error:
                errors.append(str(error))
        if errors:
            raise HelmError("\n".join(errors))

    def update(self, before: Sequence[Member], after: Sequence[Member]) -> None:
        flags, errors = self._call.flags, []
        replaces = flags["force-replace"] or flags["force"]
        if flags["force-conflicts"] and not self._is_server_side:
            raise HelmError("invalid client update option(s): forceConflicts enabled when serverSideApply disabled")
        if replaces and self._is_server_side:
            problem = (
                "force conflicts and force replace"
                if flags["force-conflicts"]
                else "server-side apply and force replace"
            )
            raise HelmError(f"invalid operation: cannot use {problem} together")
        originals = {each.address: each.obj for each in before}
        for each in after:
            if (live := self.live(each)) is None:
                with doing("failed to create resource"):
                    self._create(each)
                continue
            try:
                if replaces:
                    with doing("failed to replace object"):
                        self._client.update(*each.address, each.obj, validation="Warn")
                elif self._is_server_side:
                    self._apply(each, force=flags["force-conflicts"])
                else:
                    self._patch(each, originals.get(each.address, live), live)
            except HelmError as error:
                errors.append(str(error))
        if errors:
            raise HelmError(" && ".join(errors))
        staying = {each.address for each in after}
        self.delete(
            [each for each in before if each.address not in staying and not is_kept(self.live(each) or each.obj)]
        )

    def delete(self, members: Iterable[Member], propagation: str = "Background") -> None:
        for each in members:
            with suppress(NotFound):
                self._client.delete(*each.address, propagation=propagation)

    def await_ready(self, members: Sequence[Member]) -> None:
        jobs = self._call.flags["wait-for-jobs"]
        self._await(members, lambda obj: readiness.status_of(obj, waits_for_jobs=jobs), readiness.CURRENT)

    def await_hook(self, members: Sequence[Member]) -> None:
        self._await(members, readiness.hook_status, readiness.CURRENT)

    def await_deletion(self, members: Sequence[Member]) -> None:
        self._await(members, lambda obj: readiness.status_of(obj, waits_for_jobs=False), readiness.NOT_FOUND)

    def _await(
        self, members: Sequence[Member], judge: Callable[[Json], readiness.Status], wanted: readiness.Status
    ) -> None:
        def behind() -> Iterator[tuple[Member, readiness.Status]]:
            for each in members:
                live = self.live(each)
                if (status := readiness.NOT_FOUND if live is None else judge(live)) != wanted:
                    yield each, status

        def is_settled() -> bool:
            return all(status.name == "Failed" and wanted is readiness.CURRENT for _, status in behind())

        timeout_ms = max(self._call.flags["timeout"], 0) or 30_000
        in_time = self._call.context.wait(is_settled, timeout_ms=timeout_ms, what="the release's objects")
        problem = "not ready" if wanted is readiness.CURRENT else "still exists"
        errors = [
            f"resource {each.resource.kind}/{each.namespace}/{each.name} {problem}. status: {name}, message: {message}"
            for each, (name, message) in behind()
        ]
        if errors:
            raise HelmError("\n".join(errors if in_time else [*errors, "context deadline exceeded"]))

    def _create(self, member: Member) -> None:
        if self._is_server_side:
            self._apply(member, force=False)
        else:
            made = self._client.create(member.resource.kind_id, member.namespace, member.obj, validation="Warn")
            member.obj["metadata"]["name"] = made["metadata"]["name"]
        self.created.append(member)

    def _apply(self, member: Member, *, force: bool) -> None:
        resource = member.resource
        shown = f"object {member.namespace}/{member.name} {resource.group}/{resource.version}, Kind={resource.kind}"
        if not member.name:
            raise HelmError(f"server-side apply failed for {shown}: resource name may not be empty")
        try:
            self._client.apply(*member.address, member.obj, force=force)
        except Conflict as error:
            raise HelmError(f"conflict occurred while applying {shown}: {error}") from None
        except StatusError as error:
            raise HelmError(f"server-side apply failed for {shown}: {error}") from None

    def _patch(self, member: Member, original: Json, live: Json) -> None:
        """A custom resource's patch takes no account of what others have changed."""
        is_custom = member.resource.kind_id != member.resource.kind
        schema = UNTYPED if is_custom else schema_for(self._client.discovery, live)
        try:
            patch = three_way_patch(schema, original, member.obj, original if is_custom else live)
        except PatchError as error:
            raise HelmError(f"failed to create patch: {error}") from None
        if patch:
            with doing(f"cannot patch {quote(member.name)} with kind {member.resource.kind}"):
                self._client.patch(*member.address, patch, "merge" if is_custom else "strategic")


def _missing(what: str, actual: dict[str, str], wanted: dict[str, str]) -> Iterator[str]:
    for key, value in wanted.items():
        if key not in actual:
            yield f"{what} validation error: missing key {quote(key)}: must be set to {quote(value)}"
        elif actual[key] != value:
            current = f"current value is {quote(actual[key])}"
            yield f"{what} validation error: key {quote(key)} must equal {quote(value)}: {current}"
