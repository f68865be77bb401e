import math
import re

import pytest
from support import invented_text

from model_build.options import METHODS
from nextword_lsp.model.reader import Model


def test_inspect_and_its_report(nextword, tmp_path):
    source = tmp_path / "<i>&.txt"
    source.write_text("one one one one one two\n\none two three\n")
    nextword("build", source, "-o", tmp_path / "model", "--order", 3)
    assert "9 words in 2 lines" in nextword("inspect", tmp_path / "model", "--html", tmp_path / "report.html")
    unigrams = Model(tmp_path / "model").info["corpus"]["orders"][0]
    assert (unigrams["top"][0], unigrams["cover_50"], unigrams["cover_90"]) == (["one", 6], 1, 3)
    page = (tmp_path / "report.html").read_text()
    assert page.count("<svg") == 2 and "one one one" in page and "&lt;i&gt;&amp;.txt" in page
    assert not re.search(r'<script|<link|src=|href="[^#]', page)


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
@pytest.mark.parametrize("options", [(), ("--max-size", "25kB", "--order", 4)])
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
