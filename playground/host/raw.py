"""Bytes as text, since bashkit's callbacks and many of its tools carry only valid UTF-8.

Each byte that is not UTF-8 has a private-use character as its stand-in: in pipes, variables and bashkit's files.
"""

import re

_FIRST = 0xEF00
_STAND_IN = re.compile("[\uef80-\uefff]")
_ENCODED_STAND_IN = re.compile(rb"\xee[\xbe\xbf][\x80-\xbf]")
_TO_STAND_INS = {0xDC00 + byte: chr(_FIRST + byte) for byte in range(0x80, 0x100)}
# Where such a character really occurs, its three bytes get stand-ins.
_TO_STAND_INS |= {
    _FIRST + byte: "".join(chr(_FIRST + part) for part in chr(_FIRST + byte).encode()) for byte in range(0x80, 0x100)
}
_FROM_STAND_INS = {_FIRST + byte: 0xDC00 + byte for byte in range(0x80, 0x100)}


def as_text(content: bytes) -> str:
    return content.decode() if content.isascii() else content.decode(errors="surrogateescape").translate(_TO_STAND_INS)


def as_bytes(text: str) -> bytes:
    return text.encode() if text.isascii() else text.translate(_FROM_STAND_INS).encode(errors="surrogateescape")


def printable(text: str) -> str:
    """As a screen shows it."""
    return as_bytes(text).decode(errors="replace") if not text.isascii() and _STAND_IN.search(text) else text


def for_bashkit(content: bytes) -> bytes:
    """A file's content, as bashkit's file system holds it."""
    return content if content.isascii() else as_text(content).encode()


def from_bashkit(content: bytes) -> bytes:
    return as_bytes(content.decode(errors="surrogateescape")) if _ENCODED_STAND_IN.search(content) else content
