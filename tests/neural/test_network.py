"""The network in its child process."""

import subprocess
import sys
import time
from queue import Queue

import numpy as np
import psutil
import pytest
from checkpoint import piece_of

from nextword_lsp.neural.run import network as network_module
from nextword_lsp.neural.run.network import Network
from nextword_lsp.neural.run.reader import Reader

LONG = 60  # seconds; only a failing test waits this long


class Watched(Network):
    def __init__(self, folder):
        self.reports, self.shares = Queue(), Queue()
        super().__init__(folder, self.reports.put, self.shares.put)

    def wait_until_loaded(self):
        assert [self.shares.get(timeout=LONG), self.shares.get(timeout=LONG)] == [0, None]

    def assert_failed(self, cause):
        assert cause in self.reports.get(timeout=LONG)
        assert self.next_pieces("Thank", LONG) is None and not self.is_in_use and self.reports.empty()


@pytest.fixture
def start():
    started = []
    yield lambda folder: started.append(Watched(folder)) or started[-1]
    for network in started:
        network.close()
    wait_until(lambda: not children())


def children(parent=None):
    found = []
    for process in psutil.Process(parent).children(recursive=True):
        if "nextword_lsp.neural.run.child" in (process.as_dict(["cmdline"], [])["cmdline"] or []):
            found.append(process)
    return found


def wait_until(condition):
    deadline = time.monotonic() + LONG
    while True:
        try:
            if condition():
                return
        except psutil.NoSuchProcess:
            pass
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_it_answers_as_the_reader_does_and_keeps_late_answers(tiny, start):
    network = start(tiny)
    assert network.next_pieces("Thank you", 0) is None
    wait_until(lambda: network.next_pieces("Thank you", 0) is not None)
    assert np.allclose(network.next_pieces("Thank you", 0), Reader(tiny).answer(["Thank you"])[0])
    assert network.next_pieces("Thank you very", LONG) is not None
    assert network.next_pieces("Thank you", 0) is not None and network.is_in_use


def test_strings_are_done_before_progress_ends_and_before_a_later_answer(tiny, start):
    network = start(tiny)
    network.add_strings(" the" for _ in range(10_000))
    network.wait_until_loaded()
    assert network.first_pieces.tolist() == [piece_of(" the")] * 10_000
    network.add_strings(["a"] * 10_000)
    network.add_strings([" zoo"])
    network.next_pieces("Thank", LONG)
    assert network.first_pieces[19_999:].tolist() == [piece_of("a"), piece_of(" z")]


def test_a_stalled_child_holds_nothing_up_and_then_skips_stale_questions(tiny, start):
    network = start(tiny)
    network.wait_until_loaded()
    child = children()[-1]  # on Windows, a launcher may stand before it
    child.suspend()
    network.add_strings(["more than a pipe holds"] * 100_000)
    for text in ("first", "stale", "newest"):
        assert network.next_pieces(text, 0.05) is None
    child.resume()
    assert network.next_pieces("newest", LONG) is not None
    assert network.next_pieces("stale", 0) is None


def test_a_drafted_phrase_is_not_displaced_by_its_own_texts(tiny, start):
    network, texts = start(tiny), ["Thank" + " you" * count for count in range(9)]
    network.wait_until_loaded()
    child = children()[-1]
    child.suspend()
    network.next_pieces(texts[0], 0.05)
    network.prepare(texts, 0)
    assert [network.next_pieces(text, 0) for text in (*texts, texts[0])] == [None] * 10
    child.resume()
    network.next_pieces(texts[1], LONG)
    for text, expected in zip(texts, Reader(tiny).answer(texts), strict=True):
        assert np.allclose(network.next_pieces(text, 0), expected, atol=0.01)
    network.prepare(["Dear", "Dear Sir"], LONG)
    assert all(network.next_pieces(text, 0) is not None for text in ("Dear", "Dear Sir", *texts))


def test_it_rests_when_idle_and_comes_back(tiny, start, monkeypatch):
    monkeypatch.setattr(network_module, "IDLE_SECONDS", 0.1)
    network = start(tiny)
    network.add_strings([" the"])
    network.wait_until_loaded()
    wait_until(lambda: not children())
    network.add_strings(["a"])
    assert network.is_in_use and network.next_pieces("Thank", LONG) is not None
    assert network.first_pieces.tolist() == [piece_of(" the"), piece_of("a")] and network.reports.empty()


def test_a_missing_network_is_reported_once(tmp_path, start):
    network = start(tmp_path)
    network.assert_failed("No network is installed there")
    network.wait_until_loaded()


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        ("ModuleNotFoundError(name='onnxruntime')", "nextword-lsp[neural]"),
        ("MemoryError", "not enough memory"),
        ("ValueError('private words')", "It failed with ValueError, so"),
    ],
)
def test_a_failing_library_is_reported_once(tiny, tmp_path, start, monkeypatch, error, cause):
    (tmp_path / "onnxruntime.py").write_text(f"print('noise', flush=True)\nraise {error}")
    monkeypatch.syspath_prepend(tmp_path)
    start(tiny).assert_failed(cause)


def test_a_killed_child_is_reported_once(tiny, start):
    network = start(tiny)
    assert network.next_pieces("Thank", LONG) is not None
    children()[-1].kill()
    network.assert_failed("process was ended")


def test_closing_while_it_loads_ends_the_progress_and_reports_nothing(tiny, start):
    network = start(tiny)
    network.close()
    network.wait_until_loaded()
    assert network.next_pieces("Thank", LONG) is None and network.reports.empty()


def test_the_server_loads_no_neural_library_and_its_child_ends_with_it(tiny, tmp_path):
    (tmp_path / "tokenizers.py").write_text("raise SystemExit('a file of the writer was run')")
    program = """
import sys, pathlib
from nextword_lsp.neural.run.network import Network
answer = Network(pathlib.Path(sys.argv[1]), print, lambda share: None).next_pieces("Thank", 60)
print(round(answer.sum()), {"onnxruntime", "tokenizers"} & set(sys.modules), flush=True)
input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-P", "-c", program, tiny], cwd=tmp_path, **pipes) as server:
        assert server.stdout.readline().strip() == b"1 set()"
        child = children(server.pid)[-1]
        server.kill()
    wait_until(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE)
