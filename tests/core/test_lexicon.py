"""The lexicon does what a plain dictionary of numbers would, in whatever order texts and models come."""

from hypothesis import given
from hypothesis import strategies as st

from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.shapes import LENGTH
from nextword_lsp.text.tokens import search_key

# Few letters, so that words share their starts and their search keys. Some outgrow a key's head.
words = st.builds("{}{}".format, st.sampled_from(["", "abbaabb"]), st.text("abeéя", min_size=1, max_size=3))
steps = st.lists(st.tuples(st.booleans(), st.lists(words, unique=True, max_size=8)), max_size=6)


@given(steps=steps, probe=words)
def test_numbers_last_and_every_word_is_found(steps, probe):
    lexicon, plain = Lexicon(), {}
    for is_model, some in steps:
        assert lexicon.find(probe) == plain.get(probe)
        if is_model:
            numbers = lexicon.add_all(some, list(map(search_key, some))).tolist()
        else:
            numbers = lexicon.encode_forms(["%", *map(str.capitalize, some)]).words().tolist()[1:]
        assert numbers == [plain.setdefault(word, number) for word, number in zip(some, numbers, strict=True)]
        assert len(lexicon) - len(lexicon.symbols) == len(plain) == len(set(plain.values()))
        for start in (0, len(lexicon) // 2):
            keys = [search_key(lexicon.folded(number)) for number in range(start, len(lexicon))]
            assert lexicon.search_keys(start) == keys
        for word, number in plain.items():
            assert (lexicon.find(word), lexicon.folded(number)) == (number, word)
            assert lexicon.shapes[LENGTH, number] == len(word)
        for key in (search_key(probe)[:end] for end in range(1, len(probe) + 1)):
            fitting = [number for word, number in plain.items() if search_key(word).startswith(key)]
            assert sorted(lexicon.starting_with(key).tolist()) == sorted(fitting)


def test_a_mark_keeps_its_number_when_a_model_comes():
    lexicon = Lexicon()
    before = lexicon.encode("Oak, (elm) 50% ash.").pairs()
    lexicon.add_all(["ash", "yew"], ["ash", "yew"])
    assert list(lexicon.encode("Oak, (elm)  50% ash.").pairs()) == list(before)


def test_it_grows_past_its_first_room():
    lexicon = Lexicon()
    many = [f"w{number}x".translate(str.maketrans("0123456789", "abcdefghij")) for number in range(20_000)]
    lexicon.encode_forms(many[:9000])
    lexicon.add_all(many[5000:10_000], many[5000:10_000])
    lexicon.encode_forms(many[10_000:])
    assert sorted(map(lexicon.folded, lexicon.starting_with("w"))) == sorted(many)
    assert lexicon.shapes[LENGTH, lexicon.find(many[-1])] == len(many[-1])
