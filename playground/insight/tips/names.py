"""Files and objects that were not found, and what is there instead."""

import posixpath
import re
from collections.abc import Iterator

from playground.host.users import HOME
from playground.insight.tips.failure import FailedCommand, nearest
from playground.insight.wording import say
from playground.machinery.objects import split_key
from playground.messages import N_, Message

NEAREST_FILE = N_("There is no file `%(typed)s`. Did you mean `%(meant)s`?")
NEAREST_NAME = N_("There is no %(kind)s `%(typed)s`. The nearest name is `%(meant)s`.")
ELSEWHERE = N_("%(kind)s `%(name)s` is in namespace `%(there)s`, not in `%(here)s`. Use `-n %(there)s`.")
NO_NAMESPACE = N_("Namespace `%(name)s` does not exist. `kubectl create namespace %(name)s` creates it.")


def missing_file(failure: FailedCommand) -> Iterator[Message]:
    match = re.search('the path "(.{1,300})" does not exist', failure.error)
    if not match:
        return
    typed = match[1]
    paths = [posixpath.join(HOME, path) for path in failure.sandbox.list_files()]
    if not typed.startswith("/"):
        paths = [posixpath.relpath(path, failure.invocation.cwd) for path in paths]
    namesakes = [path for path in paths if _stem(path) == _stem(typed)]
    # Compare without the extension, or a shared `.yaml` would make all short names look alike.
    by_stem = {_stem(path): path for path in paths}
    meant = (
        nearest(typed, namesakes) or next(iter(namesakes), None) or by_stem.get(nearest(_stem(typed), by_stem) or "")
    )
    if meant and meant != posixpath.normpath(typed):
        yield say(NEAREST_FILE, typed=typed, meant=meant)


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def missing_object(failure: FailedCommand) -> Iterator[Message]:
    match = re.search(r'\(NotFound\): (?:.*: )?([a-z0-9.]+) "([^"]+)" not found', failure.error)
    resource = next(
        (each for each in failure.sandbox.cluster.registry.resources if match and each.qualified_plural == match[1]),
        None,
    )
    if not match or not resource:
        return
    typed, kind = match[2], resource.kind_id
    here = failure.invocation.namespace if resource.namespaced else ""
    keys = [split_key(key) for key in failure.sandbox.cluster.store.of_kind(kind)]
    names = [name for namespace, name in keys if namespace == here]
    # A later command may have made it, `drain node NAME` has a word too many, and a manifest names its own namespace.
    if typed in (*names, resource.singular, resource.plural) or (failure.invocation.manifests and resource.namespaced):
        return
    if there := next((namespace for namespace, name in keys if name == typed), None):
        yield say(ELSEWHERE, kind=kind, name=typed, there=there, here=here)
    elif meant := next((name for name in names if name.startswith(f"{typed}-")), None) or nearest(typed, names):
        yield say(NEAREST_NAME, kind=kind, typed=typed, meant=meant)
    elif kind == "Namespace" and failure.found.path.split()[1] in ("apply", "create", "run"):
        yield say(NO_NAMESPACE, name=typed)
