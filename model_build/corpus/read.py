"""Finds a command's input files, and reads documents from them.

This is the first step of building, training and evaluating. It reads Markdown, plain text and JSON Lines,
each of which may be compressed, and reports a bad file as a `BuildError` with its line.
"""

import gzip
import json
import lzma
import os
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, NamedTuple

import click

from model_build.corpus.folders import expand, files_in
from model_build.options import BuildError, Options
from nextword_lsp.learning.scan import MARKDOWN_SUFFIXES, name_for_masking
from nextword_lsp.text.markdown.blocks import Syntax
from nextword_lsp.text.prose import LINE_END, read_lines

_DECOMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open}
_JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")
_MAX_LINE_BYTES = 50_000_000
_PLAIN_DOCUMENT_WORDS = 200_000  # A longer plain text file is cut into documents of about this size.


class Passage(NamedTuple):
    """One document of a corpus: a file, a JSON record or a line.

    The fields are the arguments of `extract_prose`, in order.
    """

    text: str
    syntax: Syntax
    file_name: str = ""


@dataclass(frozen=True)
class Source:
    """One input file."""

    path: Path
    name: str  # relative to its input, so that a model does not record the user's folders
    roots: tuple[Path, ...] = ()  # the absolute paths of all the folders that were given as inputs

    @property
    def suffix(self) -> str:
        """The suffix that tells the file's format: ".txt" for "a.txt.gz"."""
        return Path(_without_compression(self.path.name)).suffix.lower()

    @property
    def file_name(self) -> str:
        """The name by which secret masking judges the file, without any compression suffix.

        It includes folders, as a name such as "passwords/" makes the masking stricter.
        """
        return _without_compression(name_for_masking(str(_absolute(self.path)), self.roots))


def _without_compression(name: str) -> str:
    stem, _, suffix = name.rpartition(".")
    return stem if f".{suffix.lower()}" in _DECOMPRESSORS else name


def _absolute(path: Path) -> Path:
    """Does not resolve symbolic links, so that a folder keeps the name that the user knows it by."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def input_paths(sources: Iterable[Source], options: Options) -> list[Path]:
    """Returns all the files that a build reads, none of which its output may replace."""
    paths = [source.path for source in sources]
    return [*paths, options.blocklist] if options.blocklist else paths


def find_sources(inputs: Sequence[Path]) -> list[Source]:
    """Lists the files to read, each once.

    A file that is named directly is always read. A folder is searched by the same rules as the server's
    workspace, so hidden and git-ignored files are skipped.
    """
    sources: dict[str, Source] = {}
    paths = [path for given in inputs for path in expand(given)]
    roots = tuple(_absolute(path) for path in paths if path.is_dir())
    for path in paths:
        is_folder = path.is_dir()
        for file in files_in(path, _is_corpus_file) if is_folder else [path]:
            name = file.relative_to(path).as_posix() if is_folder else file.name
            sources.setdefault(os.path.realpath(file), Source(file, click.format_filename(name), roots))
    if not sources:
        raise BuildError(f"found no Markdown, .txt or .jsonl files in {', '.join(map(str, inputs))}")
    return list(sources.values())


def _is_corpus_file(name: str) -> bool:
    return Source(Path(name), name).suffix in (*MARKDOWN_SUFFIXES, *_JSON_LINES_SUFFIXES, ".txt")


def read_documents(source: Source, by_line: bool = False) -> Iterator[Passage]:
    """Yields a file's documents, except blank ones. With `by_line`, each line is a document."""
    lines = _read_lines(source.path)
    texts: Iterable[str]
    if source.suffix in _JSON_LINES_SUFFIXES:
        texts, syntax = _read_records(source.path, lines), Syntax.MARKDOWN
    elif source.suffix in MARKDOWN_SUFFIXES:
        texts, syntax = ["".join(lines)], Syntax.MARKDOWN
    else:
        texts, syntax = lines if by_line else _group_into_documents(lines), Syntax.PLAIN
    file_name = source.file_name
    for text in texts:
        whole = Passage(text, syntax, file_name)
        for document in _split_lines(whole) if by_line else [whole]:
            if document.text and not document.text.isspace():
                yield document


def _split_lines(whole: Passage) -> Iterator[Passage]:
    """Makes each line a document. Of Markdown, only the lines that contain prose are kept."""
    lines = LINE_END.split(whole.text)
    if whole.syntax is Syntax.MARKDOWN and len(lines) > 1:
        # A line alone does not show that it is in code or front matter, so the whole text is parsed.
        readings = zip(lines, read_lines(*whole), strict=True)
        lines = [line for line, reading in readings if any(map(str.isalpha, reading.prose))]
    return (Passage(line, whole.syntax, whole.file_name) for line in lines)


def _read_lines(path: Path) -> Iterator[str]:
    """Yields the lines of a UTF-8 file, which may be compressed, with their line endings."""
    number = 0
    try:
        file: IO[bytes]
        with _DECOMPRESSORS.get(path.suffix.lower(), open)(path, "rb") as file:
            for number, line in enumerate(iter(lambda: file.readline(_MAX_LINE_BYTES), b""), 1):
                if len(line) == _MAX_LINE_BYTES:
                    raise BuildError(f"{path}, line {number}: longer than the limit of 50 MB")
                if b"\0" in line:
                    raise BuildError(f"{path}, line {number}: not UTF-8 text; it has a NUL byte")
                yield line.decode("utf-8-sig")
    except UnicodeError:
        raise BuildError(f"{path}, line {number}: not UTF-8 text; save the file as UTF-8") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise BuildError(f"{path}, line {number + 1}: {getattr(error, 'strerror', None) or error}") from None


def _read_records(path: Path, lines: Iterable[str]) -> Iterator[str]:
    """Yields the "text" field of each JSON Lines record."""
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise BuildError(f"{path}, line {number}: not JSON ({getattr(error, 'msg', error)})") from None
        if not isinstance(record, dict) or not isinstance(record.get("text"), str):
            raise BuildError(f'{path}, line {number}: expected an object with a string "text"')
        yield record["text"]


def _group_into_documents(lines: Iterable[str]) -> Iterator[str]:
    """Joins lines of plain text into documents of a bounded size, as a file may exceed memory.

    A document ends at the first blank line past the target size, or at twice that size if there is none.
    """
    pending, words = [], 0
    for line in lines:
        pending.append(line)
        words += line.count(" ") + (not line.isspace())
        if words > 2 * _PLAIN_DOCUMENT_WORDS or (words > _PLAIN_DOCUMENT_WORDS and line.isspace()):
            yield "".join(pending)
            pending, words = [], 0
    yield "".join(pending)
