"""The order in which admission plugins see a write."""

import pytest

from playground.cluster.apiserver.admission import ANY_KIND, AdmissionPlugin, Chain
from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.apiserver.request import Request
from playground.cluster.apiserver.server import ApiServer
from playground.cluster.apiserver.store import Store
from playground.cluster.kinds import BUILT_IN
from playground.limits import DEFAULT_LIMITS
from playground.machinery.clock import Clock
from playground.machinery.dice import Dice
from playground.machinery.errors import Conflict, Forbidden, Invalid

SETTINGS = {"kind": "ConfigMap", "metadata": {"name": "settings", "namespace": "default"}}


class Spy(AdmissionPlugin):
    def __init__(self, name, seen, **handled):
        self.name, self.seen = name, seen
        vars(self).update(handled)

    def mutate(self, api, write):
        self.seen.append(f"{self.name} mutates {write.operation}")

    def validate(self, api, write):
        self.seen.append(f"{self.name} validates {write.operation}")


def client_with(*plugins):
    return InternalClient(ApiServer(Store(Clock(0)), BUILT_IN.copy(), Chain(plugins), Dice(0), DEFAULT_LIMITS), "test")


def test_plugins_mutate_in_order_and_then_validate_in_order_what_they_handle():
    seen = []
    api = client_with(
        Spy("a", seen, on_create=("ConfigMap",)),
        Spy("b", seen, on_create=(ANY_KIND,), on_delete=("ConfigMap",)),
        Spy("c", seen, on_create=("Secret",), on_update=("ConfigMap",)),
    )
    api.update(api.create(SETTINGS) | {"data": {"a": "1"}})
    api.delete("ConfigMap", "default", "settings")

    assert seen == [
        *("a mutates create", "b mutates create", "a validates create", "b validates create"),
        *("c mutates update", "c validates update", "b mutates delete", "b validates delete"),
    ]


def test_an_invalid_object_is_mutated_but_reaches_no_validating_plugin():
    seen = []
    with pytest.raises(Invalid):
        client_with(Spy("a", seen, on_create=(ANY_KIND,))).create(SETTINGS | {"data": {"bad key": ""}})
    assert seen == ["a mutates create"]


def test_a_prepared_update_is_admitted_with_its_request_and_checked_for_conflicts():
    class Frozen(AdmissionPlugin):
        on_update = ("ConfigMap",)

        def validate(self, api, write):
            if write.request.field_manager != "test":
                raise write.forbidden(f"not by {write.request.field_manager}")

    api = client_with(Frozen())
    first = api.create(SETTINGS)
    with pytest.raises(Forbidden, match='configmaps "settings" is forbidden: not by other'):
        api.server.update_prepared(Request("other"), first | {"data": {"a": "1"}})
    assert api.update_prepared(first | {"data": {"a": "2"}}) is api.get("ConfigMap", "default", "settings")
    with pytest.raises(Conflict):
        api.update_prepared(first | {"data": {"a": "3"}})
