"""Keeps usable models at hand, whatever happens to their files, and picks those for the word at a cursor.

The writer's own models and the first shipped one are always open. The estimate of the language decides which
of the other shipped models join them, and with what weight.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from pathlib import Path

from nextword_lsp.languages.estimate import Estimate, LanguageEstimator
from nextword_lsp.languages.linked import LinkedModel, open_linked
from nextword_lsp.languages.location import PROFILES, shipped_model, user_model
from nextword_lsp.languages.mixture import Mixture, weigh
from nextword_lsp.languages.names import ENGLISH
from nextword_lsp.languages.on_demand import OnDemand
from nextword_lsp.languages.profiles import shipped_profiles
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.model.reader import ModelError
from nextword_lsp.text.tokens import fold

Stamp = tuple[int, ...] | None

# Probabilities of a language.
_WORTH_PREPARING = 0.12
_WORTH_ASKING = 0.2
_SURELY_UNKNOWN = 0.7  # It is above a half, because to be wrong here costs the writer most suggestions.
# A sentence borrows words from English, or whichever model is first, and from the text's main language.
_BORROWING = 0.02
# The word being typed changes the blend once it has so many letters, and they leave the expected language
# less than this probability. The likeliest language then gets a fixed weight, so that further letters can
# share one blend.
_LEAST_LETTERS = 4
_RULED_OUT = 0.25
_SHOWN_BY_LETTERS = 0.8
_SAMPLED_CHARACTERS = 120
# In words. Each takes about 250 bytes, and a little of the time of every key.
_LARGE_LEXICON = 350_000
_MOST_UNUSED_WORDS = 30_000


class Models:
    def __init__(self, lexicon: Lexicon, on_error: Callable[[ModelError], None]) -> None:
        """`on_error` hears once of each model that cannot be used."""
        self._lexicon, self._on_error = lexicon, on_error
        self._stamps: dict[Path, Stamp] = {}  # of the user's own files
        self._optional: Path | None = None  # is used if it exists
        self._shipped: dict[str, Path] = {}  # by language. The first is always open
        self._open: dict[Path, LinkedModel] = {}
        self._on_demand = OnDemand(lexicon)
        self._own: list[LinkedModel] = []
        self._estimator: LanguageEstimator | None = None  # is made when it is first needed
        self.errors: dict[Path, ModelError] = {}
        self.always_open: list[LinkedModel] = []

    def choose(self, own: Sequence[Path], languages: Sequence[str]) -> None:
        """Without models of their own, a user gets the one in their data folder, if there is one."""
        self._optional = None if own else user_model()
        self._stamps = {path: self._stamps.get(path, ()) for path in own or [user_model()]}
        english_first = sorted(languages, key=lambda code: code != ENGLISH)
        self._shipped = {code: shipped_model(code) for code in english_first}
        shipped = [*self._shipped.values()]
        for path in self._open.keys() - {*self._stamps, *shipped[:1]}:
            self._close(path)
        for path in self.errors.keys() - {*self._stamps, *shipped, PROFILES}:
            del self.errors[path]
        self._on_demand.keep_only(shipped[1:])
        self.follow_files()
        self._gather()

    def follow_files(self) -> bool:
        """Whether one has changed. Looking at each key costs less than waking up to watch."""
        has_changed = False
        for path, old in self._stamps.items():
            if (stamp := _stamp(path)) != old:
                self._stamps[path], has_changed = stamp, True
                self._close(path)
                if stamp or path != self._optional:
                    self._try(path)
                else:
                    self.errors.pop(path, None)
        if has_changed:
            self._gather()
        return has_changed

    def reject(self, error: ModelError) -> None:
        """The others go on without this model, until its file changes."""
        self._fail(error)
        self._gather()

    def mixture(self, cursor: Cursor) -> Mixture:
        """There must be a model that is always open. May raise `ModelError`, which is for `reject`."""
        estimator = self._get_estimator()
        languages, unknown, main_language = estimator.at(cursor) if estimator else Estimate({}, 0, "")
        if cursor.language:
            languages = {code: share * (1 - _SHOWN_BY_LETTERS) for code, share in languages.items()}
            languages[cursor.language], unknown = languages.get(cursor.language, 0) + _SHOWN_BY_LETTERS, 0
        shipped: dict[LinkedModel, float] = {}
        if self.always_open[0] not in self._own:
            shipped[self.always_open[0]] = languages.get(next(iter(self._shipped)), 0) + _BORROWING
        for code in dict.fromkeys([*languages, main_language]):
            probability, is_main = languages.get(code, 0), code == main_language
            if (is_main or probability >= _WORTH_ASKING) and (path := self._further(code)):
                shipped[self._on_demand.get(path)] = probability + _BORROWING * is_main
        self._prepare(languages)
        self._on_demand.drop_unused(in_use=[self._shipped.get(code) for code in [*languages, main_language]])
        return Mixture(*weigh(shipped, self._own, cursor), unknown > _SURELY_UNKNOWN, estimator)

    def with_language(self, cursor: Cursor) -> Cursor:
        """Marks a cursor whose unfinished word is clearly in another language than the text before suggests.

        All the letters of a word share one blend, unless this tells them apart.
        """
        if len(cursor.typed) < _LEAST_LETTERS or cursor.language or not (estimator := self._get_estimator()):
            return cursor
        if not (estimate := estimator.with_letters(cursor)):
            return cursor
        self._prepare(estimate.languages)
        is_ruled_out = estimate.languages.get(estimator.at(cursor).likeliest, 0) < _RULED_OUT
        if is_ruled_out and estimate.unknown <= _SURELY_UNKNOWN and self._usable(estimate.likeliest):
            return replace(cursor, language=estimate.likeliest)
        return cursor

    def prepare_for(self, text: str) -> None:
        """Starts to open the model that a newly opened document will need, judging by its middle."""
        start = max(0, len(text) - _SAMPLED_CHARACTERS) // 2
        with suppress(ModelError):  # The first request reports it.
            if self.always_open and len(self._shipped) > 1 and (estimator := self._get_estimator()):
                words = fold(text[start : start + _SAMPLED_CHARACTERS]).split()
                self._prepare(estimator.of_words(words).languages)

    @property
    def is_lexicon_overgrown(self) -> bool:
        """Whether the lexicon is large, and holds many words of models that are no longer open."""
        if (words := self._lexicon.words_from_models) < _LARGE_LEXICON:
            return False
        open_models = [*self.always_open, *self._on_demand.open_models()]
        return words - sum(len(model.words) for model in open_models) > _MOST_UNUSED_WORDS

    def _prepare(self, languages: Mapping[str, float]) -> None:
        for code, probability in languages.items():
            if probability >= _WORTH_PREPARING and (path := self._further(code)):
                self._on_demand.prepare(path)

    def _get_estimator(self) -> LanguageEstimator | None:
        """Returns None if the profiles are damaged. Then only the models that are always open are used."""
        if not self._estimator and PROFILES not in self.errors:
            codes = list(filter(self._usable, self._shipped))
            self._estimator = LanguageEstimator(shipped_profiles(), self._lexicon, codes, self._own)
        return self._estimator

    def _further(self, code: str) -> Path | None:
        """Returns the path of a usable shipped model that is opened on demand."""
        return None if code == next(iter(self._shipped), "") else self._usable(code)

    def _usable(self, code: str) -> Path | None:
        """Returns the path of a language's shipped model, if it is chosen and not known to be damaged."""
        path = self._shipped.get(code)
        return None if path in self.errors or path in self._stamps else path

    def _gather(self) -> None:
        first = [path for path in [*self._shipped.values()][:1] if path not in self._stamps]
        if first and first[0] not in self._open and first[0] not in self.errors:
            self._try(first[0])
        self._own = list(filter(None, map(self._open.get, self._stamps)))
        self.always_open = [*filter(None, map(self._open.get, first)), *self._own]
        self._estimator = None

    def _try(self, path: Path) -> None:
        try:
            self._open[path] = open_linked(path, self._lexicon)
            self.errors.pop(path, None)
        except ModelError as error:
            self._fail(error)

    def _fail(self, error: ModelError) -> None:
        self._close(error.path)
        is_news = error.path not in self.errors
        self.errors[error.path] = copy(error)  # A copy has no traceback, whose frames would hold the indexes.
        if is_news:
            self._on_error(error)

    def _close(self, path: Path) -> None:
        self._on_demand.drop(path)
        if linked := self._open.pop(path, None):
            linked.model.close()


def raise_error(error: ModelError) -> None:
    """An `on_error` for programs that should not go on without a model."""
    raise error


def _stamp(path: Path) -> Stamp:
    try:
        status = os.stat(path)  # noqa: PTH116 (twice as quick, on every keystroke)
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
