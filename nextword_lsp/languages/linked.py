"""A model, linked to the lexicon: it is asked, and answers, in the lexicon's numbers."""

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
    def __init__(self, model: Model, lexicon: Lexicon) -> None:
        self.model, self.language = model, language_of(model)
        vocabulary, first = model.vocabulary, model.vocabulary.first_word
        words, keys = vocabulary.all_folded()[first:], vocabulary.keys[first:]
        lacking = self.language.spellings_lacking_from(words)
        numbers = lexicon.add_all([*words, *lacking], [*keys, *map(search_key, lacking)])
        self.words: Ints = np.append(
            lexicon.encode_forms(vocabulary.keys[:first]).words(), numbers[: len(words)]
        )
        # Each word's place in the model. The last stands for all the words that come later.
        self.places: Ints = np.full(len(lexicon) + 1, UNKNOWN_ID, np.int32)
        self.places[self.words] = np.arange(len(vocabulary))
        # Where the model has only one spelling of a word, as with "color" and "colour", the other shares it.
        self.twins = np.array(
            [[lexicon.find(own) for own in lacking.values()], numbers[len(words) :]], np.intp
        )
        self.places[self.twins[1]] = self.places[self.twins[0]]
        self.hidden: Ints = self.words[first:][vocabulary.hidden[first:]]
        self.size = int(model.unigrams.counts[first:].sum())  # of its text, in words
        self.ending_shares = np.bincount(lexicon.shapes[ENDING, self.words], minlength=ENDINGS) / len(
            self.words
        )
        self.unigram_probabilities: Floats = np.zeros(len(self.places), np.float32)
        self.unigram_probabilities[self.words] = model.unigrams.probabilities

    def place(self, word: int) -> int | None:
        """None for a word that the model lacks."""
        place = int(self.places.item(word)) if word < len(self.places) else UNKNOWN_ID
        return None if place == UNKNOWN_ID else place

    def match(self, words: Sequence[int]) -> list[Followers]:
        return self.model.match(self._places_of(words))

    def distribution(self, matched: Sequence[Followers], weight: float) -> Floats:
        """The backoff score of every token, times `weight`."""
        scales = [weight]
        for followers in reversed(matched):
            scales.append(scales[-1] * followers.backoff)
        scores = self.unigram_probabilities * np.float32(scales.pop())
        for followers in matched:
            scores[self.words.take(followers.words)] = followers.probabilities * np.float32(scales.pop())
        return scores

    def counts(self, followers: Followers) -> Tally:
        words = self.words.take(followers.words)
        order = words.argsort(kind="stable")
        return Tally(words.take(order), followers.counts.take(order))

    def look_up(self, before: Sequence[int], word: int) -> Match:
        """The longest n-gram that ends in a word."""
        return self.model.look_up(self.match(before), *self._places_of([word]))

    def ngram(self, before: Sequence[int], word: int) -> tuple[str, int]:
        """That n-gram as text, and its count."""
        match = self.look_up(before, word)
        places = self._places_of([*before, word])[-match.order :]
        return " ".join(map(self.model.vocabulary.folded, places)), match.times_seen

    def _places_of(self, words: Sequence[int]) -> list[int]:
        places: list[int] = self.places.take(words[-self.model.order :], mode="clip").tolist()
        return places


def open_linked(path: Path, lexicon: Lexicon) -> LinkedModel:
    """May raise `ModelError`."""
    model = Model(path, may_be_replaced=not is_shipped(path))
    with model.reporting_damage():
        return LinkedModel(model, lexicon)
