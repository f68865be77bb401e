"""The one tokenizer, shared by the builder and the server.

Prose is cut at white space into chunks, and each chunk is tokenized on its own. Real text repeats
its chunks, so `Encoder` spends one dictionary look-up on most words.
"""

import unicodedata
from array import array
from collections.abc import Callable
from itertools import islice

import regex

from nextword_lsp.text.masking.passwords import is_secret

# Tokens that are context only. Counts ignore case, so ITEM counts as BOUNDARY: the difference
# only tells which capitals to expect next.
BOUNDARY = "<s>"
ITEM = "<S>"
UNKNOWN = "<unk>"
NUMBER = "<num>"
CODE = "<code>"
OPENING_QUOTE = "“"
CLOSING_QUOTE = "”"
SENTENCE_ENDS = frozenset(".!?।؟։።。！？")
OPENERS = frozenset({OPENING_QUOTE, "(", "¿", "¡"})
JOINERS = frozenset("-—/")

# How the Markdown scanner writes the first three into prose.
BOUNDARY_MARK = "\x02"
ITEM_MARK = "\x03"
CODE_MARK = "\x01"

LONGEST_WORD = 40
_LONGEST_CHUNK = 300
_CACHED_CHUNKS = 200_000
_LONGEST_SHOUT = 20  # a longer run of capitals is more often a key than a word
_LONGEST_HYPHENATED_TERM = 4  # unless it is an acronym: a longer one may be part of a key

