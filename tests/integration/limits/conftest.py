from functools import partial

import pytest

from tests.support.capped import CappedLearner, capped_worker


@pytest.fixture(scope="session")
def worker():
    with capped_worker() as started:
        started.wait_until_ready()
        yield started


@pytest.fixture
def new_learner(worker):
    return partial(CappedLearner, worker)


@pytest.fixture
def learner(new_learner):
    return new_learner()
