"""Turns input files into a stream of token ids and a vocabulary: the first two stages of a build.

`folders.py` and `read.py` find the files and read their documents, and `selection.py` samples and splits
them. `tokenize.py` (stage 1) writes the training text to disk as ids. `vocabulary.py` (stage 2) chooses the
model's words, with `cleaning.py` to correct or drop words and `blocklist.py` to mark those never offered.

`word_lists.py` and `common_words.py` are no part of a build. They are scripts that make shipped data files.
"""
