"""Learns from the writer's own text: the open documents and the files of the workspace.

`lexicon.py` gives each word an id. `document.py` and `workspace.py` turn text into index segments
(`segment.py`), which `segmented_index.py` queries as one text. `learner.py` coordinates them with the
background thread. The result is a `Cursor` (`cursor.py`), from which every suggestion is computed.
"""
