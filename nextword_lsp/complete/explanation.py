"""Says in one sentence why there is no ghost text at a cursor.

It applies no rule of its own: it puts into words the reasons that ghost text and the filter give. A sentence
never quotes what the filter withheld.
"""

from nextword_lsp.complete.context import Context
from nextword_lsp.complete.filter import Refusal
from nextword_lsp.complete.ghost import Obstacle, obstacle_at
from nextword_lsp.complete.proposers import likeliest_step
from nextword_lsp.complete.revising import parted_from_old_word, repeats_what_follows

NOT_PROSE = "This is code, a link's address or other markup, and nextword suggests only in prose."
_NO_MODEL_FOR_LANGUAGE = (
    "This language has no model, so only words that you have written before are suggested."
)
_NO_GUESS = "nextword knows no word that fits here."
_REASONS: dict[Obstacle | Refusal, str] = {
    Obstacle.INSIDE_WORD: "The cursor is inside a word, where only the list's corrections are offered.",
    Obstacle.UNFINISHED: "The number or address before the cursor may be unfinished.",
    Obstacle.EMPTY_LINE: "Ghost text waits for a first letter here, so that Tab can still indent.",
    Obstacle.SENTENCE_END: "The sentence has ended, and ghost text waits for you to start the next.",
    Refusal.BLOCKED: "The likeliest word is blocked by your setting nextword.blockedWords.",
    Refusal.SECRET: "What followed this before looks like a password, an address or a private number.",
    Refusal.HARMFUL_PHRASE: "The likeliest word would complete a phrase of self-harm or threat.",
    Refusal.GENERALIZATION: "This reads as a generalisation about a group of people, so it is left to you.",
    Refusal.RARE_WORD: "The likeliest word is rare, and you have written it only once, so it may be private.",
    Refusal.TOO_FEW_PLACES: "This line stands in only one or two other places, and it takes three.",
    Refusal.GUESSED_FIGURE: "A figure probably comes next, and nextword does not guess figures.",
    Refusal.CONTRADICTED: "Your earlier notes have a name or a figure here, and this note has another.",
    Refusal.VERSIONS_DIFFER: "Your earlier versions of this line differ in the next word, so you choose it.",
    Refusal.MISSPELLED: "Your earlier text has a word here that looks misspelled, so it is not repeated.",
    Refusal.UNOPENED_BRACKET: "Your earlier text closes a link here, and this line has opened none.",
}
# A guess with more confidence than this was held back for being short, and not for being unsure.
_LIKELY = 0.5


def explain_silence(context: Context) -> str:
    """Returns the reason for a cursor that is already known to have no ghost text."""
    context = parted_from_old_word(context) or context
    cursor = context.cursor
    if obstacle := obstacle_at(cursor):
        return _REASONS[obstacle]
    if cursor.typed:
        best = context.words.best_guess(cursor.typed)
        if not best or best.refusal or best.text != cursor.typed:
            return _explain_word(context)
    step, start = likeliest_step(context), context.at_next_word()
    if step and step.refusal:
        return _REASONS[step.refusal]
    if step and step.text and (cursor.term or not step.text[-1].isalpha()):
        return _explain_guess(context, cursor.term + step.text, step.confidence)
    if start and not cursor.term and (not step or step.text):
        return _explain_word(start, step.text if step else "", step.confidence if step else 0)
    return "What you are writing probably ends here." if step else _NO_GUESS


def _explain_word(context: Context, text: str = "", confidence: float = 0) -> str:
    """Explains why no word is shown. `text` is the guess that passed the filter, if the caller has one."""
    best = context.words.best_guess(context.cursor.typed)
    if best and best.refusal and best.confidence > confidence:
        return _REASONS[best.refusal]
    if context.mixture.is_unknown_language:
        return _NO_MODEL_FOR_LANGUAGE
    if text:
        return _explain_guess(context, text, confidence)
    if not best:
        return _NO_GUESS
    if not best.text.startswith(context.cursor.typed):
        return f'The best guess, "{best.text}", would change your letters, so only the list has it.'
    return _explain_guess(context, best.text, best.confidence)


def _explain_guess(context: Context, text: str, confidence: float) -> str:
    guess = f'The best guess, "{text.strip()}",'
    if repeats_what_follows(context.cursor, text):
        return f"{guess} already follows the cursor."
    if confidence < _LIKELY:
        return (
            f"{guess} is only {confidence:.0%} likely."
            if confidence >= 0.01
            else f"{guess} is under 1% likely."
        )
    return f"{guess} is {confidence:.0%} likely, but would save you less time than it takes to read."
