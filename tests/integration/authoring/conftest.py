import pickle

import pytest

from playground.web import workers
from tests.support.author import Author
from tests.support.people import instructor


class InProcess:
    """Pickles what a worker would be sent and would send back."""

    async def call(self, _, task, *arguments, **options):
        task, arguments = pickle.loads(pickle.dumps((task, arguments)))
        return pickle.loads(pickle.dumps(task(*arguments)))


@pytest.fixture
def teacher(transactional_db, monkeypatch, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    monkeypatch.setattr(workers, "shared_pool", InProcess)
    return instructor()


@pytest.fixture
def author(teacher):
    return Author(teacher)
