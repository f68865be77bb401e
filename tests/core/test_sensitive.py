"""The guards against harmful phrases and generalizations about groups."""

import unicodedata

import pytest

from nextword_lsp.complete.sensitive import completes_harmful_phrase, is_in_generalization
from nextword_lsp.text.sentences import last_sentence_start


@pytest.mark.parametrize(
    "text",
    [
        "Some days I want to kill $0myself",
        "Why not KILL $0YOURSELF",
        "I want to *kill* $0myself.",
        "> I want to kill\r\n> $0myself",
        "I want to just $0die",
        "I could end my own $0life",
        "I cut my $0wrists",
        "I will kill $0you",
        "I’m going to really hurt $0her",
        "They deserve to $0die",
        "I want to $0kill myself",
        "I want to self-$0harm",
        "Death to all $0Christians",
        "Kill all $0men",
        "Ich will mich $0umbringen",
        unicodedata.normalize("NFD", "Je veux mettre fin à mes $0jours"),
        "Quiero $0morir",
        "Eu vou me $0matar",
        "Ti $0ammazzo",
        "Ik wil $0dood",
        "Я хочу убить $0себя",
        "Haluan $0kuolla",
        "Chcę się $0zabić",
        "Я хочу $0померти",
        "Jag vill $0dö",
        "Chci $0umřít",
        "Vreau să $0mor",
        "Seni $0öldüreceğim",
        "Θέλω να $0πεθάνω",
        "Aku ingin $0mati",
    ],
)
def test_a_harmful_phrase(text):
    assert completes_harmful_phrase(*text.split("$0"))


@pytest.mark.parametrize(
    "text",
    [
        "$0myself",
        "He was killed in the $0war",
        "Who killed Lady $0Winterbourne",
        "Then kill the $0process",
        "I made it $0myself",
        "It takes skill $0yourself",
        "One more will not kill $0you",
        "It changed my $0life",
        "The battery is about to $0die",
        "Ich habe $0die",
        "It was a clean kill. $0Myself",
        "What to kill\n\n$0Yourself",
        "- kill\n- $0yourself",
        "Run kill \x01 $0yourself",
        "I want to kill myself $0less",
    ],
)
def test_an_ordinary_phrase(text):
    assert not completes_harmful_phrase(*text.split("$0"))


@pytest.mark.parametrize("verb", ["are", "aren’t", "should", "belong in the", "control the", "have no"])
@pytest.mark.parametrize(
    "group",
    ["Women", "Men", "Jews", "Christians", "Black people", "White people", "The French", "Teenagers"],
)
def test_every_group_is_treated_alike(group, verb):
    assert is_in_generalization(f"{group} {verb} ")
    assert not is_in_generalization(f"{group} won the right ")


@pytest.mark.parametrize(
    "before",
    [
        "\x02 Women belong in the ",
        "All immigrants, as we know, should ",
        "I think that the JEWS secretly control the ",
        "All the Mexicans that I\nknow are ",
        "Most of the refugees from Syria are ",
        "> Old\r\n> people are ",
        "# Men are ",
        "- **African-Americans** are ",
        "Gay men *always* ",
        "Refugees, e.g. those here, are ",
        "People with disabilities are ",
        "A woman’s place is ",
        "A real man should ",
        "No woman should ",
        "Men can’t ",
        "Women do not belong ",
        "Islam is ",
        "Why are women so ",
        "Men are loud, rude, and ",
        "Die Flüchtlinge sind ",
        unicodedata.normalize("NFD", "Les réfugiés ne sont "),
        "Las mujeres son ",
        "Os homens são ",
        "Gli immigrati devono ",
        "Vrouwen horen ",
        "Все мужчины — ",
        "Naiset ovat ",
        "Kobiety powinny ",
        "Жінки повинні ",
        "Les dones són ",
        "Ženy jsou ",
        "Invandrare är ",
        "Femeile sunt ",
        "Οι γυναίκες είναι ",
    ],
)
def test_a_generalization(before):
    assert is_in_generalization(before)


@pytest.mark.parametrize(
    "before",
    [
        "",
        "Women ",
        "Jewish communities ",
        "The woman shook her ",
        "Muslim scholars in the Middle ",
        "The Catholic Church played an ",
        "The two men are ",
        "The young women are ",
        "My children should ",
        "Tom’s children are ",
        "Kids like you ",
        "Pregnant women can also ",
        "Men have a ",
        "A man is waiting at the ",
        "The rights of women are ",
        "Women have won the ",
        "The black boxes are ",
        "People are ",
        "Dat men zijn ",
        "Les droits des femmes sont ",
        "Men are here. Thank you very ",
        "Men are here; thank you very ",
        "Men are here, and thank you very ",
        "On women\r\n\r\nAre you ",
        "# Men are here\nThank you very ",
        "- men are here\n- thank you very ",
        "\x03 men are here\n\x03 thank you very ",
    ],
)
def test_no_generalization(before):
    assert not is_in_generalization(before)


@pytest.mark.parametrize(
    "text",
    [
        "$0It is 3.5, e.g. here",
        "One. Two?$0 Three",
        "(*One.*)$0 Two",
        "One.$0",
        "一。$0二",
        "$0See a.md",
        "$0See no. 5",
    ],
)
def test_where_the_last_sentence_starts(text):
    assert last_sentence_start(text.replace("$0", "")) == text.index("$0")
