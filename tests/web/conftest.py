import pytest

from playground.web.learn import driver


class InProcess:
    async def call(self, _, task, *arguments, deadline_seconds=None):
        return task(*arguments)


@pytest.fixture
def no_worker_processes(monkeypatch):
    monkeypatch.setattr(driver, "shared_pool", InProcess)
