"""A script that makes `nextword_lsp/data/privacy/common.txt`. The README beside that file has the command.

Secret masking uses the list to tell ordinary words from ones that could be passwords.
"""

import json
import lzma
import sys
from collections import Counter
from itertools import groupby, islice
from pathlib import Path

import nextword_lsp
from nextword_lsp.text.masking.uncommon import SHORTEST_UNCOMMON_WORD
from nextword_lsp.text.tokens import search_key

_ENGLISH_WORDS = 14_000
_WORDS_PER_OTHER_LANGUAGE = 3_000
_DOCUMENTS_PER_SOURCE = 20_000


def main(english: Path, *others: Path) -> None:
    """Writes the commonest words of each language's corpus folder, one line for each first two letters."""
    words = set(_commonest(english, _ENGLISH_WORDS))
    for folder in others:
        words.update(_commonest(folder, _WORDS_PER_OTHER_LANGUAGE))
    lines = [" ".join(group) + "\n" for _, group in groupby(sorted(words), lambda word: word[:2])]
    Path(nextword_lsp.__file__).with_name("data").joinpath("privacy/common.txt").write_text(
        "".join(lines), "utf-8"
    )


def _commonest(folder: Path, count: int) -> list[str]:
    """Ranks words by the sum of the square roots of their counts in each file.

    The root keeps one file from making its own terms look common.
    """
    scores: dict[str, float] = {}
    for path in sorted(folder.glob("*.jsonl.xz")):
        chunks = Counter[str]()
        with lzma.open(path, "rt", encoding="utf-8") as records:
            for record in islice(records, _DOCUMENTS_PER_SOURCE):
                chunks.update(json.loads(record)["text"].split())
        for chunk, times in chunks.items():
            if chunk.isalpha() and len(chunk) >= SHORTEST_UNCOMMON_WORD:
                word = search_key(chunk)
                scores[word] = scores.get(word, 0) + times**0.5
    return sorted(scores, key=lambda word: (-scores[word], word))[:count]


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
