"""Pairs of a misspelling and the intended word, read from lists or synthesized, on which `fit.py` trains."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

_WORD = re.compile("[a-z']+")
_KEYBOARD = ["qwertyuiop", "asdfghjkl", "zxcvbnm"]
# The ways to spell each phoneme of the CMU dictionary. A spelling that is listed twice is twice as likely,
# "-" is no letter, and "_e" puts an e after the next consonant, as in "nite".
_SPELLINGS = """
    AA:o,o,o,a,a AE:a,a,a,a,a,a,e AH:u,u,u,u,o,a AH0:a,a,e,e,e,i,i,u,o,-,- AO:o,o,o,or,or,au,aw,a
    AW:ow,ow,ou,ou,o AY:i,i,i,i_e,i_e,y,ie EH:e,e,e,e,e,e,a,ea,i ER:er,er,er,ur,ir,or,r
    ER0:er,er,er,er,a,or,ar,r,e,re EY:a,a,a_e,a_e,a_e,ay,ai,e IH:i,i,i,i,i,e IH0:i,i,i,e,e,a,-
    IY:e,e,ee,ee,ea,ea,e_e,i,ie IY0:y,y,y,e,e,ey,i,ie,ee OW:o,o,o,o_e,o_e,ow,oa OY:oy,oi UH:u,u,oo,o
    UW:oo,oo,u,u,o,ew,u_e,ue B:b,b,b,b,b,b,b,b,bb,d CH:ch,ch,ch,ch,ch,tch,sh,t D:d,d,d,d,d,d,d,d,dd,ed,t,b
    DH:th,th,th,th,th,v F:f,f,f,f,f,ff G:g,g,g,g,g,g,g,gg HH:h,h,h,h,h,h,h,- JH:j,j,g,g,ge,dg
    K:c,c,c,c,k,k,ck L:l,l,l,l,l,ll M:m,m,m,m,m,m,m,m,m,mm,n N:n,n,n,n,n,n,n,n,n,n,nn,- NG:ng,ng,ng,n,n
    P:p,p,p,p,p,p,p,pp R:r,r,r,r,r,r,r,r,rr,- S:s,s,s,s,s,s,ss,c,se SH:sh,sh,sh,sh,sh,ch,s,ti
    T:t,t,t,t,t,t,t,t,t,tt TH:th,th,th,th,f V:v,v,v,v,v,ve,f W:w,w,w,w,w,wh,u Y:y,y,-,- Z:s,s,s,s,z,se,es
    ZH:s,sh,j,g"""
_SPELLINGS_OF = {sound: texts.split(",") for sound, texts in re.findall(r"(\w+):(\S+)", _SPELLINGS)}
# English doubles a consonant only after a vowel.
_DOUBLED_OUT_OF_PLACE = re.compile(r"(?<![aeiou])([^aeiou])\1")
# The probability that a writer who spells by sound has the start or the end of the word right.
_ONE_END_RIGHT = 0.5


class Mistake(NamedTuple):
    """What was typed, and what was meant."""

    typed: str
    meant: str


def read_mistakes(path: Path) -> list[Mistake]:
    """Reads lines of a misspelling, a tab and its correction. Any with several corrections is left out."""
    pairs = (line.lower().split("\t")[:2] for line in path.read_text("utf-8").splitlines())
    return [Mistake(*pair) for pair in pairs if all(map(_WORD.fullmatch, pair)) and pair[0] != pair[1]]


def read_pronunciations(path: Path) -> dict[str, list[str]]:
    """Reads the CMU Pronouncing Dictionary, which gives the phonemes of each word."""
    lines = (line.partition("#")[0].split() for line in path.read_text("utf-8").splitlines())
    return {word: sounds for word, *sounds in lines}


def synthesize_typos(words: Sequence[str], rng: Random) -> Iterator[Mistake]:
    """Makes one typo in each word: a neighbouring key, or an extra, missing or transposed letter."""
    for word in words:
        at = rng.randrange(len(word))
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        neighbour = rng.choice(_keys_around(letter))
        swapped = tail[:1] + letter + tail[1:]
        edits = [
            neighbour + tail,
            neighbour + tail,
            letter + neighbour + tail,
            neighbour + letter + tail,
            letter * 2 + tail,
        ]
        typed = head + rng.choice([*edits, tail, tail, swapped, swapped])
        if typed and typed != word:
            yield Mistake(typed, word)


def synthesize_phonetic(
    words: Sequence[str], pronunciations: dict[str, list[str]], rng: Random
) -> Iterator[Mistake]:
    """Spells each word as it sounds, with a random spelling for each phoneme: "night" may give "nite"."""
    for word in words:
        typed = "".join(
            rng.choice(_SPELLINGS_OF.get(sound) or _SPELLINGS_OF[sound.rstrip("012")])
            for sound in pronunciations.get(word, [])
        )
        typed = re.sub("_e([^aeiou_]?)", r"\1e", typed.replace("-", ""))
        typed = _DOUBLED_OUT_OF_PLACE.sub(r"\1", typed)
        if typed and rng.random() < _ONE_END_RIGHT:
            typed = _with_one_end_of(word, typed, rng)
        if typed and typed != word:
            yield Mistake(typed, word)


def _with_one_end_of(word: str, typed: str, rng: Random) -> str:
    """Gives `typed` the right start or the right end, by crossing over at a letter that both share."""
    crossovers = [
        (at, other)
        for at, letter in enumerate(word)
        for other in range(max(0, at - 1), min(len(typed), at + 2))
        if typed[other] == letter
    ]
    at, other = rng.choice(crossovers or [(0, 0)])
    return rng.choice([word[:at] + typed[other:], typed[:other] + word[at:]])


def _keys_around(letter: str) -> list[str]:
    """Returns the letter's neighbours on a QWERTY keyboard. An apostrophe gets those of "l"."""
    places = {key: (row, at + row / 2) for row, keys in enumerate(_KEYBOARD) for at, key in enumerate(keys)}
    row, column = places.get(letter, places["l"])
    return [
        key for key, (y, x) in places.items() if key != letter and max(abs(y - row), abs(x - column)) <= 1
    ]
