"""What installing, upgrading, rolling back and uninstalling do to the cluster and to a release's history."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from playground.host.stops import Stop
from playground.machinery.errors import StatusError
from playground.machinery.go.golang import quote
from playground.machinery.objects import clone
from playground.programs.helm.command import HelmCall
from playground.programs.helm.errors import HelmError, doing
from playground.programs.helm.releases.hooks import run_hooks
from playground.programs.helm.releases.manifests import UNINSTALL_ORDER, place_in
from playground.programs.helm.releases.objects import Member, Objects, is_kept
from playground.programs.helm.releases.release import Release
from playground.programs.helm.releases.storage import Storage

_FAILURES = (HelmError, StatusError)


def install(call: HelmCall, release: Release, objects: Objects, members: list[Member], adopted: list[Member]) -> None:
    storage, failed = Storage(call), f"Release {quote(release.name)} failed"
    release.status, release.description = "pending-install", "Initial install underway"
    storage.create(release)
    try:
        with _cancellable(storage, release, failed):
            with doing("failed pre-install"):
                run_hooks(call, release, "pre-install")
            if adopted:
                objects.update(adopted, members)
            else:
                objects.create(members)
            _await_ready(call, objects, members)
            with doing("failed post-install"):
                run_hooks(call, release, "post-install")
    except _FAILURES as error:
        storage.record(release, "failed", f"{failed}: {error}")
        if not _rolls_back(call):
            raise
        with doing(f"an error occurred while uninstalling the release. original install error: {error}"):
            uninstall(call, storage.history(release.name))
        raise _taken_back(release, "uninstalled", error) from None
    storage.record(release, "deployed", call.flags["description"] or "Install complete")


def upgrade(
    call: HelmCall, current: Release, release: Release, objects: Objects, before: list[Member], after: list[Member]
) -> None:
    storage, failed = Storage(call), f"Upgrade {quote(release.name)} failed"
    release.status, release.description = "pending-upgrade", "Preparing upgrade"
    storage.create(release, call.flags["history-max"])
    try:
        with _cancellable(storage, release, failed):
            with doing("pre-upgrade hooks failed"):
                run_hooks(call, release, "pre-upgrade")
            objects.update(before, after)
            _await_ready(call, objects, after)
            with doing("post-upgrade hooks failed"):
                run_hooks(call, release, "post-upgrade")
    except _FAILURES as error:
        call.log("WARN", "upgrade failed", name=release.name, error=str(error))
        storage.record(release, "failed", f"{failed}: {error}")
        if call.flags["cleanup-on-fail"]:
            objects.delete(objects.created)
        if not _rolls_back(call):
            raise
        good = [each for each in storage.history(release.name) if each.status in ("deployed", "superseded")]
        if not good:
            problem = "unable to find a previously successful release when attempting to rollback"
            raise HelmError(f"{problem}. original upgrade error: {error}") from None
        with doing(f"an error occurred while rolling back the release. original upgrade error: {error}"):
            roll_back(call, release, good[-1])
        raise _taken_back(release, "rolled back", error) from None
    storage.record(current, "superseded")
    storage.record(release, "deployed", call.flags["description"] or "Upgrade complete")


def roll_back(call: HelmCall, current: Release, earlier: Release) -> None:
    """The earlier revision's manifest is applied as it was rendered then, under a new number."""
    storage = Storage(call)
    release = replace(
        earlier,
        revision=current.revision + 1,
        hooks=clone(earlier.hooks),
        first_deployed_ms=current.first_deployed_ms,
        last_deployed_ms=call.now_ms,
        deleted_ms=0,
        is_server_side=applies_server_side(call, earlier),
        status="pending-rollback",
        description=f"Rollback to {earlier.revision}",
    )
    storage.create(release, call.flags["history-max"])
    objects = Objects(call, release.name, is_server_side=release.is_server_side)
    with doing("unable to build kubernetes objects from current release manifest"):
        before = objects.read(current.manifest)
    with doing("unable to build kubernetes objects from new release manifest"):
        after = objects.read_as_own(release.manifest)
    run_hooks(call, release, "pre-rollback")
    try:
        objects.update(before, after)
    except _FAILURES as error:
        storage.record(current, "superseded")
        storage.record(release, "failed", f"Rollback {quote(release.name)} failed: {error}")
        call.log("WARN", release.description)
        if call.flags["cleanup-on-fail"]:
            objects.delete(objects.created)
        raise
    try:
        _await_ready(call, objects, after)
    except HelmError as error:
        storage.record(release, "failed", f"Release {quote(release.name)} failed: {error}")
        raise HelmError(f"release {release.name} failed: {error}") from None
    run_hooks(call, release, "post-rollback")
    _supersede_deployed(storage, release.name)
    storage.record(release, "deployed")


def uninstall(call: HelmCall, history: Sequence[Release]) -> list[Member]:
    """Returns the objects that their annotation keeps."""
    storage, release, keeps_history = Storage(call), history[-1], call.flags.get("keep-history")
    kept, errors = [], []
    if release.status != "uninstalled":
        release.deleted_ms = call.now_ms
        run_hooks(call, release, "pre-delete")
        storage.record(release, "uninstalling", "Deletion in progress (or silently failed)")
        objects = Objects(call, release.name)
        try:
            members = sorted(objects.read(release.manifest), key=lambda it: place_in(UNINSTALL_ORDER, it.resource.kind))
            kept, doomed = ([each for each in members if is_kept(each.obj) == stays] for stays in (True, False))
            objects.delete(doomed, call.flags.get("cascade", "background").title())
        except _FAILURES:
            raise HelmError(f"failed to delete release: {release.name}") from None
        try:
            if call.flags["wait"] != "hookOnly":
                objects.await_deletion(doomed)
            run_hooks(call, release, "post-delete")
        except _FAILURES as error:
            errors.append(str(error))
    elif keeps_history:
        raise HelmError(f"the release named {quote(release.name)} is already deleted")
    if keeps_history:
        storage.record(release, "uninstalled", call.flags["description"] or "Uninstallation complete")
        _supersede_deployed(storage, release.name)
    for each in () if keeps_history else history:
        storage.delete(each)
    if errors:
        raise HelmError(f"uninstallation completed with 1 error(s): {errors[0]}")
    return kept


def applies_server_side(call: HelmCall, earlier: Release) -> bool:
    choice = call.flags["server-side"]
    if choice not in ("auto", "true", "false"):
        raise HelmError(f"invalid/unknown release server-side apply method: {choice}")
    return earlier.is_server_side if choice == "auto" else bool(choice == "true")


def _rolls_back(call: HelmCall) -> bool:
    return bool(call.flags["rollback-on-failure"] or call.flags["atomic"])


def _await_ready(call: HelmCall, objects: Objects, members: list[Member]) -> None:
    if call.flags["wait"] != "hookOnly":
        objects.await_ready(members)


def _taken_back(release: Release, how: str, error: Exception) -> HelmError:
    return HelmError(f"release {release.name} failed, and has been {how} due to rollback-on-failure being set: {error}")


def _supersede_deployed(storage: Storage, name: str) -> None:
    for each in storage.history(name):
        if each.status == "deployed":
            storage.record(each, "superseded")


@contextmanager
def _cancellable(storage: Storage, release: Release, failed: str) -> Iterator[None]:
    """Ctrl-C and `timeout` leave a failed release, and not one that is pending for ever."""
    try:
        yield
    except Stop:
        storage.record(release, "failed", f"{failed}: context canceled")
        raise
