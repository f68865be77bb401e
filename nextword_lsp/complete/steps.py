"""Chooses the likeliest next step of ghost text: a word, a mark, or an echo of the writer's own text."""

import re
from operator import itemgetter

from nextword_lsp.complete.completer import Completer
from nextword_lsp.complete.phrases import Step
from nextword_lsp.complete.spot import Spot
from nextword_lsp.privacy.strings import secret_spans
from nextword_lsp.ranking.echo import Echo, Use, find_echoes
from nextword_lsp.text.tokens import fold, is_word, normalize, split_chunk

_SURE_ECHO = 0.9  # the other sources are not asked, which keeps a long line quick
_TERM_CAUTION = 3  # so that a term that was used twice, and has no rival, shows after three letters
_FAIR_ECHO = 0.5
_OFFERED_MARKS = frozenset(",.?:-")
_JOINS = re.compile(r"[\w/][-.:]?\w")
_LAST_WORD = re.compile(r"\b\w+\W*\Z")
_LONGEST_LAST_WORD = 15  # characters. A match of this many is no accident
_OWN_MATCH = 8  # bytes. A shorter match says nothing of whose line it is
_OWN_TOKENS = 3
_AROUND = 150  # bytes on either side of an echo that are checked for secrets


def finish_word(completer: Completer, spot: Spot, least_confidence: float) -> Step | None:
    """The rest of the word that is being typed. It is empty if that is likeliest to be finished."""
    assert spot.cursor
    typed = spot.cursor.typed
    if not (choice := completer.words_after(spot.context).likeliest(typed, least_confidence)):
        return None
    rivals = [(rival[len(typed) :], confidence) for rival, confidence in choice.rivals]
    return Step(spot.restyle(choice.text[len(typed) :]), choice.confidence, rivals=rivals)


def likeliest_step(completer: Completer, spot: Spot) -> Step | None:
    """The last word counts as finished."""
    echo, echoed = _likeliest_echo(completer, spot)
    repeated = echoed if echo and _may_repeat(completer, spot, echo) else None
    if spot.split.term or (repeated and repeated.confidence >= _SURE_ECHO):
        return repeated
    if echoed and not echoed.text and echoed.confidence > _FAIR_ECHO:
        return None  # the line ends here, although its tokens may go on in the next
    guess = _guess(completer, spot)
    if not (echo and guess and _plain(echo.unit) == _plain(guess.text)):
        # If the likelier one must not be repeated, this is where to stop.
        return repeated if echoed and (not guess or echoed.confidence > guess.confidence) else guess
    is_current_word = guess.text[0].isalpha()
    if _stands_once(echo) and not is_current_word:
        return None  # it would recite a line from another file
    if repeated and repeated.confidence > guess.confidence:
        return repeated
    # The echo has the writer's own capitals.
    return guess._replace(text=repeated.text) if repeated and repeated.confidence > _FAIR_ECHO else guess


def _guess(completer: Completer, spot: Spot) -> Step | None:
    if not (found := spot.at_next_word()):
        return None
    space, spot = found
    word, mark, space_confidence = completer.words_after(spot.context).outlook()
    if space and mark and (not word or mark.confidence > word.confidence):
        return Step(mark.text, mark.confidence, mark.text == "-") if mark.text in _OFFERED_MARKS else None
    if not word or (space and _is_from_one_line(spot, word.word)):
        return None
    # Once the space is typed, no mark can come first.
    scale = 1 if space else 1 / max(space_confidence, word.confidence)
    rivals = [(space + rival, confidence * scale) for rival, confidence in word.rivals]
    is_joined = not space and spot.before.endswith("-")
    if space:
        rivals.append(("", 1 - space_confidence))
    return Step(space + spot.restyle(word.text), word.confidence * scale, is_joined, rivals)


def _likeliest_echo(completer: Completer, spot: Spot) -> tuple[Echo, Step] | tuple[None, None]:
    line, term = spot.split.verbatim_before, spot.split.term
    if not (found := spot.learned and find_echoes(spot.learned, spot.above, line, term)):
        return None, None
    confidences = completer.ranker.confidences(found.features).tolist()
    ranked = sorted(zip(found.echoes, confidences, strict=True), key=itemgetter(1), reverse=True)
    (echo, confidence), *others = ranked
    last_word = _LAST_WORD.search(line[-_LONGEST_LAST_WORD:])
    if not term and last_word and echo.uses[0].length <= len(last_word[0].encode(errors="replace")):
        return None, None  # "head" ends like "read", but that says nothing of what follows it
    if term and not others:
        # The ranker learns from code, where new names abound. A link, a tag or a name is seldom new.
        letters = sum(map(str.isalnum, term))
        confidence = max(confidence, len(echo.uses) * letters / (len(echo.uses) * letters + _TERM_CAUTION))
    is_joined = term.startswith(("`", "[")) or bool(_JOINS.match(line[-1:] + echo.unit))
    return echo, Step(echo.unit, confidence, is_joined, [(other.unit, chance) for other, chance in others])


def _stands_once(echo: Echo) -> bool:
    """Whether it comes from just one line, and that in another file."""
    best, *others = echo.uses
    return not best.is_here and not any(use.length >= min(best.length, _OWN_MATCH) for use in others)


def _is_from_one_line(spot: Spot, word: int) -> bool:
    """The same, by tokens. It also sees a line that was wrapped, or had other markup."""
    if not spot.learned:
        return False
    context = spot.context.tokens[-_OWN_TOKENS:].words().tolist()
    here, elsewhere = (library.followers(context) for library in spot.learned)
    last_two, whole = elsewhere[1].value_of(word), elsewhere[_OWN_TOKENS - 1].value_of(word)
    return last_two == whole == 1 and not here[1].value_of(word)


def _may_repeat(completer: Completer, spot: Spot, echo: Echo) -> bool:
    unit, term, is_habit = echo.unit, spot.split.term, len(echo.uses) > 1
    before = spot.above[-_AROUND:] + spot.split.verbatim_before.removesuffix(term)
    if not unit or completer.blocklist.forbids(before, term + unit):
        return False
    if term:
        return is_habit and not _touches_a_secret(echo.uses[0], unit)
    words = [form for chunk in unit.split() for form in split_chunk(chunk) if is_word(form)]
    return (
        not _stands_once(echo)
        and all(completer.corrector.may_repeat(word, is_habit) for word in words)
        and not completer.has_misspelling(spot, words)
        and not _touches_a_secret(echo.uses[0], unit)
    )


def _touches_a_secret(use: Use, unit: str) -> bool:
    """An echo is cut from a longer string, which is judged whole."""
    before = use.text[max(0, use.at - _AROUND) : use.at].decode(errors="ignore")
    text = before + use.text[use.at : use.at + _AROUND].decode(errors="ignore")
    start, end = len(before), len(before) + len(unit)
    return any(first < end and last > start for first, last in secret_spans(text))


def _plain(text: str) -> str:
    return fold(normalize(text))
