"""The `nextword` settings section. docs/settings.md describes each one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from os.path import expanduser
from pathlib import Path
from typing import Any, NamedTuple

MOST_ITEMS = 50


@dataclass(frozen=True)
class Settings:
    model_path: str = ""
    max_items: int = 5
    mode: str = "ghost"
    learn_from: str = "workspace"
    blocked_words: Sequence[str] = ()
    ghost_confidence: float = 0.4

    def resolve_model_path(self, folders: Sequence[Path]) -> Path | None:
        """None for the default model."""
        if not (path := self.model_path.strip()):
            return None
        if folders:
            path = path.replace("${workspaceFolder}", str(folders[0]))
        return Path(*folders[:1], expanduser(path))  # noqa: PTH111 (pathlib's raises for an unknown user)


class _Rule(NamedTuple):
    field: str
    expected: str
    accepts: Callable[[Any], bool]


def _one_of(field: str, *choices: str) -> _Rule:
    return _Rule(field, "one of " + ", ".join(choices), choices.__contains__)


RULES = {
    "modelPath": _Rule("model_path", "a path", lambda value: isinstance(value, str)),
    "maxItems": _Rule(
        "max_items",
        f"a whole number from 1 to {MOST_ITEMS}",
        lambda value: type(value) is int and 1 <= value <= MOST_ITEMS,
    ),
    "mode": _one_of("mode", "ghost", "list", "off"),
    "learnFrom": _one_of("learn_from", "workspace", "document", "nothing"),
    "blockedWords": _Rule(
        "blocked_words",
        "a list of words",
        lambda value: isinstance(value, list) and all(isinstance(word, str) for word in value),
    ),
    "ghostConfidence": _Rule(
        "ghost_confidence",
        "a number from 0 to 1",
        lambda value: type(value) in (int, float) and 0 <= value <= 1,
    ),
}


def parse_settings(section: Mapping[str, Any]) -> tuple[Settings, str]:
    """A wrong value leaves its setting at the default, and is named in the message."""
    values, problems = {}, []
    for name, rule in RULES.items():
        if (value := section.get(name)) is None:
            continue
        if rule.accepts(value):
            values[rule.field] = value
        else:
            problems.append(f"nextword.{name} must be {rule.expected}")
    return Settings(**values), "; ".join(problems) + ". Using the default." if problems else ""
