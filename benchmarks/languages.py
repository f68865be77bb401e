"""How well nextword respects writers of other languages: their right words, and the language itself."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from wordfreq import word_frequency

from benchmarks.editor import LIST, Editor, Tab, serving
from benchmarks.figures import Figures, Rows
from benchmarks.parallel import side_by_side
from benchmarks.writers import Writer
from model_build.evaluate.typed import WORD, prose_words
from model_build.evaluate.typist import GhostTypist
from model_build.languages.words import WORDFREQ_CODES
from nextword_lsp.languages.names import NAMES

_SLOW = 20  # words a minute. A slow writer is shown the most ghosts, and the least sure ones.
_RAREST = 1e-7  # the frequency assumed of a word that wordfreq lacks, or has more rarely than this
_CLEARLY_COMMONER = 30  # times; a term such as "software" is about as common in every language


def abroad(writers: Sequence[Writer]) -> Rows:
    """Each writer's files are typed with no workspace, so that the models alone must know the language.

    `replaced` is the % of words for which the list offers a replacement after their space. Every word
    counts as right, so the writer's real typos add to it. `foreign` is the % of ghosts in another language.
    """
    return side_by_side({writer.folder.name: [partial(_measure, writer)] for writer in writers})


def _measure(writer: Writer) -> Figures:
    with serving(typingSpeed=_SLOW) as editor:
        return _count_replacements(writer, editor) | _count_foreign_ghosts(writer, editor)


def _count_replacements(writer: Writer, editor: Editor) -> Figures:
    words = replaced = 0
    for name, text in writer.texts.items():
        tab, entered = editor.open(name), 0
        for word in prose_words(text):
            if text.startswith(" ", word.end()):
                tab.type(text[entered : word.end() + 1])
                entered = word.end() + 1
                items = editor.client.answer_to(tab.ask(LIST))["items"]
                starts = [item["textEdit"]["range"]["start"]["character"] for item in items]
                words += 1
                replaced += any(start < tab.cursors[0].column for start in starts)
    return {"words": words, "replaced": 100 * replaced / max(words, 1)}


def _count_foreign_ghosts(writer: Writer, editor: Editor) -> Figures:
    own_words = Counter(word[0].lower() for text in writer.texts.values() for word in prose_words(text))
    code = max(NAMES, key=lambda code: sum(_frequency(word, code) * n for word, n in own_words.items()))
    ghosts: list[list[str]] = []
    for name, text in writer.texts.items():
        recorder = _GhostRecorder(editor.open(name))
        GhostTypist().type(recorder, text)
        ghosts += recorder.ghosts.values()
    # A word that the writer uses somewhere is theirs, whatever its language.
    foreign = sum(any(word not in own_words and is_foreign(word, code) for word in ghost) for ghost in ghosts)
    return {"ghosts": len(ghosts), "foreign": 100 * foreign / max(len(ghosts), 1)}


def is_foreign(word: str, code: str) -> bool:
    """Whether wordfreq has a word far more often in another shipped language than in this one."""
    return max(_frequency(word, other) for other in NAMES) > _CLEARLY_COMMONER * _frequency(word, code)


def _frequency(word: str, code: str) -> float:
    # The small lists hold the words above one in a million, and all 28 of them fit in memory.
    return word_frequency(word, WORDFREQ_CODES.get(code, code), wordlist="small", minimum=_RAREST)


class _GhostRecorder:
    """Stands between the typist and a document, and keeps the words of each ghost."""

    def __init__(self, tab: Tab) -> None:
        self._tab, self._text = tab, ""
        # By where a ghost starts and how it would read, so that one that is typed through counts once.
        self.ghosts: dict[tuple[int, str], list[str]] = {}

    def type(self, keys: str) -> None:
        self._tab.type(keys)
        self._text += keys

    def ghost(self) -> str:
        if ghost := self._tab.ghost():
            start = len(self._text)
            while ghost[0].isalpha() and self._text[start - 1 : start].isalpha():
                start -= 1
            whole = self._text[start:] + ghost
            self.ghosts[start, whole] = WORD.findall(whole.lower())
        return ghost
