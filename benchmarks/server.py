"""The server's speed and memory in everyday use."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.editor import EMPTY_SERVER, GHOST, KINDS, LIST, Editor, end_of, serving
from benchmarks.figures import Figures, Rows, summarize
from benchmarks.inputs import keys_to_type, write_notes
from benchmarks.peers import Presage
from benchmarks.recordings import EDITS, read_recordings
from benchmarks.writers import Writer, editor_of, workspace_of
from model_build.evaluate.typist import GhostTypist, ListTypist, latency

Launch = Callable[[], AbstractContextManager[Editor]]

_LAUNCHES = 9
_DRAFTS, _DRAFTS_IN_A_ROW, _DRAFT_KEYS = 50, 10, 2000
_IDLE_SECONDS = 5


def answers(writers: Sequence[Writer]) -> Rows:
    """All three type each file one after the other, so that they meet the machine in one state."""
    by_writer = list(map(_time_keys, writers))
    for name in by_writer[0]:
        yield name, summarize([rows[name] for rows in by_writer])


def _time_keys(writer: Writer) -> dict[str, Figures]:
    peer_typist, list_typist, ghost_typist = ListTypist(), ListTypist(), GhostTypist()
    with workspace_of(writer) as root, editor_of(writer) as listing, editor_of(writer) as ghosting:
        presage = Presage(root)
        for name, text in writer.texts.items():
            peer_typist.type(presage.open(name), text)
            list_typist.type(listing.open(name), text)
            ghost_typist.type(ghosting.open(name), text)
    times = {"Presage": peer_typist.seconds, LIST: list_typist.seconds, GHOST: ghost_typist.seconds}
    return {
        name: latency(seconds) | {"vs_presage": median(seconds) / median(peer_typist.seconds)}
        for name, seconds in times.items()
    }


def recorded_edits(recordings: Path) -> Rows:
    """Replays people's recorded edits as fast as the server answers, and asks for ghost text after each.

    Unlike the simulated typist, people delete, paste and move the cursor. All recordings go to one server,
    so the slowest key may include one-off work, such as opening the model of another language.
    """
    seconds = []
    with serving() as editor:
        for number, recording in enumerate(read_recordings(recordings)):
            text = recording.start
            tab = editor.open(f"recording-{number}.md", text)
            tab.ghost()  # Opening a document is not a keystroke, so it is not timed.
            for edit in recording.edits[:EDITS]:
                span = end_of(text[: edit.at]), end_of(text[: edit.at + edit.deleted])
                started = time.perf_counter()
                tab.replace(*span, edit.inserted)
                tab.ghost()
                seconds.append(time.perf_counter() - started)
                text = edit.applied_to(text)
        editor.client.check_settings_held()
    yield f"{len(seconds):,} edits", latency(seconds) | {"slowest_ms": 1000 * max(seconds)}


def start(corpus: Path) -> Rows:
    """From launch to the first answer, and then the cost of a keystroke."""
    launches: dict[str, Launch] = {"empty pygls server": partial(serving, EMPTY_SERVER), "nextword": serving}
    keys = keys_to_type(corpus, 2000)
    for name, figures in first_answers(launches):
        with launches[name]() as editor:
            seconds = editor.open("a.md").press_each(keys)
            yield name, figures | latency(seconds) | {"peak_MB": editor.client.peak_megabytes()}


def first_answers(launches: Mapping[str, Launch]) -> Rows:
    """The servers are launched in turn."""
    seconds: dict[str, list[float]] = {name: [] for name in launches}
    for _ in range(_LAUNCHES):
        for name, launch in launches.items():
            started = time.perf_counter()
            with launch() as editor:
                editor.open("a.md", "Thank you very ").words()
                seconds[name].append(time.perf_counter() - started)
    for name in launches:
        yield name, {"first_answer_ms": 1000 * median(seconds[name])}


def endurance(corpus: Path) -> Rows:
    """Drafts are typed, saved and closed, with the list and ghost text in turn. Then nothing happens."""
    keys = keys_to_type(corpus, _DRAFTS * _DRAFT_KEYS).replace(". ", ".\n")
    with TemporaryDirectory() as folder:
        write_notes(corpus, Path(folder), 200)
        with serving(root=Path(folder)) as editor:
            client, seconds = editor.client, list[float]()
            client.settle()
            for draft in range(_DRAFTS):
                name, end = f"draft-{draft % _DRAFTS_IN_A_ROW}.md", (draft + 1) * _DRAFT_KEYS
                tab, text = editor.open(name), keys[end - _DRAFT_KEYS : end]
                seconds += tab.press_each(text, KINDS[draft % 2])
                Path(folder, name).write_text(text, "utf-8")
                tab.save()
                if (draft + 1) % _DRAFTS_IN_A_ROW == 0:
                    yield f"up to edit {end:,}", latency(seconds) | {"memory_MB": client.megabytes()}
                    seconds.clear()
            client.settle()
            used = client.cpu_seconds()
            time.sleep(_IDLE_SECONDS)
            yield "idle", {"cpu_ms": 1000 * (client.cpu_seconds() - used)}
