"""Proposes the next step of ghost text, for `ghost.py`.

There are four proposers: of a note's name in a wiki link, of a verbatim match with the writer's own text, of
a word and of a mark. They are asked in that order, and the most confident one wins.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from operator import attrgetter, itemgetter
from typing import NamedTuple

from nextword_lsp.complete.context import Context
from nextword_lsp.complete.filter import Refusal
from nextword_lsp.ranking.verbatim import find_verbatim_matches, next_unit
from nextword_lsp.text.tokens import fold, normalize

# After a step with this confidence, the later proposers are not asked, which keeps a long line quick.
_SURE = 0.9
# The same for a proposal to stop. It is lower because n-grams run on across the end of a line, and their word
# must not outvote a verbatim match that ends there.
_SURE_TO_STOP = 0.5
# A pseudo-count, in uses times typed letters. With it, a term that was used twice and has no alternative
# reaches a confidence of 2/3 after three letters.
_TERM_CAUTION = 3
# If more names than this fit, none is likely enough to be worth counting.
_MOST_NOTES = 50
_OFFERED_MARKS = frozenset(",.?:-")
_JOINS = re.compile(r"[\w/][-.:]?\w")


class Step(NamedTuple):
    """One word, mark or piece of markup of a draft."""

    text: str  # with the space before it, if there is one. Empty if the ghost text should end here
    confidence: float  # given the steps before it
    is_joined: bool = False  # it is more of the same term as the step before
    alternatives: Sequence[tuple[str, float]] = ()  # what else may stand in its place, and how likely each is
    may_end: bool = True  # whether the text can be left as it is after this step
    refusal: Refusal | None = None  # why the text is empty, if the filter is the cause


def finish_word(context: Context, least_confidence: float) -> Step | None:
    """Returns the rest of the word being typed. Its text is empty if the word is probably complete."""
    cursor, typed = context.cursor, context.cursor.typed
    if not (choice := context.words.likeliest(typed, least_confidence)):
        return None
    alternatives = [
        (alternative[len(typed) :], confidence) for alternative, confidence in choice.alternatives
    ]
    return Step(cursor.restyle(choice.text[len(typed) :]), choice.confidence, alternatives=alternatives)


def likeliest_step(context: Context) -> Step | None:
    """Returns the most confident proposal for what follows the cursor. The last word counts as finished."""
    steps: list[Step] = []
    for propose in _PROPOSERS:
        if step := propose(context):
            # If two proposers give the same step, the earlier one's spelling is kept.
            same = [some for some in steps if _plain(some.text) == _plain(step.text)]
            steps.append(step._replace(text=same[0].text) if same else step)
            if step.confidence >= (_SURE if step.text else _SURE_TO_STOP):
                break
    return max(steps, key=attrgetter("confidence"), default=None)


def propose_word(context: Context) -> Step | None:
    """Proposes the likeliest next word, with the space before it if that has not been typed."""
    cursor = context.cursor
    if cursor.term or not (start := context.at_next_word()):
        return None
    space, next_token = start.cursor.before[len(cursor.before) :], start.words.next_token
    if not (word := next_token.word):
        return None
    # Once the space is typed, no mark can come first.
    scale = 1 if space else 1 / max(next_token.space, word.confidence)
    alternatives = [
        (space + alternative, confidence * scale) for alternative, confidence in word.alternatives
    ]
    if space:
        alternatives.append(("", 1 - next_token.space))
    is_joined = not space and cursor.before.endswith("-")
    return Step(space + cursor.restyle(word.text), word.confidence * scale, is_joined, alternatives)


def _propose_mark(context: Context) -> Step | None:
    """Proposes the likeliest punctuation, or proposes to stop if that mark is not one that is offered."""
    start = None if context.cursor.term else context.at_next_word()
    if not start or start.cursor is context.cursor or not (mark := start.words.next_token.mark):
        return None
    refusal = start.filter.judge_text(mark.text)
    is_offered = mark.text in _OFFERED_MARKS and not refusal
    return Step(mark.text if is_offered else "", mark.confidence, mark.text == "-", refusal=refusal)


def _propose_verbatim(context: Context) -> Step | None:
    """Proposes what followed the same text elsewhere, or proposes to stop if the filter refuses that."""
    cursor = context.cursor
    line, term = cursor.verbatim_before, cursor.term
    if not (found := cursor.learned and find_verbatim_matches(cursor.learned, cursor.above, line, term)):
        return None
    confidences = context.ranker.confidences(found.features).tolist()
    (match, confidence), *others = sorted(
        zip(found.matches, confidences, strict=True), key=itemgetter(1), reverse=True
    )
    if term and not others:
        # The ranker was trained on text about code, where new names abound. A link, a tag or a name in a
        # writer's notes is seldom new, so the ranker's confidence gets a lower bound.
        evidence = len(match.uses) * sum(map(str.isalnum, term))
        confidence = max(confidence, evidence / (evidence + _TERM_CAUTION))
    if not match.unit:
        return Step("", confidence)
    start = (context.at_next_word() if match.unit[0].isspace() and not term else None) or context
    text = term + cursor.written + match.unit if start is context else match.unit.lstrip()
    if refusal := start.filter.judge_match(text, match, found.matches, confidence):
        # The n-grams have counted the same versions, so they must not write the majority's word either.
        return Step("", 1 if refusal is Refusal.VERSIONS_DIFFER else confidence, refusal=refusal)
    is_joined = term.startswith(("`", "[")) or bool(_JOINS.match(line[-1:] + match.unit))
    return Step(match.unit, confidence, is_joined, [(other.unit, chance) for other, chance in others])


def _propose_note_name(context: Context) -> Step | None:
    """Inside a wiki link, proposes more of the name or the path of a note in the workspace."""
    cursor, term = context.cursor, context.cursor.term
    if not (term.startswith("[[") and cursor.learned):
        return None
    term = unicodedata.normalize("NFC", term)
    links = cursor.learned.workspace.links_starting_with(term)
    if not (units := Counter(next_unit(link[len(term) :], term) for link in links[:_MOST_NOTES])):
        return None
    letters = sum(map(str.isalnum, term))
    chance_of_each = letters / (letters + 1) / len(links)
    (unit, confidence), *alternatives = [
        (unit, count * chance_of_each) for unit, count in units.most_common()
    ]
    text = cursor.term + unit
    refusal = context.filter.judge_text(text) or context.filter.judge_continuation(text, unit, "")
    return Step("", confidence, refusal=refusal) if refusal else Step(unit, confidence, True, alternatives)


_PROPOSERS: Sequence[Callable[[Context], Step | None]] = (
    _propose_note_name,
    _propose_verbatim,
    propose_word,
    _propose_mark,
)


def _plain(text: str) -> str:
    """Returns a step's text for comparison: folded, and without the no-break space that a match may have."""
    return fold(normalize(text)).lstrip("\u00a0\u202f")
