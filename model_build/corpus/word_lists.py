"""A script that makes the English word lists in `nextword_lsp/data/english`, whose README has the command.

From SCOWL and codespell it makes the dictionary, the known misspellings, and the pairs of American and
British spellings.
"""

import lzma
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

from nextword_lsp.languages.english import DICTIONARY, DOUBTFUL, MISSPELLINGS, NO_PAIR, VARIETIES

# SCOWL gives each word a size, from 10 for the commonest to 95 for the most obscure.
_USUAL_SIZE = 60
_RARE_SIZE = 70
_SHORTEST_MISSPELLING = 3
_WORD = re.compile(r"[a-z]+(?:'[a-z]+)?")
# Each rule is a regular expression for American letters, a colon, and the British letters in their place.
_RESPELLINGS = """
    z:s or:our (?<=[bcghtv])er(?!f):re (?<=[bcghtv])er(?=ed|ing):r l:ll ll:l e(?=..):ae e(?=..):oe
    ea$:oea ns:nc og:ogue og(?=ed|ing):ogu dgm:dgem ol:oul sk:sc ow:ough gray:grey inum:inium tif:tef
    agi:agei ulf:ulph elry:ellery paj:pyj must:moust euver:oeuvre euver(?=[aei]):oeuvr ship:shipp
    ab(?=l|il):eab alty:ality air:aero gram:gramme check:cheque tire:tyre actic:actis curb:kerb
    draft:draught story:storey"""

Sizes = dict[str, int]  # from each word to its SCOWL size


def main(scowl: Path, codespell: Path) -> None:
    lists = _read_scowl(scowl)
    words = _merge(lists, "(english|american|british|british_z|canadian|australian|.*variant_1)-.*")
    misspellings = sorted(_find_misspellings(codespell / "dictionary.txt", words))
    _write(MISSPELLINGS, ["# misspelling\tcorrections", *misspellings])
    _write(VARIETIES, sorted(_find_varieties(lists)))
    rare = [
        word for word, size in _merge(lists, ".*").items() if size <= _RARE_SIZE and not word.endswith("'s")
    ]
    known = sorted(set(map(str.lower, rare)))
    # Decompression takes as much memory as the LZMA dictionary, so that is kept small.
    filters = [{"id": lzma.FILTER_LZMA2, "dict_size": 2**16}]
    DICTIONARY.write_bytes(lzma.compress("\n".join(known).encode(), filters=filters))


def _read_scowl(folder: Path) -> dict[str, Sizes]:
    """Reads SCOWL's lists by name. A file's suffix is the size of its words: "english-words.35"."""
    lists = defaultdict[str, Sizes](dict)
    for path in folder.iterdir():
        lists[path.stem] |= dict.fromkeys(path.read_text("utf-8").split(), int(path.suffix[1:]))
    return lists


def _merge(lists: dict[str, Sizes], names: str) -> Sizes:
    """Joins the lists whose names match a pattern. Each word keeps its smallest size."""
    merged: Sizes = {}
    for name, sizes in lists.items():
        if re.fullmatch(names, name):
            for word, size in sizes.items():
                merged[word] = min(size, merged.get(word, size))
    return merged


def _find_misspellings(path: Path, words: Sizes) -> Iterator[str]:
    """Yields a line for each of codespell's misspellings, and each contraction without its apostrophe.

    A misspelling that is also a rare word is marked as doubtful.
    """
    usual = {word.lower() for word, size in words.items() if size <= _USUAL_SIZE}
    rare = {word.lower() for word, size in words.items() if size <= _RARE_SIZE}
    listed = dict(line.split("->") for line in path.read_text("utf-8").lower().splitlines())
    listed |= {word.replace("'", ""): word for word in usual if word.endswith(("n't", "'ve", "'re"))}
    for wrong, corrections in listed.items():
        if wrong in usual or len(wrong) < _SHORTEST_MISSPELLING or not _WORD.fullmatch(wrong):
            continue
        meant = [text.strip() for text in corrections.split(",") if text.strip()]
        # A correction that only adds a space or an apostrophe wins: "alot" is "a lot", not "allot".
        meant = [text for text in meant if re.sub("[ ']", "", text) == wrong] or meant
        if meant := [text for text in meant if rare.issuperset(text.split())]:
            yield f"{wrong}\t{DOUBTFUL * (wrong in rare)}{','.join(meant)}"


def _find_varieties(lists: dict[str, Sizes]) -> Iterator[str]:
    """Yields a line for each pair of an American and a British spelling.

    A British word such as "tyre", whose counterpart is a word in both varieties, is listed without a pair.
    """
    shared, american, british = (
        {
            word
            for word, size in lists[f"{name}-words"].items()
            if size <= _USUAL_SIZE and _WORD.fullmatch(word)
        }
        for name in ("english", "american", "british")
    )
    only_american, only_british = american - british - shared, british - american - shared
    for word in [*sorted(only_american), *sorted(shared)]:
        other = next((spelling for spelling in _respell(word) if spelling in only_british), None)
        if other and "'" not in word:
            only_british.remove(other)
            yield f"{word if word in only_american else NO_PAIR}\t{other}"


def _respell(word: str) -> Iterator[str]:
    """Yields the possible British spellings of a word: those with one change, and then those with two."""
    rules = [rule.split(":") for rule in _RESPELLINGS.split()]
    changes = sorted(
        (*found.span(), british) for american, british in rules for found in re.finditer(american, word)
    )
    for start, end, letters in changes:
        yield word[:start] + letters + word[end:]
    for (start, end, letters), (next_start, next_end, next_letters) in combinations(changes, 2):
        if end <= next_start:
            yield word[:start] + letters + word[end:next_start] + next_letters + word[next_end:]


def _write(path: Path, lines: list[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8", newline="\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
