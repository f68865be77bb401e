"""The model builder: the commands `nextword build`, `evaluate`, `inspect`, `export` and `train`.

The server never imports this package, whose libraries come with the `build` extra. Start at `cli.py`.

- `corpus/` reads and tokenizes text and chooses the vocabulary, and `ngram/` builds a model from that.
- `evaluate/` measures a model with a simulated writer, and `inspect/` describes and exports one.
- `train/` fits the ranker.
- `languages/` and `spelling/` make the data that ships with the server.

The modules here are shared by the commands: options, safe output, worker processes and progress.
"""
