"""The files that a build reads, and what it says of those that it cannot."""

import gzip
import json
import lzma
import os
import sys
import unicodedata

import pytest

from model_build.corpus.read import find_sources, read_documents
from nextword_lsp import Predictor

DOCUMENTS = ["Le café n'est pas prêt.", "Un café, s'il vous plaît."]
FORMATS = {
    "a.md": "# Menu\n\n" + "\n\n".join(DOCUMENTS) + "\n\n```\ncode\n```\n",
    "a.txt": "\n\n".join(DOCUMENTS) + "\n",
    "a.jsonl": "".join(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in DOCUMENTS),
}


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
        pytest.param("a.md", b"word " * 600_000, ("--memory", "200MB"), "needs --memory 250MB", id="long"),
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


@pytest.mark.parametrize("options", [(), ("--lines",)])
@pytest.mark.parametrize("name", ["a.md", "a.jsonl"])
def test_code_and_front_matter_are_not_learned(build_file, tmp_path, name, options):
    text = "---\ntitle: zenith\n---\n\nThe zebra and `zinc`.\n\n```\nthe zone\n```\n"
    build_file(name, (text if name == "a.md" else json.dumps({"text": text})).encode(), *options)
    assert [found.word for found in Predictor(tmp_path / "model").complete("the z")] == ["zebra"]


def test_a_file_whose_name_labels_secrets_is_not_learned(tmp_path, nextword):
    (tmp_path / "note.md").write_text("The zebra.")
    (tmp_path / "passwords.md").write_text("The zither.")
    (tmp_path / "Passwords.txt.gz").write_bytes(gzip.compress(b"The zone."))
    nextword("build", tmp_path, "-o", tmp_path / "model")
    assert [found.word for found in Predictor(tmp_path / "model").complete("the z")] == ["zebra"]


def test_a_document_is_named_with_its_folders_below_the_input(tmp_path):
    (tmp_path / "Passwords").mkdir()
    (tmp_path / "Passwords" / "bank.md.gz").write_bytes(gzip.compress(b"The zone."))
    for inputs in ([tmp_path], [tmp_path / "Passwords"], [tmp_path / "Passwords" / "bank.md.gz", tmp_path]):
        [source] = find_sources(inputs)
        assert [document.file_name for document in read_documents(source)] == ["Passwords/bank.md"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_utf_8(tmp_path, nextword):
    note, model = tmp_path / os.fsdecode(b"caf\xe9.md"), tmp_path / os.fsdecode(b"mod\xe8le")
    note.write_text("The zebra.")
    assert "mod\ufffdle" in nextword("build", tmp_path, "-o", model)
    nextword("inspect", model, "--html", tmp_path / "page")
    assert "caf\ufffd.md" in (tmp_path / "page").read_text("utf-8")
    folder = tmp_path / os.fsdecode(b"\xe9")
    assert "Wrote" in nextword("build", note, "-o", folder / "model")


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX links")
def test_a_link_loop(tmp_path, nextword):
    note, loop = tmp_path / "a.md", tmp_path / "loop.md"
    note.write_text("The zebra.")
    loop.symlink_to(loop)
    for arguments in [(loop, "-o", tmp_path / "model"), (note, "-o", loop), (note, "-o", loop / "model")]:
        assert "symbolic links" in nextword("build", *arguments, status=1)


@pytest.mark.skipif(os.name != "nt", reason="other shells expand wildcards themselves")
def test_wildcards(tmp_path, nextword):
    (tmp_path / "a.md").write_text("The zebra.")
    (tmp_path / "b.txt").write_text("The zone.")
    nextword("build", tmp_path / "*.md", "-o", tmp_path / "model")
    assert [found.word for found in Predictor(tmp_path / "model").complete("the z")] == ["zebra"]


def make_files(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("some words")


def test_files_of_other_formats_are_named(tmp_path, nextword):
    unmentioned = ("photo.JPG", "song.mp3", "old.sqlite", ".hidden.pdf", "private.pdf")
    make_files(tmp_path / "texts", "a.md", "Chapter 1.docx", "papers/b.PDF", *unmentioned)
    (tmp_path / "texts/.gitignore").write_text("private.*")
    note, result = nextword("build", tmp_path / "texts", "-o", tmp_path / "model").splitlines()
    assert note == (
        f"Skipped 2 files of another format in {tmp_path / 'texts'}: Chapter 1.docx, papers/b.PDF. "
        "To use them, save them as plain text (.txt) in UTF-8."
    )
    assert result.startswith("Wrote")


def test_a_folder_of_nothing_but_other_formats_says_what_to_do(tmp_path, nextword):
    make_files(tmp_path, "novel.docx")
    output = nextword("build", tmp_path, "-o", tmp_path / "model", status=1)
    assert "novel.docx. To use it, save it as plain text" in output and "found no Markdown" in output


def test_many_files_of_other_formats_are_counted(tmp_path, nextword):
    odd = [f"z.kind{number}" for number in range(20)]
    make_files(tmp_path, "a.md", *(f"{number:03}.pdf" for number in range(200)), "x.docx", "y.docx", *odd)
    [note, _] = nextword("build", tmp_path, "-o", tmp_path / "model").splitlines()
    assert note.startswith("Skipped 222 files") and "009.pdf, and 212 more (190 .pdf, 2 .docx, 1 " in note
    assert "and others" in note and note.count(".kind") == 3


def test_progress_can_be_printed_as_lines(tmp_path, nextword):
    make_files(tmp_path, "a.md", "b.md")
    *lines, _ = nextword("build", tmp_path, "-o", tmp_path / "model", "--progress").splitlines()
    assert lines[:3] == ["Reading 0%", "Reading 50%", "Reading 100%"]
    assert [line for line in lines if line.endswith(" 0%")] == [
        f"{stage} 0%" for stage in ("Reading", "Counting", "Smoothing", "Writing")
    ]
