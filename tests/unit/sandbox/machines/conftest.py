import pytest

from playground.course.running.start import start_sandbox


@pytest.fixture
def admin(new_learner):
    """A learner in the free sandbox, with its control plane."""
    learner = new_learner()
    learner.sandbox = start_sandbox(None, seed=0, now_ms=learner.now_ms, limits=learner.limits)
    return learner
