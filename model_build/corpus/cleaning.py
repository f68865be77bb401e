"""Decides what the words of a text count as: themselves, another spelling, or no word at all."""

import lzma
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from nextword_lsp.languages import english
from nextword_lsp.languages.emission import detect_language
from nextword_lsp.languages.names import ENGLISH
from nextword_lsp.languages.varieties import Variety
from nextword_lsp.text.tokens import UNKNOWN, is_term

_UNWANTED = Path(__file__).parent / "unwanted.txt"
_MOST_UNLISTED_SHARE = 0.1  # terse English has few common words, but its words are in the dictionary
_NAME_SHARE = 0.2  # a word that is in lower case less often than this is a name
_COMMON_WORDS = 5000
_SLIPS_ARE_RARER = 200
_DOUBTFUL_ARE_RARER = 20
_SHORTEST_WITH_SLIPS = 5
_SHORTEST_WITH_GAPS = 7  # a shorter word less one letter is too often another word
_LONGEST_ACRONYM = 6
# In a small corpus, one source's jargon is the user's own. In a large one, it is a stray.
_WORDS_FOR_EACH_SOURCE = 10_000_000
_MOST_SOURCES_NEEDED = 3


class Uses(NamedTuple):
    """How the text uses one word."""

    times: float
    lower_share: float
    sources: int
    spelling: str  # its usual form with capitals, or without if it has none

    @property
    def is_name(self) -> bool:
        is_constant = self.spelling.isupper() and len(self.spelling) > _LONGEST_ACRONYM
        return self.lower_share < _NAME_SHARE and self.spelling[0].isupper() and not is_constant


class Review(NamedTuple):
    """What is made of the words of a text."""

    language: str | None
    replacements: Mapping[str, str]  # what to count in place of a folded word, or of one form of it
    frequencies: Mapping[str, float]  # of spelled words in the language at large; the text may lack them


Reviewer = Callable[[Mapping[str, Uses]], Review]

_UNUSED = Uses(0, 1, 0, " ")


def review_words(words: Mapping[str, Uses]) -> Review:
    """Only English is cleaned."""
    total = sum(uses.times for uses in words.values())
    dictionary = set(lzma.decompress(english.DICTIONARY.read_bytes()).decode().split())
    unlisted = {word: uses for word, uses in words.items() if word.removesuffix("'s") not in dictionary}
    is_listed = sum(uses.times for uses in unlisted.values()) < _MOST_UNLISTED_SHARE * total
    language = ENGLISH if is_listed else detect_language({word: uses.times for word, uses in words.items()})
    if language != ENGLISH:
        return Review(language, {}, {})
    sources_needed = min(total // _WORDS_FOR_EACH_SOURCE, _MOST_SOURCES_NEEDED)
    strays = [word for word, uses in unlisted.items() if _is_stray(word, uses, sources_needed)]
    slips = [slip for slip in find_slips(words) if slip in unlisted and not words[slip].is_name]
    replacements = dict.fromkeys([*strays, *slips], UNKNOWN)
    replacements.update(_find_corrections(words))
    pooled = _pool_varieties(words)
    replacements = {word: pooled.get(meant, meant) for word, meant in replacements.items()} | pooled
    return Review(ENGLISH, replacements | dict.fromkeys(_find_unwanted(words), UNKNOWN), {})


def _is_stray(word: str, uses: Uses, sources_needed: float) -> bool:
    if not is_term(word):
        return uses.sources < sources_needed and not uses.is_name
    is_file_or_host = "." in word and uses.lower_share > 0.5
    return is_file_or_host or uses.times < 2 or uses.sources < sources_needed


def find_slips(words: Mapping[str, Uses]) -> Iterator[str]:
    """Common words with letters swapped, doubled or left out. Other slips too often make real words."""
    for meant in sorted(words, key=lambda word: -words[word].times)[:_COMMON_WORDS]:
        if len(meant) < _SHORTEST_WITH_SLIPS or not meant.isalpha():
            continue
        for at in range(1, len(meant) - 1):
            head, first, second, tail = meant[:at], meant[at], meant[at + 1], meant[at + 2 :]
            slips = [head + second + first + tail, head + first + second * 2 + tail]
            if first == second or len(meant) >= _SHORTEST_WITH_GAPS:
                slips.append(head + second + tail)
            for slip in slips:
                if slip in words and words[slip].times * _SLIPS_ARE_RARER < words[meant].times:
                    yield slip


def _find_corrections(words: Mapping[str, Uses]) -> Iterator[tuple[str, str]]:
    for word, uses in words.items():
        stem = word.removesuffix("'s")
        if not (misspelling := english.find_misspelling(stem)):
            continue
        meant = max(misspelling.meant, key=lambda meant: words.get(meant, _UNUSED).times)
        of_meant = words.get(meant, _UNUSED)
        is_far_rarer = uses.times * _DOUBTFUL_ARE_RARER < of_meant.times
        # "Tennant" is a name, but "Febuary" is a misspelled one.
        if uses.is_name and not (of_meant.is_name and is_far_rarer):
            continue
        if misspelling.is_certain or is_far_rarer:
            yield word, UNKNOWN if " " in meant else meant + word[len(stem) :]


def _pool_varieties(words: Mapping[str, Uses]) -> dict[str, str]:
    """The spellings of the variety that the text uses less, each with the other's."""
    pairs = {word: variant for word, variant in english.variants().items() if variant.other and word in words}
    times = dict.fromkeys(Variety, 0.0)
    for word, variant in pairs.items():
        times[variant.variety] += words[word].times
    commoner = max(times, key=times.__getitem__)
    return {
        word + ending: variant.other + ending
        for word, variant in pairs.items()
        for ending in ("", "'s")
        if variant.variety is not commoner and not words[word].is_name
    }


def _find_unwanted(words: Mapping[str, Uses]) -> Iterator[str]:
    for line in _UNWANTED.read_text("utf-8").splitlines():
        yield from (word for word in line.partition("#")[0].split() if word in words)
