"""The one tokenizer, shared by the builder and the server.

Prose is cut at white space into chunks, and each chunk is tokenized on its own. Real text repeats
its chunks, so `Encoder` spends one dictionary look-up on most words.
"""

import unicodedata
from array import array
from collections.abc import Callable

import regex

from nextword_lsp.text.passwords import is_secret as is_secret

# Tokens that are context only. Counts ignore case, so ITEM counts as BOUNDARY: the difference
# only tells which capitals to expect next.
BOUNDARY = "<s>"
ITEM = "<S>"
UNKNOWN = "<unk>"
NUMBER = "<num>"
CODE = "<code>"
OPENING_QUOTE = "“"
CLOSING_QUOTE = "”"
SENTENCE_ENDS = frozenset(".!?।؟։።")
OPENERS = frozenset({OPENING_QUOTE, "(", "¿", "¡"})
JOINERS = frozenset("-—/")

# How the Markdown scanner writes the first three into prose.
BOUNDARY_MARK = "\x02"
ITEM_MARK = "\x03"
CODE_MARK = "\x01"

LONGEST_WORD = 40
_LONGEST_CHUNK = 300
_CACHED_CHUNKS = 200_000

LETTERS = r"\p{L}[\p{L}\p{M}\u00ad\u200c\u200d]*+"
_WORD = regex.compile(rf"{LETTERS}(?:'{LETTERS})*+")
_PART = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c\u200d]*+"
_PIECE = regex.compile(
    rf"""(?<code> [a-zA-Z][\w+.-]*+:// (?:\S*[\w/])? | (?:mailto|data|tel):\S+
                | (?<![\p{{L}}\p{{N}}]) (?: [@\#] | (?:~|\.\.?)?[/\\](?=\w) | ^(?:[:.]|--?)(?=\p{{L}}) )
                  (?:[\w./\\@:-]*\w)? )
       | (?<initials> \p{{L}}\. (?:\p{{L}}\.)++ (?![\p{{L}}\p{{N}}]) )
       | (?<run> {_PART} (?: (?: ['.-] | [_/\\@=+]++ | (?<=\d)[,:](?=\d) ) {_PART} )*+ )
       | (?<quote> ["'“”„‘‚«»‹›]++ )
       | \.\.+ | --+ | [!?]++ | [-—–….,;:()&%/|¿¡।؟،։።\x01-\x03]""",
    regex.VERBOSE,
)
_NUMERAL = regex.compile(r"[\p{N}.,:/]+\p{L}{0,2}")
_HUMP = regex.compile(r"\p{Ll}\p{Lu}")
_ACCENT = regex.compile(r"(?<=\p{Latin}|\p{Greek}|е)\p{M}+")
_PLAIN = str.maketrans({"’": "'", "ʼ": "'", "\u00ad": None, "\ufeff": None, "\u200b": None})
_STROKED = str.maketrans("øłđħıς", "oldhiσ")
_SYMBOLS = {
    BOUNDARY_MARK: BOUNDARY,
    ITEM_MARK: ITEM,
    CODE_MARK: CODE,
    "|": ITEM,
    "–": "—",
    "--": "—",
    "..": "…",
}


class Encoder(dict[str, str]):
    """Turns prose into packed 32-bit token numbers, which `number` hands out."""

    def __init__(self, number: Callable[[str], int]) -> None:
        self._number, self._room = number, _CACHED_CHUNKS // 20

    def encode(self, prose: str) -> bytes:
        # The bytes are kept as Latin-1 strings, because those join much faster.
        return "".join(map(self.__getitem__, prose.split())).encode("latin-1")

    def __missing__(self, chunk: str) -> str:
        packed = array("I", map(self._number, split_chunk(chunk))).tobytes().decode("latin-1")
        if len(self) >= self._room:
            # The cache grows with the text that passes through it, so a small workspace needs little.
            self._room = min(self._room * 5 // 4, _CACHED_CHUNKS)
            self.clear()
        if len(chunk) <= _LONGEST_CHUNK:
            self[chunk] = packed
        return packed


def split_chunk(chunk: str) -> list[str]:
    """The tokens in a run of characters without white space. Words keep their case."""
    if chunk.isascii():
        word = chunk[:-1] if chunk[-1] in ".,;:!?)" else chunk
        if word.isalpha() and (word.islower() or word.istitle()) and len(word) <= LONGEST_WORD:
            return [word, *chunk[len(word) :]]
    if len(chunk) > _LONGEST_CHUNK or is_secret(chunk):
        return [CODE]
    tokens: list[str] = []
    for piece in _PIECE.finditer(normalize(chunk)):
        text, kind = piece[0], piece.lastgroup
        if kind == "run":
            tokens += _split_run(text)
        elif kind == "code":
            tokens.append(CODE)
        elif kind == "initials":
            tokens.append(text.lower())
        elif kind == "quote":
            opens = not tokens or tokens[-1] in OPENERS or tokens[-1] in (BOUNDARY, ITEM, "—")
            tokens.append(OPENING_QUOTE if opens else CLOSING_QUOTE)
        else:
            tokens.append("—" if chunk == "-" else _SYMBOLS.get(text[:2], text[0]))
    return tokens


def _split_run(run: str) -> list[str]:
    """A hyphen splits words, unless any part looks like code: then all of it may be a key."""
    tokens = []
    for part in run.split("-"):
        if is_word(part) and not _is_key_like(part):
            tokens += ["-", part]
        elif _NUMERAL.fullmatch(part):
            tokens += ["-", NUMBER]
        else:
            return [CODE]
    return tokens[1:]


def _is_key_like(letters: str) -> bool:
    if len(letters) > LONGEST_WORD:
        return True
    if letters.islower() or letters.istitle():
        return False
    humps = len(_HUMP.findall(letters))
    return (humps >= 3 and len(letters) < 5 * humps + 2) or (len(letters) >= 20 and letters.isupper())


def is_word(token: str) -> bool:
    return token.isalpha() or _WORD.fullmatch(token) is not None


def normalize(text: str) -> str:
    """One form for text that looks the same: composed accents and straight apostrophes."""
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_PLAIN))


def fold(token: str) -> str:
    """What a token is counted as."""
    return token.replace("İ", "i").lower()


def search_key(text: str) -> str:
    """What words are sorted and found by: no case, and no accents that a keyboard may lack."""
    if text.isascii():
        return text.lower()
    bare = _ACCENT.sub("", unicodedata.normalize("NFD", fold(text)))
    return unicodedata.normalize("NFC", bare).translate(_STROKED)


def capitalize(word: str) -> str:
    return word[:1].title() + word[1:]


def is_term(folded: str) -> bool:
    """Whether a word has digits or symbols in it, as IPv6 and Node.js do."""
    return is_word(folded) and not _WORD.fullmatch(folded)
