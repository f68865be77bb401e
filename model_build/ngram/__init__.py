"""Builds a backoff n-gram model. Start at `pipeline.py`, which runs the stages.

Stages 1 and 2, tokenizing and choosing the vocabulary, are in `model_build/corpus`. Then:

3. `count.py` counts the n-grams, with the external sort of `sort.py`.

4. `smoothing.py` estimates their probabilities. `interpolation.py` fits the weights of one of its methods.

5. `prune.py` chooses the n-grams to keep, and computes the backoff weights.

6. `write.py` writes the model file, with the corpus statistics of `statistics.py`.
"""
