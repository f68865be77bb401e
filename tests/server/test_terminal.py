"""`nextword try`, with keys from a pipe."""

import asyncio

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput
from support import eventually

from nextword_lsp.complete.ghost import Occasion
from nextword_lsp.engine import Engine
from nextword_lsp.settings import Settings
from nextword_lsp.terminal import Prompt, run_prompt

TAB, CHOOSE, LEFT, BACKSPACE, WORD_RIGHT, QUIT = "\t", "\x1b[Z", "\x1b[D", "\x7f", "\x1b[1;5C", "\x04"
ALT = "\x1b"


@pytest.fixture
def keyboard():
    with create_pipe_input() as pipe, create_app_session(pipe, DummyOutput()):
        yield pipe


@pytest.fixture
def prompt(keyboard):
    prompts = []

    def start(*folders, **settings):
        prompts.append(started := Prompt(Settings(**{"typing_speed": 15, **settings}), folders))

        def press(keys, wait=0):
            keyboard.send_text(keys)
            started.application.run(
                pre_run=lambda: asyncio.get_running_loop().call_later(wait, keyboard.send_text, QUIT)
            )
            return started.draft.buffer.text

        return press, started.draft

    yield start
    for each in prompts:
        each.draft.engine.shut_down()


@pytest.mark.parametrize(
    ("keys", "start"),
    [
        (f"Thank you very m{TAB}", "Thank you very much"),
        (f"Notes\r\rThank you veyr{BACKSPACE * 2}ry m{TAB}", "Notes\n\nThank you very much"),
        (f"On the other h{CHOOSE}{TAB}!", "On the other hand!"),
        (f"On the other h, no{LEFT * 4}{CHOOSE}{TAB}", "On the other hand, no"),
        (f"Thank you very m{WORD_RIGHT}!", "Thank you very much!"),
        (f"```\rThank you very m{TAB}{TAB}{CHOOSE}{TAB}!", "```\nThank you very m!"),
    ],
)
def test_keys(prompt, keys, start):
    press, _ = prompt()
    assert press(keys).startswith(start)


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        (f"one two{ALT}bx", "one xtwo"),
        (f"one two{ALT}b{ALT}b{ALT}fx", "onex two"),
        (f"one two{ALT}{BACKSPACE}", "one "),
        (f"one{ALT}z{ALT}и{ALT}#{ALT}3x", "onex"),
        (f"one{ALT}\r\x0f{ALT}", "one"),
    ],
)
def test_alt_types_no_letter_and_no_key_loses_the_text(prompt, keys, text):
    press, _ = prompt()
    assert press(keys) == text


@pytest.fixture
def ghosts(monkeypatch):
    """Replaces the engine's ghost text by a dictionary keyed by occasion. Kept text is put under "kept"."""
    ghosts = {}
    monkeypatch.setattr(Engine, "ghost_text", lambda _, name, place, occasion: ghosts.get(occasion, ""))
    monkeypatch.setattr(Engine, "keep_ghost", lambda _, name, place, text: ghosts.update(kept=text))
    return ghosts


@pytest.mark.parametrize("word", [" don't", " well-known", "ch,"])
def test_a_key_takes_a_whole_word(prompt, ghosts, word):
    ghosts[Occasion.TYPING] = f"{word} more"
    press, _ = prompt()
    assert press(f"I{WORD_RIGHT}") == f"I{word}"


def test_a_pause_shows_more_which_is_then_kept(prompt, ghosts):
    ghosts[Occasion.PAUSED] = "much"
    press, draft = prompt(ghost_pause=1)
    eventually(lambda: press("a", wait=0.3) and draft.ghost == ghosts.get("kept") == "much")


@pytest.mark.parametrize(("pause", "keys"), [(0, "a"), (10_000, "a"), (1, f"a{ALT}z")])
def test_nothing_shows_without_a_pause_or_after_esc(prompt, ghosts, pause, keys):
    ghosts[Occasion.PAUSED] = "much"
    press, draft = prompt(ghost_pause=pause)
    press(keys, wait=0.3)
    assert not draft.ghost


def test_the_whole_text_is_printed_at_the_end(keyboard, capsys):
    lines = [f"line {number}" for number in range(100)]
    keyboard.send_text("\r".join(lines) + QUIT)
    run_prompt(Settings(), [])
    assert capsys.readouterr().out.splitlines() == lines


@pytest.mark.parametrize("space", ["", " "])
def test_tab_corrects_the_word_just_typed(prompt, space):
    press, _ = prompt(ghost_confidence=1)
    assert press(f"It is not nessasary{space}{TAB}") == f"It is not necessary{space}"


def test_the_engine_follows_a_correction(prompt):
    press, _ = prompt()
    press("`Thank you very m")
    assert press(f"{BACKSPACE * 17}On the other h{CHOOSE}{TAB}") == "On the other hand"


def test_tab_with_nothing_showing_asks_and_the_next_one_accepts(prompt):
    press, draft = prompt(ghost_confidence=1)
    assert press(f"On the other {TAB}") == "On the other " and draft.ghost == "hand"
    assert press(TAB) == "On the other hand"


def test_the_second_word_of_the_list_of_ones_own_model(prompt, build):
    model = build("my cat\n" * 6 + "my dog\n" * 3, "--lines")
    press, _ = prompt(model_path=str(model), built_in_models=(), learn_from="nothing")
    assert press(f"my {CHOOSE}{CHOOSE}{TAB}") == "my dog"


def test_it_learns_from_a_folder(prompt, tmp_path):
    (tmp_path / "a.md").write_text("We like Orvenna. They like Orvenna.")
    press, draft = prompt(tmp_path)
    press("Ask Orv")
    eventually(lambda: press("") and "Orvenna" in [offer.word for offer in draft.offers])


def test_clear_refusals(nextword, tmp_path):
    assert "needs a terminal" in nextword("try", status=1)
    assert "no such file" in nextword("try", "--model", tmp_path / "none", status=1)
    assert "does not exist" in nextword("try", tmp_path / "none", status=2)
