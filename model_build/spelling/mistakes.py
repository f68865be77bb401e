"""Pairs of a misspelling and the word that was meant: read from lists, or made up."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

_WORD = re.compile("[a-z']+")
_KEYBOARD = ["qwertyuiop", "asdfghjkl", "zxcvbnm"]
# How each sound of the CMU dictionary is written by ear. A spelling that is given twice is twice as likely,
# "-" is no letter, and "_e" puts an e after the next sound, as in "nite".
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
_SPELLINGS_OF = {sound: texts.split(",") for sound, texts in (it.split(":") for it in _SPELLINGS.split())}
_DOUBLED_OUT_OF_PLACE = re.compile(r"(?<![aeiou])([^aeiou])\1")
_REMEMBERED = 0.5  # the chance that a writer who spells by ear has one end of the word right


class Mistake(NamedTuple):
    typed: str
    meant: str


def read_mistakes(path: Path) -> list[Mistake]:
    """From lines of a misspelling, a tab and its correction. Those with several corrections are left out."""
    pairs = (line.lower().split("\t")[:2] for line in path.read_text("utf-8").splitlines())
    return [Mistake(*pair) for pair in pairs if all(map(_WORD.fullmatch, pair)) and pair[0] != pair[1]]


def read_pronunciations(path: Path) -> dict[str, list[str]]:
    lines = (line.partition("#")[0].split() for line in path.read_text("utf-8").splitlines())
    return {word: sounds for word, *sounds in lines}


def slips(words: Sequence[str], chance: Random) -> Iterator[Mistake]:
    """One slip of the fingers in each word."""
    for word in words:
        at = chance.randrange(len(word))
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        near = chance.choice(_keys_around(letter))
        swapped = tail[:1] + letter + tail[1:]
        slipped = [near + tail, near + tail, letter + near + tail, near + letter + tail, letter * 2 + tail]
        typed = head + chance.choice([*slipped, tail, tail, swapped, swapped])
        if typed and typed != word:
            yield Mistake(typed, word)


def by_ear(words: Sequence[str], pronunciations: dict[str, list[str]], chance: Random) -> Iterator[Mistake]:
    for word in words:
        typed = "".join(
            chance.choice(_SPELLINGS_OF.get(sound) or _SPELLINGS_OF[sound.rstrip("012")])
            for sound in pronunciations.get(word, [])
        )
        typed = re.sub("_e([^aeiou_]?)", r"\1e", typed.replace("-", ""))
        typed = _DOUBLED_OUT_OF_PLACE.sub(r"\1", typed)
        if typed and chance.random() < _REMEMBERED:
            typed = _with_one_end_of(word, typed, chance)
        if typed and typed != word:
            yield Mistake(typed, word)


def _with_one_end_of(word: str, typed: str, chance: Random) -> str:
    """Joins the two spellings at a letter that both have at about the same place."""
    joints = [
        (at, other)
        for at, letter in enumerate(word)
        for other in range(max(0, at - 1), min(len(typed), at + 2))
        if typed[other] == letter
    ]
    at, other = chance.choice(joints or [(0, 0)])
    return chance.choice([word[:at] + typed[other:], typed[:other] + word[at:]])


def _keys_around(letter: str) -> list[str]:
    places = {key: (row, at + row / 2) for row, keys in enumerate(_KEYBOARD) for at, key in enumerate(keys)}
    row, column = places.get(letter, places["l"])
    return [
        key for key, (y, x) in places.items() if key != letter and max(abs(y - row), abs(x - column)) <= 1
    ]
