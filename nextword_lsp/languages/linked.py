"""Links an n-gram model to the lexicon, so that the rest of the server needs only one kind of word id.

Each model file numbers its own vocabulary, and a word's number there is called its "place" in the model. The
lexicon has one id for each word of all the models and of the writer's text.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from nextword_lsp.languages.data import language_of
from nextword_lsp.languages.location import is_shipped
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.shapes import ENDING, ENDINGS
from nextword_lsp.learning.tally import Tally
from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.model.reader import Followers, Match, Model
from nextword_lsp.model.vocabulary import UNKNOWN_ID
from nextword_lsp.text.tokens import search_key


class LinkedModel:
    """An n-gram model that takes and returns the lexicon's word ids."""

    def __init__(self, model: Model, lexicon: Lexicon) -> None:
        """Adds the model's words to the lexicon, and builds the tables between the two numberings."""
        self.model, self.language = model, language_of(model)
        vocabulary, first = model.vocabulary, model.vocabulary.first_word
        words, keys = vocabulary.all_folded()[first:], vocabulary.keys[first:]
        lacking = self.language.spellings_lacking_from(words)
        ids = lexicon.add_all([*words, *lacking], [*keys, *map(search_key, lacking)])
        # Maps a place in the model to a word id.
        self.words: Ints = np.append(lexicon.encode_forms(vocabulary.keys[:first]).words(), ids[: len(words)])
        # Maps a word id to a place. The extra last entry stands for all words that the lexicon gets later.
        self.places: Ints = np.full(len(lexicon) + 1, UNKNOWN_ID, np.int32)
        self.places[self.words] = np.arange(len(vocabulary))
        # If the model has "color" but not "colour", both get the same place. Row 0 has the ids of the
        # spellings that the model has, and row 1 has those of their other spellings.
        self.twins = np.array([[lexicon.find(own) for own in lacking.values()], ids[len(words) :]], np.intp)
        self.places[self.twins[1]] = self.places[self.twins[0]]
        # The ids of the words that the model knows but does not suggest.
        self.hidden: Ints = self.words[first:][vocabulary.hidden[first:]]
        self.size = int(model.unigrams.counts[first:].sum())  # The length of its training text, in words.
        # The share of its vocabulary that has each word ending.
        self.ending_shares = np.bincount(lexicon.shapes[ENDING, self.words], minlength=ENDINGS) / len(
            self.words
        )
        self.unigram_probabilities: Floats = np.zeros(len(self.places), np.float32)
        self.unigram_probabilities[self.words] = model.unigrams.probabilities

    def place(self, word: int) -> int | None:
        """Returns a word's place in the model, or None if the model lacks it."""
        place = int(self.places.item(word)) if word < len(self.places) else UNKNOWN_ID
        return None if place == UNKNOWN_ID else place

    def match(self, words: Sequence[int]) -> list[Followers]:
        """Returns the followers of each context that ends these words and is in the model, shortest first."""
        return self.model.match(self._places_of(words))

    def distribution(self, matched: Sequence[Followers], weight: float) -> Floats:
        """Returns the backoff score of every word id after the matched contexts, times `weight`."""
        scales = [weight]
        for followers in reversed(matched):
            scales.append(scales[-1] * followers.backoff)
        scores = self.unigram_probabilities * np.float32(scales.pop())
        for followers in matched:
            scores[self.words.take(followers.words)] = followers.probabilities * np.float32(scales.pop())
        return scores

    def counts(self, followers: Followers) -> Tally:
        """Returns how often each word followed a context, sorted by word id."""
        words = self.words.take(followers.words)
        order = words.argsort(kind="stable")
        return Tally(words.take(order), followers.counts.take(order))

    def look_up(self, before: Sequence[int], word: int) -> Match:
        """Finds the longest n-gram of the model that consists of the last words of `before` and `word`."""
        return self.model.look_up(self.match(before), *self._places_of([word]))

    def ngram(self, before: Sequence[int], word: int) -> tuple[str, int]:
        """Returns the text and the count of the n-gram that `look_up` finds."""
        match = self.look_up(before, word)
        places = self._places_of([*before, word])[-match.order :]
        return " ".join(map(self.model.vocabulary.folded, places)), match.times_seen

    def _places_of(self, words: Sequence[int]) -> list[int]:
        places: list[int] = self.places.take(words[-self.model.order :], mode="clip").tolist()
        return places


def open_linked(path: Path, lexicon: Lexicon) -> LinkedModel:
    """Opens a model file and links it to the lexicon. May raise `ModelError`."""
    model = Model(path, may_be_replaced=not is_shipped(path))
    with model.reporting_damage():
        return LinkedModel(model, lexicon)
