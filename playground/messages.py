"""Layers below `web` know no language: they mark their English messages, and `web` translates them."""


def N_(message: str) -> str:
    return message
