from contextlib import ExitStack

import pytest

from tests.support.server import Server


@pytest.fixture
def shared(postgres, redis):
    """The settings of servers that share a new database."""
    return {"DATABASE_URL": postgres.migrated_database(), "REDIS_URL": redis.url()}


@pytest.fixture
def servers(tmp_path):
    """Two servers with a data folder each. Not yet started."""
    pair = [Server(tmp_path / name) for name in ("first", "second")]
    with ExitStack() as stack:
        for server in pair:
            stack.callback(server.stop)
        yield pair
