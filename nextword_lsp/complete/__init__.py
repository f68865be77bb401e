"""Turns predictions into what the writer sees: the list, ghost text and corrections.

`completer.py` makes the `Context` of a cursor. `offers.py`, `ghost.py` and `autocorrect.py` each take such a
context, and everything that they produce has passed `filter.py`.
"""
