"""A name and its possessive: knowing one is enough to offer the other."""

from collections.abc import Callable

from nextword_lsp.text.tokens import fold


def unknown_owner(text: str, typed: str, ending: str, is_known: Callable[[str], bool]) -> str:
    """The name in a possessive, if it is known only through that."""
    owner = text.removesuffix(ending)
    return owner if owner != text and len(owner) > len(typed) and not is_known(fold(owner)) else ""


def possessive_of(typed: str, ending: str, is_known: Callable[[str], bool]) -> str:
    """Of a name that is typed up to its apostrophe."""
    owner = typed.removesuffix("'")
    return (
        owner + ending if ending and owner != typed and not owner.islower() and is_known(fold(owner)) else ""
    )
