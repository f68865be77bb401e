import pytest

from nextword_lsp.text.blocks import Syntax


@pytest.mark.parametrize(
    "text",
    [
        "Thank you very $0",
        "*Thank* _you_ ~~very~~ $0",
        "Thank ***you very*** $0",
        "Thank you very **$0**",
        "Thank you\nvery\n$0",
        "Thank you  \nvery $0",
        "> > Thank\n> > you very $0",
        "1. Thank you\n   very $0",
        "* [x] Thank you very $0",
        "- a\n  - b\n      - Thank you very $0",
        "- a\n\n    Thank you very $0",
        "### Thank you very $0",
        "[Thank you](a_(b).md 'Title') very $0",
        "[Thank you][1] very[^2] $0",
        "Thank <em>you</em> very <!-- hm --> $0",
        "Thank&nbsp;you very $0",
        "| a | b |\n|:--|--:|\n| c | Thank you very $0 |",
        "[^1]: Thank you very $0",
        '!!! note "Title"\n\n    Thank you very $0',
        "> [!NOTE]\n> Thank you very $0",
    ],
)
def test_markup_does_not_break_the_context(writer, text):
    assert writer.words(text)[0] == "much"


@pytest.mark.parametrize(
    "above",
    [
        "````\n```\n````\n",
        "~~~\n```\n~~~\n",
        "- item\n\n  ```\n  code\n  ```\n\n",
        "> ```\n> code\n\n",
        "---\ntitle: a\n---\n",
        "+++\ntitle = 'a'\n+++\n",
        "---\n\nA rule came first, then this.\n\n",
        "Title\n---\n",
        "$$\na\n\nb\n$$\n",
        "<!--\na\n\nb\n-->\n",
        "A stray ` tick.\n\n",
        "Both ``a ` b`` and `c`. ",
        "From $3 to $40, or 5$. ",
        "Set $HOME or $name, and use { there. ",
        "If a < b or c > d. ",
        "A \\` tick. ",
        "\ufeff---\r\na: 1\r\n---\r\n",
    ],
)
def test_prose_resumes(writer, above):
    assert writer.words(above + "Thank you very $0")[0] == "much"


@pytest.mark.parametrize(
    "text",
    [
        "```py\nimpo$0\n```",
        "```pyth$0",
        "````\n```\nthe oth$0",
        "1. Run:\n   ```\n   the oth$0",
        "> ~~~\n> the oth$0",
        "One.\n\n\tthe oth$0",
        "- a\n\n        the oth$0",
        "Use `the oth$0` here",
        "Use ``a ` the oth$0",
        "Use `a long\nname of the oth$0",
        "So $a + bet$0",
        "So $2 + bet$0$ holds",
        "$$\na\n\nthe oth$0\n$$",
        "---\ntitle: the oth$0",
        "\ufeff+++\r\ntitle = the oth$0\r\n+++",
        "<div cla$0>",
        '<img src="a"\n  alt="the oth$0',
        "<!-- a\n\nthe oth$0 -->",
        "<script>\n\nthe oth$0",
        "See <https://exam$0>",
        "See www.exam$0",
        "See https://example.org/$0",
        "Write to ann@exam$0",
        "In src/mod$0",
        "In ./mod$0",
        "Pass --verb$0",
        "Call get_val$0",
        "Tag #proj$0",
        "Hello @$0",
        "![A cat](images/the$0)",
        "[text][ref$0]",
        "[ref]: the$0",
        "A note[^fir$0]",
        "[[The oth$0",
        "{{ page.tit$0 }}",
        "It was the$0atre.",
        "I do$0n't know.",
        "I don$0't know.",
        "Version 2$0",
        "1.$0",
        "##$0",
    ],
)
def test_silence(writer, text):
    assert (writer.words(text), writer.ghost(text)) == ([], "")


def test_a_new_block_starts_a_new_context(writer):
    for text in ("Thank you very\n\n$0", "Thank you very\n- $0", "# Thank you very\n$0"):
        assert "much" not in map(str.lower, writer.words(text))


def test_punctuation_gets_a_space_before_the_next_word(writer):
    assert {offer.inserted[0] for offer in writer.offers("It rained,$0")} == {" "}
    assert all(offer.inserted == offer.word for offer in writer.offers("It rained ($0"))


def test_plain_text_has_no_indented_code(writer):
    assert writer.words("One.\n\n    Thank you very $0", syntax=Syntax.PLAIN)[0] == "much"


def test_commit_messages_are_silent_in_comments_and_the_diff(writer):
    assert writer.words("Thank you very $0\n# On branch main", syntax=Syntax.COMMIT)[0] == "much"
    assert writer.words("Fix\n# On the oth$0", syntax=Syntax.COMMIT) == []
    assert writer.words("# ------------------------ >8 ---\nthe oth$0", syntax=Syntax.COMMIT) == []
