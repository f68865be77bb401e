"""Turns raw text into prose and tokens. The server and the model builder share this package.

A line passes through three stages, which `prose.py` ties together:

- `markdown/` finds its place in the block structure, and the parts of it that are not prose.
- `masking/` finds the secrets in it, which must never be learned or repeated.
- `tokens.py` splits the remaining prose into tokens.

`buffer.py` holds an editable text, and `typing.py` finds the word that is being typed at a cursor. The rest
are small helpers: `casing.py` for capitals, `sentences.py` for sentence ends, `hangul.py` for Korean input,
and `word_lists.py` for the lists in `data/privacy`.
"""
