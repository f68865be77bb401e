"""Types into Helix, on a pseudo-terminal, with the very configuration in docs/editors.md."""

import os
import re
import select
import shutil
import subprocess
import sysconfig
import time
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs" / "editors.md"
LONGEST_WAIT = 90  # seconds
CLEAR_LINE = b"\x15"  # Ctrl+U

pytestmark = pytest.mark.skipif(
    not shutil.which("hx") and not os.environ.get("NEXTWORD_REQUIRE_EDITORS"), reason="hx is not on PATH"
)


def shows(terminal: int, text: bytes, seconds: float) -> bool:
    drawn, deadline = b"", time.monotonic() + seconds
    while text not in drawn and time.monotonic() < deadline:
        if select.select([terminal], [], [], 0.1)[0]:
            drawn += os.read(terminal, 65536)
    return text in drawn


@pytest.mark.parametrize(("name", "marker"), [("draft.md", ".obsidian"), ("draft.qmd", ".helix")])
def test_a_name_from_the_folder_is_picked_and_a_stop_takes_its_space_back(tmp_path, name, marker):
    termios = pytest.importorskip("termios")
    vault, settings = tmp_path / "vault", tmp_path / "config" / "helix"
    (vault / marker).mkdir(parents=True)
    (vault / "journey.md").write_text("We reached Zephyrine Bay in the spring.\n\n" * 3)
    settings.mkdir(parents=True)
    blocks = re.findall(r"```toml\n(.*?)```", DOCS.read_text("utf-8"), re.S)
    (settings / "languages.toml").write_text("\n".join(blocks))
    own = {f"XDG_{kind.upper()}_HOME": str(tmp_path / kind) for kind in ("config", "data", "cache")}
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    env = {**os.environ, **own, "PATH": path, "TERM": "xterm-256color"}

    terminal, screen = os.openpty()
    termios.tcsetwinsize(screen, (24, 80))
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], screen)
    helix = subprocess.Popen(["hx", name], cwd=vault, env=env, start_new_session=True, **streams)
    try:
        assert shows(terminal, b"NOR", LONGEST_WAIT)
        os.write(terminal, b"iWe reached Zeph")
        deadline = time.monotonic() + LONGEST_WAIT
        # The server starts and learns in its own time, so the line is typed again until it has.
        while not shows(terminal, b"Zephyrine", 2):
            assert time.monotonic() < deadline, "the name was never listed"
            os.write(terminal, CLEAR_LINE)
            shows(terminal, b"1:1 ", 1)
            os.write(terminal, b"We reached Zeph")
        for key in (b"\t", b"\r", b".", b"\x1b", b":write\r"):
            os.write(terminal, key)
            shows(terminal, b"written", 1)
        assert (vault / name).read_text().endswith("We reached Zephyrine.\n")
    finally:
        helix.kill()
        helix.wait()
        os.close(terminal)
        os.close(screen)
