"""Spellings that differ between the varieties of a language."""

from enum import Enum, IntEnum
from typing import NamedTuple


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
