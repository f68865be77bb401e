"""Installs and runs the optional pretrained network, a small Llama-style transformer language model.

docs/neural.md describes it for users.

- `install/` downloads a checkpoint and converts it to a folder that `format.py` describes.
- `run/` answers one question: the probability of each subword token to come next after a text. The server
  runs ONNX Runtime and the tokenizer in a child process.
- `source.py` turns those answers into word probabilities for the ranker, with the table in
  `first_subwords.py`. `watch.py` starts and stops the network as the settings change.
- `libraries.py`, `location.py`, `options.py` and `process.py` are small utilities that need none of the
  optional libraries.

In names that are stored in files, such as `opening_piece` and the ranker's features, a "piece" is a subword
token.
"""
