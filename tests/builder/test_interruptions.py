"""However a build ends, it ends cleanly."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest
from support import eventually, invented_text

from model_build.options import BuildError
from model_build.workers import call_in_child, worker_pool

needs_posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and limits")
ARGUMENTS = ["build", "a.txt", "-o", "model", "--force"]
BUILD = [sys.executable, "-m", "nextword_lsp", *ARGUMENTS]
UNTOUCHED = {"a.txt", "model"}
# A build that says when it has started to count, and stays there.
STUCK = """
import signal, time, model_build.ngram.count as count
from nextword_lsp.cli import main

def stay(*text):
    print("counting", flush=True)
    while True:
        time.sleep(0.05)

for name in {"SIGINT", "SIGHUP"} & set(dir(signal)):  # a background job inherits "ignore"
    signal.signal(getattr(signal, name), signal.SIG_DFL)
count._make_windows = stay
main()
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "a.txt").write_text("a b c")
    (tmp_path / "model").write_text("earlier")
    return tmp_path


def names(folder):
    return {path.name for path in folder.iterdir()}


@contextmanager
def running(program, *arguments, **options):
    """Starts a program, and yields its process once it has printed a line."""
    command = [sys.executable, "-c", program, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options) as process:
        try:
            assert process.stdout.readline()
            yield process
        finally:
            process.kill()


@needs_posix
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_an_interrupted_build(folder, stop):
    with running(STUCK, *ARGUMENTS, cwd=folder) as process:
        process.send_signal(getattr(signal, stop))
        assert (process.wait(30), process.stderr.read()) == (130, b"Error: interrupted\n")
    assert names(folder) == UNTOUCHED and (folder / "model").read_text() == "earlier"


def test_the_next_build_clears_up_after_a_killed_one_and_not_after_a_running_one(folder, nextword):
    (folder / ".nextword-notes").mkdir()
    with running(STUCK, *ARGUMENTS, cwd=folder):
        [scratch] = names(folder) - UNTOUCHED - {".nextword-notes"}
        nextword("build", folder / "a.txt", "-o", folder / "other")
        assert (folder / scratch / "tokens").exists()
    nextword("build", folder / "a.txt", "-o", folder / "other")
    assert names(folder) == UNTOUCHED | {".nextword-notes", "other"}


@needs_posix
@pytest.mark.parametrize("sentences", [1200, 5000])  # too much for the model, and for the tokens
def test_a_full_disk(folder, sentences):
    import resource

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))

    (folder / "a.txt").write_text(invented_text(sentences))
    result = subprocess.run(BUILD, cwd=folder, capture_output=True, text=True, preexec_fn=limit_file_size)
    assert result.returncode == 1 and result.stderr.startswith("Error: cannot write model")
    assert result.stderr.count("\n") == 1
    assert names(folder) == UNTOUCHED and (folder / "model").read_text() == "earlier"


def test_too_little_memory_is_refused_with_a_figure_that_gives_the_same_model(folder, nextword, monkeypatch):
    monkeypatch.setattr("model_build.memory._PER_COUNTED_NGRAM", 20_000)
    monkeypatch.setattr("model_build.ngram.count._BATCH", 1000)
    (folder / "a.txt").write_text(invented_text(600))
    build = ("build", folder / "a.txt", "-o")
    refusal = nextword(*build, folder / "small", "--memory", "200MB", status=1)
    assert names(folder) == UNTOUCHED
    nextword(*build, folder / "limited", *re.search(r"(--memory) (\w+)", refusal).groups())
    nextword(*build, folder / "free")
    assert (folder / "limited").read_bytes() == (folder / "free").read_bytes()


def test_workers_keep_the_order_and_pass_errors_on():
    slow_first = ["__import__('time').sleep(0.5) or 0", *"123456"]
    with worker_pool(2) as pool:
        assert list(pool.map(eval, slow_first)) == list(range(7))
        with pytest.raises(ZeroDivisionError):
            list(pool.map(eval, ["1 / 0"]))


def test_a_worker_that_dies_ends_the_work():
    with pytest.raises(BuildError, match="worker process was killed"):
        call_in_child(os._exit, 9)


def test_workers_ignore_ctrl_c():
    assert call_in_child(signal.raise_signal, signal.SIGINT) is None


def test_busy_workers_end_with_a_parent_that_is_killed():
    program = (
        "from model_build.workers import call_in_child;"
        "call_in_child(exec, 'import time; print(1, flush=True); time.sleep(100)')"
    )

    def has_ended(child):
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    with running(program) as parent:
        children = psutil.Process(parent.pid).children(recursive=True)
    assert children
    eventually(lambda: all(map(has_ended, children)))
