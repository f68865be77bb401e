"""Finds the input files and reads documents from them."""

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
_JSON_LINES = (".jsonl", ".ndjson")
_LONGEST_LINE = 50_000_000
_WORDS_IN_A_PART = 200_000


class Passage(NamedTuple):
    """One document of a corpus: a file, a record or a line. Its fields are those of `extract_prose`."""

    text: str
    syntax: Syntax
    file_name: str = ""


@dataclass(frozen=True)
class Source:
    path: Path
    name: str  # relative to its input, so that a model does not record the user's folders
    roots: tuple[Path, ...] = ()  # the absolute paths of all the folders that were given as inputs

    @property
    def suffix(self) -> str:
        """The suffix that tells the format, under any compression."""
        return Path(_without_compression(self.path.name)).suffix.lower()

    @property
    def file_name(self) -> str:
        """With its folders, whose names may speak of secrets, and without any compression's suffix."""
        return _without_compression(name_for_masking(str(_absolute(self.path)), self.roots))


def _without_compression(name: str) -> str:
    stem, _, suffix = name.rpartition(".")
    return stem if f".{suffix.lower()}" in _DECOMPRESSORS else name


def _absolute(path: Path) -> Path:
    """Links are kept, so that a folder has the name that the user knows it by."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def input_paths(sources: Iterable[Source], options: Options) -> list[Path]:
    """All the files that a build reads."""
    paths = [source.path for source in sources]
    return [*paths, options.blocklist] if options.blocklist else paths


def find_sources(inputs: Sequence[Path]) -> list[Source]:
    """A file that is named is always read. In a folder, the server's rules decide."""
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
    return Source(Path(name), name).suffix in (*MARKDOWN_SUFFIXES, *_JSON_LINES, ".txt")


def read_documents(source: Source, by_line: bool = False) -> Iterator[Passage]:
    lines = _read_lines(source.path)
    texts: Iterable[str]
    if source.suffix in _JSON_LINES:
        texts, syntax = _read_records(source.path, lines), Syntax.MARKDOWN
    elif source.suffix in MARKDOWN_SUFFIXES:
        texts, syntax = ["".join(lines)], Syntax.MARKDOWN
    else:
        texts, syntax = lines if by_line else _join_in_parts(lines), Syntax.PLAIN
    for text in texts:
        whole = Passage(text, syntax, source.file_name)
        for document in _split_lines(whole) if by_line else [whole]:
            if document.text and not document.text.isspace():
                yield document


def _split_lines(whole: Passage) -> Iterator[Passage]:
    lines = LINE_END.split(whole.text)
    if whole.syntax is Syntax.MARKDOWN and len(lines) > 1:
        # Code and front matter are known only by the lines above them.
        readings = zip(lines, read_lines(*whole), strict=True)
        lines = [line for line, reading in readings if any(map(str.isalpha, reading.prose))]
    return (Passage(line, whole.syntax, whole.file_name) for line in lines)


def _read_lines(path: Path) -> Iterator[str]:
    number = 0
    try:
        file: IO[bytes]
        with _DECOMPRESSORS.get(path.suffix.lower(), open)(path, "rb") as file:
            for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), b""), 1):
                if len(line) == _LONGEST_LINE:
                    raise BuildError(f"{path}, line {number}: longer than the limit of 50 MB")
                if b"\0" in line:
                    raise BuildError(f"{path}, line {number}: not UTF-8 text; it has a NUL byte")
                yield line.decode("utf-8-sig")
    except UnicodeError:
        raise BuildError(f"{path}, line {number}: not UTF-8 text; save the file as UTF-8") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise BuildError(f"{path}, line {number + 1}: {getattr(error, 'strerror', None) or error}") from None


def _read_records(path: Path, lines: Iterable[str]) -> Iterator[str]:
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


def _join_in_parts(lines: Iterable[str]) -> Iterator[str]:
    """A plain text file may be larger than memory, so a long one is cut, at a blank line if it has any."""
    part, words = [], 0
    for line in lines:
        part.append(line)
        words += line.count(" ") + (not line.isspace())
        if words > 2 * _WORDS_IN_A_PART or (words > _WORDS_IN_A_PART and line.isspace()):
            yield "".join(part)
            part, words = [], 0
    yield "".join(part)
