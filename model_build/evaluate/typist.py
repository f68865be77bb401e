"""Simulated writers, who type a text key by key and count the keys that a predictor saves them.

They work with any editor that has the two methods of a protocol below, so the benchmarks can measure other
predictors in the same way. docs/measuring.md defines the figures.
"""

import re
import time
from collections import Counter
from collections.abc import Callable
from typing import Protocol, TypeVar

from model_build.evaluate.typed import BLOCK_MARKER, WORD, keys_of, prose_words
from nextword_lsp.activity import USUAL_SPEED
from nextword_lsp.complete.worth import keys_a_look
from nextword_lsp.text.buffer import Place, Width

T = TypeVar("T")
LIST_SIZES = (1, 3, 5)
_LINE_WRAP = re.compile(rf"[ \t]*\n[ \t]*(?=\S)(?!{BLOCK_MARKER})")
_WORD_CONTINUES = re.compile(r"['’]?[^\W_]")


class ListEditor(Protocol):
    """An editor with a completion list. Its document starts empty, and the cursor stays at the end."""

    def type(self, keys: str) -> None: ...

    def words(self) -> list[str]:
        """Returns the list at the cursor, best first."""


class GhostEditor(Protocol):
    """An editor with ghost text. Its document starts empty, and the cursor stays at the end."""

    def type(self, keys: str) -> None: ...

    def ghost(self) -> str: ...


def place_after(place: Place, keys: str, width: Width = len) -> Place:
    """Returns where the cursor is after typing `keys` at `place`."""
    _, line_break, last_line = keys.rpartition("\n")
    return Place(place.line + keys.count("\n"), width(last_line) + (0 if line_break else place.column))


def latency(seconds: list[float]) -> dict[str, float]:
    """Returns the median and the 99th percentile of the times, in milliseconds."""
    times = sorted(seconds)
    return {"p50_ms": 1000 * times[len(times) // 2], "p99_ms": 1000 * times[len(times) * 99 // 100]}


class _Typist:
    """What both writers share: their counts, and the time that each answer took."""

    def __init__(self, pause: float = 0) -> None:
        """`pause` is the number of seconds to wait before each key."""
        self.counts, self.seconds, self._pause = Counter[str](), list[float](), pause

    def _type_and_ask(self, editor: ListEditor | GhostEditor, keys: str, ask: Callable[[], T]) -> T:
        """Sends the keys to the editor and asks for its suggestions, and records how long both took."""
        if self._pause:
            time.sleep(self._pause)
        started = time.perf_counter()
        if keys:
            editor.type(keys)
        answer = ask()
        self.seconds.append(time.perf_counter() - started)
        return answer

    def _percent(self, part: str, whole: str) -> float:
        return 100 * self.counts[part] / max(self.counts[whole], 1)


class ListTypist(_Typist):
    """A writer who looks at the list before each letter, and picks the word as soon as it is there.

    A word costs its letters and a space, and a pick costs one key. All the list sizes are scored in one pass.
    """

    def type(self, editor: ListEditor, text: str) -> None:
        sent = 0
        for found in prose_words(text):
            word, sizes = _straighten_apostrophes(found[0]), list(LIST_SIZES)
            self.counts.update(words=1, keys=len(word) + 1)
            for letters in range(len(word)):
                cursor = found.start() + letters
                offered = list(
                    map(_straighten_apostrophes, self._type_and_ask(editor, text[sent:cursor], editor.words))
                )
                sent = cursor
                if not letters:
                    self._count_rank(word, offered)
                while sizes and word in offered[: sizes[-1]]:
                    self.counts[f"saved@{sizes.pop()}"] += len(word) - letters
                if not sizes:
                    break

    def figures(self) -> dict[str, float]:
        return {
            "words": self.counts["words"],
            "top1": self._percent("top1", "words"),
            "top3": self._percent("top3", "words"),
            "score": self._percent("points", "words") / 3,
            **{f"saved@{size}": self._percent(f"saved@{size}", "keys") for size in LIST_SIZES},
            **latency(self.seconds),
        }

    def _count_rank(self, word: str, offered: list[str]) -> None:
        """Scores next-word prediction: the word's rank before any letter is typed, ignoring case."""
        first = [offer.lower() for offer in offered[:3]]
        if word.lower() in first:
            rank = first.index(word.lower())
            self.counts.update(top1=rank == 0, top3=1, points=3 - rank)


class GhostTypist(_Typist):
    """A writer who looks for ghost text before every key, and accepts it if all of it is right."""

    def __init__(self, pause: float = 0, speed: float = USUAL_SPEED) -> None:
        """`speed` is in words a minute. It sets how many keys the time to read a ghost text is worth."""
        super().__init__(pause)
        self._keys_a_look = keys_a_look(speed)

    def type(self, editor: GhostEditor, text: str) -> None:
        keys = keys_of(text)
        self.counts.update(keys=sum(keys), words=sum(keys[word.start()] for word in WORD.finditer(text)))
        cursor = sent = 0
        # A wrong ghost text may start with the right letters, and stay on the screen while they are typed. It
        # counts as wrong only once, so what is left of it is remembered.
        rest_of_ghost = ""
        while cursor < len(text):
            ghost = ""
            if keys[cursor]:
                ghost, sent = self._type_and_ask(editor, text[sent:cursor], editor.ghost), cursor
            if ghost and (end := _end_of_match(ghost, text, cursor)):
                self.counts.update(taken=1, saved=sum(keys[cursor:end]) - 1)
                cursor, rest_of_ghost = end, ""
                continue
            is_same_ghost = rest_of_ghost and (
                ghost.startswith(rest_of_ghost) or rest_of_ghost.startswith(ghost)
            )
            if ghost and not is_same_ghost:
                self.counts["wrong"] += 1
            rest_of_ghost = ghost[1:] if ghost.startswith(text[cursor]) else ""
            cursor += 1

    def figures(self) -> dict[str, float]:
        taken, wrong = self.counts["taken"], self.counts["wrong"]
        keys_gained = self.counts["saved"] - (taken + wrong) * self._keys_a_look
        return {
            "time": 100 * keys_gained / max(self.counts["keys"], 1),
            "saved": self._percent("saved", "keys"),
            "wrong": self._percent("wrong", "words"),
            "right": 100 * taken / max(taken + wrong, 1),
            "per_tab": self.counts["saved"] / max(taken, 1),
            **latency(self.seconds),
        }


def _end_of_match(ghost: str, text: str, at: int) -> int | None:
    """Returns where `ghost` ends in `text` if the writer would accept it at `at`, and else None.

    It must be exactly what comes next, and must not end in a space or inside a word. A space in it may stand
    for a line wrap.
    """
    if ghost[-1].isspace() or "\n" in ghost:
        return None
    for character in _straighten_apostrophes(ghost):
        if character == " " and (wrap := _LINE_WRAP.match(text, at)):
            at = wrap.end()
        elif _straighten_apostrophes(text[at : at + 1]) == character:
            at += 1
        else:
            return None
    return None if ghost[-1].isalnum() and _WORD_CONTINUES.match(text, at) else at


def _straighten_apostrophes(text: str) -> str:
    return text.replace("’", "'")
