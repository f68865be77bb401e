"""The scanner's tables hold patterns as text, so that only those in use are ever compiled."""

import re
from functools import lru_cache


@lru_cache(maxsize=512)
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.VERBOSE)


def with_name(closer: str, opener: re.Match[str]) -> str:
    """The pattern `closer`, with the opener's group `name` in place of NAME."""
    return closer.replace("NAME", re.escape(opener["name"])) if "NAME" in closer else closer
