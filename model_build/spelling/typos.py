"""A script that fits the weights of autocorrect, `nextword_lsp/data/english/typos.json`.

The README there gives the command. The classifier chooses between a word's corrections and leaving it alone.
It learns from real typos in their sentences, and from words of finished Markdown that no dictionary has,
which should stay as they are.
"""

import json
import lzma
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from model_build.spelling.fit import fit_softmax
from nextword_lsp.complete.autocorrect import find_candidates, may_be_typo
from nextword_lsp.complete.completer import Completer
from nextword_lsp.languages.english import find_misspelling, is_in_dictionary
from nextword_lsp.languages.location import SHIPPED_MODEL
from nextword_lsp.languages.models import Models, raise_error
from nextword_lsp.learning.document import Document
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.segmented_index import SegmentedIndex
from nextword_lsp.spelling.typos import WEIGHTS, Features, describe
from nextword_lsp.text.markdown.blocks import Syntax

_L2_PENALTY = 2.0
_RIGHT_WORDS_PER_FOLDER = 100
_LONGEST_CONTEXT = 10_000  # characters from the start of a file
_MIN_USES = 2  # in a folder. Finished text has typos too, but few of them recur.
_WORD = re.compile(r"[A-Za-z]+(?:'[a-z]+)?")
_FINISHED_WORD = re.compile(rf"\b{_WORD.pattern}(?=[.,;:!?)]*\s)")


class TypoExample(NamedTuple):
    """A typed word and its candidate corrections. If the word is right, `meant` equals `typed`."""

    typed: str
    meant: str
    texts: list[str]  # of the candidates
    rows: list[Features]  # one for each candidate


class ExampleMaker:
    """Computes features as the server would, with the English model and no workspace."""

    def __init__(self) -> None:
        self._lexicon = Lexicon()
        models = Models(self._lexicon, raise_error)
        models.choose([SHIPPED_MODEL], [])
        self._completer = Completer(models)

    def make(self, before: str, typed: str, meant: str) -> TypoExample | None:
        """Returns the example of a word typed after `before`, or None if autocorrect never changes it."""
        document = Document(before + typed, Syntax.MARKDOWN, self._lexicon)
        cursor = document.cursor_at(document.buffer.end(), SegmentedIndex())
        if not cursor or cursor.typed != typed:
            return None
        context = self._completer.context_at(cursor)
        if not (may_be_typo(context) and (candidates := find_candidates(context))):
            return None
        rows = describe(candidates, cursor, context.mixture, context.words.prediction.mix)
        return TypoExample(typed, meant, [candidate.text for candidate in candidates], rows)


def read_typos(path: Path, maker: ExampleMaker) -> Iterator[TypoExample]:
    """Reads lines of a typo, the intended word and the text before it, separated by tabs."""
    for line in path.read_text("utf-8").splitlines():
        typed, meant, before = line.split("\t")
        if example := maker.make(before, typed, meant):
            yield example


def read_right_words(path: Path, maker: ExampleMaker) -> Iterator[TypoExample]:
    """Yields words that no dictionary has, at their first use in a document, in random order.

    The file holds one folder of Markdown, as JSON Lines with each document's `text`.
    """
    with lzma.open(path, "rt", encoding="utf-8") as file:
        texts = [json.loads(line)["text"] for line in file]
    counts = Counter(word.lower() for text in texts for word in _WORD.findall(text))
    uses = [(text, match) for text in texts for match in _FINISHED_WORD.finditer(text, 0, _LONGEST_CONTEXT)]
    Random(0).shuffle(uses)
    seen = set()
    for text, match in uses:
        word, folded = match[0], match[0].lower()
        if folded in seen or counts[folded] < _MIN_USES or folded in text[: match.start()].lower():
            continue
        seen.add(folded)
        is_unusual = not (is_in_dictionary(folded) or find_misspelling(folded))
        if is_unusual and (example := maker.make(text[: match.start()], word, word)):
            yield example


def fit(examples: Sequence[TypoExample]) -> Features:
    """Returns the weight of each feature. Leaving the word alone is a choice whose features are all zero."""
    names, tables = list(examples[0].rows[0]), []
    for typed, meant, texts, rows in examples:
        choices = {text.lower(): list(row.values()) for text, row in zip(texts, rows, strict=True)}
        choices[typed.lower()] = [0] * len(names)
        # If the word that was meant is no candidate, the best that can be done is to leave the typo.
        best = choices.pop(meant.lower(), None) or choices.pop(typed.lower())
        tables.append(np.array([best, *choices.values()], np.float64))
    return dict(zip(names, fit_softmax(tables, _L2_PENALTY).round(3).tolist(), strict=True))


def main(typos: Path, folders: Path, output: Path = WEIGHTS) -> None:
    maker = ExampleMaker()
    examples = list(read_typos(typos, maker))
    for path in sorted(folders.glob("*.jsonl.xz")):
        examples += islice(read_right_words(path, maker), _RIGHT_WORDS_PER_FOLDER)
    output.write_text(json.dumps(fit(examples), indent=2) + "\n", "utf-8", newline="\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
