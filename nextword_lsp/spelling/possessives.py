"""Derives a name from its possessive and the reverse, so that the list can offer one from the other."""

from collections.abc import Callable

from nextword_lsp.text.tokens import fold


def unknown_owner(text: str, typed: str, ending: str, is_known: Callable[[str], bool]) -> str:
    """Returns "Okafor" for "Okafor's" if only the possessive is known, and else an empty string."""
    owner = text.removesuffix(ending)
    return owner if owner != text and len(owner) > len(typed) and not is_known(fold(owner)) else ""


def possessive_of(typed: str, ending: str, is_known: Callable[[str], bool]) -> str:
    """Returns "Okafor's" for a known name that is typed up to its apostrophe, and else an empty string."""
    owner = typed.removesuffix("'")
    return (
        owner + ending if ending and owner != typed and not owner.islower() and is_known(fold(owner)) else ""
    )
