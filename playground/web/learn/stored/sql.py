"""Plain SQL, for the statements of every command and every first visit. `docs/performance.md` has what it saves."""

import json
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from django.db import connection, models


def execute(statement: str, *values: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, list(map(_parameter, values)))
        return cursor.fetchall() if cursor.description else []


def insert(table: str, **values: Any) -> Any:
    """Returns the id that the database made, or None if a row with the same unique values is there already."""
    places = ", ".join(["%s"] * len(values))
    statement = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({places}) ON CONFLICT DO NOTHING"
    if connection.vendor != "sqlite":  # SQLite has RETURNING only since 3.35.
        return next((key for (key,) in execute(f"{statement} RETURNING id", *values.values())), None)
    with connection.cursor() as cursor:
        cursor.execute(statement, list(map(_parameter, values.values())))
        return cursor.lastrowid if cursor.rowcount else None


def value_of(field: "models.Field[Any, Any]", column: Any) -> Any:
    """As the ORM would give it. SQLite keeps neither the type of a UUID nor the zone of a time."""
    if isinstance(column, str):
        if isinstance(field, models.JSONField):
            return json.loads(column)
        return field.to_python(column)
    return column.replace(tzinfo=column.tzinfo or UTC) if isinstance(column, datetime) else column


def _parameter(value: Any) -> Any:
    if isinstance(value, UUID):
        return value.hex
    if isinstance(value, dict | list):
        return json.dumps(value)
    if isinstance(value, datetime):
        return connection.ops.adapt_datetimefield_value(value)
    return value
