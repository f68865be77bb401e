"""Starts a headless Neovim that has the plugin, for tests to type into. typist.lua has the steps."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from support import FIXTURE_SERVER

HERE = Path(__file__).parent
PLUGIN = HERE.parents[1] / "editors" / "neovim"
SLOW = "typingSpeed = 15"  # so that even the end of a word is worth showing
LIST = "mode = 'list'"
VOYAGE = "We reached Zephyrine Bay in the spring.\n\n" * 3
CLOSING = "Minutes taken by Ottoline Brackwater for the harbour committee.\n"

needs_neovim = pytest.mark.skipif(
    not shutil.which("nvim") and not os.environ.get("NEXTWORD_REQUIRE_EDITORS"), reason="nvim is not on PATH"
)


def configuration(options: str = "") -> str:
    """The README's first example. With options, it also has the small models."""
    example = re.findall(r"```lua\n(.*?)```", (PLUGIN / "README.md").read_text("utf-8"), re.S)[0]
    example = example.replace("'~/nextword/editors/neovim'", f"[[{PLUGIN}]]")
    if not options:
        return example
    server = f"vim.lsp.config('nextword', {{ cmd = {{ [[{sys.executable}]], [[{FIXTURE_SERVER}]] }} }})\n"
    return server + example.replace("setup()", f"setup({{ {options} }})")


def write(folder, init, steps, name="draft.md", *, marker=".git", start_in=".", home="home") -> list[str]:
    """Runs `steps`, which are Lua for typist.lua, and returns the buffer's lines."""
    workspace = folder / "writing"
    (workspace / marker).mkdir(parents=True)
    (workspace / "inner").mkdir()
    for number in range(8):
        (workspace / f"{number}.md").write_text(VOYAGE + CLOSING)
    (folder / "init.lua").write_text(init)
    (folder / "steps.lua").write_text(steps)
    own = {f"XDG_{kind}_HOME": str(folder / kind) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    result = subprocess.run(
        ["nvim", "--clean", "-l", HERE / "typist.lua", folder / "init.lua", folder / "steps.lua", name],
        cwd=workspace / start_in,
        env={**os.environ, **own, "PATH": path, "HOME": str(folder / home)},
        capture_output=True,
        text=True,
        timeout=180,
    )
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)
