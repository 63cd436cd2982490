"""What every controller has in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.apiserver.store import Change
from playground.machinery.objects import Json, clone


class Controller(ABC):
    """Brings one key at a time to its wanted state, through the API's verbs alone.

    What it must remember and cannot read from the API goes into `memory`, which is saved with the cluster.
    Any other attribute must be derivable: saving and loading at any point changes nothing.
    """

    name: ClassVar[str]
    watches: ClassVar[tuple[str, ...]]
    """The kinds whose changes `keys` is told of; `*` stands for all but Event."""
    is_in_controller_manager: ClassVar[bool] = True
    """If so, it rests while kube-controller-manager does not work."""

    def __init__(self, api: InternalClient) -> None:
        self.api = api
        self.memory: Json = {}
        self.revision = 0
        """A method other than `keys` and `reconcile` must raise this when it changes `memory`, or that is not saved."""

    @abstractmethod
    def keys(self, change: Change) -> Iterable[str]:
        """The keys to reconcile after a change. Called during the write, so it must not write."""

    @abstractmethod
    def reconcile(self, key: str) -> int | None:
        """Do the work, and return the time at which to look again, which replaces the key's earlier timer."""

    def load(self, memory: Json) -> None:
        """Take a copy of a memory that was dumped, which may be that of a cluster still in use."""
        self.memory = clone(memory)

    def put_off(self) -> None:
        """Queued work must wait for the next millisecond, so what only attributes hold of it goes into `memory`."""
        return
