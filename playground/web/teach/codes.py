"""Join codes, made to be read off a projector and typed on any keyboard."""

import re
import secrets
import unicodedata

# No two of these look alike, and without vowels no code spells a word.
ALPHABET = "CDFHJKMNPRTWX34679"
LENGTH = 8
_FROM_CYRILLIC = str.maketrans("СНКМРТХЗ", "CHKMPTX3")


def new_code() -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(LENGTH))


def spelled(code: str) -> str:
    return f"{code[: LENGTH // 2]}-{code[LENGTH // 2 :]}"


def read(typed: str) -> str:
    """The code in what somebody typed, which may be the whole join link."""
    last_part = unicodedata.normalize("NFKC", typed).strip().rstrip("/").rpartition("/")[2]
    return re.sub(r"[^A-Z0-9]", "", last_part.upper().translate(_FROM_CYRILLIC))
