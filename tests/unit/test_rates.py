import pytest

from playground import rates
from playground.rates import Allowance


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
