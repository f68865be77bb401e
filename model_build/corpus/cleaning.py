"""Cleans the vocabulary of English text: each word counts as itself, as another spelling, or as unknown.

`vocabulary.py` calls a `Reviewer` with statistics on every word before it chooses the vocabulary.
`review_words` is the default one, and `languages/words.py` has the one for the other shipped languages.
"Source" means an input file throughout.
"""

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
# A text is English if the dictionary lacks less than this share of its words. Language detection alone can
# miss terse English, which has few function words.
_MAX_UNLISTED_SHARE = 0.1
# A word that is in lower case less often than this is a name.
_NAME_LOWER_SHARE = 0.2
# Typos are looked for only among the variants of this many commonest words.
_COMMON_WORDS = 5000
# A variant is a typo only if the right word is this many times as common.
_TYPO_RARITY = 200
# The same ratio for a listed misspelling that may also be a rare word or a name.
_DOUBTFUL_MISSPELLING_RARITY = 20
# Lengths in letters. A short word with one letter deleted is too often another word.
_SHORTEST_WITH_TYPOS = 5
_SHORTEST_WITH_DELETIONS = 7
_LONGEST_ACRONYM = 6
# In a small corpus, the jargon of a single file is the user's own. In a large one it is noise, so a word that
# the dictionary lacks must occur in one more file for each this many words of text.
_WORDS_PER_REQUIRED_SOURCE = 10_000_000
_MAX_REQUIRED_SOURCES = 3


class WordStats(NamedTuple):
    """How the text uses one case-folded word."""

    times: float  # its number of occurrences
    lower_share: float  # how often it is in lower case, where its position does not call for a capital
    sources: int  # how many input files have it
    spelling: str  # its usual capitalized form, or the lower-case one if it is hardly ever capitalized

    @property
    def is_name(self) -> bool:
        """Whether it is nearly always capitalized, and is not an identifier such as "TIMEOUT"."""
        is_constant = self.spelling.isupper() and len(self.spelling) > _LONGEST_ACRONYM
        return self.lower_share < _NAME_LOWER_SHARE and self.spelling[0].isupper() and not is_constant


class Review(NamedTuple):
    """A reviewer's decisions about the words of a text."""

    language: str | None
    # What to count in place of a case-folded word, or of one exact form of it.
    replacements: Mapping[str, str]
    # Word frequencies from outside the text, by spelling. These words are added even if the text lacks them.
    frequencies: Mapping[str, float]


Reviewer = Callable[[Mapping[str, WordStats]], Review]

_UNSEEN = WordStats(0, 1, 0, " ")


def review_words(words: Mapping[str, WordStats]) -> Review:
    """Detects the language and, if it is English, decides which words to replace.

    Misspellings count as their corrections, and British and American spellings as one word. Typos, noise and
    the words of `unwanted.txt` count as unknown.
    """
    total = sum(stats.times for stats in words.values())
    dictionary = set(lzma.decompress(english.DICTIONARY.read_bytes()).decode().split())
    unlisted = {word: stats for word, stats in words.items() if word.removesuffix("'s") not in dictionary}
    is_mostly_listed = sum(stats.times for stats in unlisted.values()) < _MAX_UNLISTED_SHARE * total
    language = (
        ENGLISH if is_mostly_listed else detect_language({word: stats.times for word, stats in words.items()})
    )
    if language != ENGLISH:
        return Review(language, {}, {})
    required_sources = min(total // _WORDS_PER_REQUIRED_SOURCE, _MAX_REQUIRED_SOURCES)
    noise = [word for word, stats in unlisted.items() if _is_noise(word, stats, required_sources)]
    typos = [typo for typo in find_typos(words) if typo in unlisted and not words[typo].is_name]
    replacements = dict.fromkeys([*noise, *typos], UNKNOWN)
    replacements.update(_find_corrections(words))
    pooled = _pool_varieties(words)
    replacements = {word: pooled.get(meant, meant) for word, meant in replacements.items()} | pooled
    return Review(ENGLISH, replacements | dict.fromkeys(_find_unwanted(words), UNKNOWN), {})


def _is_noise(word: str, stats: WordStats, required_sources: float) -> bool:
    """Returns whether a word that the dictionary lacks is not worth a place in the vocabulary."""
    if not is_term(word):
        return stats.sources < required_sources and not stats.is_name
    is_file_or_host = "." in word and stats.lower_share > 0.5
    return is_file_or_host or stats.times < 2 or stats.sources < required_sources


def find_typos(words: Mapping[str, WordStats]) -> Iterator[str]:
    """Yields the rare words that are a common word with a letter transposed, doubled or deleted.

    Other edits are not tried, because they too often give real words.
    """
    for meant in sorted(words, key=lambda word: -words[word].times)[:_COMMON_WORDS]:
        if len(meant) < _SHORTEST_WITH_TYPOS or not meant.isalpha():
            continue
        for at in range(1, len(meant) - 1):
            head, first, second, tail = meant[:at], meant[at], meant[at + 1], meant[at + 2 :]
            typos = [head + second + first + tail, head + first + second * 2 + tail]
            if first == second or len(meant) >= _SHORTEST_WITH_DELETIONS:
                typos.append(head + second + tail)
            for typo in typos:
                if typo in words and words[typo].times * _TYPO_RARITY < words[meant].times:
                    yield typo


def _find_corrections(words: Mapping[str, WordStats]) -> Iterator[tuple[str, str]]:
    """Yields each listed misspelling in the text with the word to count in its place."""
    for word, stats in words.items():
        stem = word.removesuffix("'s")
        if not (misspelling := english.find_misspelling(stem)):
            continue
        meant = max(misspelling.meant, key=lambda meant: words.get(meant, _UNSEEN).times)
        meant_stats = words.get(meant, _UNSEEN)
        is_far_rarer = stats.times * _DOUBTFUL_MISSPELLING_RARITY < meant_stats.times
        # "Tennant" is a name, but "Febuary" is a misspelled one.
        if stats.is_name and not (meant_stats.is_name and is_far_rarer):
            continue
        if misspelling.is_certain or is_far_rarer:
            yield word, UNKNOWN if " " in meant else meant + word[len(stem) :]


def _pool_varieties(words: Mapping[str, WordStats]) -> dict[str, str]:
    """Maps the spellings of the text's less used variety to the other's: "colour" to "color"."""
    pairs = {word: variant for word, variant in english.variants().items() if variant.other and word in words}
    totals = dict.fromkeys(Variety, 0.0)
    for word, variant in pairs.items():
        totals[variant.variety] += words[word].times
    commoner = max(totals, key=totals.__getitem__)
    return {
        word + ending: variant.other + ending
        for word, variant in pairs.items()
        for ending in ("", "'s")
        if variant.variety is not commoner and not words[word].is_name
    }


def _find_unwanted(words: Mapping[str, WordStats]) -> Iterator[str]:
    for line in _UNWANTED.read_text("utf-8").splitlines():
        yield from (word for word in line.partition("#")[0].split() if word in words)
