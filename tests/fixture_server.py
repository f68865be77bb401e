"""`nextword serve`, with the small models and the plain ranker in place of those that ship."""

from pathlib import Path

from nextword_lsp.lsp.process import setting_up

with setting_up():
    from fixture_ranker import FixtureRanker

    from nextword_lsp.complete import completer
    from nextword_lsp.languages import location
    from nextword_lsp.lsp.server import run_server

location.LANGUAGES = Path(__file__).parent / "data" / "models"
location.SHIPPED_MODEL = location.LANGUAGES / "en.sqlite"
completer.shipped_ranker = FixtureRanker
run_server()
