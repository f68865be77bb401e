"""Samples the documents, and splits them into training, validation and test text.

It stands between `read.py` and `tokenize.py`, and applies `--sample`, `--split` and `--weight`.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatch

from model_build.corpus.read import Passage, Source, read_documents
from model_build.corpus.tokenize import Part
from model_build.memory import Memory
from model_build.options import BuildError, Options

_PART_CHARACTERS = 1_000_000  # the size of one batch for the tokenizer
_HELD_OUT_WORDS = 50_000  # in each held-out sample, estimated by counting spaces


@dataclass
class HeldOutSample:
    """A random sample of held-out documents, large enough to fit weights or to measure on.

    This is reservoir sampling by random keys: the documents with the lowest draws are kept, so memory stays
    bounded however large the corpus is.
    """

    _entries: list[tuple[float, Passage]] = field(default_factory=list)
    _words: int = 0

    def add(self, draw: float, document: Passage) -> None:
        self._entries.append((draw, document))
        self._words += document.text.count(" ")
        if self._words > 2 * _HELD_OUT_WORDS:
            self._trim()

    def documents(self) -> list[Passage]:
        self._trim()
        return [document for _, document in self._entries]

    def _trim(self) -> None:
        """Drops the documents with the highest draws, as long as enough words remain."""
        self._entries.sort(key=lambda entry: entry[0])
        while self._entries and self._words - self._entries[-1][1].text.count(" ") > _HELD_OUT_WORDS:
            self._words -= self._entries.pop()[1].text.count(" ")


class Selection:
    """The documents that a build uses, with a weight and some counts for each input file."""

    def __init__(self, sources: Sequence[Source], options: Options) -> None:
        self.sources, self._options = sources, options
        self.validation, self.test = HeldOutSample(), HeldOutSample()
        self.documents, self.lines = [0] * len(sources), [0] * len(sources)
        self.weights = [1.0] * len(sources)
        for pattern, weight in options.weights:
            matches = [index for index, source in enumerate(sources) if fnmatch(source.name, pattern)]
            if not matches:
                raise BuildError(f"--weight {pattern} matches no input file")
            for index in matches:
                self.weights[index] = weight

    def training_parts(self, memory: Memory, advance: Callable[[float], None]) -> Iterator[Part]:
        """Yields the training documents in batches.

        As it is consumed, it also fills `validation` and `test`, and counts each file's documents and lines.
        """
        options, rng = self._options, random.Random(self._options.seed)
        sizes = [source.path.stat().st_size + 1 for source in self.sources]
        total = sum(sizes)
        for index, source in enumerate(self.sources):
            part, characters = Part(index, []), 0
            for document in read_documents(source, options.lines):
                sampled, draw = rng.random() < options.sample, rng.random()
                if not sampled:
                    continue
                if draw >= options.split[0]:
                    held_out = self.test if draw >= 1 - options.split[2] else self.validation
                    held_out.add(draw, document)
                    continue
                memory.check_document(source.name, len(document.text))
                self.documents[index] += 1
                self.lines[index] += sum(
                    1 for line in document.text.split("\n") if line and not line.isspace()
                )
                part.documents.append(document)
                characters += len(document.text)
                if characters > _PART_CHARACTERS:
                    yield part
                    part, characters = Part(index, []), 0
            if part.documents:
                yield part
            advance(sizes[index] / total)
