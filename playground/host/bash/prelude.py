"""What runs before each statement, as bashkit starts every execution with `$?` and the options cleared."""

from collections.abc import Sequence


def prelude(options: Sequence[str], status: int | None, random_seed: int | None = None) -> str:
    """Without a status, `$?` and `PIPESTATUS` are left alone."""
    text = f"\\builtin set {' '.join(options)}; " if options else ""
    if random_seed is not None:
        text += f"RANDOM={random_seed}; "
    if status is not None and (status or options):
        text += f"{{ (\\exit {status}) && :; }} 2>/dev/null; "
    return text
