"""The Language Server Protocol layer. No other package knows the protocol.

A message comes in through `inbox.py`, which reads ahead on standard input. `transport.py` dispatches it to a
handler in `server.py`, which translates it with `convert.py` and calls the engine.

- `configuration.py` gets the settings and the workspace folders from the editor.
- `editing.py` asks the editor to apply edits, such as autocorrect's.
- `messenger.py` sends warnings, progress and the status.
- `watching.py` registers for file events and filters them.
- `helix.py` has the workarounds for Helix, which has no plugin.
- `process.py` tunes the Python process and its logging before the server starts.
"""
