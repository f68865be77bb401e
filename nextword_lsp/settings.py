"""Parses and validates the `nextword` settings section. docs/settings.md describes each setting.

A wrong value never stops the server. It gives a message and a fallback, which is usually the default.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from os.path import expanduser
from pathlib import Path
from typing import Any, Literal, NamedTuple

from nextword_lsp.languages.names import NAMES

MOST_ITEMS = 50
LONGEST_NEURAL_WAIT = 60_000  # ms
# These keys are in the same section, but the editor plugins or the `lsp` package read them.
_EDITOR_KEYS = ("languages", "serverPath", "status", "trace")
# How alike two names are, from 0 to 1, when one is a typo for the other: "blockWords" has 0.9.
_TYPO_SIMILARITY = 0.75
_QUOTES = ('""', "''", "“”", "‘’")


@dataclass(frozen=True)
class Settings:
    """The validated settings with their defaults. `RULES` maps the editor's names to these fields."""

    model_path: str | Sequence[str] = ""
    built_in_models: str | Sequence[str] = "all"
    max_items: int = 5
    mode: str = "ghost"
    learn_from: str = "workspace"
    exclude: Sequence[str] = ()
    blocked_words: Sequence[str] = ()
    ghost_confidence: float = 0.4
    typing_speed: float | Literal["auto"] = "auto"  # words a minute
    ghost_pause: float = 1000  # ms
    spelling: str = "auto"
    auto_correct: bool = False
    short_forms: Mapping[str, object] = field(default_factory=dict)  # entries are checked where they are used
    neural: bool = True
    neural_path: str = ""
    neural_wait: float = 30  # ms

    def resolve_model_paths(self, folders: Sequence[Path]) -> list[Path]:
        given = [self.model_path] if isinstance(self.model_path, str) else self.model_path
        return [path for setting in given if (path := _resolve(setting, folders))]

    def resolve_built_in_models(self) -> Sequence[str]:
        """Returns the codes of the shipped languages to use."""
        return tuple(NAMES) if self.built_in_models == "all" else self.built_in_models

    def resolve_neural_path(self, folders: Sequence[Path]) -> Path | None:
        """Returns the network's folder, or None for the default network."""
        return _resolve(self.neural_path, folders)


def parse_settings(section: Mapping[str, Any]) -> tuple[Settings, str]:
    """Returns the settings, and a message that names each mistake and its fallback, or "" if none."""
    given = {name: value for name, value in section.items() if value is not None and name not in _EDITOR_KEYS}
    right = {name: value for name, value in given.items() if name in RULES and RULES[name].accepts(value)}
    settings = Settings(**{RULES[name].field: value for name, value in right.items()})
    problems = []
    for name, value in given.items():
        if name in right:
            continue
        if name in RULES:
            rule = RULES[name]
            problems.append(f"nextword.{name} must be {rule.expected}. {rule.fallback.description}")
            settings = rule.fallback.apply(settings, value)
            continue
        nearest = max([*RULES, *_EDITOR_KEYS], key=lambda known: _similarity(name, known))
        problems.append(f"nextword.{name} is not a setting; the nearest is nextword.{nearest}.")
        fallback = RULES[nearest].fallback if nearest in RULES else _DEFAULT
        # A typo in the name of a privacy setting must not expose what the setting was meant to protect.
        if fallback is not _DEFAULT and _similarity(name, nearest) >= _TYPO_SIMILARITY:
            problems.append(fallback.description)
            settings = fallback.apply(settings, value)
    return settings, " ".join(problems)


def _similarity(name: str, known: str) -> float:
    return SequenceMatcher(None, name.lower().removeprefix("nextword."), known.lower()).ratio()


def _resolve(setting: str, folders: Sequence[Path]) -> Path | None:
    """Turns a setting into a path, or None if it is empty. A relative path starts at the first folder."""
    path = setting.strip()
    if path[:1] + path[-1:] in _QUOTES:  # as "Copy as path" gives it on Windows
        path = path[1:-1]
    if not path:
        return None
    if folders:
        path = path.replace("${workspaceFolder}", str(folders[0]))
    return Path(*folders[:1], expanduser(path))  # noqa: PTH111 (pathlib's raises for an unknown user)


