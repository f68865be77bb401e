"""The word tokenizer. The builder and the server share it, so that training and serving cannot differ.

Its input is the prose from `prose.py`. That is split at white space into chunks, and each chunk is tokenized
on its own. Chunks recur in real text, so `Encoder` caches them, and most words cost one dictionary lookup.

A token is a word, a punctuation mark or a class. Every number becomes NUMBER, and anything that looks like
code, an address or a password becomes CODE.
"""

import unicodedata
from array import array
from collections.abc import Callable
from itertools import islice

import regex

from nextword_lsp.text.masking.passwords import is_secret

# These special tokens serve only as context. BOUNDARY starts a block, and ITEM a list item or a table cell.
# N-gram counts ignore case, so the two count as one token, and differ only in the capitals to expect next.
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

# The control characters that stand for BOUNDARY, ITEM and CODE in prose.
BOUNDARY_MARK = "\x02"
ITEM_MARK = "\x03"
CODE_MARK = "\x01"

# These lengths are in characters. Anything longer becomes CODE.
LONGEST_WORD = 40
_LONGEST_CHUNK = 300
_LONGEST_ALL_CAPITALS = 20  # A longer run of capitals is more often a key than a word.
_LONGEST_HYPHENATED_TERM = 4  # A longer term between hyphens may be part of a key, unless it is an acronym.

_CACHED_CHUNKS = 200_000

