"""Decides how a suggestion is spelled, and finds corrections for typed letters.

`speller.py` gives each suggestion its capitals and its regional spelling, and withholds misspellings.
`corrections.py` proposes corrections with the noisy channel model in `channel.py`, and `typos.py` scores them
for autocorrect.
"""
