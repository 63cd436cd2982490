"""Filling in a sentence."""

from playground.messages import Message


def say(text: str, /, **values: object) -> Message:
    """With just the values that the sentence has a place for."""
    return Message(text, {name: str(value) for name, value in values.items() if f"%({name})s" in text})
