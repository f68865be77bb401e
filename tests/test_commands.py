"""The commands that query a model, and how the program starts."""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from nextword_lsp import ModelError, Predictor


def test_predict_and_complete_with_the_shipped_model(nextword):
    assert nextword("predict", "Thank you very").splitlines()[0] == "much"
    completions = nextword("complete", "go to the sta", "--top", 3).lower().split()
    assert len(completions) == 3 and all(word.startswith("sta") for word in completions)
    assert nextword("predict", "On the other", "--phrase", "--top", 3).split()[0] == "hand"


@pytest.fixture
def pets(build):
    return build("my cat\n" * 6 + "my dog\n" * 3 + "a dog\n", "--lines", "--smoothing", "fixed-backoff")


def test_the_table_has_every_candidate(nextword, pets):
    rows = json.loads(nextword("predict", "my", "--model", pets, "--table", "--json"))
    assert [(row["word"], row["ngram"], row["count"]) for row in rows] == [
        ("cat", "<s> my cat", 6),
        ("dog", "<s> my dog", 3),
        ("my", "my", 9),
        ("a", "a", 1),
    ]
    assert sum(row["probability"] for row in rows) == pytest.approx(1)
    assert nextword("predict", "my", "--model", pets, "--table").splitlines()[1].endswith("6  <s> my cat")


def test_sampling_follows_the_distribution_and_the_seed(nextword, pets):
    predictor = Predictor(pets)
    drawn = Counter(predictor.phrase("my", 1, sample=True, seed=seed) for seed in range(600))
    assert drawn["dog"] / 600 == pytest.approx(predictor.predict("my")[1].probability, abs=0.06)
    for seed in range(5):
        printed = nextword("predict", "my", "--model", pets, "--sample", "--seed", seed)
        assert printed.strip() == predictor.phrase("my", 1, sample=True, seed=seed)


def test_nothing_to_offer(nextword, pets):
    assert nextword("complete", "my zz", "--model", pets) == "No suggestions.\n"
    assert nextword("complete", "my zz", "--model", pets, "--json") == "[]\n"


def test_a_bad_model_is_an_error(nextword, tmp_path):
    assert "no such file" in nextword("predict", "a", "--model", tmp_path / "none", status=1)
    with pytest.raises(ModelError, match="folder"):
        Predictor(tmp_path)


def test_the_users_own_model_joins_the_shipped_one(build, monkeypatch, tmp_path):
    build("Ask Orvenna.")
    monkeypatch.setattr("nextword_lsp.languages.location.user_data_path", lambda *_, **__: tmp_path)
    assert "Orvenna" in [suggestion.word for suggestion in Predictor().complete("Ask Orv")]
    assert Predictor().predict("Thank you very")[0].word == "much"


def python(program, *arguments, **variables):
    """Runs a program in an environment that has not chosen its BLAS threads."""
    environment = {name: value for name, value in os.environ.items() if not name.endswith("_THREADS")}
    command = [sys.executable, "-c", program, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=environment | variables)


def test_a_builder_command_without_its_libraries_prints_the_install_line(tmp_path):
    program = "import sys; sys.modules['rich'] = None; from nextword_lsp.cli import main; main()"
    result = python(program, "build", tmp_path, "-o", tmp_path / "m")
    assert result.returncode == 1 and 'pip install ".[build]"' in result.stderr
    assert "Traceback" not in result.stderr


def test_only_the_command_chooses_the_blas_threads_and_before_numpy_loads():
    watch = (
        "import os, sys; sys.addaudithook(lambda event, what: event == 'import' and what[0] == 'numpy' "
        "and print(os.environ.get('OPENBLAS_NUM_THREADS')));"
    )
    library = python(watch + "from nextword_lsp import Predictor")
    command = python(watch + "from nextword_lsp.cli import main; main()", "predict", "a")
    assert (library.stdout.split()[0], command.stdout.split()[0]) == ("None", "1")


def test_redirected_output_is_utf8_whatever_the_code_page(build):
    program, model = "from nextword_lsp.cli import main; main()", build("очень хорошо\n" * 3, "--lines")
    result = python(program, "predict", "очень", "--json", "--model", model, PYTHONIOENCODING="cp1252")
    assert json.loads(result.stdout)[0]["word"] == "хорошо"


def test_a_wildcard_in_the_text_is_text():
    result = python("from nextword_lsp.cli import main; main()", "predict", "*")
    assert (result.returncode, result.stderr) == (0, "")


def test_a_model_in_use_can_be_deleted_and_no_copy_stays(pets, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    opening = "import os, sys; from nextword_lsp import Predictor; predictor = Predictor(sys.argv[1]);"
    python(opening + "os._exit(1)", pets, TMPDIR=str(temporary))
    asking = "os.remove(sys.argv[1]); print(predictor.predict('my')[0].word)"
    assert python(opening + asking, pets, TMPDIR=str(temporary)).stdout == "cat\n"
    assert not [path for path in temporary.rglob("*") if path.is_file()]


def test_a_model_in_format_1_opens_whole(nextword):
    model = Path(__file__).parent / "data" / "format-1.sqlite"
    [first, *_] = Predictor(model).predict("Thank you very")
    assert (first.word, first.ngram, first.times_seen) == ("kindly", "<s> thank you very kindly", 2)
    assert Predictor(model).complete("Dear zo")[0].word == "Zoë"
    assert "9 words in 2 lines" in nextword("inspect", model)
