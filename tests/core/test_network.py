"""The network as a source of evidence. A tiny one with a favourite token stands in for the real one."""

import json
from functools import partial
from operator import call

import numpy as np
import pytest
from support import FIXTURE_MODELS, Writer, eventually

from nextword_lsp import ModelError, Predictor
from nextword_lsp.complete.ghost import Occasion

pytest.importorskip("onnxruntime")
from checkpoint import SUBWORDS, make_network, subword_of

from nextword_lsp.neural.run.network import Network

PATIENT = 60_000


@pytest.fixture(scope="module")
def likes(tmp_path_factory):
    """Gives a function that returns the folder of a network whose favourite token is its argument."""
    folders = {}

    def folder(start):
        if start not in folders:
            folders[start] = make_network(tmp_path_factory.mktemp("network") / "tiny", favourite=f" {start}")
        return str(folders[start])

    return folder


def start(**section):
    return Writer(**{"neuralWait": PATIENT, **section})


@pytest.fixture
def asked(monkeypatch):
    """Records the texts that the network is asked about, each with the seconds that it may be waited for."""
    questions, ask = [], Network.next_subwords
    monkeypatch.setattr(
        Network, "next_subwords", lambda self, *given: questions.append(given) or ask(self, *given)
    )
    return questions


def test_it_starts_on_the_next_word_when_this_one_is_easy_to_guess(likes, asked):
    guided = start(neuralPath=likes("m"))
    assert guided.words("Thank you very mu$0")[0] == "much"
    assert [text.strip() for text, _ in asked] == [
        "Thank you very",
        "Thank you very m",
        "Thank you very much",
    ]
    assert [wait > 0 for _, wait in asked] == [True, True, False]
    asked.clear()
    assert guided.words("We saw a s$0") and all(wait > 0 for _, wait in asked)


@pytest.mark.both_speeds
def test_it_judges_a_drafted_phrase_in_one_pass(likes, monkeypatch):
    passes, prepare = [], Network.prepare
    monkeypatch.setattr(
        Network, "prepare", lambda self, *given: passes.append(given[0]) or prepare(self, *given)
    )
    above = "We thank the other team.\n\n" * 6
    assert start(neuralPath=likes("t")).ghost(above + "We tha$0") == "nk the other team."
    assert [text.rpartition("\n")[2] for text in max(passes, key=len)[:3]] == [
        "We thank",
        "We thank the",
        "We thank the other",
    ]


@pytest.mark.parametrize(
    "text",
    ["Ich glaube, das ist nicht so $0", "Jag tror att det inte är så $0"],
)
def test_it_is_not_used_outside_english(likes, asked, writer, text):
    guided = start(neuralPath=likes("z"))
    assert guided.offers(text) == writer.offers(text) != [] and guided.ghost(text) == writer.ghost(text)
    assert not asked
    assert guided.offers(text.replace("$0", "gut. And then we saw a $0"))[0].source == "network"


def test_it_volunteers_nothing_in_a_generalization(likes):
    guided = start(neuralPath=likes("z"), ghostConfidence=0)
    assert guided.ghost("I want to see the $0").startswith("z")
    assert (guided.words("Men are the $0"), guided.ghost("Men are the z$0")) == ([], "")


def test_it_starts_no_block_in_lower_case(likes):
    words = start(neuralPath=likes("y")).words("> [!note] Our plan\n> $0")
    assert words and all(word[0].isupper() for word in words)


def test_it_puts_candidates_forward(likes, writer):
    assert not any(word.startswith("z") for word in writer.words("We saw a $0"))
    guided = start(neuralPath=likes("z"))
    [first, *_] = guided.offers("We saw a $0")
    assert (first.word[0], first.source) == ("z", "network")
    assert guided.last_status.neural and not guided.messages


def expect(monkeypatch, subwords):
    """After a text that ends in one of the keys, the network is sure of that key's token."""
    ask = Network.next_subwords

    def next_subwords(self, text, wait):
        answer = ask(self, text, wait)
        for ending, subword in subwords.items():
            if text.endswith(ending):
                return np.eye(len(SUBWORDS), dtype=np.float32)[subword_of(subword)]
        return answer

    monkeypatch.setattr(Network, "next_subwords", next_subwords)


@pytest.mark.parametrize(("second", "word"), [("e", "zebra"), ("i", "zipper")])
def test_the_second_subword_tells_apart_words_with_the_same_first(likes, monkeypatch, second, word):
    expect(monkeypatch, {"saw a z": second})
    assert start(neuralPath=likes("z")).words("One zebra, one zipper.\n\nWe saw a z$0")[0] == word


@pytest.mark.parametrize(("second", "word"), [("m", "them"), (" a", "the")])
def test_the_second_subword_tells_whether_a_word_ends(likes, monkeypatch, second, word):
    expect(monkeypatch, {"We saw": " the", "We saw the": second})
    assert start(neuralPath=likes("z")).words("Ask them, and thank them.\n\nWe saw t$0")[0] == word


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


def test_a_word_gets_the_probability_of_its_other_spelling(likes, monkeypatch):
    """The model has only "eons", which starts with another subword token."""
    expect(monkeypatch, {"the a": "e"})
    guided = start(neuralPath=likes("a"), spelling="british")
    assert guided.offers("It took the aeo$0")[0][::3] == ("aeons", "network")


def test_it_is_never_shown_a_secret(likes, monkeypatch):
    shown, ask, add = [], Network.next_subwords, Network.add_strings
    monkeypatch.setattr(
        Network, "next_subwords", lambda self, text, wait: shown.append(text) or ask(self, text, wait)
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


@pytest.mark.both_speeds
def test_an_answer_that_comes_during_a_pause_changes_the_ghost_text(likes):
    guided = start(neuralPath=likes("z"), neuralWait=0, ghostConfidence=0)
    paused = partial(guided.engine.ghost_text, *guided.open("We saw a$0"), Occasion.PAUSED)
    assert not paused().startswith(" z") and guided.engine.is_network_pending
    eventually(lambda: paused().startswith(" z"))


def test_a_missing_network_is_one_message_and_suggestions_go_on(tmp_path):
    guided = start(neuralPath=str(tmp_path / "gone"))
    eventually(lambda: guided.messages)
    assert [guided.words("Thank you very $0")[0] for _ in range(2)] == ["much"] * 2
    assert len(guided.messages) == 1 and "gone" in guided.messages[0] and not guided.last_status.neural


def test_a_failed_network_leaves_ghost_text_as_it_is_without_one(tmp_path):
    failed, plain = start(neuralPath=str(tmp_path / "missing"), typingSpeed=20), Writer()
    eventually(lambda: failed.messages)
    sentence = "It is important to understand that the government was not particularly interested in it"
    texts = [f"{sentence[:end]}$0" for end in range(1, len(sentence))]
    assert [failed.ghost(text) for text in texts] == [plain.ghost(text) for text in texts]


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
    arguments = ("evaluate", tmp_path / "a.txt", "--json", "--model", FIXTURE_MODELS / "en.sqlite")
    [plain], [guided] = (
        json.loads(nextword(*arguments, *more)) for more in (["--learn"], ["--neural-path", likes("z")])
    )
    assert guided["top3"] > plain["top3"]
    assert "gone" in nextword(*arguments, "--neural-path", tmp_path / "gone", status=1)
