"""The cost of a workspace: reading it, keeping it, and following its changes."""

import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.editor import KINDS, LIST, Editor, serving
from benchmarks.figures import Rows
from benchmarks.inputs import NOTE_WORDS, keys_to_type, write_notes
from model_build.evaluate.typist import latency

_KEY_SECONDS = 0.02
_TABS, _SWITCHES, _KEYS_IN_A_TAB = 5, 10, 200
_EVENTS, _CREATED = 20_000, 1
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_TRIES = 3


def workspaces(corpus: Path) -> Rows:
    """The writer types while the notes are indexed."""
    keys = keys_to_type(corpus, 20_000)
    for notes in (500, 5000, 50_000):
        with _notes(corpus, notes) as (root, _), serving(root=root) as editor:
            started, meanwhile = time.perf_counter(), list[float]()
            client, tab = editor.client, editor.open("a.md")
            tab.words()
            while not client.works_ended:
                meanwhile.append(tab.press(keys[len(meanwhile)]))
                time.sleep(_KEY_SECONDS)
            figures = {"indexed_s": time.perf_counter() - started}
            figures["meanwhile_p99_ms"] = latency(meanwhile)["p99_ms"]
            figures |= latency(tab.press_each(keys[-2000:]))
            yield f"{notes:,} notes of {NOTE_WORDS} words", figures | {"peak_MB": client.peak_megabytes()}


def tabs(corpus: Path) -> Rows:
    """In a workspace of 9.5 million words, the writer goes from note to note and types in each."""
    keys = iter(keys_to_type(corpus, _SWITCHES * _KEYS_IN_A_TAB))
    with _notes(corpus, 9_500_000 // NOTE_WORDS) as (root, paths), serving(root=root) as editor:
        client = editor.client
        client.settle()
        indexed, indexed_peak = client.megabytes(), client.peak_megabytes()
        yield "after indexing", {"memory_MB": indexed, "peak_MB": indexed_peak}
        opened = [editor.open_beside(str(path), path.read_text("utf-8") + "\n\n") for path in paths[:_TABS]]
        resident, first_keys = [], []
        for switch, tab in enumerate(islice(cycle(opened), _SWITCHES)):
            seconds = tab.press_each(islice(keys, _KEYS_IN_A_TAB), KINDS[switch % 2])
            first_keys.append(seconds[0])
            resident.append(client.megabytes())
        client.settle()
        client.check_settings_held()
        most, peak = max(*resident, client.megabytes()), client.peak_megabytes()
        figures = {"memory_MB": most, "peak_MB": peak, "first_key_ms": 1000 * median(first_keys)}
        figures |= {"memory_ratio": most / indexed, "peak_ratio": peak / indexed_peak}
        yield f"{_SWITCHES} switches", figures


def events(corpus: Path) -> Rows:
    """From the first file event of an installation to the answer for the key after the last."""
    with _notes(corpus, 500) as (root, _), serving(root=root) as editor:
        client, tab = editor.client, editor.open("a.md", "Thank you very ")
        client.settle()
        names = cycle(("index.js", "package.json", "README.md", "lib"))
        paths = [root / "node_modules" / f"package-{at // 4}" / next(names) for at in range(_EVENTS)]
        changes = [{"uri": path.as_uri(), "type": _CREATED} for path in paths]
        for batch in (_EVENTS, 100):
            delays = []
            for _ in range(_TRIES):
                with client.holding() as messages:
                    for at in range(0, _EVENTS, batch):
                        client.notify(
                            "workspace/didChangeWatchedFiles", {"changes": changes[at : at + batch]}
                        )
                    tab.type("much ")
                    request = tab.ask(LIST)
                started = time.perf_counter()
                client.write(messages)
                client.answer_to(request)
                delays.append(time.perf_counter() - started)
            yield f"{_EVENTS:,} events, {batch:,} at a time", {"delay_ms": 1000 * median(delays)}


def unknown_words() -> Rows:
    """The CPU time to learn a workspace in which every word is new."""
    few, many = 40_000, 400_000
    seconds = {count: _learn(_made_up_words(count)) for count in (few, many)}
    for count, used in seconds.items():
        yield f"{count:,} words", {"cpu_s": used, "ratio": used / seconds[few]}


@contextmanager
def _notes(corpus: Path, count: int) -> Iterator[tuple[Path, list[Path]]]:
    with TemporaryDirectory() as folder:
        yield Path(folder), write_notes(corpus, Path(folder), count)


def _made_up_words(count: int) -> list[str]:
    chance = random.Random(0)
    return ["".join(chance.choices(_SYLLABLES, k=5)) for _ in range(count)]


def _learn(words: list[str]) -> float:
    with TemporaryDirectory() as folder:
        lines = [" ".join(words[at : at + 10]) + ".\n" for at in range(0, len(words), 10)]
        for at in range(0, len(lines), 100):
            Path(folder, f"note-{at}.md").write_text("".join(lines[at : at + 100]), "utf-8")
        with serving(root=Path(folder), learnFrom="document") as editor:
            client = editor.client
            client.settle()
            used = client.cpu_seconds()
            client.configure(learnFrom="workspace")
            client.settle()
            used = client.cpu_seconds() - used
            _check_learned(editor, *words[-3:])
            return used


def _check_learned(editor: Editor, first: str, second: str, third: str) -> None:
    if third not in editor.open("a.md", f"{first} {second} {third[:-2]}").words():
        raise RuntimeError("the server did not learn the words")
