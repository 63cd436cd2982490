"""Go's regular expressions. They match in linear time, so a learner's pattern cannot stall a worker."""

from functools import lru_cache
from typing import Any

_GO_WORDS = {
    "missing ]": "missing closing ]",
    "missing )": "missing closing )",
    "no argument for repetition operator": "missing argument to repetition operator",
    "bad repetition operator": "invalid nested repetition operator",
    "invalid repetition size": "invalid repeat count",
    "invalid perl operator": "invalid or unsupported Perl syntax",
    "trailing \\": "trailing backslash at end of expression",
}


class PatternError(ValueError):
    pass


@lru_cache(maxsize=64)
def compile_pattern(pattern: str) -> Any:
    """It has the methods of `re.Pattern`."""
    import re2

    options = re2.Options()
    options.log_errors = False
    options.max_mem = 2**20
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        reason, _, place = error.args[0].decode(errors="replace").partition(": ")
        raise PatternError(f"error parsing regexp: {_GO_WORDS.get(reason, reason)}: `{place}`") from None
