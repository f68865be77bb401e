"""What the builder and the server know of English: its misspellings and its two varieties."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from enum import Enum, IntEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

_FOLDER = Path(__file__).parent.parent / "data" / "english"
MISSPELLINGS = _FOLDER / "misspellings.tsv"
VARIETIES = _FOLDER / "varieties.tsv"
DICTIONARY = _FOLDER / "dictionary.xz"
DOUBTFUL = "?"
NO_PAIR = "-"
POSSESSIVE = "'s"
_PAGE_BYTES = 1024
_LONGEST_LINE = 128

# These make a quarter of English text, and next to nothing of other languages.
_FUNCTION_WORDS = """the and to that with you this it not are be have from they which would there their what
    she his but or at by can when were been your our its if"""
_LEAST_FUNCTION_SHARE = 0.08


class Variety(Enum):
    AMERICAN = "american"
    BRITISH = "british"


class Sign(IntEnum):
    """What a spelling shows of its writer's variety."""

    AMERICAN = 1
    BRITISH = 2
    # Apart from the rest, because Oxford and Canada write both "colour" and "realize".
    IZE = 3
    ISE = 4


class Variant(NamedTuple):
    """A spelling that only one variety has."""

    sign: Sign
    other: str  # empty if the other variety's spelling is right in both, as "program" and "tire" are

    @property
    def variety(self) -> Variety:
        return Variety.AMERICAN if self.sign in (Sign.AMERICAN, Sign.IZE) else Variety.BRITISH


class Misspelling(NamedTuple):
    wrong: str
    meant: tuple[str, ...]  # one may be two words, such as "a lot"
    is_certain: bool  # unlike "collet", which is a rare word as well


def is_english(count: Callable[[str], float], all_words: float) -> bool:
    """Judges a text by how often it has each word."""
    return sum(map(count, _FUNCTION_WORDS.split())) > _LEAST_FUNCTION_SHARE * all_words


@cache
def variants() -> dict[str, Variant]:
    found = {}
    for line in VARIETIES.read_text("utf-8").splitlines():
        american, british = line.replace(NO_PAIR, "").split("\t")
        is_ize = american.replace("iz", "is") == british
        found[american] = Variant(Sign.IZE if is_ize else Sign.AMERICAN, british)
        found[british] = Variant(Sign.ISE if is_ize else Sign.BRITISH, american)
    del found[""]
    return found


def other_spellings() -> dict[str, str]:
    pairs = {form: variant.other for form, variant in variants().items() if variant.other}
    return pairs | {form + POSSESSIVE: other + POSSESSIVE for form, other in pairs.items()}


def find_variant(folded: str) -> Variant | None:
    if not folded.endswith(POSSESSIVE):
        return variants().get(folded)
    variant = variants().get(folded.removesuffix(POSSESSIVE))
    return variant._replace(other=variant.other + POSSESSIVE) if variant and variant.other else variant


def find_misspelling(folded: str) -> Misspelling | None:
    return next(misspellings_starting_with(f"{folded}\t"), None)


def misspellings_starting_with(prefix: str) -> Iterator[Misspelling]:
    text, page_heads = _read_misspellings()
    wanted = f"\n{prefix}".encode(errors="replace")
    page = max(0, bisect_left(page_heads, wanted) - 1)
    start = text.find(wanted, page * _PAGE_BYTES, (page + 1) * _PAGE_BYTES + 2 * _LONGEST_LINE)
    while 0 <= start < len(text) - 1 and text.startswith(wanted, start):
        end = text.index(b"\n", start + 1)
        wrong, meant = text[start:end].decode().strip().split("\t")
        yield Misspelling(wrong, tuple(meant.lstrip(DOUBTFUL).split(",")), not meant.startswith(DOUBTFUL))
        start = end


@cache
def _read_misspellings() -> tuple[bytes, list[bytes]]:
    """The sorted file, and the first line of each page. A dictionary would take ten times the memory."""
    text = MISSPELLINGS.read_bytes()  # a header comes first, so every entry follows a line end
    starts = [text.find(b"\n", at) for at in range(0, len(text) - _LONGEST_LINE, _PAGE_BYTES)]
    return text, [text[start : start + _LONGEST_LINE] for start in starts]
