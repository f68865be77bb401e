"""Whether every kind of keystroke is quick, in a document of any size.

The same keys go in turn to a server with a large document and to one with a small one, so that noise hits
both alike.
"""

import random
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from statistics import fmean, median

from benchmarks.client import Client
from benchmarks.editor import KINDS, LIST, Tab, paragraph_ends, serving
from benchmarks.figures import Figures, Rows
from benchmarks.inputs import LARGE, SMALL, document, keys_to_type, large_documents
from model_build.evaluate.typist import latency
from nextword_lsp.text.buffer import Place

_EARLY_KEYS, _KEYS, _KEYS_IN_A_TURN = 200, 600, 20
_EDITS = 200
_BURSTS, _BURST_REQUESTS = 9, 100  # a burst fits a pipe, so sending it never blocks


def documents(corpus: Path) -> Rows:
    """Typing starts as soon as the document is open, and again when it has been read."""
    keys, small_text = keys_to_type(corpus, _EARLY_KEYS + 2 * _KEYS), document(corpus, SMALL)
    for name, before, after in large_documents(corpus):
        with serving() as large, serving() as small:
            small_tab = small.open("small.md", small_text)
            small_tab.words()
            large.open("small.md", small_text).words()
            started = time.perf_counter()
            large_tab = large.open("large.md", before, after)
            large_tab.words()
            figures = {"first_answer_ms": 1000 * (time.perf_counter() - started)}
            figures["early_p50_ms"] = 1000 * median(large_tab.press_each(keys[:_EARLY_KEYS]))
            large.client.settle()
            for kind, some in zip(KINDS, (keys[_EARLY_KEYS:-_KEYS], keys[-_KEYS:]), strict=True):
                times = _compare(_typing(large_tab, some, kind), _typing(small_tab, some, kind))
                figures |= {f"{kind}_{key}": times[key] for key in ("p50_ms", "p99_ms", "vs_small")}
            yield name, figures | {"peak_MB": large.client.peak_megabytes()}


def edits(corpus: Path) -> Rows:
    """Keystrokes that change more than one sentence of a 5 MB document."""
    keys, texts = keys_to_type(corpus, 20 * _EDITS), [document(corpus, size) for size in (LARGE, SMALL)]
    with serving() as large, serving() as small:
        for name, edit in _EDIT_KINDS.items():
            for kind in KINDS:
                timings = []
                for editor, text in zip((large, small), texts, strict=True):
                    tab = editor.open("a.md", text)
                    tab.words()
                    timings.append(islice(edit(tab, _shuffled_ends(text), keys, kind), _EDITS))
                large.client.settle()
                yield f"{name}, {kind}", _compare(*timings)


def bursts(corpus: Path) -> Rows:
    """Requests that arrive together, as after a stall. Each is set against the same with no work skipped."""
    text, keys = document(corpus, 10 * SMALL), iter(keys_to_type(corpus, 2 * _BURSTS * _BURST_REQUESTS))
    with serving() as editor:
        client, tab, places = editor.client, editor.open("a.md", text), cycle(paragraph_ends(text))
        tab.words()

        def type_a_key() -> None:
            tab.type(next(keys))

        def move_the_cursor() -> None:
            tab.cursors = [next(places)]

        for name, step, cancels in (("overtaken", type_a_key, False), ("cancelled", move_the_cursor, True)):
            together, apart = [], []
            for _ in range(_BURSTS):
                together.append(_ask_together(client, tab, step, cancels))
                apart.append(_ask_one_by_one(tab, step))
            figures = {"last_answer_ms": 1000 * median(together), "one_by_one_ms": 1000 * median(apart)}
            yield f"{_BURST_REQUESTS} requests, {name}", figures | {"ratio": median(together) / median(apart)}


def _compare(large: Iterator[float], small: Iterator[float]) -> Figures:
    """Each does one keystroke when it is asked for its next time."""
    slow, quick = list[float](), list[float]()
    while turn := list(islice(large, _KEYS_IN_A_TURN)):
        slow += turn
        quick += islice(small, _KEYS_IN_A_TURN)
    return latency(slow) | {
        "small_p50_ms": 1000 * median(quick),
        "vs_small": median(slow) / median(quick),
        "mean_vs_small": fmean(slow) / fmean(quick),
    }


def _typing(tab: Tab, keys: Iterable[str], kind: str) -> Iterator[float]:
    return (tab.press(key, kind) for key in keys)


def _enter(tab: Tab, places: Sequence[Place], keys: str, kind: str) -> Iterator[float]:
    tab.cursors = [places[0]]
    for word in keys.split():
        tab.press(word, kind)
        yield tab.press("\n", kind)


def _jump(tab: Tab, places: Sequence[Place], keys: str, kind: str) -> Iterator[float]:
    """The first letter of a word, at the end of another paragraph each time."""
    ends = list(places)
    for at, word in zip(cycle(range(len(ends))), keys.split()):
        tab.cursors = [ends[at]]
        yield tab.press(" " + word[0], kind)
        tab.type(word[1:])
        ends[at] = tab.cursors[0]


def _three_cursors(tab: Tab, places: Sequence[Place], keys: str, kind: str) -> Iterator[float]:
    tab.cursors = sorted(places[:3], reverse=True)
    return _typing(tab, " " + keys, kind)


_EDIT_KINDS = {"Enter": _enter, "jump": _jump, "three cursors": _three_cursors}


def _shuffled_ends(text: str) -> list[Place]:
    ends = paragraph_ends(text)
    return random.Random(0).sample(ends, len(ends))


def _ask_together(client: Client, tab: Tab, step: Callable[[], None], cancels: bool) -> float:
    with client.holding() as messages:
        for _ in range(_BURST_REQUESTS - 1):
            step()
            request = tab.ask(LIST)
            if cancels:
                client.notify("$/cancelRequest", {"id": request})
        step()
        last_request = tab.ask(LIST)
    started = time.perf_counter()
    client.write(messages)
    client.answer_to(last_request)
    return time.perf_counter() - started


def _ask_one_by_one(tab: Tab, step: Callable[[], None]) -> float:
    started = time.perf_counter()
    for _ in range(_BURST_REQUESTS):
        step()
        tab.words()
    return time.perf_counter() - started