class _Fallback(NamedTuple):
    """What a wrong value does. For a privacy setting, that is the most private thing it could have meant."""

    description: str
    apply: Callable[[Settings, Any], Settings]


def _learn_nothing(settings: Settings, wrong: Any) -> Settings:
    return replace(settings, learn_from="nothing")


def _read_no_other_files(settings: Settings, wrong: Any) -> Settings:
    return replace(settings, learn_from="document") if settings.learn_from == "workspace" else settings


def _block_all_that_is_named(settings: Settings, wrong: Any) -> Settings:
    return replace(settings, blocked_words=[*settings.blocked_words, *_entries_in(wrong)])


def _entries_in(value: Any) -> Iterator[str]:
    """Yields every string in a value of any shape, split at commas."""
    if isinstance(value, str):
        yield from filter(None, map(str.strip, value.split(",")))
    elif isinstance(value, dict):
        yield from _entries_in([*value.items()])
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _entries_in(item)


_DEFAULT = _Fallback("Using the default.", lambda settings, wrong: settings)


class _Rule(NamedTuple):
    """How one setting is validated. `expected` completes the sentence "nextword.NAME must be"."""

    field: str
    expected: str
    accepts: Callable[[Any], bool]
    fallback: _Fallback = _DEFAULT


def _one_of(field: str, choices: Sequence[str], fallback: _Fallback = _DEFAULT) -> _Rule:
    return _Rule(field, "one of " + ", ".join(choices), lambda value: value in choices, fallback)


def _number(field: str, highest: int, lowest: int = 0) -> _Rule:
    def accepts(value: Any) -> bool:
        return type(value) in (int, float) and lowest <= value <= highest

    return _Rule(field, f"a number from {lowest} to {highest}", accepts)


def _switch(field: str) -> _Rule:
    return _Rule(field, "true or false", lambda value: isinstance(value, bool))


def _or_auto(rule: _Rule) -> _Rule:
    return _Rule(
        rule.field, f'"auto" or {rule.expected}', lambda value: value == "auto" or rule.accepts(value)
    )


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _is_list_of_text(value: Any) -> bool:
    return isinstance(value, list) and all(map(_is_text, value))


RULES = {
    "mode": _one_of("mode", ["ghost", "list", "off"]),
    "learnFrom": _one_of(
        "learn_from",
        ["workspace", "document", "nothing"],
        _Fallback("Nothing is learned until that is fixed.", _learn_nothing),
    ),
    "exclude": _Rule(
        "exclude",
        "a list of globs",
        _is_list_of_text,
        _Fallback("No other files are read until that is fixed.", _read_no_other_files),
    ),
    "blockedWords": _Rule(
        "blocked_words",
        "a list of words",
        _is_list_of_text,
        _Fallback("The words in it are blocked all the same.", _block_all_that_is_named),
    ),
    "ghostConfidence": _number("ghost_confidence", 1),
    "typingSpeed": _or_auto(_number("typing_speed", 300, lowest=1)),
    "ghostPause": _number("ghost_pause", 10_000),
    "maxItems": _Rule(
        "max_items",
        f"a whole number from 1 to {MOST_ITEMS}",
        lambda value: type(value) is int and 1 <= value <= MOST_ITEMS,
    ),
    "spelling": _one_of("spelling", ["auto", "american", "british"]),
    "autoCorrect": _switch("auto_correct"),
    "shortForms": _Rule(
        "short_forms",
        'short forms with their texts, such as {"lmk": "let me know"}',
        lambda value: isinstance(value, dict) or value == [],  # Lua sends an empty table as a list
    ),
    "modelPath": _Rule(
        "model_path", "a path or a list of paths", lambda value: _is_text(value) or _is_list_of_text(value)
    ),
    "builtInModels": _Rule(
        "built_in_models",
        '"all" or a list of ' + ", ".join(NAMES),
        lambda value: value == "all" or (_is_list_of_text(value) and NAMES.keys() >= set(value)),
    ),
    "neural": _switch("neural"),
    "neuralPath": _Rule("neural_path", "a path", _is_text),
    "neuralWait": _number("neural_wait", LONGEST_NEURAL_WAIT),
}
