import pytest

from playground.web.learn import driver


class InProcess:
    async def call(self, _, task, *arguments, **options):
        return task(*arguments)

    def is_crowded(self, _):
        return False


@pytest.fixture
def no_worker_processes(monkeypatch):
    monkeypatch.setattr(driver, "shared_pool", InProcess)
