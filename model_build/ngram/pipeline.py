"""Runs the stages of a build in order."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import click
import numpy as np

from model_build.corpus.cleaning import Reviewer, review_words
from model_build.corpus.read import Passage, Source, input_paths
from model_build.corpus.selection import Selection
from model_build.corpus.tokenize import tokenize
from model_build.corpus.vocabulary import choose_vocabulary
from model_build.evaluate.numbering import number_prose
from model_build.memory import Memory
from model_build.ngram.count import Blocks, Level, count_ngrams
from model_build.ngram.interpolation import fit_weights
from model_build.ngram.prune import Pruner
from model_build.ngram.smoothing import estimate
from model_build.ngram.statistics import describe_corpus, describe_text
from model_build.ngram.write import write_model
from model_build.options import BuildError, Options
from model_build.output import MODEL, replacing
from model_build.progress import Stages, silent_stages
from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.model.vocabulary import BOUNDARY_ID, Vocabulary
from nextword_lsp.text.prose import extract_prose

_FIT_HELD_OUT = 0.05
_FIT_TOKENS = 5000  # from each part of the text, at most

_Count = Callable[[Callable[[], Iterable[Blocks]], str], list[Level]]


def build_model(
    sources: Sequence[Source],
    output: Path,
    options: Options,
    stage: Stages = silent_stages,
    reviewer: Reviewer = review_words,
) -> list[Passage]:
    """Returns a sample of the test documents, if the options split any off."""
    selection, memory = Selection(sources, options), Memory(options.memory, options.max_size)
    with replacing(output, MODEL, input_paths(sources, options), options.force) as draft:
        parts = selection.training_parts(memory, stage("Reading"))
        stream = tokenize(parts, draft.with_name("tokens"), memory)
        if not stream.parts and (options.sample < 1 or options.split[0] < 1):
            raise BuildError("--sample or --split left no document to train on; --lines makes each line one")
        min_counts = options.min_counts(len(stream))
        numbering = choose_vocabulary(stream, options, min_counts[0], reviewer)
        vocabulary = numbering.vocabulary
        words, tokens = describe_text(stream, numbering)
        stream.forms.clear()  # frees memory for the counts

        def texts() -> Iterator[Blocks]:
            for source, forms in stream:
                yield Blocks(numbering.words[forms], numbering.capitals[forms], selection.weights[source])

        def count(texts: Callable[[], Iterable[Blocks]], title: str) -> list[Level]:
            keep_singles = [least == 1 for least in min_counts]
            return count_ngrams(texts, len(vocabulary), keep_singles, memory, draft.parent, stage(title))

        validation, fitted = selection.validation.documents(), None
        if options.smoothing == "interpolated" and not validation:
            fitted = _fit_on_a_twentieth(texts, count)
        levels = count(texts, "Counting")
        if options.smoothing == "interpolated" and validation:
            fitted = fit_weights(levels, _encode(validation, vocabulary))

        advance = stage("Smoothing")
        info = _describe(options, min_counts) | {"language": numbering.language}
        info["corpus"] = describe_corpus(selection, numbering, levels, words, tokens)
        advance(0.2)
        estimates = estimate(levels, options, fitted, numbering.frequencies)
        pruner = Pruner(levels, estimates, min_counts, options.smoothing == "stupid")
        write_model(draft, pruner, vocabulary, info, options.max_size, stage("Writing"))
    return selection.test.documents()


def _fit_on_a_twentieth(texts: Callable[[], Iterable[Blocks]], count: _Count) -> Floats:
    """Without a validation split, some text is held out to fit on, and counted afterwards."""

    def cut(text: Blocks) -> int:
        boundaries = np.flatnonzero(
            text.words[: int((1 - _FIT_HELD_OUT) * len(text.words)) + 1] == BOUNDARY_ID
        )
        return int(boundaries[-1]) or len(text.words)

    def rest() -> Iterator[Blocks]:
        for text in texts():
            end = cut(text) + 1
            yield Blocks(text.words[:end], text.capitals[:end], text.weight)

    held_out = np.concatenate(
        [[BOUNDARY_ID], *(text.words[cut(text) + 1 :][:_FIT_TOKENS] for text in texts())]
    )
    return fit_weights(count(rest, "Fitting weights"), held_out)


def _encode(documents: Iterable[Passage], vocabulary: Vocabulary) -> Ints:
    return number_prose(vocabulary, " ".join(extract_prose(*document) for document in documents))


def _describe(options: Options, min_counts: Sequence[int]) -> dict[str, Any]:
    settings = asdict(options) | {
        "min_count": min_counts,
        "vocabulary": options.vocabulary_size(),
        "weights": [(click.format_filename(pattern), weight) for pattern, weight in options.weights],
        "blocklist": options.blocklist and click.format_filename(options.blocklist.name),
    }
    del settings["memory"], settings["force"]  # they do not change the result
    return {
        "order": settings.pop("order"),
        "smoothing": settings.pop("smoothing"),
        "options": settings,
        "built_by": f"nextword {version('nextword-lsp')}",
    }
