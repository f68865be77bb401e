"""A writer's folder: the files that are typed, and the rest as the workspace."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks.editor import LIST, Editor, serving
from benchmarks.figures import Figures
from model_build.evaluate.typist import GhostTypist, ListEditor, ListTypist

_RAM_DISK = "/dev/shm"  # Presage writes to its database on every key


class Writer(NamedTuple):
    folder: Path
    held_out: list[str]  # files that the workspace lacks
    texts: dict[str, str]  # what is typed of them

    def cut(self, files: int | None = None, characters: int | None = None) -> "Writer":
        """With less to type, and the same workspace."""
        names = list(self.texts)[:files]
        return self._replace(texts={name: self.texts[name][:characters] for name in names})


def read_writer(folder: Path) -> Writer:
    names = (folder / "TYPED.txt").read_text("utf-8-sig").splitlines()
    return Writer(folder, names, {name: (folder / name).read_text("utf-8-sig") for name in names})


@contextmanager
def workspace_of(writer: Writer) -> Iterator[Path]:
    """A copy, inside a folder that is also temporary."""
    with TemporaryDirectory(dir=_RAM_DISK) as scratch:
        root = Path(scratch, "workspace")
        root.mkdir()
        for path in writer.folder.rglob("*.md"):
            name = path.relative_to(writer.folder).as_posix()
            if name not in writer.held_out:
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, root / name)
        yield root


@contextmanager
def editor_of(writer: Writer, **settings: Any) -> Iterator[Editor]:
    """A server that has read the writer's workspace."""
    with workspace_of(writer) as root, serving(root=root, **settings) as editor:
        editor.client.settle()
        yield editor
        editor.client.check_settings_held()


def type_with_list(writer: Writer, open_document: Callable[[str], ListEditor]) -> Figures:
    typist = ListTypist()
    for name, text in writer.texts.items():
        typist.type(open_document(name), text)
    return typist.figures()


def type_with_ghost(writer: Writer, editor: Editor, pause: float = 0) -> Figures:
    typist = GhostTypist(pause, editor.client.settings["typingSpeed"])
    for name, text in writer.texts.items():
        typist.type(editor.open(name), text)
    return typist.figures()


def type_with_server(writer: Writer, kind: str, **settings: Any) -> Figures:
    with editor_of(writer, **settings) as editor:
        figures = type_with_list(writer, editor.open) if kind == LIST else type_with_ghost(writer, editor)
        return figures | {"peak_MB": editor.client.peak_megabytes()}
