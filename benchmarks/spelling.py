"""How often the meant word is offered for a misspelling, and how long that takes."""

import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.editor import serving
from benchmarks.figures import Figures, Rows, seconds_of
from benchmarks.peers import Presage
from model_build.evaluate.typist import latency

# From Debian's aspell-en and hunspell-en-us.
_PEERS = {"Aspell": "aspell -a -d en_US --sug-mode=bad-spellers", "Hunspell": "hunspell -a -d en_US"}
_BEFORE = "Consider "  # for a misspelling that comes without its sentence
_ORDINARY_LETTERS = 2  # of the right word, for Presage's list


class _Case(NamedTuple):
    typed: str
    meant: str
    before: str = _BEFORE


def corrections(misspellings: Path) -> Rows:
    """Each line has a misspelling, its correction and perhaps the text before it, with tabs between."""
    cases = [_Case(*line.split("\t")) for line in misspellings.read_text("utf-8").splitlines()]
    lists, seconds, presage_seconds = [], [], []
    with serving() as editor, TemporaryDirectory() as home:
        presage = Presage(Path(home, "workspace"))
        for case in cases:
            tab = editor.open("a.md", case.before)
            tab.words()
            started = time.perf_counter()
            tab.type(case.typed)
            lists.append(tab.words())
            seconds.append(time.perf_counter() - started)
            presage.open("a.md").type(case.before + case.meant[:_ORDINARY_LETTERS])
            presage_seconds.append(seconds_of(presage.words))
        costs = {"vs_presage": median(seconds) / median(presage_seconds)}
        costs["peak_MB"] = editor.client.peak_megabytes()
    yield "nextword", _score(cases, lists) | latency(seconds) | costs
    for name, command in _PEERS.items():
        yield name, _score(cases, _ask_peer(command, cases))


def _ask_peer(command: str, cases: Sequence[_Case]) -> list[list[str]]:
    """In ispell's protocol: a banner, and for each line a paragraph with the suggestions after a colon."""
    lines = "".join(f"^{case.typed}\n" for case in cases)
    output = subprocess.check_output(command.split(), input=lines, encoding="utf-8")
    _, paragraphs = output.split("\n", 1)
    return [paragraph.partition(": ")[2].split(", ") for paragraph in paragraphs.split("\n\n")[: len(cases)]]


def _score(cases: Sequence[_Case], lists: Sequence[Sequence[str]]) -> Figures:
    pairs = list(zip(cases, lists, strict=True))
    return {
        f"top{size}": 100 * fmean(case.meant.lower() in map(str.lower, words[:size]) for case, words in pairs)
        for size in (1, 3, 5)
    }
