"""Types into a headless Neovim that has the very configurations in docs/editors.md."""

import json
import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

HERE = Path(__file__).parent
DOCS = HERE.parents[1] / "docs" / "editors.md"
VOYAGE = "We reached Zephyrine Bay in the spring.\n\n" * 3

pytestmark = pytest.mark.skipif(
    not shutil.which("nvim") and not os.environ.get("NEXTWORD_REQUIRE_NVIM"), reason="nvim is not on PATH"
)


def configuration(heading: str) -> str:
    block = re.search(rf"^### {heading}\n.*?```lua\n(.*?)```", DOCS.read_text("utf-8"), re.M | re.S)
    assert block
    return block[1]


def write(folder: Path, init: str, steps: str, name: str = "draft.md") -> list[str]:
    """Runs `steps`, which are Lua for typist.lua, and returns the buffer's lines."""
    workspace = folder / "writing"
    (workspace / ".git").mkdir(parents=True)
    (workspace / "journey.md").write_text(VOYAGE)
    (folder / "init.lua").write_text(init)
    (folder / "steps.lua").write_text(steps)
    own = {f"XDG_{kind}_HOME": str(folder / kind) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    result = subprocess.run(
        ["nvim", "--clean", "-l", HERE / "typist.lua", folder / "init.lua", folder / "steps.lua", name],
        cwd=workspace,
        env={**os.environ, **own, "PATH": path},
        capture_output=True,
        text=True,
        timeout=180,
    )
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_tab_accepts_ghost_text_and_writes_on(tmp_path: Path) -> None:
    steps = "keys('Thank you very m') ghost('^uch') keys('<Tab>') ghost('^ %a') keys('<Tab>') settle()"
    [line] = write(tmp_path, configuration("Ghost text"), steps)
    assert re.match(r"Thank you very much \w", line)


def test_ghost_text_leaves_enter_and_tab_after_a_marker_alone(tmp_path: Path) -> None:
    steps = "keys('Thank you very m') ghost('^uch') keys('<CR>- ') settle() keys('<Tab>')"
    first, second = write(tmp_path, configuration("Ghost text"), steps)
    assert (first, second.expandtabs(4)) == ("Thank you very m", "-   ")


def test_the_list_opens_on_request(tmp_path: Path) -> None:
    steps = "keys('Thank you very <C-x><C-o>') list('much') keys('<C-y>')"
    assert write(tmp_path, configuration("Ghost text"), steps) == ["Thank you very much"]


def test_a_name_is_learned_and_placed_after_wide_characters(tmp_path: Path) -> None:
    steps = "keys('Café 🙂. We reached Zeph') retype('h', '^yrine') keys('<Tab>') settle()"
    [line] = write(tmp_path, configuration("Ghost text"), steps)
    assert line.startswith("Café 🙂. We reached Zephyrine")


@pytest.mark.parametrize("name", ["note.txt", "COMMIT_EDITMSG"])
def test_plain_text_and_commit_messages(tmp_path: Path, name: str) -> None:
    init = configuration("Ghost text").replace("'markdown'", "'markdown', 'text', 'gitcommit'")
    [line] = write(tmp_path, init, "keys('Thank you very m') ghost('^uch') keys('<Tab>') settle()", name)
    assert line.startswith("Thank you very much")


def test_the_list_opens_by_itself_and_takes_tab_but_not_enter(tmp_path: Path) -> None:
    steps = """
        keys('Thank you very ') list('much') keys('<Tab>.<CR>')
        keys('Thank you very ') list('much') keys('<CR>')
        keys('- ') settle() keys('<Tab>')
    """
    lines = [line.expandtabs(4) for line in write(tmp_path, configuration("List"), steps)]
    assert lines == ["Thank you very much.", "Thank you very ", "-   "]
