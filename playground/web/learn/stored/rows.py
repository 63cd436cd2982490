"""Single rows by ready-made SQL, for the path of every command. There the ORM's building of SQL cost most of a save."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections, models

M = TypeVar("M", bound=models.Model)


class _Table(NamedTuple):
    fields: list[Any]
    """The primary key is first."""
    converters: list[tuple[int, Callable[..., Any], Any]]
    select: str
    insert: str
    insert_unless_there: str
    update: str


def execute(sql: str, *values: Any) -> list[tuple[Any, ...]]:
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(sql, [value.hex if isinstance(value, UUID) else value for value in values])
        return cursor.fetchall() if cursor.description else []


def fetch(model: type[M], key: UUID, *, for_update: bool = False) -> M:
    table, connection = _table(model), connections[DEFAULT_DB_ALIAS]
    lock = " FOR UPDATE" if for_update and connection.features.has_select_for_update else ""
    for values in map(list, execute(table.select + lock, key)):
        for index, convert, column in table.converters:
            values[index] = convert(values[index], column, connection)
        return model.from_db(DEFAULT_DB_ALIAS, [field.attname for field in table.fields], values)
    raise model.DoesNotExist  # type: ignore[attr-defined]


def insert(row: M) -> M:
    """For a model whose key the database makes."""
    table, connection = _table(type(row)), connections[DEFAULT_DB_ALIAS]
    with connection.cursor() as cursor:
        cursor.execute(table.insert, _values(row, table.fields[1:], is_new=True))
        row.pk = cursor.fetchone()[0] if cursor.description else cursor.lastrowid
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    return row


def insert_unless_there(row: models.Model) -> bool:
    """For a model that brings its key. Returns whether the row is new."""
    table = _table(type(row))
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(table.insert_unless_there, _values(row, table.fields, is_new=True))
        return bool(cursor.rowcount)


def update(row: models.Model) -> None:
    table = _table(type(row))
    execute(table.update, *_values(row, table.fields[1:], is_new=False), row.pk)


def _values(row: models.Model, fields: Sequence[Any], *, is_new: bool) -> list[Any]:
    connection = connections[DEFAULT_DB_ALIAS]
    return [field.get_db_prep_save(field.pre_save(row, is_new), connection) for field in fields]


@cache
def _table(model: type[models.Model]) -> _Table:
    connection = connections[DEFAULT_DB_ALIAS]
    operations = connection.ops
    fields: list[Any] = list(model._meta.concrete_fields)
    name, (key, *others) = model._meta.db_table, [operations.quote_name(field.column) for field in fields]
    columns = [field.get_col(name) for field in fields]
    listed, places = ", ".join(others), ", ".join("%s" for _ in others)
    returning = "" if connection.vendor == "sqlite" else f" RETURNING {key}"  # SQLite has it only since 3.35.
    return _Table(
        fields,
        [
            (index, convert, column)
            for index, column in enumerate(columns)
            for convert in operations.get_db_converters(column) + column.get_db_converters(connection)
        ],
        f"SELECT {key}, {listed} FROM {name} WHERE {key} = %s",
        f"INSERT INTO {name} ({listed}) VALUES ({places}){returning}",
        f"INSERT INTO {name} ({key}, {listed}) VALUES (%s, {places}) ON CONFLICT DO NOTHING",
        f"UPDATE {name} SET {', '.join(f'{column} = %s' for column in others)} WHERE {key} = %s",
    )
