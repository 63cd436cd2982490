"""A draft's file as text to edit, and back in the way that it was saved."""

import codecs
import io


def decode(content: bytes) -> str:
    """Raises `UnicodeDecodeError`."""
    return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()


def encode(text: str, *, like: bytes) -> bytes:
    text = text.replace("\r\n", "\n").replace("\n", "\r\n" if b"\r\n" in like else "\n")
    return text.encode("utf-8-sig" if like.startswith(codecs.BOM_UTF8) else "utf-8")
