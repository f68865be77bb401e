"""Real text in other languages, from Debian's fortunes-de, fortunes-ru, manpages-fi and groff."""

import gzip
import re
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

_GROFF = ("groff", "-man", "-Kutf8", "-Tutf8", "-P-cbou", "-rLL=5000n", "-rHY=0")


def _fortunes(language: str) -> Iterator[list[str]]:
    for path in sorted(Path("/usr/share/games/fortunes", language).glob("*.u8")):
        text = re.sub(r"(?m)^\s+-- .*$", "", path.read_text("utf-8", "replace"))  # who said it
        yield re.split(r"(?m)^%\n", text)


def _finnish_manuals() -> Iterator[list[str]]:
    for path in sorted(Path("/usr/share/man/fi").rglob("*.gz")):
        if not path.is_symlink():
            page = subprocess.run(
                _GROFF, input=gzip.decompress(path.read_bytes()), capture_output=True
            ).stdout
            # Many paragraphs are untranslated, and every page ends with the same notice.
            lines = page.decode().partition("KÄÄNNÖS")[0].splitlines()
            yield [line.strip() for line in lines if "ä" in line]  # indented, they would be read as code


# Each gives the blocks of text in each of its files.
LANGUAGES: dict[str, Callable[[], Iterator[list[str]]]] = {
    "German": partial(_fortunes, "de"),
    "Finnish": _finnish_manuals,
    "Russian": partial(_fortunes, "ru"),
}
