"""What nextword and its peers save real writers."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from benchmarks.editor import GHOST, LIST
from benchmarks.figures import Figures, Rows
from benchmarks.parallel import Run, side_by_side
from benchmarks.peers import OpenWords, Presage
from benchmarks.writers import Writer, type_with_list, type_with_server, workspace_of

_SPEEDS = (15, 45, 75)


def typing(writers: Sequence[Writer], repeats: Writer | None = None) -> Rows:
    return side_by_side(
        {
            **list_and_ghost_runs(writers, repeats),
            "list, learnFrom: document": _runs(writers, LIST, learnFrom="document"),
            "list, learnFrom: nothing": _runs(writers, LIST, learnFrom="nothing"),
        }
    )


def peers(writers: Sequence[Writer]) -> Rows:
    return side_by_side(
        {
            "the document's words": [partial(type_with_list, writer, OpenWords) for writer in writers],
            "Presage": [partial(_type_with_presage, writer) for writer in writers],
        }
    )


def list_and_ghost_runs(
    writers: Sequence[Writer], repeats: Writer | None, **settings: Any
) -> dict[str, list[Run]]:
    runs = {"list": _runs(writers, LIST, **settings)}
    for speed in _SPEEDS:
        runs[f"ghost text, {speed} words a minute"] = _runs(writers, GHOST, typingSpeed=speed, **settings)
    if repeats:
        runs["ghost text, repeated text"] = _runs([repeats], GHOST, **settings)
    return runs


def _runs(writers: Sequence[Writer], kind: str, **settings: Any) -> list[Run]:
    return [partial(type_with_server, writer, kind, **settings) for writer in writers]


def _type_with_presage(writer: Writer) -> Figures:
    with workspace_of(writer) as root:
        return type_with_list(writer, Presage(root).open)
