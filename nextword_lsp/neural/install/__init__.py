"""Installs a pretrained network: downloads a checkpoint, and converts it to a quantized ONNX graph.

`commands.py` is the command line, and `folder.py` directs the work, in a temporary folder from `scratch.py`.
`download.py` fetches the checkpoint, and checks it against `pins.py` if it is one that we offer. `convert.py`
reads it with `checkpoint.py`, and writes the graph with `graph.py`.
"""
