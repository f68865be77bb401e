"""Runs an installed network: given a text, it returns the probability of each subword token to come next.

That distribution is called an "answer" here. A request passes through these modules, in order:

- In the server, `network.py` queues it and caches the answer (`answers.py`). `connection.py` sends it to the
  child process (`messages.py`).
- In the child (`child.py`), `inference.py` tokenizes the text (`subwords.py`). `window.py` works out which
  tokens are not yet in the key-value cache, and `runtime.py` runs the forward pass on those.

Programs that can wait, such as training, use `local.py`, which calls `inference.py` in their own process.
"""
