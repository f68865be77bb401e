"""The models and the ranker that ship. Each check is loose enough to hold for any sound retraining."""

from pathlib import Path

import pytest

from model_build.corpus.read import Passage
from model_build.evaluate.measure import Trial, measure
from nextword_lsp.model.location import SHIPPED_MODEL
from nextword_lsp.ranking.ranker import Ranker, shipped_ranker
from nextword_lsp.text.markdown.blocks import Syntax

pytestmark = pytest.mark.shipped


def test_the_shipped_ranker_has_every_job_and_no_name_twice():
    weights = shipped_ranker().layers
    assert set(weights) == {"words", "echoes"}
    assert all(len(set(some.names)) == len(some.names) for some in weights.values())


def test_the_shipped_ranker_saves_more_than_the_plain_mix(tmp_path):
    flat = {
        job: some._replace(parameters=[0 * values for values in some.parameters])
        for job, some in shipped_ranker().layers.items()
    }
    Ranker(flat, tmp_path).save(tmp_path / "flat.npz")
    text = (Path(__file__).parent.parent / "neural" / "passage.txt").read_text("utf-8")
    mixed, ranked = (
        measure(SHIPPED_MODEL, [Passage(text, Syntax.PLAIN)], Trial(True, ranker, ghost=True))
        for ranker in (tmp_path / "flat.npz", None)
    )
    assert ranked["ghost_saved"] > mixed["ghost_saved"] + 5 and ranked["ghost_right"] > 60
