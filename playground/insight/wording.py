"""Filling in a sentence."""

from fractions import Fraction

from playground.machinery.quantity import format_quantity
from playground.messages import Message


def say(text: str, /, **values: object) -> Message:
    """A message with only the values that its text has placeholders for."""
    return Message(text, {name: str(value) for name, value in values.items() if f"%({name})s" in text})


def format_amount(resource: str, amount: int) -> str:
    is_bytes = resource in ("memory", "ephemeral-storage") or resource.startswith("hugepages-")
    return format_quantity(Fraction(amount, 1000 if resource == "cpu" else 1), binary=is_bytes)
