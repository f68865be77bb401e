"""`nextword inspect` and its report."""

import os
import re
from pathlib import Path

from nextword_lsp.model.reader import Model


def test_inspect_and_its_report(nextword, tmp_path):
    source = tmp_path / ("&.txt" if os.name == "nt" else "<i>&.txt")
    source.write_text("one one one one one two\n\none two three\n")
    nextword("build", source, "-o", tmp_path / "model", "--order", 3)
    assert "9 words in 2 lines" in nextword("inspect", tmp_path / "model", "--html", tmp_path / "report.html")
    unigrams = Model(tmp_path / "model").info["corpus"]["orders"][0]
    assert (unigrams["top"][0], unigrams["cover_50"], unigrams["cover_90"]) == (["one", 6], 1, 3)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert page.count("<svg") == 2 and "one one one" in page and "&amp;.txt" in page and "<i>" not in page
    assert not re.search(r'<script|<link|src=|href="[^#]', page)


def test_the_report_counts_the_words_that_the_vocabulary_lacks(build, nextword, tmp_path):
    model = build("One one one one one one, two two three four 5.", "--vocabulary", 2)
    assert "2 of 4 words" in nextword("inspect", model, "--html", tmp_path / "report.html")
    facts = dict(re.findall(r"<tr><th>(.*)<td>(.*)", (tmp_path / "report.html").read_text("utf-8")))
    assert (facts["words"], facts["different words"]) == ("10", "4")
    assert [facts[f"words that cover {share}% of the text"] for share in (50, 90)] == ["1", "3"]
    assert facts["text outside the vocabulary"] == "20.00%"


def test_the_report_of_a_first_release_model(nextword, tmp_path):
    model = Path(__file__).parents[1] / "data/format-1.sqlite"
    for name in "ab":
        nextword("inspect", model, "--html", tmp_path / name)
    page = (tmp_path / "a").read_text("utf-8")
    assert f"{Model(model).info['corpus']['distinct_words']:,} different words" in page
    assert "#000000" not in page  # the plots follow the theme
    assert page == (tmp_path / "b").read_text("utf-8")


def test_the_report_keeps_no_more_than_there_is_and_explains_itself(build, nextword, tmp_path):
    model = build("red fox red hen", "--order", 2)
    assert "4 of order 1, 5 of order 2" in nextword("inspect", model, "--html", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    # The fourth 1-gram is the edge of the paragraph.
    assert "<tr><td>1<td>5<td>4<td>4\n" in page and "<tr><td>2<td>5<td>5<td>5\n" in page
    assert page.count("<figcaption>") == page.count("<svg")
    assert page.index("An n-gram is") < page.index("<table")
