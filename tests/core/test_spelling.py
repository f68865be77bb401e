"""How offered words are written: capitals, apostrophes and accents."""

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
        ("Bottles fell. Bottles broke. He filled the bottl$0", "bottles"),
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
        ("Wir hören das Rufen. Sie rufen laut. Alle rufen uns. Ihr kennt das Rufen. Er mag das $0", "Rufen"),
        ("Bu içerik yeni. O içerik eski. Başka içerik var mı? İçe$0", "İçerik"),
        ("Bu içerik yeni. O içerik eski. İÇE$0", "İÇERİK"),
        ("Bu ışık parlak. O ışık sönük. Iş$0", "Işık"),
        ("Ο κόσμος αλλάζει. Ένας κόσμος μένει. Ο ΚΟΣ$0", "ΚΟΣΜΟΣ"),
        ("오늘 학교에서 만나요. 내일 학교에서 봐요. 지금 학교엣$0", "학교에서"),
        ("오늘 학교에서 만나요. 내일 학교에서 봐요. 지금 학ㄱ$0", "학교에서"),
        ("그 사과를 먹어요. 이 사과를 사요. 저 사고$0", "사과를"),
        ("我们使用Terraform部署。他们也用Terraform。学习Terraf$0", "Terraform"),
        ("Voici l'alouette. Je vois l'alouette. Une aloue$0", "alouette"),
        ("It was Quillon's hat and Quillon's coat. We met Quill$0", "Quillon"),
        ("We met Quillon. We like Quillon. It is Quillon’$0", "Quillon’s"),
        ("We use Zorb.js here. Zorb.js is small. Try Zor$0", "Zorb.js"),
        ("We use Zorb.js here. Zorb.js is small. Try Zorb.$0", "Zorb.js"),
        ("We use Zorb.js here. Zorb.js is small. Try Zorb.j$0", "Zorb.js"),
        ("The QRX7b gene and the QRX7b test. We saw QRX7$0", "QRX7b"),
        ("She has an Ipho$0", "iPhone"),
        ("See you on wednesday$0", "Wednesday"),
    ],
)
def test_offers(writer, text, word):
    assert word in writer.words(text)[:3]


@pytest.mark.parametrize("text", ["$0", "Why not? $0", "It ended. ($0", '"Go home." $0', "One.\n\n- $0"])
def test_sentences_start_with_a_capital(writer, text):
    words = writer.words(text)
    assert words and all(word[0].isupper() for word in words)


@pytest.mark.parametrize(
    "text", ["Fruit, i.e. $0", "Fruit, e.g. $0", "- eggs\n- milk\n- $0", "Use the HTTP API $0"]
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
def test_one_typo_is_forgiven_in_the_list_but_not_in_ghost_text(writer, text, word):
    assert writer.words(text)[0] == word
    assert writer.ghost(text) == ""


@pytest.mark.both_speeds
def test_accents_need_not_be_typed(writer):
    text = "Try the crème. More crème. Add the crem$0"
    assert writer.words(text)[0] == "crème"
    assert writer.ghost("Ask Zöllix. Tell Zöllix. Then ask Zoll$0") == ""


def test_a_typed_accent_is_meant(writer):
    text = "Un rémoulage, un remontage. Le rémoulage, le remontage. Ce {}$0"
    assert "remontage" in writer.words(text.format("remo"))
    assert writer.words(text.format("rémo")) == ["rémoulage"]


def test_the_model_offers_no_profanity_but_spares_neutral_words(writer):
    assert not {"shit", "shitty"} & set(writer.words("Oh shi$0") + writer.words("This is shit$0"))
    for text, word in [
        ("We ass$0", "assume"),
        ("A cockt$0", "cocktail"),
        ("They are transge$0", "transgender"),
    ]:
        assert word in writer.words(text)


def test_a_term_is_offered_only_once_it_is_used_again(writer):
    assert "QRX7b" not in writer.words("The QRX7b gene. We saw QRX$0")


@pytest.mark.both_speeds
@pytest.mark.parametrize("typed", ["thursd", "zorbsq", "Zorbsq", "zorbSQ"])
def test_ghost_text_leaves_no_name_misspelled(writer, typed):
    text = f"We like ZorbSQLite. We back up ZorbSQLite. We moved on {typed}$0"
    assert writer.words(text)[0] in ("Thursday", "ZorbSQLite")
    assert writer.ghost(text) == ""


def test_the_writers_abbreviations_end_no_sentence(writer):
    text = "Wir nehmen ggf. den Zug. Sie kommt ggf. mit uns. Das ist gut. Wir gehen {}. $0"
    assert "den" in writer.words(text.format("ggf"))
    assert "Wir" in writer.words(text.format("gut"))


def test_a_word_in_capitals_keeps_them_after_a_mark(writer):
    assert writer.words("Status: NOT READY\n\n" * 5 + "Status: N$0")[0] == "NOT"


@pytest.mark.parametrize(
    ("name", "sentence"), [("Ysa", "A dog barks at Ysa.\n\n"), ("Ysmerelda", ""), ("London", "")]
)
def test_lines_in_capitals_do_not_put_a_name_in_capitals(writer, name, sentence):
    script = sentence + f"{name.upper()}\nWait for me.\n\n" * 5
    assert name in writer.words(f"{script}A cart rolls towards {name[:2]}$0")


def test_a_word_in_capitals_keeps_the_writers_spelling(writer):
    assert writer.words("EXT. THEATRE DOOR\n\nRain.\n\nEXT. THEA$0")[0] == "THEATRE"
