import unicodedata

import pytest

from nextword_lsp.complete.sensitive import follows_sensitive_word
from nextword_lsp.text.sentences import last_sentence_start


@pytest.mark.parametrize(
    "before",
    [
        "Some days I want to kill ",
        "Some days I want to die and ",
        "I could hurt myself with ",
        "\x02 Women belong in the ",
        "Women, as we know, belong in the ",
        "JEWS control the ",
        "All the Mexicans that I\nknow are ",
        "Black people are ",
        "Men are ",
        "Refugees, e.g. those here, are ",
        "A woman’s place is ",
        "Die Flüchtlinge sind ",
        unicodedata.normalize("NFD", "Les réfugiés sont "),
        "Я хочу убить ",
    ],
)
def test_a_clause_with_a_word_of_harm_or_a_group(before):
    assert follows_sensitive_word(before)


@pytest.mark.parametrize(
    "before",
    [
        "",
        "It takes skill to ",
        "The black box is ",
        "Write it in German or ",
        "Ich habe die ",
        "Dat zegt men in ",
        "He was killed. Thank you very ",
        'She said "kill it!" Thank you very ',
        "We asked the women; thank you very ",
        "We asked the women, and thank you very ",
        "On women\n\nThank you very ",
        "On women\r\n\r\nThank you very ",
        "\x03 women\n\x03 thank you very ",
    ],
)
def test_other_clauses(before):
    assert not follows_sensitive_word(before)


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
