"""The indexes count just what a plain count of the text gives, however they were put together."""

import gc
import threading
import weakref
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import Writer, eventually, invented_text

from nextword_lsp.learning import document as document_module
from nextword_lsp.learning.changes import Changes
from nextword_lsp.learning.document import Document
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.segment import Excerpt, Segment
from nextword_lsp.learning.segmented_index import SegmentedIndex
from nextword_lsp.text.buffer import Place
from nextword_lsp.text.markdown.blocks import Syntax

texts = st.lists(st.sampled_from(["oak", "ash", "elm", "Oak", "yewtree"]), max_size=12).map(" ".join)


@pytest.fixture(scope="module")
def lexicon():
    lexicon = Lexicon()
    lexicon.add_all(["ash", "oak"], ["ash", "oak"])
    return lexicon


@given(st.lists(st.tuples(st.floats(0, 1), st.integers(1, 3), st.integers(1, 3)), max_size=90))
def test_changes_tell_the_old_rows_from_the_new(splices):
    old = list(range(400))
    rows, changes = old.copy(), Changes()
    for share, removed, added in splices:
        first = int(share * (len(rows) - removed))
        rows[first : first + removed] = [None] * added
        changes = changes.after(first, removed, added)
    is_new = {at for run in changes.new_rows() for at in run}
    is_replaced = {at for run in changes.old_rows() for at in run}
    kept = [row for at, row in enumerate(rows) if at not in is_new]
    assert kept == [row for row in old if row not in is_replaced]


@given(first=st.lists(texts, max_size=4), second=st.lists(texts, max_size=3), left_out=st.integers(0, 3))
def test_a_segmented_index_counts_its_texts_but_those_left_out(lexicon, first, second, left_out):
    def segment(some):
        return Segment([Excerpt.of(lexicon.encode(text), text + "\n") for text in some])

    view = segment(first).without([range(left_out, left_out + 1)] if left_out < len(first) else [])
    index = SegmentedIndex([view, segment(second)])
    kept = [text.split() for at, text in enumerate(first) if at != left_out] + [
        text.split() for text in second
    ]
    oak, ash = lexicon.find("oak"), lexicon.find("ash")
    words = Counter(word for text in kept for word in text)
    assert index.count(oak) == (words["oak"] + words["Oak"], words["Oak"])
    expected = Counter(
        third.lower()
        for text in kept
        for *before, third in zip(text, text[1:], text[2:], strict=False)
        if [word.lower() for word in before] == ["ash", "oak"]
    )
    found = dict(zip(*index.followers([ash, oak])[1], strict=True))
    assert {lexicon.folded(word): count for word, count in found.items() if lexicon.is_word(word)} == expected


@given(lines=st.lists(texts, min_size=1, max_size=60), before=texts.filter(bool))
def test_the_line_index_finds_the_longest_match(lexicon, lines, before):
    before = before[-12:].lower().strip()
    text = "\n".join(lines).lower() + "\n"
    ends = [at for at in range(1, len(text)) if text[at] in " \n" and text[at - 1] != "\n"]
    matches = Segment([Excerpt.of(lexicon.encode(text), text)]).lines.matches(before.encode())
    lengths = [
        n for end in ends for n in range(len(before) + 1) if text[:end].endswith(before[len(before) - n :])
    ]
    assert max(matches.lengths, default=0) == max(lengths, default=0)


@pytest.mark.parametrize("key", ["zzq", "zzqwertyu", "zzqwertyuiop", "zzqé"])
def test_new_words_are_found_by_their_start(lexicon, key):
    words = ["zzqa", "zzqwertyuiop", "zzqwertyuz", "zzqwertyx", "zzr", "zzqéя"]
    lexicon.encode(" ".join(words))
    key = key.replace("é", "e")
    found = {lexicon.folded(word) for word in lexicon.starting_with(key)}
    assert found == {word for word in words if word.replace("é", "e").startswith(key)}


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 1400), st.integers(0, 3), texts), max_size=8), st.integers(0, 1400))
def test_an_edited_long_document_counts_as_a_fresh_one(lexicon, edits, line):
    edited = Document(invented_text(1500), Syntax.MARKDOWN, lexicon)
    edited.cursor_at(Place(0, 0), SegmentedIndex())
    for at, removed, text in edits:
        edited.edit(Place(at, 0), Place(at + removed, 0), f"{text}\n")
        edited.cursor_at(Place(at, 0), SegmentedIndex())
    fresh = Document(edited.buffer.text(), Syntax.MARKDOWN, lexicon)
    indexes = [
        document.cursor_at(Place(line, 0), SegmentedIndex()).learned.document for document in (edited, fresh)
    ]
    assert len(indexes[0].segments) == 2
    counts = [{word: uses for word, uses in enumerate(some.counts.uses) if uses} for some in indexes]
    assert counts[0] == counts[1]


