"""Large inputs, cut from real text."""

from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from pathlib import Path

from model_build.corpus.read import find_sources, read_documents


def paragraphs(corpus: Path) -> Iterator[str]:
    """From all the corpus's files in turn, so that the vocabulary grows as fast as it can."""
    sources = [read_documents(source) for source in find_sources([corpus])]
    for document in filter(None, chain.from_iterable(zip_longest(*sources))):
        yield from (block.replace("\n", " ") for block in document.text.split("\n\n") if block.strip())


def take(texts: Iterator[str], characters: int) -> list[str]:
    taken = []
    while characters > 0:
        taken.append(next(texts))
        characters -= len(taken[-1])
    return taken


def keys_to_type(corpus: Path, count: int) -> str:
    """Prose from far enough into the corpus that the other inputs are unlikely to hold it."""
    last = find_sources([corpus])[-1]
    text = " ".join(document.text for document in islice(read_documents(last), 500, None, 7))
    return " ".join(word for word in text.split() if word.rstrip(".,").isalpha())[:count]


def large_documents(corpus: Path) -> Iterator[tuple[str, str, str]]:
    """A name, and the text before and after the cursor."""
    blocks = take(paragraphs(corpus), 5_000_000)
    words = " ".join(
        word for block in blocks for word in block.split() if word.rstrip(".,").isalpha()
    ).split()
    phrases = [" ".join(words[at : at + 8]) for at in range(0, len(words), 8)]

    def cut(parts: list[str], separator: str, share: float) -> tuple[str, str]:
        at = int(share * len(parts))
        return "".join(part + separator for part in parts[:at]), "".join(
            separator + part for part in parts[at:]
        )

    for name, share in (("start", 0), ("middle", 0.5), ("end", 1)):
        yield f"5 MB document, {name}", *cut(blocks, "\n\n", share)
    for name, share in (("start", 0), ("middle", 0.5), ("end", 1)):
        yield f"1 MB line, {name}", *cut(take(iter(phrases), 1_000_000), " ", share)
    above, below = cut([f"| {at} | {phrase} |" for at, phrase in enumerate(phrases[:30_000])], "\n", 0.5)
    yield "30,000-row table", f"| n | text |\n|---|---|\n{above}| 0 | ", f" |{below}"
    above, below = cut(
        [f"{'  ' * (at % 3)}- {phrase}" for at, phrase in enumerate(phrases[:60_000])], "\n", 0.5
    )
    yield "60,000-item list", above + "- ", below


def write_notes(corpus: Path, folder: Path, notes: int) -> None:
    """Each of about 500 words."""
    blocks, owed = paragraphs(corpus), 0
    for at in range(notes):
        note, owed = [f"# Note {at}"], owed + 500
        while owed > 0:
            note.append(next(blocks))
            owed -= len(note[-1].split())
        path = folder / f"topic-{at // 100}" / f"note-{at}.md"
        path.parent.mkdir(exist_ok=True)
        path.write_text("\n\n".join(note), "utf-8", "replace")
