"""A cursor, with all that suggestions there depend on. Training and serving both make contexts here."""

from functools import cached_property

from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.library import Learned, Library
from nextword_lsp.learning.sight import RECENT_TOKENS, Sight
from nextword_lsp.ranking.context import Context
from nextword_lsp.text.cursor import Cursor, read_cursor
from nextword_lsp.text.prose import split_prose
from nextword_lsp.text.tokens import BOUNDARY_MARK, UNKNOWN, fold, split_chunk


class Spot:
    def __init__(self, lexicon: Lexicon, sight: Sight, workspace: Library | None) -> None:
        """Without a workspace, even an empty one, nothing is learned."""
        self._lexicon, self._sight, self._workspace = lexicon, sight, workspace
        self.split, self.above = sight.split, sight.surroundings.above
        self.cursor: Cursor | None = read_cursor(sight.text, sight.offset, sight.split)
        is_hidden = sight.split.is_hidden
        self.learned = Learned(sight.surroundings.library, workspace) if workspace and not is_hidden else None

    @property
    def before(self) -> str:
        """The row up to the cursor."""
        return self._sight.text[: self._sight.offset]

    @property
    def after(self) -> str:
        return self._sight.text[self._sight.offset :]

    @property
    def following(self) -> str:
        """The prose after the cursor, as far as the next line of its paragraph."""
        return f"{self.split.after} {self._sight.next_prose}"

    @cached_property
    def context(self) -> Context:
        """Of the word at the cursor."""
        cursor, lexicon = self.cursor, self._lexicon
        assert cursor, "no word can stand here"
        tokens = self._sight.surroundings.recent
        if self.split.is_hidden:
            # A secret must not enter the lexicon, and the model could make nothing of it anyway.
            forms = [form for chunk in cursor.lead.split() for form in split_chunk(chunk)] + list(
                cursor.joined
            )
            tokens += lexicon.encode_forms(
                [UNKNOWN if lexicon.find(fold(form)) is None else form for form in forms]
            )
        else:
            tokens += lexicon.encode(cursor.lead) + lexicon.encode_forms(cursor.joined)
        line = self.split.verbatim_before.removesuffix(cursor.written) + " " * cursor.needs_space
        return Context(
            tokens[-RECENT_TOKENS:] or lexicon.encode(BOUNDARY_MARK), self.above, line, self.learned
        )

    def after_typing(self, text: str) -> "Spot | None":
        """The spot that the writer reaches by typing this. None if nothing should be offered there."""
        if not text:
            return self
        return self._moved(self.before + text + self.after, len(text))

    def after_passing(self, characters: int) -> "Spot | None":
        """The spot further along the same row."""
        return self._moved(self._sight.text, characters)

    def at_next_word(self) -> "tuple[str, Spot] | None":
        """The space that is needed before another word, if any, and the spot after it."""
        if self.cursor and not self.cursor.typed and not self.cursor.needs_space:
            return "", self
        spot = self.after_typing(" ")
        return (" ", spot) if spot and spot.cursor else None

    def restyle(self, text: str) -> str:
        """With the kind of apostrophe that this writer uses."""
        if "'" not in text:
            return text
        near = self.before[max(self.before.rfind("'"), self.before.rfind("’")) :]
        style = near[0] if near.startswith(("'", "’")) else self._sight.surroundings.apostrophe
        return text.replace("'", style or "'")

    def _moved(self, row: str, characters: int) -> "Spot | None":
        offset = self._sight.offset + characters
        if not (split := split_prose(row, offset, self._sight.state)):
            return None
        sight = self._sight._replace(text=row, offset=offset, split=split)
        return Spot(self._lexicon, sight, self._workspace)
