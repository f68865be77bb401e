import gzip
import json
import lzma
import resource
import signal
import subprocess
import sys
import unicodedata

import pytest
from support import eventually, invented_text

from nextword_lsp import Predictor

DOCUMENTS = ["Le café n'est pas prêt.", "Un café, s'il vous plaît."]
FORMATS = {
    "a.md": "# Menu\n\n" + "\n\n".join(DOCUMENTS) + "\n\n```\ncode\n```\n",
    "a.txt": "\n\n".join(DOCUMENTS) + "\n",
    "a.jsonl": "".join(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in DOCUMENTS),
}
COMMAND = [sys.executable, "-m", "nextword_lsp", "build"]


@pytest.fixture
def build_file(tmp_path, nextword):
    def run(name, data, *options, status=0):
        (tmp_path / name).write_bytes(data)
        return nextword("build", tmp_path / name, "-o", tmp_path / "model", *options, status=status)

    return run


@pytest.mark.parametrize("name", FORMATS)
def test_however_a_file_is_saved_the_model_is_the_same(build_file, tmp_path, name):
    text, models = FORMATS[name], set()
    for variant in (
        text,
        "\ufeff" + text,
        text.replace("\n", "\r\n"),
        "\n" + text.replace(".\n", ".\n\n \n").replace("}\n", "}\n\n"),
        unicodedata.normalize("NFD", text),
        text.replace("'", "’"),
    ):
        build_file(name, variant.encode())
        models.add((tmp_path / "model").read_bytes())
    assert len(models) == 1


def test_folders_with_compressed_files(tmp_path, nextword):
    files = {
        "a.md.gz": gzip.compress(b"zone *zebra* `zcode`"),
        "deep/b.jsonl.xz": lzma.compress(b'{"text": "zinc", "id": "zid"}'),
        "c.TXT": b"    zither",
        **dict.fromkeys(("d.csv", ".hidden/e.md", "node_modules/f.md"), b"zskipped"),
    }
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    nextword("build", tmp_path, "-o", tmp_path / "model")
    found = {suggestion.word for suggestion in Predictor(tmp_path / "model").complete("the z")}
    assert found == {"zone", "zebra", "zinc", "zither"}


@pytest.mark.parametrize(
    ("name", "data", "options", "message"),
    [
        ("a.jsonl", b'{"text": "a"}\n\n{"text": \n', (), "a.jsonl, line 3: not JSON"),
        ("a.jsonl", b'{"text": "a"}\n{"body": "b"}\n', (), "a.jsonl, line 2: expected an object"),
        ("a.txt", b"fine\ncaf\xe9\n", (), "a.txt, line 2: not UTF-8"),
        ("a.md", "fine".encode("utf-16-le"), (), "a.md, line 1: not UTF-8"),
        ("a.txt.gz", gzip.compress(b"a b c")[:-6], (), "a.txt.gz, line 1"),
        ("a.txt.xz", b"plain", (), "a.txt.xz, line 1"),
        ("a.txt", b"", (), "no prose"),
        ("a.md", b"```\ncode\n```\n", (), "no prose"),
        ("a.txt", b"a b", ("--min-count", 2), "no word is seen 2 times"),
        ("a.txt", b"a b", ("--sample", 0.001), "left no document"),
        ("a.txt", b"a b", ("--max-size", "1kB"), "raise --max-size"),
        ("a.txt", b"a b", ("--weight", "b*=2"), "matches no input"),
        ("a.txt", b"a b", ("--blocklist", "missing"), "missing"),
    ],
)
def test_bad_input_gives_one_line_and_harms_nothing(build_file, tmp_path, name, data, options, message):
    (tmp_path / "model").write_text("earlier")
    output = build_file(name, data, "--force", *options, status=1)
    assert message in output and output.count("\n") == 1
    assert {path.name for path in tmp_path.iterdir()} == {name, "model"}
    assert (tmp_path / "model").read_text() == "earlier"


@pytest.mark.parametrize(
    "options",
    [
        ("--max-size", "big"),
        ("--split", "90/5"),
        ("--min-count", "1,3,2"),
        ("--sample", "nan"),
        ("--memory", "1MB"),
    ],
)
def test_bad_options_are_named(build_file, options):
    assert options[0] in build_file("a.txt", b"a b", *options, status=2)


def test_an_input_is_never_overwritten(tmp_path, nextword):
    (tmp_path / "a.txt").write_text("a b")
    assert "also an input" in nextword("build", tmp_path, "-o", tmp_path / "a.txt", status=1)


def test_a_full_disk(tmp_path):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))

    (tmp_path / "model").write_text("earlier")
    for sentences in (1200, 5000):  # too much for the model, and then for the tokens
        (tmp_path / "a.txt").write_text(invented_text(sentences))
        result = subprocess.run(
            [*COMMAND, "a.txt", "-o", "model", "--force"],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            preexec_fn=limit_file_size,
        )
        assert result.returncode == 1 and result.stderr.startswith("Error: cannot write model")
        assert result.stderr.count("\n") == 1
        assert {path.name: path.read_text()[:7] for path in tmp_path.glob("[!a]*")} == {"model": "earlier"}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_build(tmp_path, stop):
    (tmp_path / "model").write_text("earlier")
    process = subprocess.Popen(
        [*COMMAND, "/dev/stdin", "-o", "model", "--force"],
        cwd=tmp_path,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL),  # a background job inherits "ignore"
    )
    eventually(lambda: list(tmp_path.glob("*/tokens")))
    process.send_signal(stop)
    assert (process.wait(30), process.communicate()[1]) == (130, b"Error: interrupted\n")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"model": "earlier"}


def test_an_interruption_while_the_engine_sorts(tmp_path):
    program = (
        "import os, time, model_build.ngram.count as count; from nextword_lsp.cli import main;"
        "make = count._make_windows;"
        "count._make_windows = lambda *text: (os.kill(os.getpid(), 15), time.sleep(0.3), make(*text))[-1];"
        "main()"
    )
    (tmp_path / "a.txt").write_text("a b c")
    command = [sys.executable, "-c", program, "build", "a.txt", "-o", "model", "--force"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=60)
    assert (result.returncode, result.stderr) == (130, b"Error: interrupted\n")
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]
