"""Makes the shipped data of the languages other than English. The data card gives the commands.

`__main__.py` builds each language's model by its recipe (`recipe.py`), with the vocabulary that `words.py`
chooses. `profiles.py` makes the tables for language identification, English included, and `varieties.py` the
lists of words that two varieties of a language spell differently.
"""
