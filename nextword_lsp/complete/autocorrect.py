"""Decides whether a finished word is so clearly a typo that it may be replaced without being asked for.

`editing/assistant.py` calls `clear_correction` once white space follows the word. Fixed rules first exempt
common words, names and hidden text. Missing accents and apostrophes are then restored in any language. Other
letters change only in a language with a dictionary, where the model of `spelling/typos.py` decides.
"""

from math import prod

from nextword_lsp.complete.context import Context
from nextword_lsp.complete.filter import Slot
from nextword_lsp.complete.fitting import has_accents_of
from nextword_lsp.spelling.corrections import Corrector
from nextword_lsp.spelling.joining import may_lack_marks
from nextword_lsp.spelling.mistakes import is_rare, is_real
from nextword_lsp.spelling.speller import USES_OF_A_HABIT
from nextword_lsp.spelling.typos import Candidate, describe, is_other_form, probabilities
from nextword_lsp.text.casing import Capitals
from nextword_lsp.text.tokens import fold, search_key

# The shortest word that is corrected, in letters. A shorter one is close to too many others.
_SHORTEST = 3
_CORRECTIONS_WEIGHED = 8
_LEAST_PROBABILITY = 0.45  # of a correction. Tuned on typists' typos and on finished Markdown.
_BONUS_FOR_EACH_USE = 1.5  # in log odds. A word that the writer has left standing before may be theirs.
# Accents and apostrophes are restored only in a word with this share of all words. The plain spelling of a
# rarer one is too often another form that the model lacks, as Polish "predykcja" is beside "predykcją".
_COMMON = 5e-6
# The restored spelling also needs this share of the scores of all corrections.
_LEAST_SHARE = 0.8
# Russian is commonly written with no dots on this letter, so leaving them out is no typo.
_OPTIONAL_ACCENTS = frozenset("ё")


def clear_correction(context: Context) -> str | None:
    """Returns the text that should replace `cursor.written`, or None. The cursor is at the word's end."""
    if _is_exempt(context) or not (best := _with_marks_restored(context) or _with_typo_fixed(context)):
        return None
    # A word that must not be offered is not replaced by the next best one either.
    is_suppressed = not (best.correction.more or context.words.prediction.mix.scores[best.correction.word])
    if is_suppressed or context.filter.judge_word(best.text, context.cursor.typed, Slot.LIST):
        return None
    return context.cursor.restyle(best.text)


def may_be_typo(context: Context) -> bool:
    """Returns whether the word is one that the model of typos decides on."""
    return _is_non_word(context) and not _is_exempt(context)


def find_candidates(context: Context) -> list[Candidate]:
    """Returns the likeliest corrections. Two that are written alike here ("color", "colour") are merged."""
    cursor, speller = context.cursor, context.analysis.speller
    corrector = Corrector(cursor, speller, context.words.prediction.mix)
    found: dict[str, Candidate] = {}
    for correction in corrector.all_explanations(cursor.typed)[:_CORRECTIONS_WEIGHED]:
        if text := speller.spell(correction.word, cursor.typed, is_typo=True):
            text += correction.more.upper() if cursor.typed.isupper() else correction.more
            found.setdefault(text, Candidate(text, correction))
    return list(found.values())


def _is_exempt(context: Context) -> bool:
    """Returns whether the word is never corrected: it is short, common, hidden, foreign or a name."""
    cursor, mixture = context.cursor, context.mixture
    word = cursor.lexicon.find(fold(cursor.typed))
    if len(cursor.typed) < _SHORTEST or (word and not is_rare(word, mixture)):
        return True  # Most words end here, after two look-ups.
    # A last apostrophe may close a quotation, or stand for a letter as in "goin'".
    if cursor.is_hidden or mixture.is_unknown_language or cursor.typed.endswith("'"):
        return True
    speller = context.analysis.speller
    if word and cursor.uses(word) and speller.is_writers_name(word):
        return True
    # Capitals that the place in the sentence does not explain are a name's.
    starts_sentence = speller.capitals is Capitals.FIRST and cursor.typed[1:].islower()
    return not (cursor.typed.islower() or starts_sentence or speller.capitals is Capitals.ALL)


def _with_marks_restored(context: Context) -> Candidate | None:
    """Returns the likeliest correction if it is a common word that only adds accents or an apostrophe."""
    typed, mixture, lexicon = fold(context.cursor.typed), context.mixture, context.cursor.lexicon
    if not may_lack_marks(typed, mixture, lexicon) or _is_right_without_marks(context):
        return None
    candidates = find_candidates(context)
    if not (candidates and _only_adds_marks(typed, fold(candidates[0].text))):
        return None
    best = candidates[0]
    tokens = lexicon.encode(best.text).words().tolist()
    probability = prod(mixture.probability(tokens[:at], token) for at, token in enumerate(tokens))
    share = best.correction.score / sum(candidate.correction.score for candidate in candidates)
    return best if probability > _COMMON and share > _LEAST_SHARE else None


def _is_right_without_marks(context: Context) -> bool:
    """Returns whether the word is valid as it was typed.

    A word of another language does not count, such as "tres" in French, and nor does a name, such as "Jai".
    """
    cursor, language = context.cursor, context.mixture.lead.language
    typed = fold(cursor.typed)
    word = cursor.lexicon.find(typed)
    if word and cursor.uses(word) >= USES_OF_A_HABIT and not context.analysis.speller.is_misspelled(word):
        return True
    if language.is_in_dictionary:
        return language.is_in_dictionary(typed)
    if not (
        word and any(model.place(word) for model in context.mixture.models if model.language == language)
    ):
        return False
    return not cursor.typed.islower() or context.mixture.lower_share(word) > 0


def _only_adds_marks(typed: str, meant: str) -> bool:
    if typed.count("'") > meant.count("'") or _OPTIONAL_ACCENTS.intersection(meant):
        return False
    typed, meant = typed.replace("'", ""), meant.replace("'", "")
    return search_key(typed) == search_key(meant) and has_accents_of(meant, typed)


def _with_typo_fixed(context: Context) -> Candidate | None:
    """Returns the correction that the model of typos finds likely enough, or None."""
    if not (_is_non_word(context) and (candidates := find_candidates(context))):
        return None
    cursor, typed = context.cursor, fold(context.cursor.typed)
    word = cursor.lexicon.find(typed)
    if (uses := cursor.uses(word) if word else 0) >= USES_OF_A_HABIT:
        return None
    rows = describe(candidates, cursor, context.mixture, context.words.prediction.mix)
    chances = probabilities(rows, _BONUS_FOR_EACH_USE * uses)
    best = candidates[int(chances.argmax())]
    # Words that are run together are often a term, as "difftool" is.
    if chances.max() < _LEAST_PROBABILITY or best.correction.more or is_other_form(typed, fold(best.text)):
        return None
    return best


def _is_non_word(context: Context) -> bool:
    """Returns whether the language has a dictionary, and neither that nor a model has the word."""
    mixture, cursor = context.mixture, context.cursor
    return bool(mixture.lead.language.is_in_dictionary) and not is_real(
        fold(cursor.typed), mixture, cursor.lexicon
    )
