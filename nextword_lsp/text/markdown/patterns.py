"""Compiles the patterns in the scanner's tables on first use. Most documents need only a few of them."""

import re
from functools import lru_cache


@lru_cache(maxsize=512)
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.VERBOSE)


def with_name(closer: str, opener: re.Match[str]) -> str:
    """Returns the pattern `closer`, with the text of the opener's group `name` in place of NAME."""
    return closer.replace("NAME", re.escape(opener["name"])) if "NAME" in closer else closer
