"""Helpers for tests. In their texts, $0 marks the cursor."""

import random
import time
from pathlib import Path
from threading import Event
from typing import ClassVar

from model_build.evaluate.typist import place_after
from nextword_lsp.complete.ghost import Occasion
from nextword_lsp.engine import Engine
from nextword_lsp.settings import parse_settings
from nextword_lsp.text.buffer import Place
from nextword_lsp.text.markdown.blocks import Syntax
from nextword_lsp.text.prose import LINE_END

FIXTURE_MODELS = Path(__file__).parent / "data" / "models"
FIXTURE_SERVER = str(Path(__file__).with_name("fixture_server.py"))
# Words a minute. At this speed even two letters are worth showing, so little is held back for being short.
SLOW_SPEED = 20


def end_of(text, width=len):
    lines = LINE_END.split(text)
    return Place(len(lines) - 1, width(lines[-1]))


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.01)


def invented_text(sentences, seed=0, words=300):
    """Returns one sentence a line from a Markov chain, so that counts are skewed as in real text."""
    chance, rules = random.Random(seed), random.Random(0)
    vocabulary = sorted(
        {"".join(rules.choices("abdeiklmnorstu", k=rules.randint(3, 7))) for _ in range(words)}
    )
    followers = {word: rules.sample(vocabulary, 30) for word in vocabulary}
    weights = [1 / rank**1.5 for rank in range(1, 31)]

    def sentence():
        found = [chance.choice(vocabulary[:40])]
        while len(found) < 3 or chance.random() < 0.8:
            found += chance.choices(followers[found[-1]], weights)
        return " ".join(found) + "."

    return "\n".join(sentence() for _ in range(sentences)) + "\n"


class Writer:
    """Drives the engine as an editor would, without the protocol."""

    made: ClassVar = []  # so that they can be shut down
    typing_speed = SLOW_SPEED  # the fixture of the same name sets it for each test

    def __init__(self, *folders, ranker=None, width=len, clock=time.monotonic, **section):
        self.messages, self._indexed, self.folders = [], Event(), folders
        self.engine = Engine(self, width, ranker=ranker, clock=clock)
        self.made.append(self)
        self.configure(**section)
        if folders and self.engine.settings.learn_from == "workspace":
            assert self._indexed.wait(60)

    def notice(self, message):
        if message not in self.messages:
            self.messages.append(message)

    def warn(self, message):
        self.messages.append(message)

    def status(self, status):
        self.last_status = status

    def progress(self, share):
        if share is None:
            self._indexed.set()

    def configure(self, **section):
        settings, problem = parse_settings({"typingSpeed": self.typing_speed, **section})
        assert not problem
        self.engine.configure(settings, self.folders)

    def open(self, text, name="draft", syntax=Syntax.MARKDOWN):
        before, _, after = text.partition("$0")
        self.engine.open(str(name), before + after, syntax)
        return str(name), end_of(before)

    def type(self, name, place, keys):
        """Inserts the keys as one change, and returns the place after them."""
        self.engine.edit(name, [((place, place), keys)])
        return place_after(place, keys)

    def settle(self, name):
        """Waits until a long document is read and indexed."""
        eventually(lambda: not self.engine._learner.documents[name].is_behind)

    def offers(self, text, **where):
        return self.engine.list_words(*self.open(text, **where))

    def words(self, text, **where):
        return [offer.word for offer in self.offers(text, **where)]

    def ghost(self, text, occasion=Occasion.TYPING, **where):
        return self.engine.ghost_text(*self.open(text, **where), occasion)

    def picked(self, text):
        """Returns, for each item of the list, the whole text as it would be after picking that item."""
        before, _, after = text.partition("$0")
        return [
            before.removesuffix(offer.replaced) + offer.inserted + after.removeprefix(offer.replaced_after)
            for offer in self.offers(text)
        ]

    def keep_asking(self, text, times=8):
        """Returns what is written by asking for ghost text and accepting it, again and again."""
        (name, place), written = self.open(text), ""
        for _ in range(times):
            written += (ghost := self.engine.ghost_text(name, place, Occasion.ASKED))
            place = self.type(name, place, ghost)
        return written

    def keep_picking(self, text, times=8):
        """Returns the words that are written by picking the first item again and again, with no letter."""
        words = []
        while len(words) < times and (first := self.picked(text)[:1]):
            words.append(first[0].rpartition(" ")[2])
            text = first[0] + " $0"
        return words
