"""`nextword evaluate`, which measures models on held-out text. docs/measuring.md defines the figures.

`command.py` calls `measure.py`, and `tables.py` prints the result. For keystroke savings, the simulated
writers of `typist.py` type the text into the server's engine (`editor.py`), and `typed.py` decides which
characters count. For perplexity, `numbering.py` turns the text into word ids. The benchmarks use the same
simulated writers.
"""