_LETTERS = r"\p{L}[\p{L}\p{M}\u00ad\u200c\u200d׳]*+"
# What stands inside a word: an apostrophe, the Catalan middle dot, and the mark of a Hebrew short form.
_INNER_MARK = r"""(?: ['·״] | (?<=\p{Hebrew}) " (?=\p{Hebrew}{1,3}+\b) )"""
_WORD = regex.compile(rf"{_LETTERS} (?: {_INNER_MARK} {_LETTERS} )*+", regex.VERBOSE)
_TERM = regex.compile(
    r"""(?: \p{L}[\p{L}\d]{0,15}+ (?: \. (?!\p{Lu}\p{Ll}) \p{L}[\p{L}\d]{0,7}+ )?   # IPv6, Node.js
          | \p{L}{1,4}+ \d?+ \.\d{1,4}+   # H.264, PM2.5
          | \p{L} (?: \+\+ | \# )
        ) (?:'s)?""",
    regex.VERBOSE,
)
_PART = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c\u200d׳]*+"
_PIECE = regex.compile(
    rf"""(?<code> [a-zA-Z][\w+.-]*+:// (?:\S*[\w/])? | (?:mailto|data|tel):\S+
                | (?<![\p{{L}}\p{{N}}]) (?: [@\#] | (?:~|\.\.?)?[/\\](?=\w) | ^(?:[:.]|--?)(?=\p{{L}}) )
                  (?:[\w./\\@:-]*\w)? )
       | (?<initials> \p{{L}}\. (?:\p{{L}}\.)++ (?![\p{{L}}\p{{N}}]) )
       | (?<language> [A-Z] (?: \+\+ | \# ) (?!\w) (?:'s)? )
       | (?<run> {_PART} (?: (?: [.-] | {_INNER_MARK} | [_/\\@=+]++ | (?<=\d)[,:](?=\d) ) {_PART} )*+ )
       | (?<quote> ["'“”„‘‚«»‹›]++ )
       | \.\.+ | --+ | [!?]++ | [-—–….,;:()&%/|¿¡।؟،։።\x01-\x03]""",
    regex.VERBOSE,
)
# Chinese and Japanese have no spaces, so a run of their letters, or one of their stops, is a token.
_UNSPACED = regex.compile(r"([\p{Han}\p{Hiragana}\p{Katakana}ー]++|[。！？、，；：（）「」『』])")
# French, Italian and Catalan words that lose their vowel before another. D'Arcy is a name.
_ELIDED = regex.compile(
    r"""(?! D'\p{Lu}\p{Ll} ) (?i: (?: [dljmnst] | qu | un | (?:a|da|de|ne|su|que)ll | quest ) '
                                  (?= [aeiouhàâäéèêëìîïòóôöùúûüœæ] | (?-i:Y) ) )""",
    regex.VERBOSE,
)
_JOINER = regex.compile(r"([-/])")
_FOLDER = regex.compile("(?:app|assets|bin|dist|docs?|etc|img|lib|opt|pkg|src|static|tests|tmp|usr|var)/")
_NUMERAL = regex.compile(r"[\p{N}.,:/]+\p{L}{0,2}")
_TURKISH_LETTER = regex.compile("[ıİğĞ]")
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

    def __init__(self, number: Callable[[str], int], room: int = _CACHED_CHUNKS // 20) -> None:
        """The cache starts with room for so many chunks, and grows with the text that passes through it."""
        self._number, self._room = number, room

    def encode(self, prose: str) -> bytes:
        # The bytes are kept as Latin-1 strings, because those join much faster.
        return "".join(map(self.__getitem__, prose.split())).encode("latin-1")

    def __missing__(self, chunk: str) -> str:
        packed = array("I", map(self._number, split_chunk(chunk))).tobytes().decode("latin-1")
        if len(self) >= self._room:
            oldest = list(islice(self.items(), self._room // 2))  # the common ones are among them
            self.clear()
            self.update(oldest)
            self._room = max(self._room, min(self._room * 5 // 4, _CACHED_CHUNKS))
        if len(chunk) <= _LONGEST_CHUNK:
            self[chunk] = packed
        return packed


def split_chunk(chunk: str) -> list[str]:
    """The tokens in a run of characters without white space. Words keep their case."""
    if chunk.isascii():
        word = chunk[:-1] if chunk[-1] in ".,;:!?)" else chunk
        if _is_plain(word.removesuffix("'s")):
            return [word, *chunk[len(word) :]]
        first, hyphen, second = word.partition("-")
        if hyphen and _is_plain(first) and _is_plain(second):
            return [first, hyphen, second, *chunk[len(word) :]]
        return _split_spaced(chunk)
    tokens = []
    for at, stretch in enumerate(_UNSPACED.split(normalize(chunk))):
        is_unspaced = at % 2 == 1
        if is_unspaced:
            tokens.append(stretch if len(stretch) <= LONGEST_WORD else CODE)
        elif _is_plain(stretch):
            tokens.append(stretch)
        elif stretch:
            tokens += _split_spaced(stretch)
    return tokens


def _is_plain(word: str) -> bool:
    if not word.isalpha():
        return False
    if word.islower() or word.istitle():
        return len(word) <= LONGEST_WORD
    return word.isupper() and len(word) < _LONGEST_SHOUT


def _split_spaced(chunk: str) -> list[str]:
    if len(chunk) > _LONGEST_CHUNK or is_secret(chunk):
        return [CODE]
    tokens: list[str] = []
    for piece in _PIECE.finditer(chunk):
        text, kind = piece[0], piece.lastgroup
        if kind == "run":
            tokens += _split_run(text)
        elif kind == "code":
            tokens.append(CODE)
        elif kind == "initials":
            tokens.append(text.lower())
        elif kind == "language":
            tokens.append(text)
        elif kind == "quote":
            opens = not tokens or tokens[-1] in OPENERS or tokens[-1] in (BOUNDARY, ITEM, "—")
            tokens.append(OPENING_QUOTE if opens else CLOSING_QUOTE)
        else:
            tokens.append("—" if chunk == "-" else _SYMBOLS.get(text[:2], text[0]))
    return tokens


def _split_run(run: str) -> list[str]:
    """Hyphens and slashes split words, unless any part looks like code: then all of it may be a key."""
    if _is_plain(run):
        return [run]
    if _NUMERAL.fullmatch(run):
        return [NUMBER]
    if "/" in run and _is_path(run):
        return [CODE]
    tokens, parts = [], _JOINER.split(run)
    for part in parts:
        if "'" in part and (elided := _ELIDED.match(part)):
            tokens.append(elided[0])
            part = part[elided.end() :]
        if part in JOINERS or _is_plain(part) or _is_prose_word(part, is_alone=len(parts) == 1):
            tokens.append(part)
        elif _NUMERAL.fullmatch(part):
            tokens.append(NUMBER)
        else:
            return [CODE]
    return tokens


def _is_path(run: str) -> bool:
    """Unlike "read/write" and "HTML/CSS/JS"."""
    parts = run.split("/")
    is_deep = len(parts) > 2 and not run.isupper()
    return is_deep or "." in run or "" in parts or _FOLDER.match(run) is not None


def _is_prose_word(part: str, is_alone: bool) -> bool:
    if len(part) > LONGEST_WORD or (len(part) >= _LONGEST_SHOUT and part.isupper()):
        return False
    if part.isalpha() or _WORD.fullmatch(part):
        return True
    if not _TERM.fullmatch(part):
        return False
    is_acronym = part[1:] != part[1:].lower()
    return is_alone or is_acronym or "." in part or len(part) <= _LONGEST_HYPHENATED_TERM


def is_word(token: str) -> bool:
    """Whether a token may be offered. Terms are words too."""
    return token.isalpha() or _WORD.fullmatch(token) is not None or _TERM.fullmatch(token) is not None


def is_term(folded: str) -> bool:
    """Whether a word has digits or symbols in it, as IPv6, Node.js and C++ do."""
    return not folded.isalpha() and _TERM.fullmatch(folded) is not None and not _WORD.fullmatch(folded)


def is_unspaced(token: str) -> bool:
    """Whether a token is Chinese or Japanese, so that no space stands on either side of it."""
    return not token.isascii() and _UNSPACED.fullmatch(token) is not None


def joins_next(token: str) -> bool:
    """Whether the next word follows this token without a space, as it follows an elided "l'"."""
    return token in OPENERS or token in JOINERS or token.endswith("'") or is_unspaced(token)


def normalize(text: str) -> str:
    """One form for text that looks the same: composed accents and straight apostrophes."""
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_PLAIN))


def fold(token: str) -> str:
    """What a token is counted as."""
    if token.isascii():
        return token.lower()
    if "I" in token and len(token) <= LONGEST_WORD and _TURKISH_LETTER.search(token):
        token = token.replace("I", "ı")
    return token.replace("İ", "i").lower()


def search_key(text: str) -> str:
    """What words are sorted and found by: no case, and no accents that a keyboard may lack."""
    if text.isascii():
        return text.lower()
    bare = _ACCENT.sub("", unicodedata.normalize("NFD", fold(text)))
    return unicodedata.normalize("NFC", bare).translate(_STROKED)


def capitalize(word: str) -> str:
    return word[:1].title() + word[1:]
