"""The server with a network. network.py measures the network alone."""

import random
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.editor import GHOST, Tab, paragraph_ends, serving
from benchmarks.figures import Figures, Rows, summarize
from benchmarks.inputs import LARGE, SMALL, document
from benchmarks.parallel import side_by_side
from benchmarks.quality import list_and_ghost_runs
from benchmarks.server import first_answers
from benchmarks.writers import Writer, editor_of, type_with_ghost, type_with_server
from nextword_lsp.settings import MOST_ITEMS

_UNHURRIED = 5000  # ms. The typist is faster than any writer, so it must wait for the network
_KEY_SECONDS = 0.1
_PACED_CHARACTERS = 600  # of each writer
_JUMPS = 10
_SECONDS_BETWEEN_JUMPS = 0.5
_SECONDS_BETWEEN_REQUESTS = 0.005


def network_typing(writers: Sequence[Writer], network: Path, repeats: Writer | None = None) -> Rows:
    return side_by_side(list_and_ghost_runs(writers, repeats, neuralPath=str(network), neuralWait=_UNHURRIED))


def network_pace(writers: Sequence[Writer], network: Path) -> Rows:
    """Ghost text with the default wait at a quick writer's pace, against the same text unhurried."""
    short, path = [writer.cut(1, _PACED_CHARACTERS) for writer in writers], str(network)
    runs = [partial(type_with_server, each, GHOST, neuralPath=path, neuralWait=_UNHURRIED) for each in short]
    [(name, unhurried)] = side_by_side({"unhurried": runs})
    yield name, unhurried
    paced = summarize([_type_at_pace(writer, path) for writer in short])
    yield "100 ms a key", paced | {"of_unhurried": 100 * paced["saved"] / unhurried["saved"]}


def network_jumps(corpus: Path, network: Path) -> Rows:
    """The network is back when the list first differs from that of a server without one."""
    for name, size in (("50 kB", 10 * SMALL), ("5 MB", LARGE)):
        text = document(corpus, size)
        with (
            serving(maxItems=MOST_ITEMS, neuralPath=str(network)) as editor,
            serving(maxItems=MOST_ITEMS) as plain,
        ):
            tab, plain_tab = editor.open("a.md", text), plain.open("a.md", text)
            for client in (editor.client, plain.client):
                client.settle()
            tab.words()
            editor.client.check_settings_held()
            seconds = []
            for place in random.Random(0).sample(paragraph_ends(text), _JUMPS):
                time.sleep(_SECONDS_BETWEEN_JUMPS)
                tab.cursors, plain_tab.cursors = [place], [place]
                plain_tab.type(" The ")
                if without_network := plain_tab.words():
                    seconds.append(_wait_for_another_list(tab, " The ", without_network))
                else:
                    tab.type(" The ")
            yield f"{name} document", {"back_p50_ms": 1000 * median(seconds), "most_ms": 1000 * max(seconds)}


def network_start(network: Path) -> Rows:
    return first_answers({"without": serving, "with the network": partial(serving, neuralPath=str(network))})


def _type_at_pace(writer: Writer, network: str) -> Figures:
    with editor_of(writer, neuralPath=network) as editor:
        client = editor.client
        started, used = time.perf_counter(), client.cpu_seconds()
        figures = type_with_ghost(writer, editor, _KEY_SECONDS)
        share = (client.cpu_seconds() - used) / (time.perf_counter() - started)
        return figures | {"core_share": share, "peak_MB": client.peak_megabytes()}


def _wait_for_another_list(tab: Tab, keys: str, known: list[str]) -> float:
    started = time.perf_counter()
    tab.type(keys)
    while tab.words() == known:
        if time.perf_counter() - started > _UNHURRIED / 1000:
            raise TimeoutError("the network did not come back")
        time.sleep(_SECONDS_BETWEEN_REQUESTS)
    return time.perf_counter() - started
