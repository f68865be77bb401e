"""The simulated writer. It types a text key by key, and counts what a predictor saves it.

docs/measuring.md defines the figures.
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
_WRAP = re.compile(rf"[ \t]*\n[ \t]*(?=\S)(?!{BLOCK_MARKER})")
_WORD_GOES_ON = re.compile(r"['’]?[^\W_]")


class ListEditor(Protocol):
    """An open document that was empty, with the cursor at its end."""

    def type(self, keys: str) -> None: ...

    def words(self) -> list[str]:
        """The list at the cursor, best first."""


class GhostEditor(Protocol):
    def type(self, keys: str) -> None: ...

    def ghost(self) -> str: ...


def place_after(place: Place, keys: str, width: Width = len) -> Place:
    """Where typing takes the cursor."""
    _, line_break, last_line = keys.rpartition("\n")
    return Place(place.line + keys.count("\n"), width(last_line) + (0 if line_break else place.column))


def latency(seconds: list[float]) -> dict[str, float]:
    times = sorted(seconds)
    return {"p50_ms": 1000 * times[len(times) // 2], "p99_ms": 1000 * times[len(times) * 99 // 100]}


class _Typist:
    def __init__(self, pause: float = 0) -> None:
        """`pause` is the seconds before each key."""
        self.counts, self.seconds, self._pause = Counter[str](), list[float](), pause

    def _press(self, editor: ListEditor | GhostEditor, keys: str, look: Callable[[], T]) -> T:
        if self._pause:
            time.sleep(self._pause)
        started = time.perf_counter()
        if keys:
            editor.type(keys)
        seen = look()
        self.seconds.append(time.perf_counter() - started)
        return seen

    def _percent(self, part: str, whole: str) -> float:
        return 100 * self.counts[part] / max(self.counts[whole], 1)


class ListTypist(_Typist):
    """A word costs its letters and a space. Picking it from the list costs one key."""

    def type(self, editor: ListEditor, text: str) -> None:
        entered = 0
        for found in prose_words(text):
            word, sizes = _straight(found[0]), list(LIST_SIZES)
            self.counts.update(words=1, keys=len(word) + 1)
            for letters in range(len(word)):
                cursor = found.start() + letters
                offered = list(map(_straight, self._press(editor, text[entered:cursor], editor.words)))
                entered = cursor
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
        first = [offer.lower() for offer in offered[:3]]
        if word.lower() in first:
            rank = first.index(word.lower())
            self.counts.update(top1=rank == 0, top3=1, points=3 - rank)


class GhostTypist(_Typist):
    """It looks before every key, and takes ghost text as soon as all of it is right."""

    def __init__(self, pause: float = 0, speed: float = USUAL_SPEED) -> None:
        """`speed` is in words a minute, and says what a key is worth."""
        super().__init__(pause)
        self._keys_a_look = keys_a_look(speed)

    def type(self, editor: GhostEditor, text: str) -> None:
        keys = keys_of(text)
        self.counts.update(keys=sum(keys), words=sum(keys[word.start()] for word in WORD.finditer(text)))
        cursor = entered = 0
        typed_into = ""  # what is left of a wrong ghost whose start was right
        while cursor < len(text):
            ghost = ""
            if keys[cursor]:
                ghost, entered = self._press(editor, text[entered:cursor], editor.ghost), cursor
            if ghost and (end := _end_of_match(ghost, text, cursor)):
                self.counts.update(taken=1, saved=sum(keys[cursor:end]) - 1)
                cursor, typed_into = end, ""
                continue
            is_old = typed_into and (ghost.startswith(typed_into) or typed_into.startswith(ghost))
            if ghost and not is_old:
                self.counts["wrong"] += 1
            typed_into = ghost[1:] if ghost.startswith(text[cursor]) else ""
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
    """Where `ghost` ends, if it is just what the writer goes on to type, and cuts no word."""
    if ghost[-1].isspace() or "\n" in ghost:
        return None
    for character in _straight(ghost):
        if character == " " and (wrap := _WRAP.match(text, at)):
            at = wrap.end()
        elif _straight(text[at : at + 1]) == character:
            at += 1
        else:
            return None
    return None if ghost[-1].isalnum() and _WORD_GOES_ON.match(text, at) else at


def _straight(text: str) -> str:
    return text.replace("’", "'")
