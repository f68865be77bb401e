import os
from importlib.util import find_spec

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from nextword_lsp.cli import main

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does, before numpy loads
os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # for tests that import ONNX Runtime themselves
# It has no wheel for some Pythons and machines. .ci/neural fails without it.
collect_ignore = [] if find_spec("onnxruntime") else ["neural"]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "shipped: the module uses the models and the ranker that ship")
    config.addinivalue_line("markers", "both_speeds: run at the slow typing speed and at the default one")
    config.addinivalue_line("markers", "slow_speed_only: an exception in a module that is marked both_speeds")


def pytest_generate_tests(metafunc):
    """Runs each test that is marked `both_speeds` twice. All others run at the slow typing speed.

    A slow typist is shown the most ghost text, so that is the hard case for what must never show. The default
    speed is the hard case for what must show.
    """
    from support import SLOW_SPEED

    from nextword_lsp.activity import USUAL_SPEED

    marker = metafunc.definition.get_closest_marker
    if marker("both_speeds") and not marker("slow_speed_only"):
        metafunc.parametrize("typing_speed", [SLOW_SPEED, USUAL_SPEED], ids="{}wpm".format, indirect=True)


@pytest.fixture(autouse=True)
def typing_speed(request, monkeypatch):
    """Returns the speed, in words a minute, of each `Writer` that the test configures."""
    from support import SLOW_SPEED, Writer

    monkeypatch.setattr(Writer, "typing_speed", getattr(request, "param", SLOW_SPEED))
    return Writer.typing_speed


@pytest.fixture(autouse=True, scope="module")
def _fixture_models(request):
    """Small models and a plain ranker take the place of the shipped ones, in this process."""
    from fixture_ranker import FixtureRanker
    from support import FIXTURE_MODELS

    with pytest.MonkeyPatch.context() as patch:
        if not request.node.get_closest_marker("shipped"):
            patch.setattr("nextword_lsp.languages.location.SHIPPED_MODEL", FIXTURE_MODELS / "en.sqlite")
            patch.setattr("nextword_lsp.languages.location.LANGUAGES", FIXTURE_MODELS)
            patch.setattr("nextword_lsp.complete.completer.shipped_ranker", FixtureRanker)
        yield


@pytest.fixture(autouse=True, scope="session")
def _no_user_model(tmp_path_factory):
    # platformdirs reads the first on Linux and macOS, and the second on Windows.
    folder = str(tmp_path_factory.mktemp("data"))
    os.environ.update(XDG_DATA_HOME=folder, WIN_PD_OVERRIDE_LOCAL_APPDATA=folder)


@pytest.fixture(autouse=True)
def _shut_down_writers():
    """Shuts down the writers that a test has made. Those of fixtures with a wider scope stay."""
    from support import Writer  # it loads numpy, which must find the variables above

    earlier = len(Writer.made)
    yield
    while len(Writer.made) > earlier:
        Writer.made.pop().engine.shut_down()


@pytest.fixture
def nextword():
    """Runs a command, checks its exit status, and returns what it printed."""

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return run


@pytest.fixture
def build(tmp_path, nextword):
    """Builds a model from a text, and returns its path."""

    def run(text, *options, name="model.sqlite"):
        source = tmp_path / "corpus.txt"
        source.write_text(text, "utf-8")
        nextword("build", source, "-o", tmp_path / name, *options)
        return tmp_path / name

    return run
