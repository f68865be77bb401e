"""The options of `nextword build`, and what each does to the model."""

import json
import random
from collections import Counter

import pytest
from support import invented_text

from nextword_lsp import Predictor
from nextword_lsp.model.reader import Model

TEXT = invented_text(2000)


def words(model, text, top=5):
    return [suggestion.word for suggestion in Predictor(model).complete(text, top)]


def test_counts_are_right_across_batches(build, monkeypatch):
    monkeypatch.setattr("model_build.ngram.count._BATCH", 100)
    lines = sorted(set(TEXT.replace(".", "").splitlines()))
    model = Model(build("\n".join(lines), "--lines", "--order", 6, "--min-count", "1,1,2"))
    for order in range(2, 7):
        padded = (["<s>", *line.split(), "<s>"] for line in lines)
        counts = Counter(
            tuple(line[at : at + order]) for line in padded for at in range(len(line) - order + 1)
        )
        kept = {ngram: count for ngram, count in counts.items() if count > (order > 2)}
        assert model.info["ngrams"][order - 1] == len(kept)
        assert model.info["corpus"]["orders"][order - 1]["distinct"] == len(counts)
        for ngram, count in random.Random(0).sample(sorted(kept.items()), 50):
            *context, word = map(model.vocabulary.find, ngram)
            match = model.look_up(model.match(context), word)
            assert (match.order, match.times_seen) == (order, count)


@pytest.mark.parametrize("size", [20_000, 60_000])
def test_max_size(build, size):
    assert 0.85 * size < build(TEXT, "--max-size", f"{size // 1000}kB").stat().st_size <= size


def test_vocabulary_keeps_the_commonest(build):
    assert words(build("a cat\na cat\na cow\na cup\na cup\n", "--lines", "--vocabulary", 3), "a c") == [
        "cat",
        "cup",
    ]


def test_the_same_input_and_options_give_the_same_file(build):
    first, again, other = (
        build(TEXT, "--lines", "--sample", 0.5, "--seed", seed, name=name)
        for name, seed in (("a", 1), ("b", 1), ("c", 2))
    )
    assert first.read_bytes() == again.read_bytes()
    assert Model(first).info["ngrams"] != Model(other).info["ngrams"]
    assert Model(first).info["corpus"]["inputs"][0][1] == pytest.approx(1000, abs=80)


def test_child_processes_give_the_same_model(build, monkeypatch):
    monkeypatch.setattr("model_build.corpus.selection._PART_CHARACTERS", 3000)
    alone = build(TEXT, "--lines", name="alone")
    monkeypatch.setattr("model_build.corpus.tokenize._PARALLEL_ABOVE_CHARACTERS", 0)
    assert build(TEXT, "--lines").read_bytes() == alone.read_bytes()


def test_a_split_prints_test_figures(tmp_path, nextword):
    (tmp_path / "a.txt").write_text(TEXT)
    output = nextword("build", tmp_path / "a.txt", "-o", tmp_path / "m", "--lines", "--split", "90/5/5")
    assert "perplexity" in output and "top-3" in output
    assert Model(tmp_path / "m").info["corpus"]["inputs"][0][1] == pytest.approx(1800, abs=50)


def test_weights_favour_a_source(tmp_path, nextword):
    (tmp_path / "cats.txt").write_text("my cat\n\n" * 3)
    (tmp_path / "dogs.txt").write_text("my dog\n\n" * 5)
    for options, first in [((), "dog"), (("--weight", "cat*=4"), "cat")]:
        nextword("build", tmp_path, "-o", tmp_path / "m", *options)
        assert words(tmp_path / "m", "my ")[0] == first


def test_blocklists(build, tmp_path):
    text = "the shit and the shiitake and the ship and the ships"
    (tmp_path / "list").write_text("\ufeff# boats\r\nSHIP*\r\n", "utf-8")
    assert set(words(build(text), "the shi")) == {"shiitake", "ship", "ships"}
    assert set(words(build(text, "--blocklist", tmp_path / "list"), "the shi")) == {"shiitake", "shit"}
    assert len(words(build(text, "--no-blocklist"), "the shi")) == 4


@pytest.mark.parametrize(
    ("text", "language", "hidden"),
    [
        ("She said that it was the end of the slut and the Scheiße.", "en", {"slut"}),
        ("Das ist nicht die Scheiße und auch nicht der Scheisse slut.", "de", {"scheiße", "scheisse"}),
        ("Это не то, что я хочу, и это полная хуйня.", "ru", {"хуйня"}),
        ("Nu är det slut på mjölken, och vi måste gå till affären i dag.", "sv", set()),
        ("Ons het nie geweet dat die slut vandag so baie sou reën nie.", None, set()),
    ],
)
def test_the_language_chooses_the_blocklist(build, text, language, hidden):
    model = Model(build(text))
    vocabulary = model.vocabulary
    numbers = range(vocabulary.first_word, len(vocabulary))
    assert {vocabulary.folded(word) for word in numbers if vocabulary.hidden[word]} == hidden
    assert model.info["language"] == language


def test_addresses_handles_hashtags_and_secrets_are_not_suggestions(build):
    model = build("see https://sea.org/sand www.sun.org @sam #summer sue@sky.org\n\npassword: sesame\n\n" * 3)
    assert sorted(map(str.lower, words(model, "", top=None))) == ["password", "see"]


def test_boilerplate_counts_once(build):
    footer = "You can sign up for our free weekly letter today.\n\n"
    found = Predictor(build((footer + "Tea for our guests.\n\n") * 20)).predict("for our", 2)
    assert {suggestion.word: suggestion.times_seen for suggestion in found} == {"guests": 20, "free": 1}


def test_typos_of_common_words_are_left_out(build):
    assert words(build("we said because\n" * 400 + "we said becuase\n", "--lines"), "we said bec") == [
        "because"
    ]


def test_capitals_and_abbreviations_are_learned_in_any_language(build):
    german = build(
        "Der Hund frisst bzw. der Hund schläft.\nDie Straße ist lang bzw. die Straße ist alt.\n"
        "Er sieht die Straße. Der Hund bellt bzw. er jault.\nWir mögen die Straße. Der Hund auch.\n",
        "--lines",
    )
    assert words(german, "Wo ist die stra") == ["Straße"]
    assert "der" in words(german, "Er kommt bzw. ") and "Der" in words(german, "Er kommt. ")
    russian = build("Мы живём в Москве. Ёж живёт в лесу. Мы были в Москве.")
    assert words(russian, "Я в мо") == ["Москве"] and words(russian, "Мы живем")[0] == "живём"


def test_the_model_records_how_it_was_built(build, nextword):
    info = json.loads(nextword("inspect", build("a b\nc\n", "--order", 2, "--smoothing", "katz"), "--json"))
    assert (info["order"], info["smoothing"], info["options"]["min_count"]) == (2, "katz", [1, 1])
    assert info["corpus"]["inputs"] == [["corpus.txt", 1, 2, 3]]
