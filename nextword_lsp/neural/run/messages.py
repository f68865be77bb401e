"""What the server and its child say to each other.

The child says `Loaded`, then answers each request. If it fails, it sends a `ModelError` instead, and ends.
"""

import pickle
from typing import IO, NamedTuple


class Texts(NamedTuple):
    """Answered by the probabilities of the next piece after each."""

    texts: list[str]
    is_patient: bool


class Strings(NamedTuple):
    """Answered by the first pieces of each."""

    strings: list[str]


class Loaded(NamedTuple):
    """The child is ready for requests."""

    step_seconds: float  # of CPU time, for one more piece


def send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def receive(pipe: IO[bytes]) -> object:
    """Raises `EOFError` if the other process has ended."""
    try:
        return pickle.load(pipe)
    except pickle.UnpicklingError:
        raise EOFError from None
