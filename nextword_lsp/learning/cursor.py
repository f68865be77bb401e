"""A cursor and the text around it: the input of every suggestion, in the server and in training alike."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.packed import Tokens
from nextword_lsp.learning.segmented_index import Learned
from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.text.prose import Split, State, read_prose, split_prose
from nextword_lsp.text.tokens import BOUNDARY_MARK, UNKNOWN, fold, split_chunk
from nextword_lsp.text.typing import ANY_TEXT, WORD_GOES_ON, find_word_start

RECENT_TOKENS = 2000
_LONGEST_CONTEXT = 6
_LONGEST_PLAIN = 20
_PLAIN_START = re.compile(r"[\w,.;:?] (?:[A-Za-z][a-z]*)?")  # no markup can open, and no block start, here
_NEXT_WORDS = 200  # characters of the row below


@dataclass(frozen=True, eq=False)
class Surroundings:
    """What lies outside the sentence that is being typed.

    The document makes a new one whenever any of it changes, so caches can compare it by identity.
    """

    lexicon: Lexicon
    learned: Learned | None  # None if nothing may be learned
    state: State  # of the Markdown reader, before the row
    tokens_above: Tokens
    above: str  # verbatim
    below: str  # the next row
    apostrophe: str  # the writer's style, or "" if the text gives no hint

    def cursor(self, before: str, after: str, split: Split | None = None) -> "Cursor | None":
        """None where nothing should be offered. Giving `split` saves reading the row again."""
        if not (split := split or split_prose(before + after, len(before), self.state)):
            return None
        start = None if split.term or WORD_GOES_ON.match(after) else find_word_start(before, split.before)
        lead, joined, typed, written, needs_space = start or ("", (), "", "", False)
        return Cursor(
            surroundings=self,
            before=before,
            after=after,
            prose_before=split.before,
            prose_after=split.after,
            verbatim_before=split.verbatim_before,
            term=split.term,
            is_hidden=split.is_hidden,
            takes_word=start is not None,
            typed=typed,
            written=written,
            needs_space=needs_space,
            lead=lead,
            joined=joined,
            line=split.verbatim_before.removesuffix(written) + " " * needs_space,
        )


@dataclass(frozen=True, eq=False)
class Cursor:
    """A position in a row of prose. Typing makes a new cursor, and never changes this one."""

    surroundings: Surroundings
    before: str  # the row up to the cursor
    after: str
    prose_before: str
    prose_after: str
    verbatim_before: str  # as written, but for what must not be repeated
    term: str  # the start of the inline code, wiki link, @name or #tag at the cursor, with its opener
    is_hidden: bool  # what is typed here is a secret
    takes_word: bool  # whether a word can be offered. If not, the next five are empty
    typed: str  # the word so far, normalized
    written: str  # the same, as it stands in the text
    needs_space: bool  # it touches punctuation that a word does not follow directly
    lead: str  # the row's prose before the run of characters that the word is in
    joined: tuple[str, ...]  # the tokens of that run before the word
    line: str  # verbatim: the row up to the word
    language: str = ""  # the code of the language that `typed` shows, if the text before it suggests another

    @property
    def lexicon(self) -> Lexicon:
        return self.surroundings.lexicon

    @property
    def above(self) -> str:
        return self.surroundings.above

    @cached_property
    def learned(self) -> Learned | None:
        """The writer's own text. None where it must not be used, as inside a secret."""
        return None if self.is_hidden else self.surroundings.learned

    @property
    def word_start(self) -> object:
        """A cache key that is equal for all the cursors within one word."""
        return self.surroundings, self.is_hidden, self.term, self.lead, self.joined, self.line, self.language

    def at(self, before: str, after: str) -> "Cursor | None":
        """A cursor in another version of this row."""
        return self.surroundings.cursor(before, after)

    def after_typing(self, text: str) -> "Cursor | None":
        if not text:
            return self
        return self.within_word(text) or self.at(self.before + text, self.after)

    def within_word(self, letters: str) -> "Cursor | None":
        """The fast path for more lower-case letters of a plain word, which cannot change the row's markup.

        Returns None for any other text.
        """
        typed = self.typed + letters
        are_plain = letters.isascii() and letters.isalpha() and letters.islower()
        if not (are_plain and len(typed) < _LONGEST_PLAIN and self._is_plain):
            return None
        return replace(
            self,
            before=self.before + letters,
            prose_before=self.prose_before + letters,
            verbatim_before=self.verbatim_before + letters,
            typed=typed,
            written=typed,
        )

    @cached_property
    def _is_plain(self) -> bool:
        if not self.takes_word or self.joined or self.needs_space or self.written != self.typed:
            return False
        return bool(_PLAIN_START.fullmatch(self.before, max(0, len(self.before) - len(self.typed) - 2)))

    @property
    def at_next_word(self) -> "Cursor | None":
        """Where another word would start: here, or after a space."""
        is_at_start = self.takes_word and not self.typed and not self.needs_space
        return self if is_at_start else self._after_space

    @cached_property
    def _after_space(self) -> "Cursor | None":
        moved = self.after_typing(" ")
        return moved if moved and moved.takes_word else None

    @cached_property
    def tokens(self) -> Tokens:
        """The last ones before the word. Never empty."""
        tokens = (self.surroundings.tokens_above + self.tokens_in_row)[-RECENT_TOKENS:]
        return tokens or self.lexicon.encode(BOUNDARY_MARK)

    @cached_property
    def tokens_in_row(self) -> Tokens:
        """Those of the cursor's row that come before the word."""
        lexicon = self.lexicon
        if not self.is_hidden:
            return lexicon.encode(self.lead) + lexicon.encode_forms(self.joined)
        # A secret must not enter the lexicon, and a model could make nothing of it anyway.
        forms = [form for chunk in self.lead.split() for form in split_chunk(chunk)] + [*self.joined]
        return lexicon.encode_forms([UNKNOWN if lexicon.find(fold(f)) is None else f for f in forms])

    @cached_property
    def last_words(self) -> list[int]:
        """As many of the tokens before the word as an n-gram reaches."""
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
        here, elsewhere = (index.counts.uses for index in self.learned)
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

    @cached_property
    def following(self) -> str:
        """The prose after the cursor, as far as the next line of its paragraph."""
        if not (below := self.surroundings.below):
            return self.prose_after
        state = read_prose(self.before + self.after, self.surroundings.state).after
        return f"{self.prose_after} {read_prose(below[:_NEXT_WORDS], state).prose}"

    @property
    def is_bare(self) -> bool:
        """Whether its line or table cell has no text yet. Tab then indents, or moves on."""
        return not (self.term or ANY_TEXT.search(self.prose_before.rpartition("|")[2]))

    def restyle(self, text: str) -> str:
        """With the kind of apostrophe that this writer uses."""
        if "'" not in text:
            return text
        last = max("’'", key=self.before.rfind)
        return text.replace("'", last if last in self.before else self.surroundings.apostrophe or "'")
