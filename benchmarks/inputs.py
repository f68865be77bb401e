"""Large inputs, cut from real text."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest
from pathlib import Path

from model_build.corpus.read import find_sources, read_documents

SMALL, LARGE = 5_000, 5_000_000  # documents, in characters
NOTE_WORDS = 500
_LONG_LINE = 1_000_000
_PHRASE_WORDS = 8
_PLACES = {"start": 0, "middle": 0.5, "end": 1}


def paragraphs(corpus: Path) -> Iterator[str]:
    """From all the corpus's files in turn, so that the vocabulary grows as fast as it can.

    Each is one line that starts with a letter, so none opens a code block that would hide the others.
    """
    sources = [read_documents(source) for source in find_sources([corpus])]
    for document in filter(None, chain.from_iterable(zip_longest(*sources))):
        for block in document.text.split("\n\n"):
            if block[:1].isalpha():
                yield " ".join(block.splitlines())


def take(texts: Iterator[str], characters: int) -> list[str]:
    taken = []
    while characters > 0:
        taken.append(next(texts))
        characters -= len(taken[-1])
    return taken


def document(corpus: Path, characters: int) -> str:
    """It ends where a new paragraph can start."""
    return "\n\n".join(take(paragraphs(corpus), characters)) + "\n\n"


def keys_to_type(corpus: Path, count: int) -> str:
    """Prose from far enough into the corpus that the other inputs are unlikely to hold it."""
    passages = islice(read_documents(find_sources([corpus])[-1]), 500, None, 7)
    words = _plain_words(passage.text for passage in passages)
    return " ".join(take(words, count))[:count]


def large_documents(corpus: Path) -> Iterator[tuple[str, str, str]]:
    """A name, and the text before and after the cursor."""
    blocks = take(paragraphs(corpus), LARGE)
    words = list(_plain_words(blocks))
    phrases = [" ".join(words[at : at + _PHRASE_WORDS]) for at in range(0, len(words), _PHRASE_WORDS)]
    for place, share in _PLACES.items():
        yield f"5 MB document, {place}", *_cut(blocks, "\n\n", share)
    for place, share in _PLACES.items():
        yield f"1 MB line, {place}", *_cut(take(iter(phrases), _LONG_LINE), " ", share)
    rows = [f"| {at} | {phrase} |" for at, phrase in enumerate(phrases[:30_000])]
    above, below = _cut(rows, "\n", 0.5)
    yield "30,000-row table", f"| n | text |\n|---|---|\n{above}| 0 | ", f" |{below}"
    items = [f"{'  ' * (at % 3)}- {phrase}" for at, phrase in enumerate(phrases[:60_000])]
    above, below = _cut(items, "\n", 0.5)
    yield "60,000-item list", above + "- ", below


def write_notes(corpus: Path, folder: Path, notes: int) -> list[Path]:
    blocks, words_owed, paths = paragraphs(corpus), 0, []
    for at in range(notes):
        note = [f"# Note {at}"]
        words_owed += NOTE_WORDS
        while words_owed > 0:
            note.append(next(blocks))
            words_owed -= len(note[-1].split())
        path = folder / f"topic-{at // 100}" / f"note-{at}.md"
        path.parent.mkdir(exist_ok=True)
        path.write_text("\n\n".join(note), "utf-8", "replace")
        paths.append(path)
    return paths


def _plain_words(texts: Iterable[str]) -> Iterator[str]:
    return (word for text in texts for word in text.split() if word.rstrip(".,").isalpha())


def _cut(parts: list[str], separator: str, share: float) -> tuple[str, str]:
    at = int(share * len(parts))
    before = "".join(part + separator for part in parts[:at])
    after = "".join(separator + part for part in parts[at:])
    return before, after
