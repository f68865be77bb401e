"""`nextword try`: a small editor in the terminal, on the engine that the server uses."""

import asyncio
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from prompt_toolkit import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import HSplit, Layout, Window
from prompt_toolkit.layout.controls import BufferControl, FormattedTextControl
from prompt_toolkit.layout.processors import Processor, Transformation, TransformationInput
from rapidfuzz.distance import Postfix, Prefix

from nextword_lsp.complete.ghost import Occasion
from nextword_lsp.complete.offers import Offer
from nextword_lsp.engine import Change, Engine, Status
from nextword_lsp.settings import Settings
from nextword_lsp.text.buffer import Place
from nextword_lsp.text.markdown.blocks import Syntax

_NAME = "untitled"
_GREY = "fg:ansibrightblack"
_KEYS = "Tab: accept, or ask for a word   Shift+Tab: choose in the list   Ctrl+D: quit"
_FIRST_WORD = re.compile(r"\s*\S*")
_ESCAPE_SECONDS = 0.05  # how long Esc waits to see whether it began another key
_SHELL_ALT_KEYS = "#-0123456789"  # they would comment the text out, or repeat the next key


def run_prompt(settings: Settings, folders: Sequence[Path]) -> None:
    """Runs the editor until the writer quits, and then prints their text."""
    prompt = Prompt(settings, folders)
    try:
        prompt.application.run()
    finally:
        print(prompt.draft.buffer.text)  # the screen held only a part of a long one
        print(prompt.draft.engine.activity.summarize(), file=sys.stderr)
        prompt.draft.engine.shut_down()


class Draft:
    """The text, and what the engine offers at its cursor."""

    def __init__(self, engine: Engine, redraw: Callable[[], None]) -> None:
        self.engine, self._redraw = engine, redraw
        # Without the handler, a shell's keys for entering a line would clear the text.
        self.buffer = Buffer(multiline=True, accept_handler=lambda _: True)
        self.ghost = ""
        self.offers: list[Offer] = []
        self.chosen: int | None = None  # in the list
        self.has_news = True  # the engine may now offer more for the same text
        self._seen = Document()
        self._pause: asyncio.TimerHandle | None = None
        engine.open(_NAME, "", Syntax.MARKDOWN)

    def update(self) -> None:
        """Tells the engine of any edit and fetches new suggestions.

        It is called before drawing and not at each key, so that a burst of keys costs one request.
        """
        document = self.buffer.document
        if document == self._seen and not self.has_news:
            return
        if document.text != self._seen.text:
            self.engine.edit(_NAME, [_change(self._seen, document.text)])
        self._seen, self.has_news, self.chosen = document, False, None
        self.offers = self.engine.list_words(_NAME, self._cursor)
        self._find_ghost(Occasion.TYPING)
        if not self.ghost and (pause := self.engine.settings.ghost_pause / 1000):
            self._pause = asyncio.get_running_loop().call_later(pause, self._end_pause)

    def press_tab(self) -> None:
        """Accepts the chosen word or the ghost text. With neither, corrects or asks for a word."""
        self.update()
        if self.chosen is not None:
            self._pick(self.offers[self.chosen])
            self.chosen = None
        elif self.ghost:
            self.buffer.insert_text(self.ghost)
        elif correction := self.engine.correct_last_word(_NAME, self._cursor):
            self._pick(correction)
        else:
            self._find_ghost(Occasion.ASKED)

    def has_ghost(self) -> bool:
        self.update()
        return bool(self.ghost)

    def accept_word(self) -> None:
        self.buffer.insert_text(_FIRST_WORD.findall(self.ghost)[0])

    def choose_next(self) -> None:
        self.update()
        if self.offers:
            self.chosen = 0 if self.chosen is None else (self.chosen + 1) % len(self.offers)

    def dismiss(self) -> None:
        self.update()
        self._clear_ghost()
        self.chosen = None

    @property
    def _cursor(self) -> Place:
        return _place(self._seen, self._seen.cursor_position)

    def _pick(self, offer: Offer) -> None:
        self.buffer.delete_before_cursor(len(offer.replaced))
        self.buffer.delete(len(offer.replaced_after))
        self.buffer.insert_text(offer.inserted)

    def _end_pause(self) -> None:
        self._find_ghost(Occasion.PAUSED)
        if self.ghost:
            self.engine.keep_ghost(_NAME, self._cursor, self.ghost)
            self._redraw()

    def _find_ghost(self, occasion: Occasion) -> None:
        self._clear_ghost()
        if self._seen.is_cursor_at_the_end_of_line:  # the only place where it is drawn
            self.ghost = self.engine.ghost_text(_NAME, self._cursor, occasion)

    def _clear_ghost(self) -> None:
        self.ghost = ""
        if self._pause:
            self._pause.cancel()


