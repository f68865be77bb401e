"""Steps through a finished text as if it were being typed."""

from collections.abc import Callable, Iterator
from functools import cache, partial

from nextword_lsp.learning.document import RECENT_TOKENS
from nextword_lsp.learning.index import TextIndex
from nextword_lsp.learning.lexicon import SPELLING_BITS, Lexicon
from nextword_lsp.model.vocabulary import BOUNDARY_ID
from nextword_lsp.ranking.prediction import Context, Learned


def replay(
    lexicon: Lexicon, text: bytes, workspace: TextIndex | None, start: int = 0
) -> Iterator[tuple[Callable[[], Context], int]]:
    """Each word's token, and a function that makes its context. Without a workspace nothing is learned."""

    def context(at: int, index: Callable[[], TextIndex]) -> Context:
        return Context(
            text[4 * max(0, at - RECENT_TOKENS) : 4 * at], Learned(index(), workspace) if workspace else None
        )

    def index_up_to(end: int) -> Callable[[], TextIndex]:
        return cache(lambda: TextIndex([text[: 4 * end]]))

    index, sentence_ends = index_up_to(start), set(map(lexicon.number, ".?!"))
    for at, token in enumerate(memoryview(text).cast("I")[start:], start):
        if token >> SPELLING_BITS == BOUNDARY_ID or token in sentence_ends:
            index = index_up_to(at + 1)
        elif lexicon.is_word(token >> SPELLING_BITS):
            yield partial(context, at, index), token
