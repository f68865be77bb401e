"""Runs the `nextword` command as `python -m nextword_lsp`."""

from nextword_lsp.cli import main

if __name__ == "__main__":
    main(prog_name="nextword")