def _change(before: Document, text: str) -> Change:
    """Returns the smallest single edit that turns `before` into `text`."""
    old = before.text
    start = Prefix.similarity(old, text)
    kept = Postfix.similarity(old[start:], text[start:])
    return (_place(before, start), _place(before, len(old) - kept)), text[start : len(text) - kept]


def _place(document: Document, offset: int) -> Place:
    return Place(*document.translate_index_to_position(offset))


class Prompt:
    """The terminal application. It draws a `Draft`, and is the engine's observer."""

    def __init__(self, settings: Settings, folders: Sequence[Path]) -> None:
        self._message = self._model = self._progress = ""
        engine = Engine(self)
        self.draft = Draft(engine, lambda: self.application.invalidate())
        self.application = Application[None](
            self._lay_out(),
            key_bindings=self._bind_keys(),
            before_render=lambda _: self.draft.update(),
            erase_when_done=True,
        )
        self.application.ttimeoutlen = self.application.timeoutlen = _ESCAPE_SECONDS
        engine.configure(settings, folders)

    def warn(self, message: str) -> None:
        self._message = message
        self.application.invalidate()

    notice = warn

    def status(self, status: Status) -> None:
        model = "the shipped model" if status.model == "shipped" else Path(status.model).name
        self._model = f"Using {model} and the network." if status.neural else f"Using {model}."
        self.application.invalidate()

    def progress(self, share: float | None) -> None:
        self._progress = "" if share is None else f" Reading: {share:.0%}"
        if share is None:
            self.draft.has_news = True
        self.application.invalidate()

    def _lay_out(self) -> Layout:
        text = BufferControl(self.draft.buffer, input_processors=[_GhostText(self.draft)])
        below = Window(FormattedTextControl(self._describe), wrap_lines=True, dont_extend_height=True)
        writing = Window(text, wrap_lines=True, dont_extend_height=True, get_line_prefix=lambda *_: "> ")
        return Layout(HSplit([writing, below, Window(height=0)]))

    def _describe(self) -> StyleAndTextTuples:
        parts: StyleAndTextTuples = [("", "\n ")]
        for number, offer in enumerate(self.draft.offers):
            parts.append(("reverse" if number == self.draft.chosen else "fg:ansicyan", f" {offer.word} "))
        parts.append((_GREY, f"\n\n  {_KEYS}\n  {self._model}{self._progress}"))
        if self._message:
            parts.append(("fg:ansiyellow", f"\n  {self._message}"))
        return parts

    def _bind_keys(self) -> KeyBindings:
        keys, draft = KeyBindings(), self.draft
        keys.add("tab")(lambda _: draft.press_tab())
        keys.add("c-right", filter=Condition(draft.has_ghost))(lambda _: draft.accept_word())
        keys.add("escape")(lambda _: draft.dismiss())
        # Alt and a key come as Esc and that key. The usual ones, such as Alt+B, are bound already.
        for key in (Keys.Any, *_SHELL_ALT_KEYS):
            keys.add("escape", key)(self._press_alt)
        keys.add("c-z", save_before=lambda _: False)(lambda _: draft.buffer.undo())
        for key in ("s-tab", "c-space"):
            keys.add(key)(lambda _: draft.choose_next())
        for key in ("c-c", "c-d"):
            keys.add(key)(lambda event: event.app.exit())
        return keys

    def _press_alt(self, event: KeyPressEvent) -> None:
        """Handles Esc followed by a key, which is also how a terminal sends Alt with that key.

        A character is dropped. A control key, such as Ctrl+D, was pressed just after Esc, so it is passed on.
        """
        self.draft.dismiss()
        if isinstance((press := event.key_sequence[-1]).key, Keys):
            event.key_processor.feed(press, first=True)


class _GhostText(Processor):
    """A prompt_toolkit processor that draws the ghost text at the end of the cursor's line."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft

    def apply_transformation(self, line: TransformationInput) -> Transformation:
        is_hidden = self._draft.chosen is not None  # Tab would take that word
        if is_hidden or line.lineno != line.document.cursor_position_row:
            return Transformation(line.fragments)
        return Transformation([*line.fragments, (_GREY, self._draft.ghost)])
