"""Keeps usable models at hand, whatever happens to their files, and opens a language's when it is written."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from nextword_lsp.languages.blend import Blend, blend_for
from nextword_lsp.languages.linked import LinkedModel
from nextword_lsp.languages.location import is_shipped, shipped_model, user_model
from nextword_lsp.languages.names import ENGLISH
from nextword_lsp.languages.signs import TOKENS_ASKED, languages_in
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.model.reader import Model, ModelError

Stamp = tuple[int, ...] | None


class Models:
    def __init__(self, lexicon: Lexicon, on_error: Callable[[ModelError], None]) -> None:
        """`on_error` hears once of each model that cannot be used."""
        self._lexicon, self._on_error = lexicon, on_error
        self._stamps: dict[Path, Stamp] = {}  # of the user's own files
        self._optional: Path | None = None  # is used if it exists
        self._shipped: dict[str, Path] = {}  # by language. The first is always open
        self._open: dict[Path, LinkedModel] = {}
        self.errors: dict[Path, ModelError] = {}
        self.always_open: list[LinkedModel] = []

    def choose(self, own: Sequence[Path], languages: Sequence[str]) -> None:
        """Without models of their own, a user gets the one in their data folder, if there is one."""
        self._optional = None if own else user_model()
        self._stamps = {path: self._stamps.get(path, ()) for path in own or [user_model()]}
        english_first = sorted(languages, key=lambda code: code != ENGLISH)
        self._shipped = {code: shipped_model(code) for code in english_first}
        for path in {*self._open, *self.errors} - {*self._stamps, *self._shipped.values()}:
            self._close(path)
            self.errors.pop(path, None)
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

    def blend(self, cursor: Cursor) -> Blend:
        """There must be a model that is always open."""
        tokens, written = cursor.tokens, []
        if len(self._shipped) > 1:
            words = list(map(self._lexicon.folded, tokens[-TOKENS_ASKED:].words().tolist()))
            written = sorted(languages_in(words) & self._shipped.keys())
        models = [*self.always_open, *filter(None, [self._get(self._shipped[code]) for code in written])]
        blend = blend_for(list(dict.fromkeys(models)), tokens, self._lexicon)
        return blend._replace(is_unknown_language=all(model.is_foreign(tokens) for model in blend.models))

    def _gather(self) -> None:
        first = [self._get(path) for path in [*self._shipped.values()][:1]]
        self.always_open = list(dict.fromkeys(filter(None, [*first, *map(self._open.get, self._stamps)])))

    def _get(self, shipped: Path) -> LinkedModel | None:
        if shipped not in self._open and shipped not in self.errors:
            self._try(shipped)
        return self._open.get(shipped)

    def _try(self, path: Path) -> None:
        try:
            model = Model(path, may_be_replaced=not is_shipped(path))
            with model.reporting_damage():
                self._open[path] = LinkedModel(model, self._lexicon)
            self.errors.pop(path, None)
        except ModelError as error:
            self._fail(error)

    def _fail(self, error: ModelError) -> None:
        self._close(error.path)
        is_news, self.errors[error.path] = error.path not in self.errors, error
        if is_news:
            self._on_error(error)

    def _close(self, path: Path) -> None:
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
