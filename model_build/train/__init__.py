"""`nextword train`, which fits the ranker by simulating writers who type held-out text.

`pipeline.py` runs these steps:

1. `casting.py` builds temporary n-gram models, and pairs them with held-out sources as tasks.

2. `collect.py` runs each task in a worker process. `writers.py` simulates the typing, and `examples.py`
records the ranker's features and the right answer at each cursor.

3. `fit.py` fits a multilayer perceptron to the examples of each of the ranker's jobs.
"""
