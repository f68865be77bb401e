"""Manages the open n-gram models, and chooses the mixture of them for the word at a cursor.

The writer's own models and the first shipped one are always open. The language estimate decides which of the
other shipped models join them, and with what weight. A model whose file changes is opened again, and one that
is damaged is reported once and then left out.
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
from nextword_lsp.languages.on_demand import OnDemandModels
from nextword_lsp.languages.profiles import shipped_profiles
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.model.reader import ModelError
from nextword_lsp.text.tokens import fold

# Identifies one version of a file. It is None if the file is missing, and empty before the first check.
Stamp = tuple[int, ...] | None

# From this probability of its language, a model starts to open in the background.
_PROBABILITY_TO_OPEN = 0.12
# From this probability of its language, a model joins the mixture.
_PROBABILITY_TO_USE = 0.2
# Above this probability, the text counts as being in a language that has no model. It is more than a half,
# because a false alarm costs the writer most suggestions.
_UNKNOWN_THRESHOLD = 0.7
# Extra weight for the first shipped model, usually English, and for the model of the text's main language,
# because any sentence may borrow words from those.
_LOANWORD_WEIGHT = 0.02
# The word being typed can change the mixture once it has this many letters, if they leave the expected
# language less than this probability. The likeliest language then gets this fixed weight, so that the
# following letters can share one cached prediction.
_LEAST_LETTERS = 4
_RULED_OUT_PROBABILITY = 0.25
_TYPED_LANGUAGE_WEIGHT = 0.8
_SAMPLED_CHARACTERS = 120  # How much of a newly opened document is read to guess its language.
# Both are numbers of words. Each word takes about 250 bytes, and adds a little time to every keystroke.
_LARGE_LEXICON = 350_000
_MOST_UNUSED_WORDS = 30_000


class Models:
    """The writer's own models and the shipped models of the chosen languages."""

    def __init__(self, lexicon: Lexicon, on_error: Callable[[ModelError], None]) -> None:
        """`on_error` is called once for each model that cannot be used."""
        self._lexicon, self._on_error = lexicon, on_error
        self._stamps: dict[Path, Stamp] = {}  # Its keys are the files of the writer's own models.
        self._optional_path: Path | None = None  # An own model whose absence is not an error.
        self._shipped: dict[str, Path] = {}  # By language code. The first is always open.
        self._open: dict[Path, LinkedModel] = {}
        self._on_demand = OnDemandModels(lexicon)
        self._own: list[LinkedModel] = []
        self._estimator: LanguageEstimator | None = None  # It is made when it is first needed.
        self.errors: dict[Path, ModelError] = {}
        self.always_open: list[LinkedModel] = []

    def choose(self, own: Sequence[Path], languages: Sequence[str]) -> None:
        """Sets the files of the writer's own models, and the languages whose shipped models may be used.

        If `own` is empty, the model in the user's data folder is used, if there is one.
        """
        self._optional_path = None if own else user_model()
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
        self._update_always_open()

    def follow_files(self) -> bool:
        """Opens the writer's own models again if their files have changed, and returns whether any had.

        It is called on each keystroke, which costs less than a thread that wakes up to watch the files.
        """
        has_changed = False
        for path, old in self._stamps.items():
            if (stamp := _stamp(path)) != old:
                self._stamps[path], has_changed = stamp, True
                self._close(path)
                if stamp or path != self._optional_path:
                    self._try_to_open(path)
                else:
                    self.errors.pop(path, None)
        if has_changed:
            self._update_always_open()
        return has_changed

    def reject(self, error: ModelError) -> None:
        """Stops using a model that has turned out to be damaged, until its file changes."""
        self._fail(error)
        self._update_always_open()

    def mixture(self, cursor: Cursor) -> Mixture:
        """Returns the models and weights for the word at the cursor.

        `always_open` must not be empty. If this raises `ModelError`, pass the error to `reject`.
        """
        estimator = self._get_estimator()
        languages, unknown, main_language = estimator.at(cursor) if estimator else Estimate({}, 0, "")
        if cursor.language:
            languages = {code: share * (1 - _TYPED_LANGUAGE_WEIGHT) for code, share in languages.items()}
            languages[cursor.language] = languages.get(cursor.language, 0) + _TYPED_LANGUAGE_WEIGHT
            unknown = 0
        shipped: dict[LinkedModel, float] = {}
        if self.always_open[0] not in self._own:
            shipped[self.always_open[0]] = languages.get(next(iter(self._shipped)), 0) + _LOANWORD_WEIGHT
        for code in dict.fromkeys([*languages, main_language]):
            probability, is_main = languages.get(code, 0), code == main_language
            if (is_main or probability >= _PROBABILITY_TO_USE) and (path := self._on_demand_path(code)):
                shipped[self._on_demand.get(path)] = probability + _LOANWORD_WEIGHT * is_main
        self._prepare(languages)
        self._on_demand.drop_unused(in_use=[self._shipped.get(code) for code in [*languages, main_language]])
        return Mixture(*weigh(shipped, self._own, cursor), unknown > _UNKNOWN_THRESHOLD, estimator)

    def with_language(self, cursor: Cursor) -> Cursor:
        """Sets a cursor's `language` if its typed letters clearly contradict the language of the text before.

        All the keystrokes of a word share one cached prediction, unless their cursors differ in this field.
        """
        if len(cursor.typed) < _LEAST_LETTERS or cursor.language or not (estimator := self._get_estimator()):
            return cursor
        if not (estimate := estimator.with_letters(cursor)):
            return cursor
        self._prepare(estimate.languages)
        is_ruled_out = estimate.languages.get(estimator.at(cursor).likeliest, 0) < _RULED_OUT_PROBABILITY
        if is_ruled_out and estimate.unknown <= _UNKNOWN_THRESHOLD and self._usable_path(estimate.likeliest):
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
        """Starts to open the models of those languages that are probable enough."""
        for code, probability in languages.items():
            if probability >= _PROBABILITY_TO_OPEN and (path := self._on_demand_path(code)):
                self._on_demand.prepare(path)

    def _get_estimator(self) -> LanguageEstimator | None:
        """Returns None if the profiles are damaged. Then only the models that are always open are used."""
        if not self._estimator and PROFILES not in self.errors:
            codes = list(filter(self._usable_path, self._shipped))
            self._estimator = LanguageEstimator(shipped_profiles(), self._lexicon, codes, self._own)
        return self._estimator

    def _on_demand_path(self, code: str) -> Path | None:
        """Returns the path of a language's shipped model, if it is usable and is opened on demand."""
        return None if code == next(iter(self._shipped), "") else self._usable_path(code)

    def _usable_path(self, code: str) -> Path | None:
        """Returns the path of a language's shipped model, if it is chosen and not known to be damaged."""
        path = self._shipped.get(code)
        return None if path in self.errors or path in self._stamps else path

    def _update_always_open(self) -> None:
        """Brings `always_open` up to date after a change, and discards the estimator that depended on it."""
        first = [path for path in [*self._shipped.values()][:1] if path not in self._stamps]
        if first and first[0] not in self._open and first[0] not in self.errors:
            self._try_to_open(first[0])
        self._own = list(filter(None, map(self._open.get, self._stamps)))
        self.always_open = [*filter(None, map(self._open.get, first)), *self._own]
        self._estimator = None

    def _try_to_open(self, path: Path) -> None:
        try:
            self._open[path] = open_linked(path, self._lexicon)
            self.errors.pop(path, None)
        except ModelError as error:
            self._fail(error)

    def _fail(self, error: ModelError) -> None:
        """Closes a model that cannot be used, and reports the error unless it was already known."""
        self._close(error.path)
        is_new = error.path not in self.errors
        self.errors[error.path] = copy(error)  # A copy has no traceback, whose frames would hold the indexes.
        if is_new:
            self._on_error(error)

    def _close(self, path: Path) -> None:
        self._on_demand.drop(path)
        if linked := self._open.pop(path, None):
            linked.model.close()


def raise_error(error: ModelError) -> None:
    """Serves as `on_error` for programs that should not go on without a model."""
    raise error


def _stamp(path: Path) -> Stamp:
    try:
        status = os.stat(path)  # noqa: PTH116 (It is twice as fast, and runs on every keystroke.)
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
