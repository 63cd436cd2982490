"""Pods sorted by trait and kept up to date change by change, so that counting them does not mean reading them all."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from playground.cluster.apiserver.store import Change
from playground.machinery.objects import Json, key_of, name_of


class Census:
    def __init__(self, traits_of: Callable[[Json], Iterable[str]], pods: Iterable[Json]) -> None:
        self._traits_of = traits_of
        self._pods: dict[str, dict[str, Json]] = defaultdict(dict)
        self._traits: dict[str, tuple[str, ...]] = {}
        for pod in pods:
            self._add(pod)

    def update(self, change: Change) -> None:
        for trait in self._traits.pop(key_of(change.obj), ()):
            self._pods[trait].pop(name_of(change.obj), None)
        if change.new:
            self._add(change.new)

    def count(self, trait: str) -> int:
        return len(self._pods[trait])

    def pods(self, trait: str) -> list[Json]:
        return [pod for _, pod in sorted(self._pods[trait].items())]

    def samples(self, prefix: str) -> list[Json]:
        """The first pod by name, for each trait that starts with the prefix."""
        return [pods[min(pods)] for trait, pods in sorted(self._pods.items()) if pods and trait.startswith(prefix)]

    def _add(self, pod: Json) -> None:
        if traits := tuple(self._traits_of(pod)):
            self._traits[key_of(pod)] = traits
        for trait in traits:
            self._pods[trait][name_of(pod)] = pod
