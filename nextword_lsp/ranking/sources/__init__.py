"""The sources of evidence about the next token. `ranking/evidence.py` says what a source is.

The optional pretrained network is one more source, in `neural/source.py`.
"""
