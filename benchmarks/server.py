"""The server's speed and memory, through LSP."""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.client import EMPTY_SERVER, SERVER, serving
from benchmarks.inputs import keys_to_type, large_documents, write_notes
from benchmarks.scoring import latency
from benchmarks.typist import Rows


def start(corpus: Path) -> Rows:
    """From launch to the first answer, and then the cost of a keystroke."""
    keys, commands = (
        keys_to_type(corpus, 2000),
        {"empty pygls server": EMPTY_SERVER, "nextword serve": SERVER},
    )
    launches: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(9):
        for name, command in commands.items():
            started = time.perf_counter()
            with serving(command) as client:
                client.open("a.md", "Thank you very ")
                client.words()
                launches[name].append(time.perf_counter() - started)
    for name, command in commands.items():
        with serving(command) as client:
            client.open("a.md")
            figures = latency(client.time_keys(keys)) | {"peak_MB": client.peak_megabytes()}
            yield name, {"first_answer_ms": 1000 * median(launches[name]), **figures}


def documents(corpus: Path) -> Rows:
    """Typing starts as soon as the document is open, and again when it has been read."""
    keys, small = keys_to_type(corpus, 3000), 0.0
    for name, before, after in large_documents(corpus):
        with serving() as client:
            client.open("warm.md", "Thank you very ")
            client.words()
            started = time.perf_counter()
            client.open("a.md", before, after)
            client.words()
            first = time.perf_counter() - started
            early = latency(client.time_keys(keys[:500]))
            client.settle()
            listed, ghost = (latency(client.time_keys(keys[500:], is_ghost)) for is_ghost in (False, True))
            small = small or listed["p50_ms"]
            figures = {"first_answer_ms": 1000 * first, "early_p50_ms": early["p50_ms"], **listed}
            figures |= {"ghost_p50_ms": ghost["p50_ms"], "vs_small": listed["p50_ms"] / small}
            yield name, figures | {"peak_MB": client.peak_megabytes()}


def workspaces(corpus: Path) -> Rows:
    """The writer types, a key every 20 ms, while the notes are indexed."""
    keys = keys_to_type(corpus, 20_000)
    for notes in (500, 5000, 50_000):
        with TemporaryDirectory() as folder:
            write_notes(corpus, Path(folder), notes)
            with serving(root=Path(folder)) as client:
                started, meanwhile = time.perf_counter(), list[float]()
                client.open("a.md")
                client.words()
                while not client.works_ended:
                    meanwhile += client.time_keys(keys[len(meanwhile)])
                    time.sleep(0.02)
                figures = {
                    "indexed_s": time.perf_counter() - started,
                    "meanwhile_p99_ms": latency(meanwhile)["p99_ms"],
                }
                figures |= latency(client.time_keys(keys[-3000:]))
                figures |= {"peak_MB": client.peak_megabytes(), "messages": len(client.messages)}
                yield f"{notes:,} notes of 500 words", figures


def endurance(corpus: Path) -> Rows:
    """200,000 edits, with a save, a close and an open after every 2,000. Then ten idle seconds."""
    keys = keys_to_type(corpus, 200_000)
    with TemporaryDirectory() as folder:
        write_notes(corpus, Path(folder), 200)
        with serving(root=Path(folder)) as client:
            client.settle()
            for quarter in range(4):
                seconds = []
                for at in range(quarter * 25, quarter * 25 + 25):
                    name, text = (
                        f"draft-{at % 10}.md",
                        keys[at * 2000 : at * 2000 + 2000].replace(". ", ".\n"),
                    )
                    client.open(name)
                    seconds += client.time_keys(text, is_ghost=at % 2 == 0)
                    Path(folder, name).write_text(text, "utf-8")
                    client.save()
                memory = client.process.memory_info().rss / 2**20
                yield f"up to edit {(quarter + 1) * 50_000:,}", latency(seconds) | {"memory_MB": memory}
            client.settle()
            used = sum(client.process.cpu_times()[:2])
            time.sleep(10)
            yield "idle", {"cpu_ms": 1000 * (sum(client.process.cpu_times()[:2]) - used)}
