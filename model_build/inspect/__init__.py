"""Describes and exports a finished model, for `nextword inspect` and `nextword export`.

`summary.py` gives a few lines for the terminal, and `report.py` an HTML page. `arpa.py` and `tables.py` write
the two export formats, from the n-grams that `ngrams.py` decodes.
"""
