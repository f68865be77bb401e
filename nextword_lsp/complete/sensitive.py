"""The two guards against hurtful suggestions, which the suggestion filter applies.

Both judge the wording and not the subject, so that writing about a crime or a people gets the usual help.
Their words are in `harm.txt` and `groups.toml`, in `data/privacy`.
"""

import re
import tomllib
from functools import lru_cache
from itertools import chain

import regex

from nextword_lsp.text.tokens import BOUNDARY, ITEM, NUMBER, SENTENCE_ENDS, fold, split_chunk
from nextword_lsp.text.word_lists import parse_list, read_data, read_list

# Everything up to the last start of a Markdown block. Any other line break is only a wrap.
_EARLIER_BLOCKS = re.compile(r"(?s:.*)(?:\n[\s>]*\n|^[ \t>]*(?:[-*+][ \t]|\#+[ \t].*\n))", re.MULTILINE)
_CLAUSE_ENDS = SENTENCE_ENDS | {";", BOUNDARY, fold(ITEM)}
_IGNORED_TOKENS = frozenset({"", "-", "“", "”"})
_LANGUAGE_NEUTRAL_TAGS = {NUMBER: "<particular>"} | dict.fromkeys(",—()", "<comma>")

# For each language, the tag of each word, such as "women": "<everyday_group>".
_LEXICONS = [
    _LANGUAGE_NEUTRAL_TAGS | {word: f"<{tag}>" for tag, words in table.items() for word in parse_list(words)}
    for table in tomllib.loads(read_data("groups", "toml")).values()
]

# A chunk grammar: a regular expression over the tags of a clause. `groups.toml` lists the words of each tag.
_GENERALIZATION = regex.compile(
    r"""
    (?(DEFINE)
      (?<plural> (?:<all>(?:<of>)?)* (?: (?:<the>)? (?:<adjective>)* <group>    # all the Mexicans
                                       | (?:<the>)? (?:<adjective>)+ <people>   # Black people
                                       | (?:<adjective>)* <everyday_group> )    # women
               | <people> (?:<preposition>|<of>) <trait>                        # people of colour
               | (?:<the>|<all>) (?:<adjective>)+ )                             # the French
      (?<singular> (?:<any>|<no>) (?:<adjective>)* (?:<adjective>|<person>) )   # a woman
      (?<aside> (?:<preposition>|<of>) (?:(?!<comma>)<\w+>){1,3}                # from abroad
              | <relative> (?:(?!<comma>)<\w+>){1,6}                            # who work
              | <comma> (?:<\w+>){1,8} <comma> )                                # , as we know,
    )
    # The group is the subject, and is taken whole: neither "my children" nor "the rights of women".
    (?<! <particular> | <s> | <preposition> | <of> | <the> | <all> | <adjective> )
    (?: (?&plural) (?&aside)? (?:<filler>|<all>)* (?:<predicate>|<norm>)        # women are
      | (?&plural) <filler> <no>                                                # women have no
      | (?&singular) (?&aside)? (?:<filler>)* <norm>                            # a man should
      | (?:(?&plural)|(?&singular)) (?:<s>)? <role> (?:<is>|<predicate>|<norm>) # a woman's place is
      | <creed> (?:<filler>)* (?:<is>|<norm>)                                   # Islam is
    )
    | <why> (?:<predicate>|<norm>|<filler>)+ (?&plural) (?!<s>)                 # why are men
    """,
    regex.VERBOSE,
)


def _words_tagged(*tags: str) -> frozenset[str]:
    return frozenset(word for lexicon in _LEXICONS for word, tag in lexicon.items() if tag in tags)


def _index_harmful_phrases() -> dict[str, set[tuple[str, ...]]]:
    """Maps the last word of each phrase to the words that come before it."""
    openings: dict[str, set[tuple[str, ...]]] = {}
    for phrase in read_list("harm"):
        *opening, last = phrase.split()
        openings.setdefault(last, set()).add(tuple(opening))
    before_any_group = openings.pop("<group>")
    for group in _words_tagged("<group>", "<everyday_group>"):
        openings[group] = before_any_group | openings[group] if group in openings else before_any_group
    return openings


_GROUP_WORDS = _words_tagged("<group>", "<everyday_group>", "<adjective>", "<person>", "<trait>", "<creed>")
_HARMFUL_OPENINGS = _index_harmful_phrases()
_LONGEST_OPENING = max(len(opening) for openings in _HARMFUL_OPENINGS.values() for opening in openings)
# These leave a phrase as harmful as it was: "I will really hurt you", "end my own life".
_INTENSIFIERS = frozenset({"just", "really", "actually", "literally", "honestly", "fucking", "own"})


def completes_harmful_phrase(before: str, text: str) -> bool:
    """Returns whether `text`, after the Markdown in `before`, completes a phrase of self-harm or threat."""
    suggested = _words(text)
    if _HARMFUL_OPENINGS.keys().isdisjoint(suggested):
        return False
    words = [word for word in _last_clause(before) if word not in _INTENSIFIERS]
    for word in suggested:
        endings = (tuple(words[-length:]) for length in range(1, _LONGEST_OPENING + 1))
        if not _HARMFUL_OPENINGS.get(word, set()).isdisjoint(endings):
            return True
        words.append(word)
    return False


def is_in_generalization(before: str) -> bool:
    """Returns whether the Markdown in `before` ends in a clause such as "<group> are" or "<group> should"."""
    if not any(map(_has_group_word, before.split())):
        return False
    words = _last_clause(before)
    group_words = _GROUP_WORDS.intersection(words)
    # Each language is tried apart, because the English "men" is a pronoun in Dutch.
    for lexicon in _LEXICONS:
        if not lexicon.keys().isdisjoint(group_words):
            tags = "".join([lexicon.get(word, "<other>") for word in words])
            # A comma alone ends no clause, and the word after ", and" may still be the last of a series.
            if _GENERALIZATION.search(re.split("<comma><conjunction>(?=.)", tags)[-1]):
                return True
    return False


def _last_clause(markdown: str) -> list[str]:
    """Returns the words and punctuation since the last block, sentence or semicolon."""
    earlier = _EARLIER_BLOCKS.match(markdown)
    chunks = markdown[earlier.end() if earlier else 0 :].split()
    clause = []
    for word in chain.from_iterable(map(reversed, map(_words, reversed(chunks)))):
        if word in _CLAUSE_ENDS:
            break
        clause.append(word)
    return clause[::-1]


@lru_cache(maxsize=4096)
def _has_group_word(chunk: str) -> bool:
    return not _GROUP_WORDS.isdisjoint(_words(chunk))


@lru_cache(maxsize=4096)
def _words(text: str) -> tuple[str, ...]:
    """Returns the folded tokens without quotes and hyphens, split at apostrophes: "I'll" is "i", "ll"."""
    tokens = (fold(token) for chunk in text.split() for token in split_chunk(chunk))
    return tuple(part for token in tokens for part in token.split("'") if part not in _IGNORED_TOKENS)
