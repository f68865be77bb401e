"""Decides from its shape alone whether a string is a password or a key.

The tokenizer turns such a string into one CODE token, so that no part of it is learned as a word.
"""

import re

# In characters. Shorter strings of the same shapes are usually terms or codes: Q&A, PR#12, CYP2D6.
_SHORTEST_PASSWORD = 8
_SHORTEST_RANDOM = 6
# A string looks random if its runs of capitals, small letters or digits average fewer characters than this.
# An identifier made of words has longer runs. A string of `_LONG_KEY` characters or more has its own limit.
_CHARACTERS_PER_RUN = 2.5
_LONG_KEY = 16
_CHARACTERS_PER_RUN_IF_LONG = 3.3

_LETTER = r"[^\W\d_]"
_ALPHANUMERIC = r"[^\W_]"
# A quick test that rules out most chunks before the patterns below are tried.
_MAY_BE_SECRET = re.compile(r"[\d!#$%&*+=?@^~]|[a-z][A-Z]|[A-Z]{12}|-\w+-\w+-")
# Matches "://user:password@" in an address, or an assignment such as "token=...".
_CREDENTIALS = re.compile(
    r"://[^/:@]*+:[^/@]++@ | (?:pass(?:word|wd|phrase)?|pwd|secret|token|api_?key)[\"']?=[\"']?\w",
    re.VERBOSE | re.IGNORECASE,
)
# Matches links, footnotes, entities, e-mail addresses, @names and #tags. Symbols and digits are normal in
# these, so only a part that looks random counts as a secret.
_ADDRESS = re.compile(
    r"""://[^)\]>"'`]*+ | \]\([^)]*+ | \[\[[^\]]*+ | \[\^[^\]]*+ | &\#?\w++;
      | (?<![\w.+-]) [\w.+-]++ @ (?: [\w-]++\.[a-z0-9] | latest ) [\w.-]*+
      | (?<![\w!#$%&?@^]) [@\#] \w [\w/.-]*+ (?![!#$%&?@^]++\w)""",
    re.VERBOSE,
)
# Matches a candidate password. Brackets, quotes, "=" and the scripts that have no spaces delimit it.
_STRING = re.compile(r"""[^\x00-\x20()\[\]{}<>"'`=|,;\u2010-\u2027«»\u2e80-\ud7ff\uff00-\uffef]++""")
_PART = re.compile(rf"[A-Za-z0-9]{{{_SHORTEST_RANDOM},}}+")
_RUN = re.compile(r"[A-Z]?[a-z]++|[A-Z]+(?![a-z])|\d++")
_NUMBER = re.compile(r"\d++")
_WORD = re.compile(rf"{_LETTER}{{3}}")
_SYMBOL_INSIDE = re.compile(rf"{_ALPHANUMERIC}(?:[!$%?@^]|[&*](?=[^\W\d]*+\d))[!#$%&*+?@^~]*+{_ALPHANUMERIC}")
_SYMBOL_BESIDE_NUMBER = re.compile(
    rf"""{_LETTER} [#&*+~]++ \d | \d [#&*+~]++ {_LETTER} | {_LETTER} \d++ [!#$%&@^]
       | ^ [!$%&^]++ {_LETTER}++ \d | {_LETTER}{{6}} [!#$%&@^]*[#$%&@^] $""",
    re.VERBOSE,
)
# Matches the passwords that people make from a word and digits, such as "sunshine123" or "passw0rd".
_WORD_AND_NUMBER = re.compile(
    rf"""{_LETTER}{{5,}}+ \d{{3,}}+ | {_LETTER}{{7,}}+ \d\d | [A-Z]?[a-z]{{8,}}+ \d
       | [A-Z]{_LETTER}{{10,}}+ \d | \d{{2,}}+ {_LETTER}{{8,}}+ | [A-Z][a-z]{{7,}}+ [_.] \d{{2,}}+
       | [A-Z]?[a-z]++ [01357] [a-z]++ \d*+ | [A-Z]?[a-z]{{6,}}+ \d++ [A-Z]?[a-z]{{3,}}+ | \d{{13,}}+""",
    re.VERBOSE,
)
_PASSPHRASE = re.compile(r"(?=.*[a-z]\d)[A-Za-z]{4,}+\d?(?:-[A-Za-z]{4,}+\d?){2,}+")


def is_secret(chunk: str) -> bool:
    """Whether a chunk without white space holds a password or a key, whatever markup is around it."""
    if len(chunk) < _SHORTEST_RANDOM or not _MAY_BE_SECRET.search(chunk):
        return False
    if _CREDENTIALS.search(chunk) or any(map(_is_random, _PART.findall(chunk))):
        return True
    strings = _STRING.findall(_ADDRESS.sub(" ", chunk))
    return any(_is_password(string.strip("*_~.:?")) for string in strings)


def _is_random(part: str) -> bool:
    """Whether a string switches between capitals, small letters and digits more often than names do."""
    numbers, runs = len(_NUMBER.findall(part)), len(_RUN.findall(part))
    if numbers >= 2 and len(part) >= _SHORTEST_PASSWORD:
        return True
    if len(part) >= _LONG_KEY:
        is_one_case = part.isupper() or (numbers > 0 and part.islower())
        return (is_one_case and runs > 1) or len(part) < runs * _CHARACTERS_PER_RUN_IF_LONG
    return runs >= 4 and not part.isupper() and len(part) < runs * _CHARACTERS_PER_RUN


def _is_password(string: str) -> bool:
    """Whether a string has the shape of a password that a person chose, or of a key in groups."""
    if len(string) < _SHORTEST_PASSWORD:
        return False
    if _WORD_AND_NUMBER.fullmatch(string.rpartition(":")[2].rstrip("!")) or _is_grouped_key(string):
        return True
    if not _WORD.search(string):
        return False
    is_path = "/" in string  # "owner/repository#123" is not a password.
    return bool(_SYMBOL_INSIDE.search(string) or (_SYMBOL_BESIDE_NUMBER.search(string) and not is_path))


def _is_grouped_key(string: str) -> bool:
    """Whether a string is groups joined by hyphens, like a licence key, a card number or a passphrase."""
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
