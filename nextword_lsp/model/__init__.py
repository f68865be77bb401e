"""The n-gram model file: its format, and read-only queries on it.

`format.py` has the layout and the encodings, which the builder (`model_build`) writes. `reader.py` opens a
file as a `Model` and looks up backoff probabilities in it. `vocabulary.py` maps between tokens and their ids.
`copies.py` works around file locks on Windows. docs/format.md describes the file.
"""
