"""Changes text that has just been typed: autocorrect, short forms, and the space after a pick.

A "pick" is the choice of an item from the completion list. Start at `assistant.py`.
"""
