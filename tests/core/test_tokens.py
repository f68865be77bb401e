"""The tokenizer, and the word at the cursor."""

import unicodedata
from array import array

import pytest

from nextword_lsp.learning.document import Document
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.text.markdown.blocks import Syntax
from nextword_lsp.text.tokens import Encoder, fold, is_term, is_word, split_chunk


@pytest.mark.parametrize(
    ("chunk", "tokens"),
    [
        ("Node.js,", "Node.js ,"),
        ("(IPv6).", "( IPv6 ) ."),
        ("BRCA1-related", "BRCA1 - related"),
        ("OAuth2's", "OAuth2's"),
        ("C++,", "C++ ,"),
        ("H.264", "H.264"),
        ("e.g.,", "e.g. ,"),
        ("v1.2.3", "<code>"),
        ("os.path.join", "<code>"),
        ("site_dir", "<code>"),
        ("wifi-otter42", "<code>"),
        ("read/write", "read / write"),
        ("HTML/CSS/JS", "HTML / CSS / JS"),
        ("24/7", "<num>"),
        ("/usr/local", "<code>"),
        ("docs/intro", "<code>"),
        ("notes/intro.md", "<code>"),
        ("home/anne/notes", "<code>"),
        ("l’hirondelle", "l' hirondelle"),
        ("L'Europe", "L' Europe"),
        ("d'Yves", "d' Yves"),
        ("d'you", "d'you"),
        ("dell'acqua", "dell' acqua"),
        ("aujourd'hui", "aujourd'hui"),
        ("O'Brennagh", "O'Brennagh"),
        ("D'Arcy", "D'Arcy"),
        ("c'mon", "c'mon"),
        ("使用Kubernetes部署。", "使用 Kubernetes 部署 。"),
        ("サーバーはNode.jsで", "サーバーは Node.js で"),
        ("המנכ״ל", "המנכ״ל"),
        ('צה"ל', 'צה"ל'),
        ("col·lecció", "col·lecció"),
    ],
)
def test_tokens(chunk, tokens):
    assert split_chunk(chunk) == tokens.split()


def test_a_long_chinese_paragraph_keeps_its_latin_words():
    assert split_chunk("我们使用Kubernetes部署。" * 40).count("Kubernetes") == 40


def test_terms_are_words_with_digits_or_symbols():
    assert all(is_word(term) and is_term(term) for term in ["node.js", "ipv6", "c#", "brca1's"])
    assert not any(map(is_term, ["node", "don't", "पुस्तक", "e.g.", "<num>", "l'", "."]))


def test_a_turkish_capital_i_is_dotless():
    assert [fold(word) for word in ["Işık", "İlginç", "Idée"]] == ["ışık", "ilginç", "idée"]


def cursor_after(line):
    document = Document(line, Syntax.MARKDOWN, Lexicon())
    cursor = document.cursor_at(document.buffer.end(), None)
    return cursor if cursor.takes_word else None


@pytest.mark.parametrize(
    ("line", "joined", "written"),
    [
        ("on Node.j", "", "Node.j"),
        ("with k8", "", "k8"),
        ("it couldn’", "", "couldn’"),
        ("read/", "read /", ""),
        ("read/wri", "read /", "wri"),
        ("vois l'", "l'", ""),
        ("vois l’hiron", "l'", "hiron"),
        ("学习Kube", "学习", "Kube"),
        ("המנכ״", "", "המנכ״"),
        ("say 'Perha", "“", "Perha"),
        (unicodedata.normalize("NFD", "le dé"), "", "de\u0301"),
    ],
)
def test_the_word_at_the_cursor(line, joined, written):
    cursor = cursor_after(line)
    assert (list(cursor.joined), cursor.written, cursor.needs_space) == (joined.split(), written, False)


@pytest.mark.parametrize("line", ["散步。", "in 20", "open /usr/loc", "src/", "a/b/", "site_d", "ask @"])
def test_no_word_is_being_typed(line):
    assert cursor_after(line) is None


@pytest.mark.parametrize("line", ["It shut.", "one,", "**very**", "very [^1]"])
def test_a_word_is_not_glued_to_what_closes(line):
    assert cursor_after(line).needs_space


def test_an_encoder_gives_the_same_numbers_when_its_cache_is_full():
    words = [first + second for first in "abcdef" for second in "ghijkl"]
    encoder = Encoder(words.index, room=4)
    assert array("I", encoder.encode(" ".join(words * 2))).tolist() == [*range(len(words))] * 2
    assert len(encoder) < len(words)
