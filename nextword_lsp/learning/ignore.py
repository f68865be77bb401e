"""Decides which files and folders git ignores, and which the `exclude` setting names, for `scan.py`.

dulwich parses git's patterns and settings. It takes 1 MB of memory, so it is imported only where there are
rules. Its `Repo` class would take 8 MB more, so this module locates a repository's files itself.
"""

import os
import re
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

if TYPE_CHECKING:
    from dulwich.config import Config, ConfigFile
    from dulwich.ignore import Pattern

# The size in bytes above which a file of rules or settings is refused.
_LARGEST_FILE = 1_000_000
_FALSE = (b"false", b"no", b"off", b"0", b"")  # These are the values that git reads as false.
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_AROUND_A_NAME = re.compile(r"^\*\*/|/\**$")  # Matches the wildcards around the name in "**/journal/**".


class UnreadableRules(Exception):
    """A file of ignore rules or git settings cannot be read.

    The message names the file and the cause, and holds none of the file's text.
    """


class _Layer(NamedTuple):
    """The patterns of one file."""

    patterns: tuple["Pattern", ...]
    prefix: bytes = b""  # The path from that file's folder down to the current folder.


@dataclass(frozen=True)
class Rules:
    """The patterns in force in one folder. The last one that matches a name decides."""

    layers: tuple[_Layer, ...] = ()
    ignores_case: bool = False

    def ignores(self, name: str, is_folder: bool) -> bool:
        """Returns whether a file or subfolder of the current folder is ignored."""
        encoded = _encode(name)
        for patterns, prefix in reversed(self.layers):
            path = prefix + encoded
            for pattern in reversed(patterns):
                if pattern.matches(path, is_folder):
                    return pattern.is_exclude
        return False

    def ignores_path(self, names: Sequence[str]) -> bool:
        """Returns whether a file, given as the parts of its path, or any folder on that path is ignored."""
        return any(self.ignores("/".join(names[:n]), n < len(names)) for n in range(1, len(names) + 1))

    def inside(self, name: str) -> "Rules":
        """Returns the same rules as seen from a subfolder."""
        layers = (_Layer(patterns, prefix + _encode(name) + b"/") for patterns, prefix in self.layers)
        return replace(self, layers=tuple(layers))

    def allowing(self, name: str) -> "Rules":
        """Returns the rules without the patterns that ignore this subfolder."""
        layers = []
        for patterns, prefix in self.layers:
            path = prefix + _encode(name)
            kept = (each for each in patterns if not (each.is_exclude and each.matches(path, True)))
            layers.append(_Layer(tuple(kept), prefix))
        return replace(self, layers=tuple(layers))

    def adding(self, text: bytes) -> "Rules":
        """Returns the rules plus the patterns of a .gitignore's text, which take precedence."""
        if not text:
            return self
        return replace(self, layers=(*self.layers, _Layer(_compile(text, self.ignores_case))))


def with_own_rules(rules: Rules, folder: Path) -> Rules:
    """Adds a folder's .gitignore. As in git, a repository inherits nothing from one around it."""
    git_folder = _find_git_folder(folder)
    if git_folder:
        rules = _repository_rules(folder, git_folder)
    return rules.adding(_read(folder / ".gitignore"))


def rules_above(root: Path) -> Rules:
    """Returns the rules that a workspace folder inherits from the repository around it.

    Patterns that ignore the folder itself are dropped, because the writer opened it on purpose.
    """
    path = Path(os.path.realpath(root))
    tops = [folder for folder in (path, *path.parents) if os.path.lexists(folder / ".git")]
    rules = Rules()
    if not tops:
        return rules
    folder = next(filter(_find_git_folder, tops), tops[-1])
    for name in path.relative_to(folder).parts:
        rules = with_own_rules(rules, folder)
        if rules.ignores(name, is_folder=True):
            rules = rules.allowing(name)
        rules, folder = rules.inside(name), folder / name
    return rules


def exclude_rules(globs: Iterable[str], root: Path) -> Rules:
    """Compiles the `exclude` setting.

    A glob is read as a line of a .gitignore in `root`. Braces, backslashes and absolute paths work too.
    """
    lines = []
    for glob in globs:
        for choice in _expand_braces(glob.strip().replace("\\", "/")):
            line = _relative_to(root, choice)
            lines += [line, line.replace("[", r"\[")]  # Brackets may be literal, as in "[2024] Diary".
    text = "\n".join("\\" + line if line.startswith("#") else line for line in lines)
    return Rules(ignores_case=True).adding(text.encode("utf-8", "replace"))


def _expand_braces(glob: str) -> Iterator[str]:
    braces = _BRACES.search(glob)
    if not braces:
        yield glob
        return
    for choice in braces[1].split(","):
        yield from _expand_braces(glob[: braces.start()] + choice + glob[braces.end() :])


def _relative_to(root: Path, glob: str) -> str:
    """Rewrites a glob as a .gitignore line in `root`. One that names the root itself excludes all of it."""
    if _encode(_AROUND_A_NAME.sub("", glob).lower()) == _encode(root.name.lower()):
        return "*"
    if glob.startswith("./"):
        return glob[1:]
    path = Path(os.path.expanduser(glob))  # noqa: PTH111 (Path.expanduser raises for "~draft.md")
    if path.is_absolute() and root.is_relative_to(path.parent if path.name in ("*", "**") else path):
        return "*"
    if path.is_absolute() and path.is_relative_to(root):
        return "/" + path.relative_to(root).as_posix()
    return glob


