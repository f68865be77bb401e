"""Types into Helix, on a pseudo-terminal, with the very configuration in docs/editors.md."""

import os
import re
import select
import shutil
import subprocess
import sysconfig
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs" / "editors.md"
LONGEST_WAIT = 90  # seconds
KEY_TIME = 0.04  # seconds
SHORT_FORMS = 'shortForms = { lmk = "let me know" }'
CLEAR_LINE = "\x15"  # Ctrl+U
SAVE = "\x0f"  # Ctrl+O, as the test configures it
BACKSPACE = "\x7f"
PICK = "\t\r"  # Tab selects the first word, and Enter takes it

pytestmark = pytest.mark.skipif(
    not shutil.which("hx") and not os.environ.get("NEXTWORD_REQUIRE_EDITORS"), reason="hx is not on PATH"
)


class Helix:
    """The editor's terminal, and the file that is open in it."""

    def __init__(self, terminal: int, file: Path) -> None:
        self._terminal, self._file = terminal, file

    def shows(self, text: str, seconds: float) -> bool:
        drawn, deadline = b"", time.monotonic() + seconds
        while text.encode() not in drawn and time.monotonic() < deadline:
            if select.select([self._terminal], [], [], 0.01)[0]:
                drawn += os.read(self._terminal, 65536)
        return text.encode() in drawn

    def send(self, keys: str) -> None:
        os.write(self._terminal, keys.encode())

    def press(self, keys: str) -> None:
        for key in keys:
            self.send(key)
            self.shows("nothing: this only reads the screen", KEY_TIME)

    def type_until_listed(self, line: str, word: str) -> None:
        """The server starts and learns in its own time, so the line is typed again until it has."""
        deadline = time.monotonic() + LONGEST_WAIT
        self.send(line)
        while not self.shows(word, 2):
            assert time.monotonic() < deadline, f"{word} was never listed"
            self.press(CLEAR_LINE)
            self.shows("1:1 ", 1)
            self.send(line)

    def wait_for_ending(self, expected: str) -> None:
        """Saves again and again, since the server's last edit may still be on its way."""
        deadline = time.monotonic() + LONGEST_WAIT
        while not (self._file.exists() and self._file.read_text().endswith(expected)):
            assert time.monotonic() < deadline, self._file.read_text()
            self.press(SAVE)
            self.shows("written", 1)


@contextmanager
def running_helix(folder: Path, name: str = "draft.md", marker: str = ".obsidian"):
    termios = pytest.importorskip("termios")
    vault, settings = folder / "vault", folder / "config" / "helix"
    (vault / marker).mkdir(parents=True)
    (vault / "journey.md").write_text("We reached Zephyrine Bay in the spring.\n\n" * 3)
    settings.mkdir(parents=True)
    blocks = "\n".join(re.findall(r"```toml\n(.*?)```", DOCS.read_text("utf-8"), re.S))
    (settings / "languages.toml").write_text(
        blocks.replace('mode = "list"', f'mode = "list", {SHORT_FORMS}', 1)
    )
    (settings / "config.toml").write_text('[keys.insert]\nC-o = ":write"\n')
    own = {f"XDG_{kind.upper()}_HOME": str(folder / kind) for kind in ("config", "data", "cache")}
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    env = {**os.environ, **own, "PATH": path, "TERM": "xterm-256color"}

    terminal, screen = os.openpty()
    termios.tcsetwinsize(screen, (24, 80))
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], screen)
    process = subprocess.Popen(["hx", name], cwd=vault, env=env, start_new_session=True, **streams)
    try:
        helix = Helix(terminal, vault / name)
        assert helix.shows("NOR", LONGEST_WAIT)
        helix.press("i")
        yield helix
    finally:
        process.kill()
        process.wait()
        os.close(terminal)
        os.close(screen)


@pytest.mark.parametrize(
    ("name", "marker", "keys", "ending"),
    [("draft.md", ".obsidian", ".", "Zephyrine."), ("draft.qmd", ".helix", "today", "Zephyrine today")],
)
def test_a_name_from_the_folder_is_picked_and_spaced_by_what_follows(tmp_path, name, marker, keys, ending):
    with running_helix(tmp_path, name, marker) as helix:
        helix.type_until_listed("We reached Zeph", "Zephyrine")
        helix.press(PICK + keys)
        helix.wait_for_ending(f"We reached {ending}\n")


def test_a_short_form_is_written_out_and_backspace_restores_it(tmp_path):
    with running_helix(tmp_path) as helix:
        helix.type_until_listed("We reached Zeph", "Zephyrine")
        helix.press("yr, so lmk ")
        helix.wait_for_ending("so let me know \n")
        helix.press("or lmk ")
        helix.wait_for_ending("or let me know \n")
        helix.press(BACKSPACE)
        helix.wait_for_ending("so let me know or lmk\n")


def test_a_pick_follows_a_pick(tmp_path):
    with running_helix(tmp_path) as helix:
        helix.type_until_listed("We reached Zeph", "Zephyrine")
        helix.send(PICK)
        assert helix.shows("Bay", LONGEST_WAIT)
        helix.press(PICK + ",")
        helix.wait_for_ending("We reached Zephyrine Bay,\n")
