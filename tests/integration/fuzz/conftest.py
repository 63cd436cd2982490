import pytest

from tests.support.capped import call, capped_worker
from tests.support.fuzzing import attempt


@pytest.fixture(scope="session")
def worker():
    with capped_worker() as started:
        call(started, attempt, "quantities", "1", seconds=30)  # So that no test pays for the imports.
        yield started
