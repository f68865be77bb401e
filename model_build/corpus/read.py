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

from model_build.options import BuildError, Options
from nextword_lsp.learning.scan import MARKDOWN_SUFFIXES, is_skipped_folder
from nextword_lsp.text.blocks import Syntax
from nextword_lsp.text.prose import LINE_END

_DECOMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open}
_JSON_LINES = (".jsonl", ".ndjson")
_LONGEST_LINE = 50_000_000
_PLAIN_TEXT_PART = 1_000_000


class Passage(NamedTuple):
    """One document of a corpus: a file, a record or a line. Its fields are those of `extract_prose`."""

    text: str
    syntax: Syntax
    file_name: str = ""


@dataclass(frozen=True)
class Source:
    path: Path
    name: str  # relative to its input, so that a model does not record the user's folders

    @property
    def suffix(self) -> str:
        """The suffix that tells the format, under any compression."""
        return Path(self.file_name).suffix.lower()

    @property
    def file_name(self) -> str:
        """Without the suffix of any compression."""
        return self.path.stem if self.path.suffix.lower() in _DECOMPRESSORS else self.path.name


def input_paths(sources: Iterable[Source], options: Options) -> list[Path]:
    """All the files that a build reads."""
    paths = [source.path for source in sources]
    return [*paths, options.blocklist] if options.blocklist else paths


def find_sources(inputs: Sequence[Path]) -> list[Source]:
    sources: dict[Path, Source] = {}
    for given in inputs:
        if not given.exists():
            raise BuildError(f"{given}: there is no such file or folder")
        for source in _walk(given) if given.is_dir() else [Source(given, given.name)]:
            sources.setdefault(source.path.resolve(), source)
    if not sources:
        raise BuildError(f"found no Markdown, .txt or .jsonl files in {', '.join(map(str, inputs))}")
    return list(sources.values())


def _walk(top: Path) -> Iterator[Source]:
    for folder, folders, files in os.walk(top):
        folders[:] = sorted(name for name in folders if not is_skipped_folder(name))
        for path in (Path(folder, name) for name in sorted(files) if not name.startswith(".")):
            source = Source(path, path.relative_to(top).as_posix())
            if source.suffix in (*MARKDOWN_SUFFIXES, *_JSON_LINES, ".txt") and path.is_file():
                yield source


def read_documents(source: Source, by_line: bool = False) -> Iterator[Passage]:
    lines = _read_lines(source.path)
    syntax = Syntax.MARKDOWN if source.suffix in (*MARKDOWN_SUFFIXES, *_JSON_LINES) else Syntax.PLAIN
    if source.suffix in _JSON_LINES:
        texts = _read_records(source.path, lines)
    elif by_line:
        texts = lines
    else:
        texts = iter(["".join(lines)]) if syntax is Syntax.MARKDOWN else _join_in_parts(lines)
    for text in texts:
        for document in LINE_END.split(text) if by_line else [text]:
            if document and not document.isspace():
                yield Passage(document, syntax, source.file_name)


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
        if words * 5 > _PLAIN_TEXT_PART * (1 if line.isspace() else 2):
            yield "".join(part)
            part, words = [], 0
    yield "".join(part)
