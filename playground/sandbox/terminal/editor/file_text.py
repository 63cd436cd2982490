"""A file as the editor shows it, and back. Its line ends and byte-order mark outlast an edit."""

import zlib

_BYTE_ORDER_MARK = "\ufeff"
_SHOWN_RETURN = "\u240d"
"""For a carriage return that ends no line, which the page's editor would take for a line break."""


def shown(stored: str) -> str:
    text = stored.removeprefix(_BYTE_ORDER_MARK)
    text = text.replace("\r\n", "\n") if _has_dos_lines(text) else text
    return with_last_newline(text.replace("\r", _SHOWN_RETURN))


def stored_like(original: str, text: str) -> str:
    if "\r" in original and _SHOWN_RETURN not in original:
        text = text.replace(_SHOWN_RETURN, "\r")
    text = text.replace("\n", "\r\n") if _has_dos_lines(original) else text
    return _BYTE_ORDER_MARK * original.startswith(_BYTE_ORDER_MARK) + text


def with_last_newline(text: str) -> str:
    return f"{text}\n" if text and not text.endswith("\n") else text


def checksum(text: str) -> int:
    """The page computes the same, to say which text it means to replace."""
    return zlib.crc32(text.encode())


def decoded(content: bytes, most_bytes: int) -> str:
    """Whatever has become of a file, since it was opened as text of this size at most."""
    return content[:most_bytes].decode(errors="replace")


def _has_dos_lines(text: str) -> bool:
    return 0 < text.count("\r\n") == text.count("\n")
