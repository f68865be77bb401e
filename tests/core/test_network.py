"""The network as a source of evidence. A tiny one with a favourite piece stands in for the real one."""

import json
from operator import call

import pytest
from support import Writer, eventually

from nextword_lsp import ModelError, Predictor

pytest.importorskip("onnxruntime")
from checkpoint import make_network

from nextword_lsp.neural.run.network import Network

PATIENT = 60_000


@pytest.fixture(scope="module")
def likes(tmp_path_factory):
    """The folder of a network that expects a word that starts with this."""
    folders = {}

    def folder(start):
        if start not in folders:
            folders[start] = make_network(tmp_path_factory.mktemp("network") / "tiny", favourite=f" {start}")
        return str(folders[start])

    return folder


def start(**section):
    return Writer(**{"neuralWait": PATIENT, **section})


def test_it_puts_candidates_forward(likes, writer):
    assert not any(word.startswith("z") for word in writer.words("We saw a $0"))
    guided = start(neuralPath=likes("z"))
    [first, *_] = guided.offers("We saw a $0")
    assert (first.word[0], first.source) == ("z", "network")
    assert guided.last_status.neural and not guided.messages


def test_it_helps_to_choose_capitals(likes):
    assert start(neuralPath=likes("Y")).words("We will ask $0")[0] == "You"
    assert start(neuralPath=likes("y")).words("We will ask $0")[0] == "you"


def test_an_inline_note_does_not_make_it_start_a_sentence(likes):
    assert start(neuralPath=likes("Y")).words("We will ask^[Only once.] $0")[0] == "you"


def test_every_rule_still_holds(likes):
    guided = start(neuralPath=likes("f"), blockedWords=["for"], spelling="british", maxItems=50)
    words = guided.words("What the $0") + guided.words("Thank you $0") + guided.words("It is my $0")
    assert "favourite" in words and not {"for", "fuck", "favorite"} & set(words)
    assert guided.words("```\nWhat the $0\n```") == []


def test_a_word_gets_the_probability_of_its_other_spelling(likes):
    """The model has only "eons", which starts with another piece."""
    guided = start(neuralPath=likes("a"), spelling="british")
    assert guided.offers("It took the aeo$0")[0][::3] == ("aeons", "network")


def test_it_is_never_shown_a_secret(likes, monkeypatch):
    shown, ask, add = [], Network.next_pieces, Network.add_strings
    monkeypatch.setattr(
        Network, "next_pieces", lambda self, text, wait: shown.append(text) or ask(self, text, wait)
    )
    monkeypatch.setattr(
        Network, "add_strings", lambda self, some: shown.extend(some := list(some)) or add(self, some)
    )
    guided = start(neuralPath=likes("z"))
    above = (
        "Password: quorvex river\n\nUse Quillfeather!2024 on 4000 1234 5678 9010.\n\n```\nzorblax\n```\n\n"
    )
    for line in ("Then xK9vQz7mT2pL and $0", "Passphrase: plumvex plumvex $0", "And so $0"):
        guided.words(above + line)
        guided.ghost(above + line)
    everything = "\n".join(shown).lower()
    assert "and so" in everything
    for secret in ("quorvex", "quillfeather", "5678", "zorblax", "xk9v", "plumvex"):
        assert secret not in everything


@pytest.mark.parametrize("section", [{"neural": False}, {"learnFrom": "nothing"}])
def test_it_can_be_turned_off_while_it_runs(likes, section):
    guided = start(neuralPath=likes("z"))
    assert guided.words("We saw a $0")[0][0] == "z"
    guided.configure(neuralPath=likes("z"), **section)
    assert guided.words("We saw a $0")[0][0] != "z" and not guided.last_status.neural


def test_without_a_wait_the_answer_comes_first_and_the_network_joins_in_later(likes, writer):
    guided = start(neuralPath=likes("z"), neuralWait=0)
    assert guided.words("We saw a $0") == writer.words("We saw a $0")
    eventually(lambda: guided.words("We saw a $0")[0][0] == "z")


def test_a_missing_network_is_one_message_and_suggestions_go_on(tmp_path):
    guided = start(neuralPath=str(tmp_path / "gone"))
    eventually(lambda: guided.messages)
    assert [guided.words("Thank you very $0")[0] for _ in range(2)] == ["much"] * 2
    assert len(guided.messages) == 1 and "gone" in guided.messages[0] and not guided.last_status.neural


def test_python_has_the_same_choice(likes, tmp_path):
    predictor = Predictor(neural=likes("z"))
    suggestions = predictor.predict("We saw a")
    assert suggestions[0].word[0] == "z" and 0 < sum(some.probability for some in suggestions) <= 1
    assert predictor.phrase("We saw a", words=1) == suggestions[0].word
    with pytest.raises(ModelError, match="gone"):
        Predictor(neural=tmp_path / "gone")


def test_evaluate_has_the_same_choice(nextword, likes, tmp_path, monkeypatch):
    monkeypatch.setattr("model_build.evaluate.measure.call_in_child", call)  # a child has no fixture ranker
    (tmp_path / "a.txt").write_text("We saw zero")
    arguments = ("evaluate", tmp_path / "a.txt", "--json")
    [plain], [guided] = (
        json.loads(nextword(*arguments, *more)) for more in (["--learn"], ["--neural-path", likes("z")])
    )
    assert guided["top3"] > plain["top3"]
    assert "gone" in nextword(*arguments, "--neural-path", tmp_path / "gone", status=1)
