"""Installs and runs the optional pretrained network. docs/neural.md describes it.

`network`, `location` and `format` need none of the optional libraries, so the server may import them.
"""
