"""Who may propose the next step of ghost text: an echo of the writer's own text, a word, or a mark."""

import re
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import NamedTuple

from nextword_lsp.complete.completer import Completer
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.learning.shelf import to_bytes
from nextword_lsp.ranking.echo import Echo, find_echoes
from nextword_lsp.text.sentences import last_sentence_start
from nextword_lsp.text.tokens import fold, is_word, normalize, split_chunk

_SURE = 0.9  # later proposers are not asked, which keeps a long line quick
_SURE_TO_STOP = 0.5  # tokens go on where a line ends, so a word must not outvote its end
_FAIR = 0.3  # an earlier proposer that is this sure knows how the step is written
_TERM_CAUTION = 3  # so that a term that was used twice, and has no rival, shows after three letters
_OFFERED_MARKS = frozenset(",.?:-")
_JOINS = re.compile(r"[\w/][-.:]?\w")
_FOLLOWING_BYTES = 150


class Step(NamedTuple):
    text: str  # with the space before it, if there is one. Empty if the ghost text should end here
    confidence: float  # given the steps before it
    is_joined: bool = False  # it is more of the same term as the step before
    rivals: Sequence[tuple[str, float]] = ()  # what else may stand in its place, and how likely each is
    may_end: bool = True  # whether the text can be left as it is after this step


def finish_word(completer: Completer, cursor: Cursor, least_confidence: float) -> Step | None:
    """The rest of the word that is being typed. It is empty if that is likeliest to be finished."""
    typed = cursor.typed
    if not (choice := completer.words_at(cursor).likeliest(typed, least_confidence)):
        return None
    rivals = [(rival[len(typed) :], confidence) for rival, confidence in choice.rivals]
    return Step(cursor.restyle(choice.text[len(typed) :]), choice.confidence, rivals=rivals)


def likeliest_step(completer: Completer, cursor: Cursor) -> Step | None:
    """The last word counts as finished."""
    steps: list[Step] = []
    for propose in _PROPOSERS:
        if step := propose(completer, cursor):
            same = [
                some for some in steps if some.confidence > _FAIR and _plain(some.text) == _plain(step.text)
            ]
            steps.append(step._replace(text=same[0].text) if same else step)
            if step.confidence >= (_SURE if step.text else _SURE_TO_STOP):
                break
    best = max(steps, key=itemgetter(1), default=None)
    return best if best and best.text else None


def propose_word(completer: Completer, cursor: Cursor) -> Step | None:
    if cursor.term or not (start := cursor.at_next_word):
        return None
    space, outlook = start.before[len(cursor.before) :], completer.words_at(start).outlook
    if not (word := outlook.word):
        return None
    # Once the space is typed, no mark can come first.
    scale = 1 if space else 1 / max(outlook.space, word.confidence)
    rivals = [(space + rival, confidence * scale) for rival, confidence in word.rivals]
    if space:
        rivals.append(("", 1 - outlook.space))
    is_joined = not space and cursor.before.endswith("-")
    return Step(space + start.restyle(word.text), word.confidence * scale, is_joined, rivals)


def _propose_mark(completer: Completer, cursor: Cursor) -> Step | None:
    start = None if cursor.term else cursor.at_next_word
    if not start or start.before == cursor.before or not (mark := completer.words_at(start).outlook.mark):
        return None
    return Step(mark.text if mark.text in _OFFERED_MARKS else "", mark.confidence, mark.text == "-")


def _propose_echo(completer: Completer, cursor: Cursor) -> Step | None:
    """If the likeliest echo must not be repeated, it proposes to stop."""
    line, term = cursor.verbatim_before, cursor.term
    if not (found := cursor.learned and find_echoes(cursor.learned, cursor.above, line, term)):
        return None
    confidences = completer.ranker.confidences(found.features).tolist()
    (echo, confidence), *others = sorted(
        zip(found.echoes, confidences, strict=True), key=itemgetter(1), reverse=True
    )
    if term and not others:
        # The ranker learns from code, where new names abound. A link, a tag or a name is seldom new.
        letters = sum(map(str.isalnum, term))
        confidence = max(confidence, len(echo.uses) * letters / (len(echo.uses) * letters + _TERM_CAUTION))
    is_figure = not term and completer.blend_at(cursor).lead.language.is_figure(echo.unit)
    is_guess = is_figure and not _is_agreed(cursor, echo, found.echoes)
    if not echo.unit or is_guess or not _may_repeat(completer, cursor, echo, confidence):
        return Step("", confidence)
    is_joined = term.startswith(("`", "[")) or bool(_JOINS.match(line[-1:] + echo.unit))
    return Step(echo.unit, confidence, is_joined, [(other.unit, chance) for other, chance in others])


_PROPOSERS: Sequence[Callable[[Completer, Cursor], Step | None]] = (
    _propose_echo,
    propose_word,
    _propose_mark,
)


def _is_agreed(cursor: Cursor, figure: Echo, echoes: Sequence[Echo]) -> bool:
    """Whether earlier sentences began just as this one has, and all went on with this figure."""
    line, above = cursor.verbatim_before, cursor.above
    if start := last_sentence_start(line + "x"):
        lead = line[start:]
    elif line.rstrip(" *").endswith(":"):
        lead = above[above.rstrip().rfind("\n") + 1 :] + line  # a label's subject stands above it
    else:
        lead = "\n" + line
    written = to_bytes(lead)
    alike = [echo for echo in echoes for use in echo.uses if use.text.endswith(written, 0, use.at)]
    return len(alike) > 1 and all(echo is figure for echo in alike)


def _may_repeat(completer: Completer, cursor: Cursor, echo: Echo, confidence: float) -> bool:
    unit, term, use, is_habit = echo.unit, cursor.term, echo.uses[0], len(echo.uses) > 1
    goes_on = use.text[use.at : use.at + _FOLLOWING_BYTES].decode(errors="ignore")[len(unit) :]
    if term:
        typed = term if term[-1].isalnum() and unit[0].isalnum() else ""
        return is_habit and completer.rules_at(cursor)[1].allows(term + unit, typed, confidence, goes_on)
    start = (cursor.at_next_word if unit[0] == " " else None) or cursor
    speller, gate = completer.rules_at(start)
    words = [form for chunk in unit.split() for form in split_chunk(chunk) if is_word(form)]
    text = start.written + (unit if start is cursor else unit.lstrip())
    return speller.may_repeat(words, is_habit) and gate.allows(text, "", confidence, goes_on)


def _plain(text: str) -> str:
    return fold(normalize(text))
