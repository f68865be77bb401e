"""Plans the training: builds temporary models, and decides which writers type with which of them.

A writer here is a held-out corpus source, so no model has seen the text that is typed with it. The ranker
must work with large and small models, with the pretrained network, with a user's own model and in other
languages, so each of these situations gets a share of the training words.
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

# The share of the training words that each situation gets.
_WITH_A_LARGE_MODEL = 0.5
_WITH_THE_NETWORK = 0.25
_IN_OTHER_LANGUAGES = 0.13
# A user's own model is used beside the large one. In a third of this share, it was built from another
# writer's text, so that the ranker also meets a model that does not fit.
_WITH_AN_OWN_MODEL = 0.06
# The keys are the shares of the corpus that the small models are built from. These models are not pruned.
_WITH_A_SMALL_MODEL = {0.05: 0.03, 0.004: 0.03}
_OWN_MODELS = 9  # the most writers who get a model of their own
# In another language, only sources with these prefixes play writers. The rest are mostly single sentences.
_WRITTEN_KINDS = ("blog", "docs")


@dataclass(frozen=True)
class Casting:
    """The inputs of a training run, each assigned to its role."""

    corpus: Sequence[Source]  # the sources that the models are built from
    writers: Sequence[Source]  # the held-out sources, which are typed
    languages: Sequence[Path]  # a folder of sources for each other language, named by its code
    network: Path | None  # the folder of an installed network
    words: int  # how many tokens to sample, over all tasks
    options: Options

    def tasks(self, folder: Path, stage: Stages) -> Iterator[Task]:
        """Builds the temporary models in `folder`, and yields the typing tasks for every situation."""
        large = folder / "large.sqlite"
        build_model(self.corpus, large, self.options, stage)
        if self.network:
            yield from self._tasks_for(self.writers, [large], _WITH_THE_NETWORK, self.network)
        yield from self._tasks_for(self.writers, [large], _WITH_A_LARGE_MODEL)
        for sample, share in _WITH_A_SMALL_MODEL.items():
            small = folder / f"{sample}.sqlite"
            options = replace(self.options, min_count=(), sample=self.options.sample * sample)
            if _try_to_build(self.corpus, small, options, stage):
                yield from self._tasks_for(self.writers, [small], share)
        yield from self._with_own_models(large, folder, stage)
        for language in self.languages:
            yield from self._in_language(language, large, folder, stage)

    def _with_own_models(self, large: Path, folder: Path, stage: Stages) -> Iterator[Task]:
        """Builds a model from half of some writers' documents, and yields tasks that type the other half."""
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
            yield from self._tasks_for([typed], [large, own], 2 * share)
            yield from self._tasks_for([built[number - 1][1]], [large, own], share)

    def _in_language(self, language: Path, large: Path, folder: Path, stage: Stages) -> Iterator[Task]:
        """Builds a model of another language, and yields tasks that type the sources held out of it."""
        from model_build.languages.recipe import build_language  # its libraries are optional

        sources, model = find_sources([language]), folder / f"{language.name}.sqlite"
        writers = [source for source in sources if source.name.startswith(_WRITTEN_KINDS)][::3]
        build_language(language.name, [source for source in sources if source not in writers], model, stage)
        yield from self._tasks_for(writers, [large, model], _IN_OTHER_LANGUAGES / len(self.languages))

    def _tasks_for(
        self, writers: Sequence[Source], models: Sequence[Path], share: float, network: Path | None = None
    ) -> list[Task]:
        """Returns a task for each writer, dividing a share of the training words equally among them."""
        return [Task(writer, models, int(self.words * share / len(writers)), network) for writer in writers]


def _try_to_build(sources: Sequence[Source], output: Path, options: Options, stage: Stages) -> bool:
    """Builds a model, and returns whether that succeeded."""
    try:
        build_model(sources, output, options, stage)
    except BuildError:
        return False  # a small sample may have too little text for a model
    return True
