"""`nextword try`, with keys from a pipe."""

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput
from support import eventually

from nextword_lsp.settings import Settings
from nextword_lsp.terminal import Prompt

TAB, CHOOSE, LEFT, BACKSPACE, WORD_RIGHT, QUIT = "\t", "\x1b[Z", "\x1b[D", "\x7f", "\x1b[1;5C", "\x04"


@pytest.fixture
def prompt():
    prompts = []
    with create_pipe_input() as keyboard, create_app_session(keyboard, DummyOutput()):

        def start(*folders, **settings):
            prompts.append(started := Prompt(Settings(**settings), folders))

            def press(keys):
                keyboard.send_text(keys + QUIT)
                started.application.run()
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
    press, _ = prompt(model_path=str(model), learn_from="nothing")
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