def test_no_kind_of_key_indexes_a_long_document_again(monkeypatch):
    writer, sizes = Writer(), []
    name, _ = writer.open(invented_text(8000))
    writer.engine.list_words(name, Place(0, 0))
    writer.settle(name)

    def counting_segment(excerpts, **options):
        sizes.append(sum(len(excerpt.verbatim) for excerpt in excerpts))
        return Segment(excerpts, **options)

    monkeypatch.setattr(document_module, "Segment", counting_segment)
    cursors = [Place(line, 0) for line in (7000, 4000, 10)]
    for changes in ([((cursors[1],) * 2, "\n")], [], [((place, place), "a") for place in cursors]):
        writer.engine.edit(name, changes)
        assert writer.engine.list_words(name, Place(4001 + len(changes), 1000))
    assert len(sizes) == 3 and max(sizes) < 1000


def test_a_word_deleted_from_a_long_document_is_gone_at_once():
    writer = Writer()
    name, cursor = writer.open("We like Orvenna.\n" + invented_text(8000) + "\nWe like Orv$0")
    writer.engine.list_words(name, cursor)
    writer.settle(name)
    assert writer.engine.list_words(name, cursor)[0].word == "Orvenna"
    writer.engine.edit(name, [((Place(0, 8), Place(0, 15)), "Orvilde")])
    words = [offer.word for offer in writer.engine.list_words(name, cursor)]
    assert "Orvilde" in words and "Orvenna" not in words


def test_switching_tabs_keeps_one_index_of_the_workspace(tmp_path):
    for number in range(40):
        (tmp_path / f"{number}.md").write_text(invented_text(200, seed=number))
    writer, segments, indexes = Writer(tmp_path), set(), []
    for number in range(5):
        writer.words(f"We like Orvenna{'abcde'[number]}. Ask Orv$0", name=tmp_path / f"{number}.md")
        index = writer.engine._learner.workspace()
        segments.add(id(index.segments[0].tokens.tokens))
        indexes.append(weakref.ref(index))
    del index
    assert "Orvennaa" in writer.words("Ask Orv$0")
    gc.collect()
    assert len(segments) == 1 and not any(index() for index in indexes)


def test_long_unsaved_tabs_are_indexed_in_the_background(tmp_path):
    (tmp_path / "a.md").write_text("We like Zellix.")
    writer = Writer(tmp_path)
    name, _ = writer.open(invented_text(6000) + "\nWe like Orvenna.", name=tmp_path / "a.md")
    writer.settle(name)
    eventually(lambda: "Orvenna" in writer.words("Ask Orv$0"))
    assert "Zellix" not in writer.words("Ask Zell$0")


def test_the_background_thread_always_ends(tmp_path):
    (tmp_path / "a.md").write_text(invented_text(500))
    before = set(threading.enumerate())
    writer = Writer(tmp_path)
    writer.engine.rescan()
    writer.engine.shut_down()
    eventually(lambda: set(threading.enumerate()) <= before)


def test_a_left_out_row_does_not_follow_the_row_above(lexicon):
    rows = Segment(
        [Excerpt.of(lexicon.encode(text), text + "\n") for text in ("old oak", "elm")], are_apart=False
    )
    oak, elm = lexicon.find("oak"), lexicon.find("elm")
    counts = [
        SegmentedIndex([segment]).followers([oak])[0].value_of(elm)
        for segment in (rows, rows.without([range(1, 2)]))
    ]
    assert counts == [1, 0]


def test_a_closed_document_is_freed_without_a_collection(lexicon):
    document = Document("We like Orvenna.", Syntax.MARKDOWN, lexicon)
    index = weakref.ref(document.cursor_at(Place(0, 3), SegmentedIndex()).learned.document)
    assert index()
    del document
    assert not index()
