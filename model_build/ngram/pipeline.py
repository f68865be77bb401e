"""Runs the stages of a build in order, from input files to a model file. `nextword build` calls it."""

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

# Without a validation split, interpolation weights are fitted on the end of each part of the stream: on this
# share of it, up to this many tokens.
_HELD_OUT_SHARE = 0.05
_HELD_OUT_TOKENS_PER_PART = 5000

_CountFunction = Callable[[Callable[[], Iterable[Blocks]], str], list[Level]]


def build_model(
    sources: Sequence[Source],
    output: Path,
    options: Options,
    stage: Stages = silent_stages,
    reviewer: Reviewer = review_words,
) -> list[Passage]:
    """Builds a model, and returns a sample of the test documents if the options split any off."""
    selection, memory = Selection(sources, options), Memory(options.memory, options.max_size)
    with replacing(output, MODEL, input_paths(sources, options), options.force) as draft:
        parts = selection.training_parts(memory, stage("Reading"))
        stream = tokenize(parts, draft.with_name("tokens"), memory)
        if not stream.parts and (options.sample < 1 or options.split[0] < 1):
            raise BuildError("--sample or --split left no document to train on; --lines makes each line one")
        min_counts = options.min_counts(len(stream))
        numbering = choose_vocabulary(stream, options, min_counts[0], reviewer)
        vocabulary = numbering.vocabulary
        word_coverage, token_coverage = describe_text(stream, numbering)
        stream.forms.clear()  # This frees memory for the counts.

        def texts() -> Iterator[Blocks]:
            for source, forms in stream:
                yield Blocks(numbering.words[forms], numbering.capitals[forms], selection.weights[source])

        def count(texts: Callable[[], Iterable[Blocks]], title: str) -> list[Level]:
            keep_singletons = [min_count == 1 for min_count in min_counts]
            return count_ngrams(texts, len(vocabulary), keep_singletons, memory, draft.parent, stage(title))

        validation, interpolation_weights = selection.validation.documents(), None
        if options.smoothing == "interpolated" and not validation:
            interpolation_weights = _fit_on_held_out_blocks(texts, count)
        levels = count(texts, "Counting")
        if options.smoothing == "interpolated" and validation:
            interpolation_weights = fit_weights(levels, _encode(validation, vocabulary))

        advance = stage("Smoothing")
        info = _describe_options(options, min_counts) | {"language": numbering.language}
        info["corpus"] = describe_corpus(selection, numbering, levels, word_coverage, token_coverage)
        advance(0.2)
        estimates = estimate(levels, options, interpolation_weights, numbering.frequencies)
        pruner = Pruner(levels, estimates, min_counts, options.smoothing == "stupid")
        write_model(draft, pruner, vocabulary, info, options.max_size, stage("Writing"))
    return selection.test.documents()


def _fit_on_held_out_blocks(texts: Callable[[], Iterable[Blocks]], count: _CountFunction) -> Floats:
    """Fits the interpolation weights when there is no validation split.

    The end of each part is held out, and the rest is counted for the fit. The model itself is then counted
    from all of the text.
    """

    def split_point(text: Blocks) -> int:
        """Returns the last boundary before the held-out share, or the end if that would leave nothing."""
        boundaries = np.flatnonzero(
            text.words[: int((1 - _HELD_OUT_SHARE) * len(text.words)) + 1] == BOUNDARY_ID
        )
        return int(boundaries[-1]) or len(text.words)

    def training_texts() -> Iterator[Blocks]:
        for text in texts():
            end = split_point(text) + 1
            yield Blocks(text.words[:end], text.capitals[:end], text.weight)

    held_out = np.concatenate(
        [
            [BOUNDARY_ID],
            *(text.words[split_point(text) + 1 :][:_HELD_OUT_TOKENS_PER_PART] for text in texts()),
        ]
    )
    return fit_weights(count(training_texts, "Fitting weights"), held_out)


def _encode(documents: Iterable[Passage], vocabulary: Vocabulary) -> Ints:
    return number_prose(vocabulary, " ".join(extract_prose(*document) for document in documents))


def _describe_options(options: Options, min_counts: Sequence[int]) -> dict[str, Any]:
    """Returns the entries of the model's `info` table that record how it was built."""
    settings = asdict(options) | {
        "min_count": min_counts,
        "vocabulary": options.vocabulary_size(),
        "weights": [(click.format_filename(pattern), weight) for pattern, weight in options.weights],
        "blocklist": options.blocklist and click.format_filename(options.blocklist.name),
    }
    del settings["memory"], settings["force"]  # They do not change the model.
    return {
        "order": settings.pop("order"),
        "smoothing": settings.pop("smoothing"),
        "options": settings,
        "built_by": f"nextword {version('nextword-lsp')}",
    }
