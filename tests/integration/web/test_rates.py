import json

import pytest

from playground import rates
from playground.rates import Allowance
from tests.support.sockets import new_session, run, socket


@pytest.fixture
def clock(monkeypatch):
    class Clock:
        now = 1000.0

        def monotonic(self):
            return self.now

    monkeypatch.setattr(rates, "time", Clock())
    return rates.time


def test_the_whole_amount_may_go_at_once_and_comes_back_evenly(clock):
    allowance = Allowance(30, 60)
    for _ in range(30):
        assert allowance.seconds_to_wait("class") == 0
        allowance.spend("class")
    assert allowance.seconds_to_wait("class") == pytest.approx(2)
    assert allowance.seconds_to_wait("another") == 0
    clock.now += 2.001
    assert allowance.seconds_to_wait("class") == 0


def test_idle_time_saves_up_no_more_than_the_amount(clock):
    allowance = Allowance(2, 10)
    allowance.spend("key")
    clock.now += 1000
    allowance.spend("key", 2)
    assert allowance.seconds_to_wait("key") == pytest.approx(5)


def test_keys_that_owe_nothing_are_forgotten(clock):
    allowance = Allowance(2, 10)
    for key in range(1000):
        allowance.spend(key)
        clock.now += 1
    assert len(allowance._whole_at) < 10


def test_a_class_shares_its_address_and_each_learner_has_a_rate_of_their_own(own_server):
    own_server.start(PLAYGROUND_SANDBOXES_PER_HOUR="2", PLAYGROUND_COMMANDS_PER_MINUTE="30")
    hasty, calm, late = (new_session(own_server) for _ in range(3))
    with socket(own_server, hasty) as page:
        for number in range(60):
            page.send(json.dumps({"type": "line", "id": str(number), "text": "true"}))
        while "more than 30 commands a minute" not in page.recv(30):
            pass
        with socket(own_server, calm) as other:
            assert "wait their turn" not in run(other, "true")
    with socket(own_server, late) as page:
        assert "used up its 2 new sandboxes an hour" in page.first
    with socket(own_server, calm) as page:
        page.send(json.dumps({"type": "reset"}))
        assert "node01" in run(page, "kubectl get nodes")
