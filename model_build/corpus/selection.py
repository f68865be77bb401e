"""Samples the documents and splits them into training, validation and test text."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatch

from model_build.corpus.read import Passage, Source, read_documents
from model_build.corpus.tokenize import Part
from model_build.memory import Memory
from model_build.options import BuildError, Options

_PART_CHARACTERS = 1_000_000
_HELD_OUT_SPACES = 50_000


@dataclass
class HeldOut:
    """A random sample of held-out documents, large enough to fit weights or to measure on."""

    _drawn: list[tuple[float, Passage]] = field(default_factory=list)
    _spaces: int = 0

    def add(self, draw: float, document: Passage) -> None:
        self._drawn.append((draw, document))
        self._spaces += document.text.count(" ")
        if self._spaces > 2 * _HELD_OUT_SPACES:
            self._trim()

    def documents(self) -> list[Passage]:
        self._trim()
        return [document for _, document in self._drawn]

    def _trim(self) -> None:
        self._drawn.sort(key=lambda entry: entry[0])
        while self._drawn and self._spaces - self._drawn[-1][1].text.count(" ") > _HELD_OUT_SPACES:
            self._spaces -= self._drawn.pop()[1].text.count(" ")


class Selection:
    def __init__(self, sources: Sequence[Source], options: Options) -> None:
        self.sources, self._options = sources, options
        self.validation, self.test = HeldOut(), HeldOut()
        self.documents, self.lines = [0] * len(sources), [0] * len(sources)
        self.weights = [1.0] * len(sources)
        for pattern, weight in options.weights:
            matches = [at for at, source in enumerate(sources) if fnmatch(source.name, pattern)]
            if not matches:
                raise BuildError(f"--weight {pattern} matches no input file")
            for at in matches:
                self.weights[at] = weight

    def training_parts(self, memory: Memory, advance: Callable[[float], None]) -> Iterator[Part]:
        """Also fills `validation` and `test`, and counts documents and lines."""
        options, chance = self._options, random.Random(self._options.seed)
        sizes = [source.path.stat().st_size + 1 for source in self.sources]
        total = sum(sizes)
        for at, source in enumerate(self.sources):
            part, characters = Part(at, []), 0
            for document in read_documents(source, options.lines):
                sampled, draw = chance.random() < options.sample, chance.random()
                if not sampled:
                    continue
                if draw >= options.split[0]:
                    held_out = self.test if draw >= 1 - options.split[2] else self.validation
                    held_out.add(draw, document)
                    continue
                memory.check_document(source.name, len(document.text))
                self.documents[at] += 1
                self.lines[at] += sum(1 for line in document.text.split("\n") if line and not line.isspace())
                part.documents.append(document)
                characters += len(document.text)
                if characters > _PART_CHARACTERS:
                    yield part
                    part, characters = Part(at, []), 0
            if part.documents:
                yield part
            advance(sizes[at] / total)
