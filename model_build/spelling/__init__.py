"""Fits the English spelling models that `nextword_lsp/spelling` uses.

`__main__.py` fits the error model of the noisy channel. `mistakes.py` reads and synthesizes misspellings,
`rules.py` counts substring rewrites in them, and `fit.py` fits the feature weights. `typos.py` is a second
script, which fits the classifier by which autocorrect decides whether to change a word.

The README in `nextword_lsp/data/english` gives the commands.
"""
