"""The server's speed and memory, through LSP."""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.client import EMPTY_SERVER, SERVER, serving
from benchmarks.inputs import keys_to_type, large_documents, paragraphs, take, write_notes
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
    """Typing starts as soon as the document is open, and again when it has been read.

    The same keys go in turn to a second server with a small document, so that noise hits both alike.
    """
    keys, small_text = keys_to_type(corpus, 4500), "\n\n".join(take(paragraphs(corpus), 5000)) + "\n\n"
    for name, before, after in large_documents(corpus):
        with serving() as large, serving() as small:
            for client in (large, small):
                client.open("small.md", small_text)
                client.words()
            started = time.perf_counter()
            large.open("large.md", before, after)
            large.words()
            figures = {"first_answer_ms": 1000 * (time.perf_counter() - started)}
            figures["early_p50_ms"] = latency(large.time_keys(keys[:500]))["p50_ms"]
            large.settle()
            for kind, start in (("list", 500), ("ghost", 2500)):
                slow, quick = list[float](), list[float]()
                for at in range(start, start + 2000, 50):
                    for client, seconds in ((large, slow), (small, quick)):
                        seconds += client.time_keys(keys[at : at + 50], is_ghost=kind == "ghost")
                figures |= {f"{kind}_{key}": value for key, value in latency(slow).items()}
                figures[f"{kind}_vs_small"] = median(slow) / median(quick)
            yield name, figures | {"peak_MB": large.peak_megabytes()}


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
