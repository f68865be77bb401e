"""Parses and formats sizes in bytes, such as "10MB" or "1GiB"."""

import re

_SIZE = re.compile(r"(?P<number>\d{1,15}(?:\.\d+)?) ?(?:(?P<unit>[kmg])(?P<binary>i?))?b?")
_POWERS = {None: 0, "k": 1, "m": 2, "g": 3}


def parse_size(text: str) -> int:
    size = _SIZE.fullmatch(text.lower())
    if not size:
        raise ValueError("expected a size such as 500kB, 10MB or 1GB")
    base = 1024 if size["binary"] else 1000
    return int(float(size["number"]) * base ** _POWERS[size["unit"]])


def format_size(size: int) -> str:
    return f"{size / 1e6:.1f} MB" if size >= 1e6 else f"{size / 1e3:.0f} kB"
