"""Estimates which language is being written. It is the only code that judges this; `models.py` acts on it.

The estimate is the forward pass of a hidden Markov model over the last tokens before the cursor:

- The hidden states are the shipped languages, an unknown relative of each, and the writer's own models.
- The emission probabilities, which say how likely a word is in each state, come from `emission.py`.
- In a transition the writer nearly always keeps the state, and otherwise draws a new one from the prior. That
  happens more often between sentences than between words.
- The prior comes from a sample of passages of the document and of the workspace.

The constants were tuned on text of the languages' corpora and on English Markdown workspaces.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple
from weakref import proxy, ref

import numpy as np

from nextword_lsp.languages.emission import (
    WORDS_OF_A_TEXT,
    Case,
    detect_language,
    emission,
    has_language,
    state_codes,
)
from nextword_lsp.languages.linked import LinkedModel
from nextword_lsp.languages.names import ENGLISH
from nextword_lsp.languages.profiles import Profiles
from nextword_lsp.learning.cursor import Cursor, Surroundings
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.packed import LOWER_CASE, Tokens
from nextword_lsp.learning.segmented_index import SegmentedIndex
from nextword_lsp.model.format import Floats
from nextword_lsp.model.vocabulary import BOUNDARY_ID
from nextword_lsp.text.tokens import BOUNDARY, OPENING_QUOTE, SENTENCE_ENDS, fold, search_key

# The transition probabilities: how likely it is that the state is drawn again from the prior.
_SWITCH_AFTER_WORD = 1e-4
_SWITCH_AFTER_SENTENCE = 0.05
_SENTENCE_BREAKS = {*SENTENCE_ENDS, BOUNDARY, OPENING_QUOTE}

# The default prior, for when there is no text. The other states share what is left equally.
_PRIOR_OF_USUAL_LANGUAGE = 0.5
_PRIOR_OF_UNKNOWN_LANGUAGES = 0.06
# The default prior counts as this many words beside the workspace's passages.
_DEFAULT_PRIOR_WORDS = 10
# Together they count as at most this many words beside the document's, so that the document soon prevails.
_MOST_PRIOR_WORDS = 40

_PASSAGES = 16  # The most that are sampled from the document, and again from the workspace.
_PASSAGE_TOKENS = 12
_RECENT_TOKENS = 24  # The forward pass reads at least this many, if there are so many.
# The start of those tokens moves only once in this many tokens, so most words add one step to a cached pass.
_WINDOW_STEP = 16
# If a state is more probable than this, the letters of the word being typed are not examined.
_SETTLED_PROBABILITY = 0.98
_NEGLIGIBLE_PROBABILITY = 0.02  # A state that is less probable than this is left out of an estimate.

# The language in which a word was used is judged by the tokens at these offsets from its last few uses.
_USES_JUDGED = 3
_NEIGHBOUR_OFFSETS = (-3, -2, -1, 1, 2, 3)
# The likelihood ratio from which those tokens count as being in another language.
_OTHER_LANGUAGE_ODDS = 100

_CACHED_WORDS = 1024
_CACHED_STEPS = 128

_Run = tuple[tuple[int, int], ...]  # Consecutive tokens, each as a word id and a spelling.


class Estimate(NamedTuple):
    """The probabilities of the languages at one point of a text."""

    languages: dict[str, float]  # By language code. Each includes the probability of its relative.
    unknown: float  # The probability that the language is one that has no model in use.
    main_language: str  # The code of the language with the highest prior.

    @property
    def likeliest(self) -> str:
        return max(self.languages, key=self.languages.__getitem__, default="")


class LanguageEstimator:
    """The hidden Markov model, with caches of its emissions and forward passes.

    A vector over the states has the profiles' languages, then their relatives, and then the writer's own
    models.
    """

    def __init__(
        self, profiles: Profiles, lexicon: Lexicon, shipped: Sequence[str], own: Sequence[LinkedModel]
    ) -> None:
        """`shipped` has the codes of the shipped models in use. The default prior favours the first."""
        self._profiles, self._lexicon, self._own = profiles, lexicon, own
        self._own_codes = {model: model.language.code or _language_of_words(model) for model in own}
        self._codes = [*profiles.codes, *profiles.codes, *self._own_codes.values()]
        with_model = {*shipped, *self._own_codes.values()} - {""}
        lacks_model = [code not in with_model for code in state_codes(profiles)] + [False] * len(own)
        self._lacks_model = np.array(lacks_model, np.float32)
        languages = len(profiles.codes)
        prior_of_others = (1 - _PRIOR_OF_USUAL_LANGUAGE - _PRIOR_OF_UNKNOWN_LANGUAGES) / (languages - 1)
        prior = np.full(2 * languages + len(own), prior_of_others, np.float32)
        prior[languages : 2 * languages] = _PRIOR_OF_UNKNOWN_LANGUAGES / languages
        prior[self._codes.index(shipped[0]) if shipped else self._state_of(own[0])] = _PRIOR_OF_USUAL_LANGUAGE
        self._default_prior: Floats = prior / prior.sum()
        self._prior: Floats = self._default_prior
        self._surroundings: ref[Surroundings] | None = None  # The source of `_prior`.
        # The word positions at which the text before leaves no doubt about the language.
        self._settled_positions: set[object] = set()
        # Caches of bound methods would form reference cycles, and keep replaced models in memory.
        cls, this = LanguageEstimator, proxy(self)
        self._emission: Callable[[int, Case], Floats | None] = lru_cache(_CACHED_WORDS)(
            partial(cls._compute_emission, this)
        )
        self._passage = lru_cache(4 * _PASSAGES)(partial(cls._compute_passage, this))
        self._forward = lru_cache(_CACHED_STEPS)(partial(cls._compute_forward, this))

    def at(self, cursor: Cursor) -> Estimate:
        """Estimates the language of the word at the cursor, from the text before it."""
        return self._summarize(self._states_at(cursor))

    def with_letters(self, cursor: Cursor) -> Estimate | None:
        """Estimates the language of the word at the cursor, from the text before it and its typed letters.

        Returns None if the text before it has already settled the language.
        """
        self._update_prior(cursor.surroundings)
        if (position := (cursor.lead, cursor.joined)) in self._settled_positions:
            return None
        states = self._states_at(cursor)
        if position in self._settled_positions:
            return None
        folded = fold(cursor.typed)
        words = self._lexicon.starting_with(search_key(folded))
        own = [float(model.unigram_probabilities.take(words, mode="clip").sum()) for model in self._own]
        is_first = self._is_sentence_break(cursor.last_words[-1])
        case = Case.LOWER if folded == cursor.typed else Case.FIRST_IN_SENTENCE if is_first else Case.NAME
        states = states * emission(self._profiles, folded, case, own, may_go_on=True)
        return self._summarize(states / states.sum())

    def of_words(self, words: Sequence[str]) -> Estimate:
        """Estimates the language of a few folded words, without any context or use of the lexicon."""
        states = self._default_prior
        for word in filter(has_language, words):
            states = states * emission(self._profiles, word, Case.LOWER, [0] * len(self._own))
            states /= states.sum()
        return self._summarize(states)

    def _update_prior(self, surroundings: Surroundings) -> None:
        """Computes the prior again if the surroundings have changed, and drops what depended on it."""
        if not self._surroundings or self._surroundings() is not surroundings:
            self._prior, self._surroundings = self._prior_in(surroundings), ref(surroundings)
            self._forward.cache_clear()
            self._settled_positions.clear()

    def _states_at(self, cursor: Cursor) -> Floats:
        """Returns the distribution of the state at the cursor, and records whether it is settled."""
        self._update_prior(cursor.surroundings)
        window = _RECENT_TOKENS + len(cursor.tokens_in_row) % _WINDOW_STEP
        if len(self._settled_positions) > _CACHED_STEPS:
            self._settled_positions.clear()
        states: Floats = self._forward(tuple(cursor.tokens[-window:].pairs()))
        if states.item(states.argmax()) > _SETTLED_PROBABILITY:
            self._settled_positions.add((cursor.lead, cursor.joined))
        return states

    def _summarize(self, states: Floats) -> Estimate:
        languages: dict[str, float] = {}
        for state in (states > _NEGLIGIBLE_PROBABILITY).nonzero()[0].tolist():
            code = self._codes[state]
            languages[code] = languages.get(code, 0) + states.item(state)
        return Estimate(languages, float(states.dot(self._lacks_model)), self._codes[self._prior.argmax()])

    def is_used_in_other_language(self, word: int, cursor: Cursor, model: LinkedModel) -> bool:
        """Returns whether all of a word's last uses are among words of another language than the model's."""
        has_uses, state = False, self._state_of(model)
        for index in cursor.learned or ():
            by_offset = [run.pairs() for run in index.latest_uses(word, _USES_JUDGED, _NEIGHBOUR_OFFSETS)]
            for neighbours in zip(*by_offset, strict=True):
                likelihoods, _ = self._likelihoods(neighbours)
                if likelihoods.max() < _OTHER_LANGUAGE_ODDS * likelihoods[state]:
                    return False
                has_uses = True
        return has_uses

    def _state_of(self, model: LinkedModel) -> int:
        """Returns the state of a model's language, or the model's own state if that has no profile."""
        codes, code = self._profiles.codes, self._own_codes.get(model) or model.language.code
        if code not in codes and model in self._own:
            return 2 * len(codes) + self._own.index(model)
        return codes.index(code or ENGLISH)

    def _prior_in(self, surroundings: Surroundings) -> Floats:
        """Returns the prior: each state's share of the document's sampled words, smoothed with its share of
        the workspace's, which is smoothed in turn with the default prior.
        """
        words = self._default_prior * _DEFAULT_PRIOR_WORDS
        if learned := surroundings.learned:
            words += self._words_by_state(learned.workspace)
            words *= min(1, _MOST_PRIOR_WORDS / words.sum())
            words += self._words_by_state(learned.document)
        prior: Floats = words / words.sum()
        return prior

    def _words_by_state(self, index: SegmentedIndex) -> Floats:
        """Returns the expected number of words in each state, in a sample of passages."""
        passages = index.passages(_PASSAGES, _PASSAGE_TOKENS)
        return sum((self._passage(passage) for passage in passages), 0 * self._default_prior)

    def _compute_passage(self, passage: Tokens) -> Floats:
        """Divides a passage's word count among the states, by the posterior that all of it is in each."""
        likelihoods, words = self._likelihoods(tuple(passage.pairs()))
        posterior = likelihoods * self._default_prior
        shares: Floats = (posterior * (words / posterior.sum())).astype(np.float32)
        return shares

    def _likelihoods(self, run: _Run) -> tuple[Floats, int]:
        """Returns the relative likelihood of a short run in each state, and the number of its words.

        Only words in lower case count, because a list of people's names looks like many languages.
        """
        ends = [end for end, (_, spelling) in enumerate(run, 1) if spelling == LOWER_CASE]
        emissions = [self._last_emission(run[:end]) for end in ends]
        of_words = [emitted for emitted in emissions if emitted is not None]
        return np.prod([np.ones(len(self._prior)), *of_words], axis=0), len(of_words)

    def _compute_forward(self, run: _Run) -> Floats:
        """Runs the forward algorithm, and returns the distribution of the state after a run of tokens.

        It recurses through the cache, so a run that extends an earlier one costs one step. A step applies
        Bayes' rule with the last token's emission, and then the transition.
        """
        if not run:
            return self._prior
        states: Floats = self._forward(run[:-1])
        switch = _SWITCH_AFTER_SENTENCE
        if (emitted := self._last_emission(run)) is not None:
            states, switch = states * emitted / states.dot(emitted), _SWITCH_AFTER_WORD
        elif not self._is_sentence_break(run[-1][0]):
            return states
        following: Floats = states * (1 - switch) + self._prior * switch
        return following

    def _last_emission(self, run: _Run) -> Floats | None:
        """Returns the emission of a run's last token. The tokens before it only decide its `Case`."""
        word, spelling = run[-1]
        previous, previous_spelling = run[-2] if len(run) > 1 else (BOUNDARY_ID, LOWER_CASE)
        if spelling == LOWER_CASE:
            follows_name = (
                previous_spelling != LOWER_CASE and len(run) > 2 and not self._is_sentence_break(run[-3][0])
            )
            return self._emission(word, Case.AFTER_NAME if follows_name else Case.LOWER)
        is_first = self._is_sentence_break(previous)
        return self._emission(word, Case.FIRST_IN_SENTENCE if is_first else Case.NAME)

    def _is_sentence_break(self, word: int) -> bool:
        return self._lexicon.folded(word) in _SENTENCE_BREAKS

    def _compute_emission(self, word: int, case: Case) -> Floats | None:
        """Returns a word's likelihood in each state, or None for a token that has no language."""
        folded = self._lexicon.folded(word)
        if not has_language(folded):
            return None
        own = [float(model.unigram_probabilities.take(word, mode="clip")) for model in self._own]
        return emission(self._profiles, folded, case, own)


def _language_of_words(model: LinkedModel) -> str:
    """Detects the language of a model that does not record it. Returns "" if it is not a shipped one."""
    counts, vocabulary = model.model.unigrams.counts, model.model.vocabulary
    commonest = np.argsort(-counts, kind="stable")[:WORDS_OF_A_TEXT].tolist()
    return detect_language({vocabulary.folded(word): counts.item(word) for word in commonest}) or ""
