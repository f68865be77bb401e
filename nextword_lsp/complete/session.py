"""Ghost text over time: what is showing, and what the writer's last edit means for the next suggestion.

`GhostWriter` depends on the text alone. Everything that depends on how the text came about is here.
"""

from typing import NamedTuple

from nextword_lsp.activity import Activity
from nextword_lsp.complete.context import Context
from nextword_lsp.complete.explanation import explain_silence
from nextword_lsp.complete.ghost import GhostWriter, Occasion
from nextword_lsp.complete.recent_keys import ShownGhost
from nextword_lsp.complete.worth import prices_for
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.settings import Settings
from nextword_lsp.text.buffer import Place


class LastEdit(NamedTuple):
    """What a document's latest edit means for ghost text."""

    deleted_at: Place | None = None  # if it only removed text
    has_stray_cursors: bool = False  # several cursors typed it, in different words


class GhostSession:
    """The state of ghost text between requests. One serves all documents, as only one ghost shows at once."""

    def __init__(self, activity: Activity) -> None:
        self.settings = Settings()
        self.last_edits: dict[str, LastEdit] = {}  # for each open document
        self._activity, self._writer = activity, GhostWriter()
        self._shown: ShownGhost | None = None

    def reset(self, settings: Settings) -> None:
        """Forgets what is shown and drafted. Call it when the settings or the models have changed."""
        self.settings, self._shown = settings, None
        self._writer.forget()

    def forget_draft(self) -> None:
        self._writer.forget()

    def why_off(self, document: str) -> str:
        """Returns a sentence that says why a whole document has no ghost text, or "" if it may have some."""
        if self.settings.mode != "ghost":
            return f'There is no ghost text, because nextword.mode is "{self.settings.mode}".'
        if self.last_edits[document].has_stray_cursors:
            return "Several cursors stand in different words, and ghost text for one would garble the others."
        return ""

    def ghost_text(self, context: Context, document: str, place: Place, occasion: Occasion) -> str:
        """Returns the rest of the ghost text that is being typed through, or else new text.

        Text for a pause is computed ahead and may never be shown, so it is remembered only after `keep`.
        """
        if self._shown and (rest := self._shown.rest(context.cursor)):
            return rest
        self._shown = None
        # A writer who is deleting would mostly be offered the very letters that they are taking away.
        if occasion is Occasion.TYPING and self._is_deleting(document, place):
            return ""
        text = self._write(context, occasion)
        if text and occasion is not Occasion.PAUSED:
            self._shown = ShownGhost(context.cursor, text, was_awaited=occasion is Occasion.ASKED)
        return text

    def keep(self, cursor: Cursor, text: str) -> None:
        """Records that ghost text for a pause has been shown, so that it stays while it is typed through."""
        self._shown = ShownGhost(cursor, text, was_awaited=True)

    def explain(self, context: Context, document: str, place: Place) -> str:
        """Returns a sentence that says what is suggested at the cursor, or why nothing is."""
        if self.settings.ghost_confidence >= 1:
            return "Ghost text comes only when you ask for it, because nextword.ghostConfidence is 1."
        if text := self._write(context, Occasion.TYPING).strip():
            if self._is_deleting(document, place):
                return f'You have just deleted text, so "{text}" waits for a letter or a pause.'
            return f'There is a suggestion here: "{text}".'
        if self.settings.ghost_pause and (text := self._write(context, Occasion.PAUSED).strip()):
            return f'At your speed, "{text}" is not worth a look, so it shows only when you pause.'
        return explain_silence(context)

    def _is_deleting(self, document: str, place: Place) -> bool:
        return self.last_edits[document].deleted_at == place

    def _write(self, context: Context, occasion: Occasion) -> str:
        setting = self.settings.typing_speed
        speed = self._activity.speed.words_a_minute if setting == "auto" else setting
        prices = prices_for(speed, self.settings.ghost_confidence, is_paused=occasion is not Occasion.TYPING)
        return self._writer.ghost_text(context, prices, occasion)
