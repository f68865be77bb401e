"""Decides which writers type with which models, and builds those. No model has seen what is typed with it.

The ranker has to serve in each of these situations, so each gets a share of the words.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from model_build.corpus.read import Source, find_sources, read_documents
from model_build.ngram.pipeline import build_model
from model_build.options import BuildError, Options
from model_build.progress import Stages
from model_build.train.collect import Task

_WITH_A_LARGE_MODEL = 0.5
_WITH_THE_NETWORK = 0.25
_IN_OTHER_LANGUAGES = 0.13
_WITH_AN_OWN_MODEL = 0.06  # beside the large one. A third of them are models of someone else's text
_WITH_A_SMALL_MODEL = {0.05: 0.03, 0.004: 0.03}  # by its share of the text. It keeps what was seen once
_OWN_MODELS = 9
_WRITTEN_KINDS = ("blog", "docs")  # a language's other sources are mostly single sentences


@dataclass(frozen=True)
class Casting:
    corpus: Sequence[Source]
    writers: Sequence[Source]
    languages: Sequence[Path]  # folders of sources, each named by its code
    network: Path | None
    words: int
    options: Options

    def tasks(self, folder: Path, stage: Stages) -> Iterator[Task]:
        large = folder / "large.sqlite"
        build_model(self.corpus, large, self.options, stage)
        if self.network:
            yield from self._share_out(self.writers, [large], _WITH_THE_NETWORK, self.network)
        yield from self._share_out(self.writers, [large], _WITH_A_LARGE_MODEL)
        for sample, share in _WITH_A_SMALL_MODEL.items():
            small = folder / f"{sample}.sqlite"
            options = replace(self.options, min_count=(), sample=self.options.sample * sample)
            if _try_to_build(self.corpus, small, options, stage):
                yield from self._share_out(self.writers, [small], share)
        yield from self._with_own_models(large, folder, stage)
        for language in self.languages:
            yield from self._in_language(language, large, folder, stage)

    def _with_own_models(self, large: Path, folder: Path, stage: Stages) -> Iterator[Task]:
        """Each is built from one half of a writer's documents, and the other half is typed."""
        writers, built = self.writers[:: len(self.writers) // _OWN_MODELS + 1], []
        for number, writer in enumerate(writers):
            texts = [json.dumps({"text": passage.text}) + "\n" for passage in read_documents(writer)]
            halves = [Source(folder / f"{number}{half}.jsonl", writer.name) for half in "ab"]
            for at, half in enumerate(halves):
                half.path.write_text("".join(texts[at::2]), "utf-8")
            if _try_to_build(halves[:1], own := folder / f"own{number}.sqlite", Options(), stage):
                built.append((own, halves[1]))
        for number, (own, typed) in enumerate(built):
            share = _WITH_AN_OWN_MODEL / len(built) / 3
            yield from self._share_out([typed], [large, own], 2 * share)
            yield from self._share_out([built[number - 1][1]], [large, own], share)

    def _in_language(self, language: Path, large: Path, folder: Path, stage: Stages) -> Iterator[Task]:
        from model_build.languages.recipe import build_language  # its libraries are optional

        sources, model = find_sources([language]), folder / f"{language.name}.sqlite"
        writers = [source for source in sources if source.name.startswith(_WRITTEN_KINDS)][::3]
        build_language(language.name, [source for source in sources if source not in writers], model, stage)
        yield from self._share_out(writers, [large, model], _IN_OTHER_LANGUAGES / len(self.languages))

    def _share_out(
        self, writers: Sequence[Source], models: Sequence[Path], share: float, network: Path | None = None
    ) -> list[Task]:
        return [Task(writer, models, int(self.words * share / len(writers)), network) for writer in writers]


def _try_to_build(sources: Sequence[Source], output: Path, options: Options, stage: Stages) -> bool:
    try:
        build_model(sources, output, options, stage)
    except BuildError:
        return False  # so little text is nothing
    return True
