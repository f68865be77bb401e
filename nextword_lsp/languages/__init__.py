"""Decides which language is being written, and which n-gram models predict the next word.

`models.py` is the entry point. It keeps the model files open, and returns a `Mixture` (`mixture.py`) for each
cursor: the models to ask, and their weights. The weights follow the language estimate, which is the forward
pass of a hidden Markov model over the last words.

- `estimate.py` is the hidden Markov model. `emission.py` gives its emission probabilities, from the small
  word and letter models in `profiles.py`.
- `linked.py` translates between a model's word ids and the lexicon's. `on_demand.py` opens models in the
  background, and `location.py` says where their files are.
- `data.py` collects the other facts about each language, from `names.py`, `varieties.py` and `english.py`.
"""
