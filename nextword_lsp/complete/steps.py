"""Chooses the likeliest next step of ghost text: a word, a mark, or an echo of the writer's own text."""

import re

from nextword_lsp.complete.completer import Completer
from nextword_lsp.complete.phrases import Step
from nextword_lsp.complete.spot import Spot
from nextword_lsp.ranking.echo import Echo, Use, find_echoes
from nextword_lsp.text.public import secret_spans
from nextword_lsp.text.tokens import fold, is_word, normalize, split_chunk

_SURE_ECHO = 0.9  # the other sources are not asked, which keeps a long line quick
_OFFERED_MARKS = frozenset(",.?:")
_JOINS = re.compile(r"[\w/][-.:]?\w")
_OWN_MATCH = 8  # bytes. A shorter match says nothing of whose line it is
_AROUND = 150  # bytes on either side of an echo that are checked for secrets


def finish_word(completer: Completer, spot: Spot, least_confidence: float) -> Step | None:
    """The rest of the word that is being typed. It is empty if that is likeliest to be finished."""
    assert spot.cursor
    typed = spot.cursor.typed
    choice = completer.words_after(spot.context).likeliest(typed, least_confidence)
    return choice and Step(spot.restyle(choice.text[len(typed) :]), choice.confidence)


def likeliest_step(completer: Completer, spot: Spot) -> Step | None:
    """The last word counts as finished."""
    echo, confidence = _likeliest_echo(completer, spot)
    if spot.split.term:
        is_habit = echo and len(echo.uses) > 1
        return _repeat(completer, spot, echo, confidence) if echo and is_habit else None
    repeated = None if not echo or _stands_once(echo) else _repeat(completer, spot, echo, confidence)
    if repeated and confidence >= _SURE_ECHO:
        return repeated
    guess = _guess(completer, spot)
    if echo and guess and _plain(echo.unit) == _plain(guess.text):
        is_current_word = not guess.text.startswith(" ") and guess.text[-1].isalpha()
        if _stands_once(echo) and not is_current_word:
            return None  # it would recite a line from another file
        return guess._replace(text=repeated.text) if repeated and confidence > 0.5 else guess
    return max(filter(None, (repeated, guess)), key=lambda step: step.confidence, default=None)


def _guess(completer: Completer, spot: Spot) -> Step | None:
    if not (found := spot.at_next_word()):
        return None
    space, spot = found
    word, mark, space_confidence = completer.words_after(spot.context).outlook()
    if space and mark and (not word or mark.confidence > word.confidence):
        return Step(mark.text, mark.confidence) if mark.text in _OFFERED_MARKS else None
    if not word:
        return None
    # Once the space is typed, no mark can come first.
    confidence = word.confidence if space else word.confidence / max(space_confidence, word.confidence)
    return Step(space + spot.restyle(word.text), confidence)


def _likeliest_echo(completer: Completer, spot: Spot) -> tuple[Echo | None, float]:
    split = spot.split
    found = spot.learned and find_echoes(spot.learned, spot.above, split.verbatim_before, split.term)
    if not found:
        return None, 0
    confidences = completer.ranker.confidences(found.features)
    best = int(confidences.argmax())
    return found.echoes[best], confidences.item(best)


def _stands_once(echo: Echo) -> bool:
    """Whether it comes from just one line, and that in another file."""
    best, *others = echo.uses
    return not best.is_here and not any(use.length >= min(best.length, _OWN_MATCH) for use in others)


def _repeat(completer: Completer, spot: Spot, echo: Echo, confidence: float) -> Step | None:
    """The echo as a step, if every rule allows it."""
    unit, term = echo.unit, spot.split.term
    if not unit or _touches_a_secret(echo.uses[0], unit):
        return None
    before = spot.above[-_AROUND:] + spot.split.verbatim_before.removesuffix(term)
    if completer.blocklist.forbids(before, term + unit):
        return None
    words = [] if term else [form for chunk in unit.split() for form in split_chunk(chunk) if is_word(form)]
    if not all(completer.corrector.may_repeat(word, is_habit=len(echo.uses) > 1) for word in words):
        return None
    if not term and completer.has_misspelling(spot, words):
        return None
    is_in_brackets = term.startswith(("`", "["))
    return Step(unit, confidence, is_joined=is_in_brackets or bool(_JOINS.match(spot.before[-1:] + unit)))


def _touches_a_secret(use: Use, unit: str) -> bool:
    """An echo is cut from a longer string, which is judged whole."""
    before = use.text[max(0, use.at - _AROUND) : use.at].decode(errors="ignore")
    text = before + use.text[use.at : use.at + _AROUND].decode(errors="ignore")
    start, end = len(before), len(before) + len(unit)
    return any(first < end and last > start for first, last in secret_spans(text))


def _plain(text: str) -> str:
    return fold(normalize(text))
