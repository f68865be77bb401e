"""An incremental scanner for Markdown and its dialects, which finds the prose in each line.

It builds no syntax tree. It reads one line at a time, and accepts markup that is still being typed. Like a
CommonMark parser, it has two phases, each driven by a table of patterns:

- `blocks.py` finds the line's place in the block structure, with the table in `leaves.py`.
- `inline.py` finds the spans of markup within the line, with the table in `constructs.py`.

`render.py` then writes the line out with those spans replaced. `patterns.py` compiles the tables' patterns.
docs/markdown.md lists the dialects.
"""
