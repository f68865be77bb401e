"""The network in its child process."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from queue import Queue

import numpy as np
import psutil
import pytest
from checkpoint import make_network, subword_of

from nextword_lsp.neural.format import WEIGHTS
from nextword_lsp.neural.run import connection
from nextword_lsp.neural.run import network as network_module
from nextword_lsp.neural.run.inference import Inference
from nextword_lsp.neural.run.network import Network

LONG = 60  # seconds; only a failing test waits this long
posix_only = pytest.mark.skipif(os.name == "nt", reason="Windows locks mapped files, and has no signals")
reads_cpu_time = pytest.mark.skipif(
    os.name == "nt", reason="Wine gives a process's own CPU time for any other"
)


class Watched(Network):
    def __init__(self, folder):
        self.reports, self.shares = Queue(), Queue()
        super().__init__(folder, self.reports.put, self.shares.put)

    def wait_until_loaded(self):
        assert [self.shares.get(timeout=LONG), self.shares.get(timeout=LONG)] == [0, None]

    def assert_failed(self, cause):
        assert cause in self.reports.get(timeout=LONG)
        assert self.next_subwords("Thank", LONG) is None and not self.is_in_use and self.reports.empty()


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


def all_stopped(process):
    threads = [psutil.Process(thread.id) for thread in process.threads()] if psutil.LINUX else [process]
    return all(thread.status() == psutil.STATUS_STOPPED for thread in threads)


def has_ended(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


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
    assert network.next_subwords("Thank you", 0) is None
    wait_until(lambda: network.next_subwords("Thank you", 0) is not None)
    assert np.allclose(network.next_subwords("Thank you", 0), Inference(tiny).answer(["Thank you"])[0])
    assert network.next_subwords("Thank you very", LONG) is not None
    assert network.next_subwords("Thank you", 0) is not None and network.is_in_use


def test_strings_are_done_before_progress_ends_and_before_a_later_answer(tiny, start):
    network = start(tiny)
    network.add_strings(" the" for _ in range(10_000))
    network.wait_until_loaded()
    assert network.first_subwords[:, 0].tolist() == [subword_of(" the")] * 10_000
    network.add_strings(["a"] * 10_000)
    network.add_strings([" zoo"])
    network.next_subwords("Thank", LONG)
    assert network.first_subwords[19_999:, 0].tolist() == [subword_of("a"), subword_of(" z")]


def test_a_stalled_child_holds_nothing_up_and_then_skips_stale_questions(tiny, start):
    network = start(tiny)
    network.wait_until_loaded()
    child = children()[-1]  # on Windows, a launcher may stand before it
    child.suspend()
    network.add_strings(["more than a pipe holds"] * 100_000)
    for text in ("first", "stale", "newest"):
        assert network.next_subwords(text, 0.05) is None
    child.resume()
    assert network.next_subwords("newest", LONG) is not None
    assert network.next_subwords("stale", 0) is None


def test_a_drafted_phrase_is_not_displaced_by_its_own_texts(tiny, start):
    network, texts = start(tiny), ["Thank" + " you" * count for count in range(9)]
    network.wait_until_loaded()
    child = children()[-1]
    child.suspend()
    network.next_subwords(texts[0], 0.05)
    network.prepare(texts, 0)
    assert [network.next_subwords(text, 0) for text in (*texts, texts[0])] == [None] * 10
    child.resume()
    network.next_subwords(texts[1], LONG)
    for text, expected in zip(texts, Inference(tiny).answer(texts), strict=True):
        assert np.allclose(network.next_subwords(text, 0), expected, atol=0.01)
    network.prepare(["Dear", "Dear Sir"], LONG)
    assert all(network.next_subwords(text, 0) is not None for text in ("Dear", "Dear Sir", *texts))


def test_it_rests_when_idle_and_comes_back(tiny, start, monkeypatch):
    monkeypatch.setattr(network_module, "IDLE_SECONDS", 0.1)
    network = start(tiny)
    network.add_strings([" the"])
    network.wait_until_loaded()
    wait_until(lambda: not children())
    network.add_strings(["a"])
    assert network.is_in_use and network.next_subwords("Thank", LONG) is not None
    assert (
        network.first_subwords[:, 0].tolist() == [subword_of(" the"), subword_of("a")]
        and network.reports.empty()
    )


def test_a_missing_network_is_reported_once(tmp_path, start):
    network = start(tmp_path)
    network.assert_failed("No network is installed there")
    network.wait_until_loaded()


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        ("ModuleNotFoundError(name='onnxruntime')", "nextword-lsp[neural]"),
        ("ImportError('DLL load failed while importing x')", "Visual C++"),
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
    assert network.next_subwords("Thank", LONG) is not None
    children()[-1].kill()
    network.assert_failed("process was ended")


def test_closing_while_it_loads_ends_the_progress_and_reports_nothing(tiny, start):
    network = start(tiny)
    network.close()
    network.wait_until_loaded()
    assert network.next_subwords("Thank", LONG) is None and network.reports.empty()


@reads_cpu_time
def test_a_stopped_child_is_given_up(tiny, start, monkeypatch):
    network = start(tiny)
    network.wait_until_loaded()
    monkeypatch.setattr(connection, "TICK_SECONDS", 0.02)
    children()[-1].suspend()
    assert network.next_subwords("Thank", LONG) is None
    network.assert_failed("process was stopped")
    wait_until(lambda: not children())


@pytest.fixture
def each_pass(tmp_path, monkeypatch):
    """Has the child run a statement before each pass."""

    def add(statement):
        (tmp_path / "sitecustomize.py").write_text(f"""
