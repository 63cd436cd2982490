"""The kinds that can only be created, which asks a question or causes something, and stores nothing."""

from abc import abstractmethod

from playground.cluster.apiserver.request import Request
from playground.cluster.apiserver.server import ApiServer
from playground.cluster.apiserver.strategy import Strategy
from playground.machinery.objects import Json


class Unstored(Strategy):
    columns = ()

    def row(self, obj: Json, now_ms: int) -> list[str]:
        return []

    @abstractmethod
    def answer(self, api: ApiServer, request: Request, obj: Json) -> Json: ...
