"""Decides whether a finished word is so clearly a typo that it may be replaced without being asked for.

`editing` calls this once white space follows the word, and applies the result.
"""

from nextword_lsp.complete.context import Context
from nextword_lsp.spelling.mistakes import is_rare
from nextword_lsp.text.tokens import search_key

_LEAST_CONFIDENCE = 0.8  # the best correction's share of all corrections


def clear_correction(context: Context) -> str | None:
    """The text that should replace `cursor.written`. The cursor stands at the end of that word."""
    cursor, blend = context.cursor, context.blend
    typed = cursor.typed
    if not typed or cursor.is_hidden or blend.is_unknown_language:
        return None
    word = cursor.lexicon.find(typed.lower())
    if word and not is_rare(word, blend):
        return None
    if not (typed.islower() or context.analysis.speller.expects_capital):
        return None
    best = next(iter(context.words.correct(typed, 1, only_if_wrong=True)), None)
    if not best or best.confidence < _LEAST_CONFIDENCE:
        return None
    has_same_letters = search_key(best.text).replace("'", "") == search_key(typed)
    return cursor.restyle(best.text) if has_same_letters or blend.lead.language.is_in_dictionary else None