_LETTERS = r"\p{L}[\p{L}\p{M}\u00ad\u200c\u200d׳]*+"
# The marks that can stand inside a word: the apostrophe, the Catalan middle dot and the Hebrew gershayim.
_INNER_MARK = r"""(?: ['·״] | (?<=\p{Hebrew}) " (?=\p{Hebrew}{1,3}+\b) )"""
_WORD = regex.compile(rf"{_LETTERS} (?: {_INNER_MARK} {_LETTERS} )*+", regex.VERBOSE)
# A term is a word with digits or symbols in it.
_TERM = regex.compile(
    r"""(?: \p{L}[\p{L}\d]{0,15}+ (?: \. (?!\p{Lu}\p{Ll}) \p{L}[\p{L}\d]{0,7}+ )?   # IPv6, Node.js
          | \p{L}{1,4}+ \d?+ \.\d{1,4}+   # H.264, PM2.5
          | \p{L} (?: \+\+ | \# )
        ) (?:'s)?""",
    regex.VERBOSE,
)
_PART = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c\u200d׳]*+"
# Finds the tokens in a chunk. A "run" is letters and digits joined by punctuation, which `_split_run` divides
# further. Characters that nothing here matches, such as asterisks and emoji, are dropped.
_TOKEN = regex.compile(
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
# Chinese and Japanese have no spaces, so a whole run of their letters is one token, as is each of their
# marks.
_UNSPACED = regex.compile(r"([\p{Han}\p{Hiragana}\p{Katakana}ー]++|[。！？、，；：（）「」『』])")
# Matches the elisions of French, Italian and Catalan, such as the "l'" of "l'eau", but not a name like
# D'Arcy.
_ELIDED = regex.compile(
    r"""(?! D'\p{Lu}\p{Ll} ) (?i: (?: [dljmnst] | qu | un | (?:a|da|de|ne|su|que)ll | quest ) '
                                  (?= [aeiouhàâäéèêëìîïòóôöùúûüœæ] | (?-i:Y) ) )""",
    regex.VERBOSE,
)
_JOINER = regex.compile(r"([-/])")
_COMMON_FOLDER = regex.compile(
    "(?:app|assets|bin|dist|docs?|etc|img|lib|opt|pkg|src|static|tests|tmp|usr|var)/"
)
_NUMERAL = regex.compile(r"[\p{N}.,:/]+\p{L}{0,2}")
_TURKISH_LETTER = regex.compile("[ıİğĞ]")
_ACCENT = regex.compile(r"(?<=\p{Latin}|\p{Greek}|е)\p{M}+")  # The last letter is Cyrillic, for ё.
_LOOK_ALIKES = str.maketrans({"’": "'", "ʼ": "'", "\u00ad": None, "\ufeff": None, "\u200b": None})
_STROKED = str.maketrans("øłđħıς", "oldhiσ")
# The tokens of the symbols that do not stand for themselves, by their first two characters.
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
    """Turns prose into token ids, packed as 32-bit integers. The dictionary is its cache of chunks."""

    def __init__(self, number: Callable[[str], int], room: int = _CACHED_CHUNKS // 20) -> None:
        """`number` gives a token's id. `room` is the cache's capacity in chunks, which grows with use."""
        self._number, self._capacity = number, room

    def encode(self, prose: str) -> bytes:
        # The cache holds the bytes as Latin-1 strings, because strings join much faster than bytes do.
        return "".join(map(self.__getitem__, prose.split())).encode("latin-1")

    def __missing__(self, chunk: str) -> str:
        packed = array("I", map(self._number, split_chunk(chunk))).tobytes().decode("latin-1")
        if len(self) >= self._capacity:
            oldest = list(islice(self.items(), self._capacity // 2))  # Frequent chunks tend to be seen early.
            self.clear()
            self.update(oldest)
            self._capacity = max(self._capacity, min(self._capacity * 5 // 4, _CACHED_CHUNKS))
        if len(chunk) <= _LONGEST_CHUNK:
            self[chunk] = packed
        return packed


def split_chunk(chunk: str) -> list[str]:
    """Returns the tokens of a run of characters without white space. Words keep their case."""
    if chunk.isascii():
        # These are fast paths for the commonest chunks: a word or a hyphenated pair, and perhaps one mark.
        word = chunk[:-1] if chunk[-1] in ".,;:!?)" else chunk
        if _is_plain_word(word.removesuffix("'s")):
            return [word, *chunk[len(word) :]]
        first, hyphen, second = word.partition("-")
        if hyphen and _is_plain_word(first) and _is_plain_word(second):
            return [first, hyphen, second, *chunk[len(word) :]]
        return _split_spaced(chunk)
    tokens = []
    for at, part in enumerate(_UNSPACED.split(normalize(chunk))):
        is_unspaced = at % 2 == 1
        if is_unspaced:
            tokens.append(part if len(part) <= LONGEST_WORD else CODE)
        elif _is_plain_word(part):
            tokens.append(part)
        elif part:
            tokens += _split_spaced(part)
    return tokens


def _is_plain_word(word: str) -> bool:
    """Whether the text is only letters, in lower case, capitalized or all in capitals."""
    if not word.isalpha():
        return False
    if word.islower() or word.istitle():
        return len(word) <= LONGEST_WORD
    return word.isupper() and len(word) < _LONGEST_ALL_CAPITALS


def _split_spaced(chunk: str) -> list[str]:
    """Tokenizes a chunk in any script that puts spaces between its words."""
    if len(chunk) > _LONGEST_CHUNK or is_secret(chunk):
        return [CODE]
    tokens: list[str] = []
    for found in _TOKEN.finditer(chunk):
        text, kind = found[0], found.lastgroup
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
    """Splits a run at hyphens and slashes. If any part looks like code, the whole run becomes CODE.

    The other parts may then belong to a key, so they must not be learned as words.
    """
    if _is_plain_word(run):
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
        if part in JOINERS or _is_plain_word(part) or _is_prose_word(part, is_alone=len(parts) == 1):
            tokens.append(part)
        elif _NUMERAL.fullmatch(part):
            tokens.append(NUMBER)
        else:
            return [CODE]
    return tokens


def _is_path(run: str) -> bool:
    """Tells a file path from alternatives such as "read/write" and "HTML/CSS/JS"."""
    parts = run.split("/")
    is_deep = len(parts) > 2 and not run.isupper()
    return is_deep or "." in run or "" in parts or _COMMON_FOLDER.match(run) is not None


def _is_prose_word(part: str, is_alone: bool) -> bool:
    if len(part) > LONGEST_WORD or (len(part) >= _LONGEST_ALL_CAPITALS and part.isupper()):
        return False
    if part.isalpha() or _WORD.fullmatch(part):
        return True
    if not _TERM.fullmatch(part):
        return False
    is_acronym = part[1:] != part[1:].lower()
    return is_alone or is_acronym or "." in part or len(part) <= _LONGEST_HYPHENATED_TERM


def is_word(token: str) -> bool:
    """Whether a token is a word or a term, and so may be suggested."""
    return token.isalpha() or _WORD.fullmatch(token) is not None or _TERM.fullmatch(token) is not None


def is_term(folded: str) -> bool:
    """Whether a word has digits or symbols in it, as IPv6, Node.js and C++ do."""
    return not folded.isalpha() and _TERM.fullmatch(folded) is not None and not _WORD.fullmatch(folded)


def is_unspaced(token: str) -> bool:
    """Whether a token is Chinese or Japanese, and so is written without spaces around it."""
    return not token.isascii() and _UNSPACED.fullmatch(token) is not None


def joins_next(token: str) -> bool:
    """Whether the next word follows this token without a space, as it follows an elided "l'"."""
    return token in OPENERS or token in JOINERS or token.endswith("'") or is_unspaced(token)


def normalize(text: str) -> str:
    """Gives text that looks the same one form: NFC, with straight apostrophes and no invisible characters."""
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_LOOK_ALIKES))


def fold(token: str) -> str:
    """Case-folds a token into the form that is counted. "I" folds to "ı" in a word that looks Turkish."""
    if token.isascii():
        return token.lower()
    if "I" in token and len(token) <= LONGEST_WORD and _TURKISH_LETTER.search(token):
        token = token.replace("I", "ı")
    return token.replace("İ", "i").lower()


def search_key(text: str) -> str:
    """Returns the key that words are sorted and looked up by, without case or accents.

    A writer can then find "café" by typing "cafe".
    """
    if text.isascii():
        return text.lower()
    bare = _ACCENT.sub("", unicodedata.normalize("NFD", fold(text)))
    return unicodedata.normalize("NFC", bare).translate(_STROKED)


def capitalize(word: str) -> str:
    return word[:1].title() + word[1:]
