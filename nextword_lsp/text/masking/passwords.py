"""Tells from its shape alone whether a string is a password or a key."""

import re

# Shorter strings of the same shapes are terms and codes: Q&A, PR#12, CYP2D6.
_SHORTEST_PASSWORD = 8
_SHORTEST_RANDOM = 6
# Names made of words change between capitals, small letters and digits less often than this.
_LETTERS_PER_CHANGE = 2.5
_LONG_KEY = 16
_LETTERS_PER_CHANGE_IF_LONG = 3.3

_LETTER = r"[^\W\d_]"
_ALPHANUMERIC = r"[^\W_]"
_MAY_BE_SECRET = re.compile(r"[\d!#$%&*+=?@^~]|[a-z][A-Z]|[A-Z]{12}|-\w+-\w+-")
_CREDENTIALS = re.compile(
    r"://[^/:@]*+:[^/@]++@ | (?:pass(?:word|wd|phrase)?|pwd|secret|token|api_?key)[\"']?=[\"']?\w",
    re.VERBOSE | re.IGNORECASE,
)
# In these, symbols and numbers are structure, and only a part that looks random is a secret.
_ADDRESS = re.compile(
    r"""://[^)\]>"'`]*+ | \]\([^)]*+ | \[\[[^\]]*+ | \[\^[^\]]*+ | &\#?\w++;
      | (?<![\w.+-]) [\w.+-]++ @ (?: [\w-]++\.[a-z0-9] | latest ) [\w.-]*+
      | (?<![\w!#$%&?@^]) [@\#] \w [\w/.-]*+ (?![!#$%&?@^]++\w)""",
    re.VERBOSE,
)
# What a string may stand between: brackets, quotes, `name=`, and scripts that have no spaces.
_STRING = re.compile(r"""[^\x00-\x20()\[\]{}<>"'`=|,;\u2010-\u2027«»\u2e80-\ud7ff\uff00-\uffef]++""")
_PART = re.compile(rf"[A-Za-z0-9]{{{_SHORTEST_RANDOM},}}+")
_CHANGE = re.compile(r"[A-Z]?[a-z]++|[A-Z]+(?![a-z])|\d++")
_NUMBER = re.compile(r"\d++")
_WORD = re.compile(rf"{_LETTER}{{3}}")
_SYMBOL_INSIDE = re.compile(rf"{_ALPHANUMERIC}(?:[!$%?@^]|[&*](?=[^\W\d]*+\d))[!#$%&*+?@^~]*+{_ALPHANUMERIC}")
_SYMBOL_BESIDE_NUMBER = re.compile(
    rf"""{_LETTER} [#&*+~]++ \d | \d [#&*+~]++ {_LETTER} | {_LETTER} \d++ [!#$%&@^]
       | ^ [!$%&^]++ {_LETTER}++ \d | {_LETTER}{{6}} [!#$%&@^]*[#$%&@^] $""",
    re.VERBOSE,
)
_WORD_AND_NUMBER = re.compile(
    rf"""{_LETTER}{{5,}}+ \d{{3,}}+ | {_LETTER}{{7,}}+ \d\d | [A-Z]?[a-z]{{8,}}+ \d
       | [A-Z]{_LETTER}{{10,}}+ \d | \d{{2,}}+ {_LETTER}{{8,}}+ | [A-Z][a-z]{{7,}}+ [_.] \d{{2,}}+
       | [A-Z]?[a-z]++ [01357] [a-z]++ \d*+ | [A-Z]?[a-z]{{6,}}+ \d++ [A-Z]?[a-z]{{3,}}+ | \d{{13,}}+""",
    re.VERBOSE,
)
_PASSPHRASE = re.compile(r"(?=.*[a-z]\d)[A-Za-z]{4,}+\d?(?:-[A-Za-z]{4,}+\d?){2,}+")


def is_secret(chunk: str) -> bool:
    """Whether a run without white space holds a password or a key, whatever markup is around it."""
    if len(chunk) < _SHORTEST_RANDOM or not _MAY_BE_SECRET.search(chunk):
        return False
    if _CREDENTIALS.search(chunk) or any(map(_is_random, _PART.findall(chunk))):
        return True
    strings = _STRING.findall(_ADDRESS.sub(" ", chunk))
    return any(_is_password(string.strip("*_~.:?")) for string in strings)


def _is_random(part: str) -> bool:
    """Whether a run of letters and digits changes between them more often than names do."""
    numbers, changes = len(_NUMBER.findall(part)), len(_CHANGE.findall(part))
    if numbers >= 2 and len(part) >= _SHORTEST_PASSWORD:
        return True
    if len(part) >= _LONG_KEY:
        is_one_case = part.isupper() or (numbers > 0 and part.islower())
        return (is_one_case and changes > 1) or len(part) < changes * _LETTERS_PER_CHANGE_IF_LONG
    return changes >= 4 and not part.isupper() and len(part) < changes * _LETTERS_PER_CHANGE


def _is_password(string: str) -> bool:
    if len(string) < _SHORTEST_PASSWORD:
        return False
    if _WORD_AND_NUMBER.fullmatch(string.rpartition(":")[2].rstrip("!")) or _is_grouped_key(string):
        return True
    if not _WORD.search(string):
        return False
    is_path = "/" in string  # owner/repository#123
    return bool(_SYMBOL_INSIDE.search(string) or (_SYMBOL_BESIDE_NUMBER.search(string) and not is_path))


def _is_grouped_key(string: str) -> bool:
    """Licence keys, card numbers and generated passphrases."""
    groups = string.split("-")
    if len(groups) < 3:
        return False
    if _PASSPHRASE.fullmatch(string):
        return True
    size = len(groups[-1])
    if size < 4 or not all(len(group) == size and group.isalnum() for group in groups[-3:]):
        return False
    mixed = [group for group in groups if not group.isalpha() and not group.isdigit()]
    return bool(mixed) or (len(groups) > 3 and len(groups[-4]) == size)
