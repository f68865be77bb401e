"""A script that fits a noisy channel's error model: channel.npz or slips.npz in `nextword_lsp/data/english`.

The README there gives the commands.
"""

import sys
from pathlib import Path

import numpy as np

from model_build.spelling.fit import Fitter
from model_build.spelling.mistakes import read_mistakes, read_pronunciations
from nextword_lsp.languages.english import MISSPELLINGS
from nextword_lsp.languages.location import SHIPPED_MODEL
from nextword_lsp.model.reader import Model
from nextword_lsp.spelling.channel import CHANNEL


def main(mistakes: Path, pronunciations: Path, output: Path = CHANNEL) -> None:
    model = Model(SHIPPED_MODEL)
    words = slice(model.vocabulary.first_word, None)
    counts = (model.unigrams.counts * ~model.vocabulary.hidden)[words].astype(np.float32)
    fitter = Fitter(model.vocabulary.keys[words], counts / counts.sum(), read_pronunciations(pronunciations))
    fitter.fit(read_mistakes(mistakes), read_mistakes(MISSPELLINGS)).save(output)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