def _encode(name: str) -> bytes:
    return os.fsencode(normalize("NFC", name))


@lru_cache(maxsize=256)  # Each scan meets the same files again.
def _compile(text: bytes, ignores_case: bool) -> tuple["Pattern", ...]:
    from dulwich.ignore import Pattern, read_ignore_patterns
    from dulwich.wildmatch import MalformedPattern

    composed = normalize("NFC", text.decode("utf-8-sig", "surrogateescape"))
    patterns = []
    for line in read_ignore_patterns(BytesIO(composed.encode("utf-8", "surrogateescape"))):
        with suppress(MalformedPattern):  # In git, a malformed pattern matches nothing.
            patterns.append(Pattern(line, ignores_case))
    return tuple(patterns)


def _read(path: Path) -> bytes:
    """Returns a file's bytes, or b"" if there is no such file. Raises `UnreadableRules` if it is unusable."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            return b""
        with path.open("rb") as file:
            text = file.read(_LARGEST_FILE + 1)
    except (FileNotFoundError, NotADirectoryError):
        if path.is_symlink():
            raise UnreadableRules(f"{path} is a broken link") from None
        return b""
    except OSError as error:
        raise UnreadableRules(f"{path} cannot be read ({error.strerror})") from None
    if len(text) > _LARGEST_FILE:
        raise UnreadableRules(f"{path} is larger than {_LARGEST_FILE // 10**6} MB")
    if b"\0" in text:
        raise UnreadableRules(f"{path} is not UTF-8 text")
    return text


def _read_line(path: Path) -> str:
    return _read(path).decode("utf-8", "surrogateescape").strip()


def _find_git_folder(top: Path) -> Path | None:
    """Returns the git folder of the repository whose top folder is `top`, or None if it is not one.

    In a worktree or a submodule, .git is a file that holds the path of that folder.
    """
    named = _read_line(top / ".git").removeprefix("gitdir: ")
    git_folder = top / (named or ".git")
    return git_folder if _read(git_folder / "HEAD") else None


def _repository_rules(top: Path, git_folder: Path) -> Rules:
    """Returns the rules that apply to a whole repository: the user's global ones and info/exclude."""
    from dulwich.config import StackedConfig
    from dulwich.ignore import default_user_ignore_filter_path

    shared = git_folder / _read_line(git_folder / "commondir")  # Worktrees share most of their git files.
    if os.environ.get("XDG_CONFIG_HOME") == "":
        # git treats an empty value as unset, but dulwich would look in the current folder.
        del os.environ["XDG_CONFIG_HOME"]
    try:
        paths = [git_folder / "config.worktree", shared / "config"]
        paths += [Path(config.path) for config in StackedConfig.default_backends() if config.path]
        remotes = [url for path in paths for url in _remotes(_read_config(path, git_folder))]
        config = StackedConfig([_read_config(path, git_folder, remotes) for path in paths])
        user_rules = top / Path(default_user_ignore_filter_path(config)).expanduser()
    except (OSError, ValueError, RuntimeError):
        raise UnreadableRules(
            f"git's settings for {top} cannot be read; `git config -l` may say why"
        ) from None
    rules = Rules(ignores_case=_ignores_case(config))
    return rules.adding(_read(user_rules)).adding(_read(shared / "info" / "exclude"))


def _ignores_case(config: "Config") -> bool:
    try:
        return config.get("core", "ignoreCase").lower() not in _FALSE
    except KeyError:
        return False


def _remotes(config: "ConfigFile") -> list[str]:
    sections = [section for section in config.sections() if section[0].lower() == b"remote"]
    settings = [setting for section in sections for setting in config.items(section)]
    return [os.fsdecode(value) for name, value in settings if name.lower() == b"url"]


def _read_config(path: Path, git_folder: Path, remotes: Sequence[str] = ()) -> "ConfigFile":
    """Reads a git config file with its conditional includes. `remotes` has the repository's remote URLs."""
    from dulwich.config import ConfigFile, match_glob_pattern

    def matches(value: str, glob: str) -> bool:
        return match_glob_pattern(value, glob + "**" if glob.endswith("/") else glob)

    def place(glob: str) -> str:
        if glob.startswith(("~/", "./")):
            start = Path.home() if glob[0] == "~" else path.parent
            return start.resolve().as_posix() + glob[1:]
        return glob if Path(glob).is_absolute() else "**/" + glob

    here = git_folder.resolve().as_posix()
    branch = _read_line(git_folder / "HEAD").removeprefix("ref: refs/heads/")
    return ConfigFile.from_path(
        path,
        file_opener=lambda name: BytesIO(_read(Path(name))),
        condition_matchers={
            "gitdir:": lambda glob: matches(here, place(glob)),
            "gitdir/i:": lambda glob: matches(here.lower(), place(glob).lower()),
            "onbranch:": lambda glob: matches(branch, glob),
            "hasconfig:remote.*.url:": lambda glob: any(match_glob_pattern(url, glob) for url in remotes),
        },
    )
