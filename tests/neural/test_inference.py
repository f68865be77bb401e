"""The network's forward pass and its context window, in this process."""

import json
import random
import shutil
import unicodedata
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest
from checkpoint import expected_after, make_network, split, subword_of

from nextword_lsp import ModelError
from nextword_lsp.neural.format import (
    CONTENTS,
    GRAPH,
    MANIFEST,
    NO_SUBWORD,
    TOKENIZER,
    WEIGHTS,
    read_manifest,
    write_manifest,
)
from nextword_lsp.neural.install import convert
from nextword_lsp.neural.run.inference import Inference
from nextword_lsp.neural.run.local import LocalNetwork
from nextword_lsp.neural.run.runtime import Interrupted, Interrupter, KeyValueCache
from nextword_lsp.neural.run.subwords import SubwordTokenizer

TEXT = (Path(__file__).parent / "passage.txt").read_text("utf-8")
SENTENCE = "Thank you for the long letter of last week, which came on a day"
ROUNDING = 0.06  # the distance that 8-bit weights account for; one changed letter gives 0.25
THETA = 1000 ** (-np.arange(8) / 8)
LLAMA3 = {"factor": 8, "low_freq_factor": 1, "high_freq_factor": 4, "original_max_position_embeddings": 64}
# As transformers computes them.
LLAMA3_FREQUENCIES = [
    1.0,
    0.4217,
    0.06431,
    0.009374,
    0.003953,
    0.001667,
    0.0007029,
    0.0002964,
]


def distance(a, b):
    return np.abs(a - b).sum()


def word_ends(text):
    return [index for index in range(1, len(text)) if text[index] == " " and text[index - 1].isalpha()]


@pytest.fixture
def reads(monkeypatch):
    """Records, for each forward pass, the tokens that it read and all that its window then held."""
    passes, read = [], KeyValueCache.read

    def spy(cache, subwords, *arguments):
        answers = read(cache, subwords, *arguments)
        passes.append((subwords, cache.subwords.copy()))
        return answers

    monkeypatch.setattr(KeyValueCache, "read", spy)
    return passes


def count(reads):
    total = sum(len(subwords) for subwords, _ in reads)
    reads.clear()
    return total


@pytest.mark.parametrize(
    ("config", "frequencies"),
    [
        ({}, None),
        ({"tie_word_embeddings": False, "num_key_value_heads": 4, "bos_token_id": 5}, None),
        ({"hidden_size": 40, "head_dim": 8, "vocab_size": 400}, None),
        ({"rope_theta": None, "rope_parameters": {"rope_type": "default", "rope_theta": 1000}}, THETA),
        ({"rope_scaling": {"type": "linear", "factor": 4}}, THETA / 4),
        ({"rope_scaling": {"rope_type": "llama3", **LLAMA3}}, np.array(LLAMA3_FREQUENCIES)),
    ],
)
def test_it_computes_what_a_plain_forward_pass_does(tmp_path, config, frequencies):
    inference, checkpoint = Inference(make_network(tmp_path / "a", **config)), tmp_path / "a.checkpoint"
    for text in (SENTENCE, SENTENCE + " when", "Thank you", "", TEXT[:200], "Thank"):
        expected = expected_after(checkpoint, split(checkpoint, text), frequencies)
        assert distance(inference.answer([text])[0], expected) < ROUNDING


def test_after_any_edit_it_answers_from_enough_of_the_text(tiny, reads):
    inference, checkpoint, chance = Inference(tiny), tiny.with_suffix(".checkpoint"), random.Random(0)
    text = ""
    for _ in range(150):
        at = chance.randrange(len(TEXT) - 300)
        typed, pasted = text + TEXT[at : at + 9], text + TEXT[at : at + 200]
        changed = text[:-40] + "x" + text[-39:]
        text = chance.choice([typed] * 6 + [pasted, text[:-5], text[:-90], changed, TEXT[at:], TEXT[:20]])
        text = text.strip() or "a"
        answer, subwords, held = inference.answer([text])[0], split(checkpoint, text), reads[-1][1]
        assert held == subwords[-len(held) :] and len(held) >= min(len(subwords), 128)
        assert distance(answer, expected_after(checkpoint, held)) < ROUNDING


