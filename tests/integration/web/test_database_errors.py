"""What is logged and said when the database refuses a statement, and the statements that an old SQLite would refuse."""

import re
import sqlite3
from contextlib import closing

import pytest
from asgiref.sync import async_to_sync
from django.db import Error, OperationalError, ProgrammingError, connection
from django.test.utils import CaptureQueriesContext

from playground.rates import Allowance
from playground.web.learn.stored import database, sql
from playground.web.learn.stored.database import OUTAGES, in_database
from tests.support.attempts import begin, run

pytestmark = pytest.mark.django_db(transaction=True)
NEWER_THAN_SQLITE_3_31 = re.compile(
    r"\b(RETURNING|DROP COLUMN|MATERIALIZED|(RIGHT|FULL)( OUTER)? JOIN|DISTINCT FROM|IIF|UNIXEPOCH|CONCAT|STRING_AGG)\b"
    r"|->|^UPDATE [^(']* FROM ",
    re.IGNORECASE,
)


@pytest.fixture(autouse=True)
def nothing_logged_yet(monkeypatch):
    monkeypatch.setattr(database, "_log_lines", Allowance(1, 60))


@pytest.fixture
def outage(tmp_path):
    def fail(*_):
        with connection.wrap_database_errors:
            if connection.vendor != "sqlite":
                raise connection.Database.OperationalError("unable to open the connection")
            with closing(sqlite3.connect(tmp_path / "gone" / "database")):
                pass

    return fail


def misspell(table):
    def wrapper(execute, sql, *arguments):
        return execute(f"NONSENSE {sql}" if re.match(f"(INSERT INTO|UPDATE) .?{table}", sql) else sql, *arguments)

    return connection.execute_wrapper(wrapper)


@pytest.mark.usefixtures("no_worker_processes")
def test_a_sandbox_needs_nothing_that_the_oldest_sqlite_lacks(monkeypatch):
    if connection.vendor == "sqlite":
        monkeypatch.setattr(connection.features, "can_return_columns_from_insert", False)
        monkeypatch.setattr(type(connection.features), "can_return_rows_from_bulk_insert", False)
    with CaptureQueriesContext(connection) as queries:
        attempt = begin()
        for name in "ab":
            run(attempt, f"kubectl create namespace {name}", id=name)
    statements = [re.sub("'[^']*'", "''", query["sql"]) for query in queries]
    joined = "SELECT command_id FROM learn_earlierstate JOIN learn_journalentry it ON it.id = entry_id ORDER BY it.id"
    assert sql.execute(joined) == [("a",), ("b",)]
    assert connection.vendor != "sqlite" or not any(map(NEWER_THAN_SQLITE_3_31.search, statements))


@pytest.mark.parametrize("statement", ["SELECT 1 RETURNING 1", "SELECT * FROM no_such_table"])
def test_a_faulty_statement_is_logged_with_its_traceback_and_is_no_outage(caplog, statement):
    with pytest.raises(ProgrammingError) as raised:
        async_to_sync(in_database)(sql.execute, statement)
    assert not isinstance(raised.value, OUTAGES)
    assert [(record.levelname, isinstance(record.exc_info[1], Error)) for record in caplog.records] == [("ERROR", True)]


def test_an_outage_is_one_line_however_many_meet_it(caplog, client, outage, monkeypatch):
    client.raise_request_exception = False
    for _ in range(3):
        with pytest.raises(OperationalError):
            async_to_sync(in_database)(outage)
        with connection.execute_wrapper(outage):
            assert "cannot reach its database" in client.get("/en/").text
        with monkeypatch.context() as patch:
            patch.setattr(connection, "cursor", outage)
            assert client.get("/healthz").status_code == 503
    [record] = caplog.records
    assert (record.getMessage().startswith("The database cannot be used for now: unable to open"), record.exc_info) == (
        True,
        None,
    )


@pytest.mark.parametrize("is_known", [False, True], ids=["a new session", "a session that is renewed"])
def test_a_page_blames_a_faulty_statement_neither_on_an_outage_nor_on_the_visitor(caplog, client, is_known):
    client.raise_request_exception = False
    if is_known:
        client.session.save()
    with misspell("django_session"):
        assert client.get("/en/").status_code == 500
    assert "A database statement failed" in caplog.text
    assert "NONSENSE" in caplog.text
