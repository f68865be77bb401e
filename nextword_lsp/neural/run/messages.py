"""Defines the messages between the server and its child process, which are pickled over pipes.

The child sends `Loaded`, and then replies to each request. If it fails, it sends a `ModelError` and exits.
"""

import pickle
from typing import IO, NamedTuple


class Texts(NamedTuple):
    """A request for the next-token distribution after each text."""

    texts: list[str]
    is_patient: bool  # Whether the server waits long enough for an answer even after a jump to other text.


class Strings(NamedTuple):
    """A request for the first subword tokens of each string."""

    strings: list[str]


class Loaded(NamedTuple):
    """The child is ready for requests."""

    step_seconds: float  # The CPU time of a forward pass for one token.


def send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def receive(pipe: IO[bytes]) -> object:
    """Raises `EOFError` if the other process has ended."""
    try:
        return pickle.load(pipe)
    except pickle.UnpicklingError:
        raise EOFError from None
