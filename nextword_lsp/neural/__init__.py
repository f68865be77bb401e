"""Installs and runs the optional pretrained network. docs/neural.md describes it.

The server imports `run.network`, which leaves ONNX Runtime and the tokenizer to a child process.
"""
