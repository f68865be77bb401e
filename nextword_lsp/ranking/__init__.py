"""Predicts the next token in two stages: candidate generation, then reranking.

1. Each source in `sources/` adds its scores to the mix (`mix.py`), a linear interpolation over the whole
lexicon, and reports what it knows of each word (`evidence.py`).

2. The mix's best words for the typed letters become the candidates. `features.py` turns the evidence into a
feature matrix for them, and `ranker.py` turns that into a probability for each.

`prediction.py` ties these steps together. `verbatim.py` finds a second kind of candidate for the same ranker:
exact continuations copied from the writer's own text.

A ranker file stores its features by name, so a name cannot change without training again. These words in the
names need explaining:

- "echo" is a verbatim match, and "echoes" is the ranker's job of scoring them.
- "say" is a mixture weight, and "the leader" is the n-gram model with the largest one.
- "probability alone" is the unigram probability.
- "count after 2" counts a word after the last two tokens, and "count after a gap" is a skip-bigram count.
  "uses of 2" is how often that context occurred, and "words after 2" how many distinct words followed it.
- "piece" is a subword token of the pretrained network. "unclaimed" is the probability that the network gives
  to tokens that start no known word, and "spread" is the collision entropy of its prediction.
- "context:" marks a feature that is the same for every candidate, and "as a share" marks an amount divided by
  its sum over the candidates.

The shipped ranker was fitted to features computed with the constants in this package. After changing one, run
`nextword train` again.
"""
