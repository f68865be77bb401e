"""Exporting a model to other formats."""

import math
import re
import sqlite3
import tracemalloc
from contextlib import closing
from pathlib import Path

import pytest
from support import invented_text

from model_build.inspect.arpa import write_arpa
from model_build.inspect.tables import write_tables
from model_build.options import METHODS
from nextword_lsp.model.reader import Model


def test_arpa_export(build, nextword, tmp_path):
    nextword(
        "export", build("a b\na\n", "--lines", "--order", 2, "--smoothing", "stupid"), "-o", tmp_path / "arpa"
    )
    text = (tmp_path / "arpa").read_text()
    assert text.startswith("\\data\\\nngram 1=5\nngram 2=4\n") and text.endswith("\n\\end\\\n")
    rows = {fields[1]: fields for line in text.splitlines() if len(fields := line.split("\t")) > 1}
    assert set(rows) == {"<s>", "</s>", "<unk>", "a", "b", "<s> a", "a b", "a </s>", "b </s>"}
    assert [10 ** float(value) for value in (rows["a b"][0], rows["a"][2])] == pytest.approx(
        [0.5, 0.4], rel=1e-3
    )


@pytest.mark.arpa
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("options", [(), ("--max-size", "25kB", "--order", 4), ("--order", 1)])
def test_kenlm_agrees(build, nextword, tmp_path, method, options):
    import kenlm

    model = Model(build(invented_text(1500), "--lines", "--smoothing", method, *options))
    nextword("export", model.path, "-o", tmp_path / "model.arpa")
    theirs = kenlm.Model(str(tmp_path / "model.arpa"))
    for line in (invented_text(60, seed=1) + "unheard words.").replace(".", " .").splitlines():
        words = [0, *(model.vocabulary.find(token) or 1 for token in line.split()), 0]
        matches = [model.look_up(model.match(words[:at]), words[at]) for at in range(1, len(words))]
        ours = [math.log10(match.probability) for match in matches]
        assert [score for score, _, _ in theirs.full_scores(line)] == pytest.approx(ours, abs=1e-3)


def test_an_arpa_file_of_order_1_has_the_bigram_that_kenlm_needs(build, nextword, tmp_path):
    nextword("export", build("a b", "--order", 1, "--smoothing", "stupid"), "-o", tmp_path / "arpa")
    text, quarter = (tmp_path / "arpa").read_text(), "-0.60224"
    assert "ngram 2=1\n" in text and f"{quarter}\t</s>\n" in text
    assert text.endswith(f"\\2-grams:\n{quarter}\t<s> </s>\n\n\\end\\\n")


@pytest.fixture
def query(nextword, tmp_path):
    def run(model, *statements):
        nextword("export", model, "--format", "sqlite", "-o", tmp_path / "tables.db")
        with closing(sqlite3.connect(tmp_path / "tables.db")) as database:
            return [database.execute(statement).fetchall() for statement in statements]

    return run


def test_the_documented_query_uses_an_index(build, query):
    manual = (Path(__file__).parents[2] / "docs/models.md").read_text("utf-8")
    [statement] = re.findall(r'"(select .*?)"', manual, re.DOTALL)
    text = "Thank you very much\n" * 3 + "Thank you very kindly\nWe saw Paris\n"
    rows, plan, words = query(
        build(text, "--lines", "--smoothing", "stupid"),
        statement,
        f"explain query plan {statement}",
        "select spelling, count, blocked from words where word = 'paris'",
    )
    assert rows == [("much", 3, pytest.approx(0.75, rel=1e-3)), ("kindly", 1, pytest.approx(0.25, rel=1e-3))]
    assert len(plan) == 1 and "USING INDEX" in plan[0][-1]
    assert words == [("Paris", 1, 0)]


def test_every_exported_row_is_the_models(build, query):
    model = Model(build(invented_text(300), "--lines", "--min-count", "1,1,1,2"))
    [rows] = query(model.path, "select n, context, word, count, probability from ngrams")
    assert len({row[1:3] for row in rows}) == sum(model.info["ngrams"])
    for order, context, word, count, probability in rows:
        *before, last = map(model.vocabulary.find, f"{context} {word}".replace("</s>", "<s>").split())
        match = model.look_up(model.match(before), last)
        assert (match.order, match.times_seen) == (order, count)
        assert math.isclose(match.probability, probability, rel_tol=1e-4)


@pytest.mark.parametrize("write", [write_arpa, write_tables])
def test_an_export_holds_little_in_memory(build, tmp_path, write):
    model = Model(build(invented_text(3000), "--lines"))
    tracemalloc.start()
    write(model, tmp_path / "export")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 50 * sum(model.info["ngrams"])  # less than one string for each
