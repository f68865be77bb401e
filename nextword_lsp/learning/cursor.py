"""A cursor, with all that suggestions there depend on. Serving and training both start from one."""

import re
from copy import copy
from functools import cached_property

import numpy as np

from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.library import Learned
from nextword_lsp.learning.packed import Tokens
from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.text.prose import Split, State, read_prose, split_prose
from nextword_lsp.text.tokens import BOUNDARY_MARK, UNKNOWN, fold, split_chunk
from nextword_lsp.text.typing import ANY_TEXT, WORD_GOES_ON, find_word_start

RECENT_TOKENS = 2000
_LONGEST_CONTEXT = 6
_LONGEST_PLAIN = 20
_PLAIN_START = re.compile(r"[\w,.;:?] (?:[A-Za-z][a-z]*)?")  # no markup can open, and no block start, here
_NEXT_WORDS = 200  # characters of the row below


class Cursor:
    """A document makes one for each sentence. `at` puts a copy of it in a row."""

    # Set by `at`.
    before: str  # the row up to the cursor
    after: str
    prose_before: str
    prose_after: str
    verbatim_before: str  # as written, but for what must not be repeated
    term: str  # the start of the inline code, wiki link, @name or #tag at the cursor, with its opener
    is_hidden: bool  # what is typed here is a secret
    learned: Learned | None  # None if nothing may be learned here
    takes_word: bool  # whether a word can be offered. If not, the following are empty
    typed: str  # the word so far, normalized
    written: str  # the same, as it stands in the text
    needs_space: bool  # it touches punctuation that a word does not follow directly
    lead: str  # the row's prose before the run of characters that the word is in
    joined: tuple[str, ...]  # the tokens of that run before the word
    line: str  # verbatim: the row up to the word

    def __init__(
        self,
        lexicon: Lexicon,
        learned: Learned | None,
        state: State,
        tokens_above: Tokens,
        above: str,
        below: str,
        apostrophe: str,
    ) -> None:
        """`state` is that before the row. `above` is verbatim, and `below` is the next row."""
        self.lexicon, self.above = lexicon, above
        self._learned, self._state, self._tokens_above = learned, state, tokens_above
        self._below, self._apostrophe = below, apostrophe

    def at(self, before: str, after: str, split: Split | None = None) -> "Cursor | None":
        """None where nothing should be offered. `split` saves reading the row again."""
        if not (split := split or split_prose(before + after, len(before), self._state)):
            return None
        new = Cursor(
            self.lexicon,
            self._learned,
            self._state,
            self._tokens_above,
            self.above,
            self._below,
            self._apostrophe,
        )
        new.before, new.after, new.prose_before, new.prose_after = before, after, split.before, split.after
        new.verbatim_before, new.term, new.is_hidden = split.verbatim_before, split.term, split.is_hidden
        new.learned = None if split.is_hidden else self._learned
        start = None if split.term or WORD_GOES_ON.match(after) else find_word_start(before, split.before)
        new.takes_word = start is not None
        new.lead, new.joined, new.typed, new.written, new.needs_space = start or ("", (), "", "", False)
        new.line = split.verbatim_before.removesuffix(new.written) + " " * new.needs_space
        return new

    def after_typing(self, text: str) -> "Cursor | None":
        if not text:
            return self
        return self.within_word(text) or self.at(self.before + text, self.after)

    def within_word(self, letters: str) -> "Cursor | None":
        """After more small letters of a plain word, what was found still holds. None for other text."""
        typed = self.typed + letters
        if not (
            self._is_plain
            and letters.isalpha()
            and letters.islower()
            and letters.isascii()
            and len(typed) < _LONGEST_PLAIN
        ):
            return None
        new = Cursor.__new__(Cursor)
        vars(new).update(vars(self), typed=typed, written=typed)
        vars(new).pop("at_next_word", None)
        new.before += letters
        new.prose_before += letters
        new.verbatim_before += letters
        return new

    @cached_property
    def _is_plain(self) -> bool:
        if not self.takes_word or self.joined or self.needs_space or self.written != self.typed:
            return False
        return bool(_PLAIN_START.fullmatch(self.before, max(0, len(self.before) - len(self.typed) - 2)))

    @cached_property
    def at_next_word(self) -> "Cursor | None":
        """Where another word would start: here, or after a space."""
        if self.takes_word and not self.typed and not self.needs_space:
            return copy(self)  # not itself, which would keep it and its indexes in a cycle
        moved = self.after_typing(" ")
        return moved if moved and moved.takes_word else None

    @property
    def context(self) -> object:
        """Equal for two cursors if the same text leads up to their words, as for each letter of one word."""
        return self.learned, self._tokens_above, self.above, self.lead, self.joined, self.line

    @cached_property
    def tokens(self) -> Tokens:
        """The last ones before the word. Never empty."""
        lexicon = self.lexicon
        if self.is_hidden:
            # A secret must not enter the lexicon, and a model could make nothing of it anyway.
            forms = [form for chunk in self.lead.split() for form in split_chunk(chunk)] + [*self.joined]
            in_row = lexicon.encode_forms([UNKNOWN if lexicon.find(fold(f)) is None else f for f in forms])
        else:
            in_row = lexicon.encode(self.lead) + lexicon.encode_forms(self.joined)
        return (self._tokens_above + in_row)[-RECENT_TOKENS:] or lexicon.encode(BOUNDARY_MARK)

    @cached_property
    def last_words(self) -> list[int]:
        """As many of those as an n-gram reaches."""
        return [word for word, _ in self.tokens[-_LONGEST_CONTEXT:].pairs()]

    def uses(self, word: int) -> int:
        """How often the writer has used a word."""
        if not self.learned:
            return 0
        here = max(self.learned.document.count(word)[0], len(self.recent_uses(word)))
        return here + self.learned.workspace.count(word)[0]

    @cached_property
    def all_uses(self) -> Floats:
        """The same for every word, by its number. The last is a zero, and stands for any higher number."""
        uses = np.bincount(self.tokens.words(), minlength=len(self.lexicon) + 1).astype(np.float32)
        if not self.learned:
            return 0 * uses
        here, elsewhere = (library.counts.uses for library in self.learned)
        np.maximum(uses[: len(here)], here, out=uses[: len(here)])
        uses[: len(elsewhere)] += elsewhere
        return uses

    def recent_uses(self, word: int) -> Ints:
        """Where it is among the tokens. The document's library lacks those of this sentence."""
        places: Ints = (self._recent_words == word).nonzero()[0]
        return places

    @cached_property
    def _recent_words(self) -> Ints:
        return self.tokens.words()

    @property
    def following(self) -> str:
        """The prose after the cursor, as far as the next line of its paragraph."""
        if not self._below:
            return self.prose_after
        state = read_prose(self.before + self.after, self._state).after
        return f"{self.prose_after} {read_prose(self._below[:_NEXT_WORDS], state).prose}"

    @property
    def is_bare(self) -> bool:
        """Whether its line or table cell has no text yet. Tab then indents, or moves on."""
        return not (self.term or ANY_TEXT.search(self.prose_before.rpartition("|")[2]))

    def restyle(self, text: str) -> str:
        """With the kind of apostrophe that this writer uses."""
        if "'" not in text:
            return text
        last = max("’'", key=self.before.rfind)
        return text.replace("'", last if last in self.before else self._apostrophe or "'")