import time
from nextword_lsp.neural.run.runtime import KeyValueCache
def read(*arguments, read=KeyValueCache.read):
    end = time.process_time() + 0.25
    {statement}
    return read(*arguments)
KeyValueCache.read = read
""")
        monkeypatch.syspath_prepend(tmp_path)

    return add


def test_a_slow_processor_is_given_up_unless_the_writer_waits_for_it(tiny, start, each_pass):
    each_pass("while time.process_time() < end: pass")
    hurried, patient = start(tiny), start(tiny)
    hurried.next_subwords("Thank", 0.03)
    hurried.assert_failed("too slow")
    assert patient.next_subwords("Thank", LONG) is not None
    patient.next_subwords("Thank you", 0)
    wait_until(lambda: patient.next_subwords("Thank you", 0) is not None)
    assert patient.is_in_use


def test_a_child_that_waits_for_its_turn_is_not_slow(tiny, start, each_pass):
    each_pass("time.sleep(0.25)")
    network = start(tiny)
    for text in ("Thank", "Thank you"):
        wait_until(lambda text=text: network.next_subwords(text, 0.03) is not None)
    assert network.is_in_use


@reads_cpu_time
def test_a_child_that_works_for_many_ticks_is_not_stopped(tiny, start, each_pass, monkeypatch):
    each_pass("while len(arguments[1]) > 1 and time.process_time() < end + 1: pass")
    network = start(tiny)
    network.wait_until_loaded()
    monkeypatch.setattr(connection, "TICK_SECONDS", 0.1)
    time.sleep(1.7)  # nor is one that has nothing to do
    assert network.next_subwords("Thank", LONG) is not None


@posix_only
@pytest.mark.parametrize("damage", [lambda file: file.truncate(100), lambda file: file.write(bytes(50_000))])
def test_weights_that_are_damaged_in_use_are_reported_once(tmp_path, start, damage):
    folder = make_network(tmp_path / "a")
    network = start(folder)
    network.wait_until_loaded()
    with (folder / WEIGHTS).open("r+b") as file:
        damage(file)
    assert network.next_subwords("Thank you", LONG) is None
    network.assert_failed(f"{WEIGHTS} is damaged")


@posix_only
def test_a_network_that_is_replaced_or_removed_in_use_goes_on(tmp_path, start):
    folder = make_network(tmp_path / "a", favourite=" a")
    network = start(folder)
    network.wait_until_loaded()
    (make_network(tmp_path / "z", favourite=" z") / WEIGHTS).replace(folder / WEIGHTS)
    assert network.next_subwords("Thank", LONG).argmax() == subword_of(" a")
    shutil.rmtree(folder)
    assert network.next_subwords("Thank you", LONG).argmax() == subword_of(" a")


def test_usage_reports_are_off_before_the_runtime_starts(tiny, tmp_path, start, monkeypatch):
    (tmp_path / "onnxruntime.py").write_text("""
import os
from unittest.mock import Mock
variable = os.environ.get("ORT_DISABLE_TELEMETRY")
SessionOptions, disable_telemetry_events = Mock(), Mock()
def InferenceSession(*_):
    raise ImportError(f"variable {variable}, call {disable_telemetry_events.called}")
""")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    start(tiny).assert_failed("variable 1, call True")


@pytest.mark.parametrize("is_stopped", [False, pytest.param(True, marks=posix_only)])
def test_the_server_loads_no_neural_library_and_its_child_ends_with_it(tiny, tmp_path, is_stopped):
    (tmp_path / "tokenizers.py").write_text("raise SystemExit('a file of the writer was run')")
    program = f"""
import sys, nextword_lsp.cli, nextword_lsp.lsp.server
from nextword_lsp.neural.libraries import NEURAL_LIBRARIES
sys.path.append({str(Path(__file__).parent.parent)!r})
from support import Writer
writer = Writer(neuralPath=sys.argv[1], neuralWait=60_000)
writer.words("We saw a $0")
print(writer.last_status.neural, writer.messages, sys.modules.keys() & NEURAL_LIBRARIES, flush=True)
input()
"""
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "start_new_session": True}
    with subprocess.Popen([sys.executable, "-P", "-c", program, tiny], cwd=tmp_path, **options) as server:
        assert server.stdout.readline().strip() == b"True [] set()"
        child = children(server.pid)[-1]
        if is_stopped:
            child.suspend()
            wait_until(lambda: all_stopped(child))
        server.kill()
    wait_until(lambda: has_ended(child))