@pytest.mark.parametrize("text", [TEXT, "the same few words over and over " * 50])
def test_typing_reads_each_subword_once_while_the_window_slides_and_the_start_moves(tiny, reads, text):
    inference = Inference(tiny)
    for end in word_ends(text):
        start = max(0, end // 150 * 150 - 180)
        inference.answer([text[start:end] + " guess"])
        inference.answer([text[start:end]])
        assert len(reads[-1][1]) >= min(128, end // 2)
        assert count(reads) < 35


def test_a_jump_is_answered_from_a_short_window_until_a_pause(tiny, reads):
    inference, interrupter = Inference(tiny), Interrupter()
    [answer] = inference.answer_soon([TEXT[:900]], is_patient=False)
    assert distance(answer, expected_after(tiny.with_suffix(".checkpoint"), reads[-1][1])) < ROUNDING
    assert count(reads) <= 32

    interrupter.interrupt()
    with pytest.raises(Interrupted):
        inference.catch_up(interrupter)
    inference.answer_soon([TEXT[:900] + "s"], is_patient=False)
    assert count(reads) == 1

    interrupter.reset()
    inference.catch_up(interrupter)
    reads.clear()
    [answer] = inference.answer_soon([TEXT[:900] + "so"], is_patient=False)
    [(subwords, held)] = reads
    assert len(subwords) == 1 and len(held) >= 128
    assert distance(answer, expected_after(tiny.with_suffix(".checkpoint"), held)) < ROUNDING


def test_a_patient_caller_gets_the_long_window_with_no_pause(tiny, reads):
    inference = Inference(tiny)
    for end in range(900, 909):
        reads.clear()
        inference.answer_soon([TEXT[:end]], is_patient=True)
        assert sum(len(subwords) for subwords, _ in reads) <= 32
    assert len(reads[-1][1]) >= 128


def test_many_places_at_once_give_what_each_gives_alone(tiny, reads):
    text = "It’s the\r\n\r\nend " + TEXT[:180]
    ends = sorted([0, 7, 8, 8, 12, *word_ends(text)])
    together = Inference(tiny).answer([text[:end] for end in ends])
    assert len(reads) < len(ends) / 3
    for end, answer in zip(ends, together, strict=True):
        assert distance(answer, Inference(tiny).answer([text[:end]])[0]) < ROUNDING / 2


def test_a_drafted_phrase_takes_one_pass(tiny, reads):
    inference, texts = Inference(tiny), [SENTENCE[:end] for end in word_ends(SENTENCE)]
    inference.answer_soon(texts[:4], is_patient=False)
    inference.catch_up(Interrupter())
    reads.clear()
    answers = inference.answer_soon(texts[4:12], is_patient=False)
    assert len(reads) == 1
    for text, answer in zip(texts[4:12], answers, strict=True):
        assert distance(answer, Inference(tiny).answer([text])[0]) < ROUNDING / 2


def test_a_local_network_reads_nothing_more_for_what_was_prepared(tiny, reads):
    network, texts = LocalNetwork(tiny), [TEXT[:end] for end in word_ends(TEXT)]
    network.prepare(texts, 0)
    network.next_subwords("Something else", 0)
    reads.clear()
    network.prepare(texts[:8], 0)
    assert (
        len(texts) > 200 and all(network.next_subwords(text, 0) is not None for text in texts) and not reads
    )


def test_a_long_text_is_read_once(tiny, reads):
    text = TEXT * 8
    assert len(Inference(tiny).answer([text[:end] for end in word_ends(text)])) == len(word_ends(text))
    assert count(reads) <= len(split(tiny.with_suffix(".checkpoint"), text))


def test_the_first_subword_of_each_word(tiny):
    strings = [" the", " theme", " The", "the", " this", " zoo"]
    expected = [" the", " the", " T", "t", " th", " z"]
    first, second, letters = Inference(tiny).first_subwords(strings).T.tolist()
    assert first == list(map(subword_of, expected))
    assert second == [NO_SUBWORD, *map(subword_of, "mhhio")] and letters == [3, 3, 1, 1, 2, 1]


def test_a_number_starts_with_a_bare_space_where_digits_are_split_off(tiny, tmp_path):
    """This tokenizer is like SmolLM2's, which also has a token for a line break with a space."""
    tokenizer = json.loads((tiny / TOKENIZER).read_bytes())
    steps = [{"type": "Digits", "individual_digits": True}, tokenizer["pre_tokenizer"]]
    tokenizer["pre_tokenizer"] = {"type": "Sequence", "pretokenizers": steps}
    tokenizer["model"]["merges"].append(["Ċ", "Ġ"])
    tokenizer["model"]["vocab"]["ĊĠ"] = len(tokenizer["model"]["vocab"])
    (tmp_path / TOKENIZER).write_text(json.dumps(tokenizer))
    subwords = SubwordTokenizer(tmp_path / TOKENIZER).first_subwords([" 1", "1", "\nA"])[:, 0]
    assert subwords.tolist() == list(map(subword_of, " 1\n"))


def test_a_blank_line_is_read_as_it_stands_before_a_word(tiny, reads):
    Inference(tiny).answer(["a\n\n"])
    assert reads[-1][1] == [subword_of("a"), subword_of("\n"), subword_of("\n")]


def test_the_mark_for_the_end_of_a_text_is_only_text(tiny, reads):
    Inference(tiny).answer(["<|endoftext|>"])
    assert reads[-1][1] == list(map(subword_of, "<|endoftext|>"))


def test_a_text_reads_the_same_however_it_was_saved(tiny):
    saved = unicodedata.normalize("NFD", "\ufeff“It’s a café”\r\n\ud83d\r\n")
    assert np.array_equal(
        Inference(tiny).answer([saved])[0], Inference(tiny).answer(['"It\'s a café"\n\ufffd\n'])[0]
    )


@pytest.mark.parametrize("name", [*CONTENTS, MANIFEST])
def test_a_damaged_file_is_named(tmp_path, name):
    path = make_network(tmp_path / "a") / name
    path.write_bytes(b"?" + path.read_bytes()[1:])
    with pytest.raises(ModelError, match=f"{name} is damaged"):
        Inference(path.parent)


def test_a_missing_file_and_another_format_are_named(tmp_path):
    folder = make_network(tmp_path / "a")
    (folder / WEIGHTS).unlink()
    with pytest.raises(ModelError, match=WEIGHTS):
        Inference(folder)
    (folder / MANIFEST).write_text(json.dumps({"format": 2}))
    with pytest.raises(ModelError, match="format 2"):
        Inference(folder)


def test_weights_that_give_no_numbers_are_damaged(tmp_path):
    folder = make_network(tmp_path / "a")
    manifest = read_manifest(folder)
    (folder / WEIGHTS).write_bytes(b"\xff" * (folder / WEIGHTS).stat().st_size)
    write_manifest(folder, manifest)
    with pytest.raises(ModelError, match=f"{WEIGHTS} is damaged"):
        Inference(folder)


@pytest.mark.skipif(version("onnxruntime").startswith("1.23."), reason="it cannot save packed weights")
def test_weights_are_saved_packed_for_processes_to_share(tiny):
    assert b"prepacked" in (tiny / GRAPH).read_bytes()


def test_weights_that_were_never_packed_give_the_same_answers(tiny, tmp_path, monkeypatch):
    """The first networks of format 1 were installed without packing."""
    monkeypatch.setattr(
        convert, "write_packed", partial(shutil.copytree, copy_function=shutil.copy, dirs_exist_ok=True)
    )
    plain = make_network(tmp_path / "a", num_hidden_layers=1)
    assert np.array_equal(Inference(plain).answer([SENTENCE]), Inference(tiny).answer([SENTENCE]))
