import pytest


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("It failed! Unfortu$0", "Unfortunately"),
        ("She said, “Someth$0", "Something"),
        ("It was due in septem$0", "September"),
        ("It is hosted on githu$0", "GitHub"),
        ("It is hosted on Gith$0", "GitHub"),
        ("DO NOT REMO$0", "REMOVE"),
        ("THANK YOU VERY $0", "MUCH"),
        ("We met. A$0", "And"),
        ("He moved to the United $0", "States"),
        ("We tried NumbaCore and kept NumbaCore. Then numbac$0", "NumbaCore"),
        ("Kettles sang. Kettles boiled. He filled the kettl$0", "kettles"),
        ("# Getting Started Quickly\n\nWe star$0", "started"),
        ("See the Quillhaven lighthouse. We saw the Quillhaven $0", "lighthouse"),
        ("She wasn$0", "wasn't"),
        ("She wasn’$0", "wasn’t"),
        ("That’s odd.\n\nShe wasn$0", "wasn’t"),
        ("She wasn$0\n\nThat’s odd.", "wasn’t"),
        ("A well-kno$0", "known"),
        ("It ended–sudden$0", "suddenly"),
        ("One pin\u0303ata, a pin\u0303ata. The pin\u0303$0", "piñata"),
        ("Η θάλασσα λάμπει. Η θάλασσα κοιμάται. Η θάλ$0", "θάλασσα"),
        ("הספרייה פתוחה. הספרייה סגורה. הספ$0", "הספרייה"),
        ("நூலகம் பெரியது. நூலகம் சிறியது. நூல$0", "நூலகம்"),
    ],
)
def test_offers(writer, text, word):
    assert word in writer.words(text)[:3]


@pytest.mark.parametrize("text", ["$0", "Why not? $0", "It ended. ($0", '"Go home." $0', "One.\n\n- $0"])
def test_sentences_start_with_a_capital(writer, text):
    words = writer.words(text)
    assert words and all(word[0].isupper() for word in words)


@pytest.mark.parametrize(
    "text", ["Fruit, i.e. $0", "Cats vs. $0", "- eggs\n- milk\n- $0", "Use the HTTP API $0"]
)
def test_no_capital_where_no_sentence_starts(writer, text):
    assert sum(word.islower() for word in writer.words(text)) >= 3


def test_an_apostrophe_is_part_of_the_word(writer):
    assert "shouldn" not in writer.words("You shou$0")
    assert writer.offers("You shouldn'$0")[0].replaced == "shouldn'"


def test_the_typed_word_is_not_offered_back(writer):
    assert "table" not in map(str.lower, writer.words("Set the table$0"))
    assert writer.words("Set the table$0")


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("I left becuas$0", "because"),
        ("It is diffrent$0", "different"),
        ("For examplle$0", "example"),
        ("The gobernm$0", "government"),
        ("We saw Quillfeather. Quillfeather waved. Then Quilfea$0", "Quillfeather"),
    ],
)
def test_one_slip_is_forgiven_in_the_list_but_not_in_ghost_text(writer, text, word):
    assert writer.words(text)[0] == word
    assert writer.ghost(text) == ""


def test_slips_need_four_letters_and_a_prefix_that_matches_nothing(writer):
    assert writer.words("A zqe$0") == []
    assert writer.words("I left because$0") == []


def test_accents_need_not_be_typed(writer):
    text = "Try the crème. More crème. Add the crem$0"
    assert writer.words(text)[0] == "crème"
    assert writer.ghost("Ask Zöllix. Tell Zöllix. Then ask Zoll$0") == ""


def test_a_typed_accent_is_meant(writer):
    assert all(word.startswith("ré") for word in writer.words("Send your ré$0"))


def test_the_model_offers_no_profanity_but_spares_neutral_words(writer):
    assert not {"shit", "shitty"} & set(writer.words("Oh shi$0") + writer.words("This is shit$0"))
    for text, word in [
        ("We ass$0", "assume"),
        ("A cockt$0", "cocktail"),
        ("They are transge$0", "transgender"),
    ]:
        assert word in writer.words(text)
