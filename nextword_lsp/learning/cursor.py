"""Defines the cursor and the text around it: the input of every suggestion, in the server and in training.

`Document` makes the cursors. Text comes in two forms here. "Prose" has Markdown syntax and secrets removed or
replaced by marks, and is what gets tokenized. "Verbatim" text is as written, with only what must not be
repeated masked.
"""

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

# The number of tokens before the cursor that the sources of recent words and repeats can see.
RECENT_TOKENS = 2000
# The longest context of any n-gram, in tokens.
_LONGEST_CONTEXT = 6
# A word of this many letters leaves the fast path of `within_word`, and its row is parsed again.
_LONGEST_PLAIN = 20
# Matches a word in mid-line after a space, where more letters can neither open markup nor start a block.
_PLAIN_START = re.compile(r"[\w,.;:?] (?:[A-Za-z][a-z]*)?")
_NEXT_WORDS = 200  # How many characters of the next row count as the text after the cursor.


@dataclass(frozen=True, eq=False)
class Surroundings:
    """The context outside the sentence that is being typed.

    The document makes a new one whenever any of it changes, so caches can compare it by identity.
    """

    lexicon: Lexicon
    learned: Learned | None  # The indexes of the writer's text, or None if learning is off.
    state: State  # The Markdown scanner's state at the start of the row.
    tokens_above: Tokens
    above: str  # verbatim
    below: str  # the next row
    apostrophe: str  # The writer's apostrophe, straight or curly, or "" if the text gives no hint.

    def cursor(self, before: str, after: str, split: Split | None = None) -> "Cursor | None":
        """Returns the cursor between two halves of a row, or None where nothing should be offered.

        A caller that has already parsed the row can pass the result as `split`.
        """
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
    before: str  # The raw text of the row up to the cursor.
    after: str
    prose_before: str
    prose_after: str
    verbatim_before: str  # The same text as written, with what must not be repeated masked.
    # The unfinished inline code, wiki link, @name or #tag at the cursor, with its opening characters.
    term: str
    is_hidden: bool  # Whether the text at the cursor is masked as a secret.
    takes_word: bool  # Whether a word can be offered here. If not, the next five fields are empty.
    typed: str  # The part of the word that has been typed, normalized.
    written: str  # The same part, exactly as it is in the text.
    needs_space: bool  # Whether a word needs a space first, as it does straight after a comma.
    lead: str  # The row's prose before the chunk (a run without spaces) that holds the word.
    joined: tuple[str, ...]  # The tokens of that chunk before the word, such as an opening bracket.
    line: str  # The verbatim text of the row up to the word.
    language: str = ""  # The code of the language of `typed`, if its letters contradict the text before it.

    @property
    def lexicon(self) -> Lexicon:
        return self.surroundings.lexicon

    @property
    def above(self) -> str:
        return self.surroundings.above

    @cached_property
    def learned(self) -> Learned | None:
        """The indexes of the writer's text, or None where they must not be used, as inside a secret."""
        return None if self.is_hidden else self.surroundings.learned

    @property
    def word_start(self) -> object:
        """A cache key that is equal for all the cursors within one word."""
        return self.surroundings, self.is_hidden, self.term, self.lead, self.joined, self.line, self.language

    def at(self, before: str, after: str) -> "Cursor | None":
        """Returns a cursor in another version of this row, or None if nothing should be offered there."""
        return self.surroundings.cursor(before, after)

    def after_typing(self, text: str) -> "Cursor | None":
        """Returns the cursor that typing `text` would give, or None if nothing should be offered there."""
        if not text:
            return self
        return self.within_word(text) or self.at(self.before + text, self.after)

    def within_word(self, letters: str) -> "Cursor | None":
        """Returns the cursor after more lower-case letters of a plain word, or None for any other text.

        This is the fast path: such letters cannot change the row's markup, so the row is not parsed again.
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
        """The cursor at which the next word would start: this one, or the one after typing a space."""
        is_at_start = self.takes_word and not self.typed and not self.needs_space
        return self if is_at_start else self._after_space

    @cached_property
    def _after_space(self) -> "Cursor | None":
        moved = self.after_typing(" ")
        return moved if moved and moved.takes_word else None

    @cached_property
    def tokens(self) -> Tokens:
        """The last RECENT_TOKENS tokens before the word. A text starts with one boundary token."""
        tokens = (self.surroundings.tokens_above + self.tokens_in_row)[-RECENT_TOKENS:]
        return tokens or self.lexicon.encode(BOUNDARY_MARK)

    @cached_property
    def tokens_in_row(self) -> Tokens:
        """The tokens of the cursor's row that come before the word."""
        lexicon = self.lexicon
        if not self.is_hidden:
            return lexicon.encode(self.lead) + lexicon.encode_forms(self.joined)
        # A secret must not enter the lexicon, and a model could make nothing of it anyway.
        forms = [form for chunk in self.lead.split() for form in split_chunk(chunk)] + [*self.joined]
        return lexicon.encode_forms([UNKNOWN if lexicon.find(fold(f)) is None else f for f in forms])

    @cached_property
    def last_words(self) -> list[int]:
        """The ids of the last tokens before the word, which form the n-gram context."""
        return [word for word, _ in self.tokens[-_LONGEST_CONTEXT:].pairs()]

    def uses(self, word: int) -> int:
        """Returns how often the writer has used a word, in this document and in the workspace."""
        if not self.learned:
            return 0
        here = max(self.learned.document.count(word)[0], len(self.recent_uses(word)))
        return here + self.learned.workspace.count(word)[0]

    @cached_property
    def all_uses(self) -> Floats:
        """The result of `uses` for every word id. A final zero stands for all higher ids."""
        uses = np.bincount(self.tokens.words(), minlength=len(self.lexicon) + 1).astype(np.float32)
        if not self.learned:
            return 0 * uses
        here, elsewhere = (index.counts.uses for index in self.learned)
        np.maximum(uses[: len(here)], here, out=uses[: len(here)])
        uses[: len(elsewhere)] += elsewhere
        return uses

    def recent_uses(self, word: int) -> Ints:
        """Returns a word's positions in `tokens`. These include the current sentence, which no index has."""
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
        """Whether the cursor's line or table cell has no text yet, so that Tab should indent or move on."""
        return not (self.term or ANY_TEXT.search(self.prose_before.rpartition("|")[2]))

    def restyle(self, text: str) -> str:
        """Returns the text with the kind of apostrophe that the writer uses."""
        if "'" not in text:
            return text
        last = max("’'", key=self.before.rfind)
        return text.replace("'", last if last in self.before else self.surroundings.apostrophe or "'")
