"""The scanner, without a model. In these texts, $0 marks the cursor."""

import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from support import end_of

from nextword_lsp.learning.document import Document
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.rows import RowReader
from nextword_lsp.text import prose
from nextword_lsp.text.buffer import Buffer, Place
from nextword_lsp.text.markdown.blocks import Syntax
from nextword_lsp.text.prose import (
    LINE_END,
    extract_prose,
    initial_state,
    read_lines,
    read_prose,
    split_prose,
)
from nextword_lsp.text.tokens import BOUNDARY, CODE_MARK, ITEM, split_chunk


def look_at(text, syntax=Syntax.MARKDOWN):
    """Returns the prose above the cursor's line, that line, and the cursor's column and split."""
    *above, start = LINE_END.split(text.partition("$0")[0])
    line = start + LINE_END.split(text.partition("$0")[2])[0]
    state, lines = initial_state(syntax), []
    for earlier in above:
        words, _, state = read_prose(earlier, state)
        lines.append(words)
    return " ".join(lines), line, len(start), split_prose(line, len(start), state)


def split(text):
    return look_at(text)[-1]


def cursor(text, syntax=Syntax.MARKDOWN):
    found = Document(text.replace("$0", ""), syntax, Lexicon()).cursor_at(
        end_of(text.partition("$0")[0]), None
    )
    return found if found and found.takes_word else None


def context(text, syntax=Syntax.MARKDOWN):
    """Returns the tokens from the start of the block to the cursor, or None if no word can be offered."""
    above, _, _, found = look_at(text, syntax)
    if not cursor(text, syntax):
        return None
    tokens = [token for chunk in f"{above} {found.before}".split() for token in split_chunk(chunk)]
    return re.split(f"{BOUNDARY}|{ITEM}", " ".join(tokens))[-1].strip(" “")


def learned(text):
    return [token for chunk in extract_prose(text, Syntax.MARKDOWN).split() for token in split_chunk(chunk)]


@pytest.mark.parametrize(
    "text",
    [
        "Thank you very $0",
        "*Thank* _you_ ~~very~~ $0",
        "Thank ***you very*** $0",
        "Thank you very **$0**",
        "Thank ==you== very $0",
        "Thank you\nvery\n$0",
        "Thank you  \nvery $0",
        "Thank you\\\nvery $0",
        "> > Thank\n> > you very $0",
        "> Thank\nyou very $0",
        "1. Thank you\n   very $0",
        "* [x] Thank you very $0",
        "- [?] Thank you very $0",
        "- a\n  - b\n      - Thank you very $0",
        "- a\n\t- b\n\t\t- Thank you very $0",
        "- a\n\n    Thank you very $0",
        "### Thank you very $0",
        "[Thank you](a_(b).md 'Title') very $0",
        "[Thank you](\nhttps://example.org) very $0",
        "[Thank you][1] very[^2] $0",
        "Thank [@a; @b] you [see @c, p. 3] very [1, 2] $0",
        "Thank you\\cite{a} very<sup>1</sup> $0",
        "Thank you^[Only once, in [May](a).] very $0",
        "We left.^[Thank you very $0] So.",
        "We left.^[Thank you very $0",
        "[Thank you]{.smallcaps} very{: .a} $0",
        "Thank <em>you</em> very <!-- hm --> $0",
        "Thank you %%hm%% very {/* hm */} $0",
        "Thank&nbsp;you<br>very $0",
        "| a | b |\n|:--|--:|\n| c | Thank you very $0 |",
        "a | b\n--|--\nc | d\nThank you very $0 | e",
        "[^1]: Thank you very $0",
        "[^1]: A note.\n\n    Thank you very $0",
        "Term\n:     Thank you very $0",
        "Term\n: Thank you very $0",
        # HTML and MDX
        "<ul><li>One</li><li>Thank you very $0",
        "<p>One</p><p>Thank you very $0</p>",
        '<Tabs>\n  <TabItem label="One">\n\n    Thank you very $0\n\n  </TabItem>\n</Tabs>',
        '<Card\n  onClick={() => go("a > b")}\n>\n\n    Thank you very $0',
        "<Tabs>\n<Tab>\nOne\n</Tab>\n<Tab>\n\n    - a\n\n        Thank you very $0",
        "<details>\n    <summary>Thank you very $0",
        "import A from 'a'\nThank you very $0",
        # MyST
        "```{note}\nThank you very $0\n```",
        "```{admonition} Thank you very $0\n```",
        "````{tab-item} One\n:sync: a\n```py\nb\n```\nThank you very $0\n````",
        "```{figure} heron.png\n---\nalt: A heron\n---\nThank you very $0\n```",
        ":::{figure} heron.png\n:align: center\n\nThank you very $0\n:::",
        "(target)=\nThank you very $0",
        # MkDocs
        '!!! note "Title"\n\n    Thank you very $0',
        "!!! note\n    Thank you very $0",
        '???+ tip inline end "Thank you very $0"',
        '=== "Thank you very $0',
        '=== "One"\n\n    !!! note\n\n        Thank you very $0',
        "/// details | Thank you very $0",
        # Obsidian
        "> [!NOTE]\n> Thank you very $0",
        "> [!tip]- Thank you very $0",
        "> [!tip] Packing list\n> Thank you very $0",
        "```ad-note\nThank you very $0\n```",
        "%% a\n\nb %% Thank you very $0",
        # Quarto, Docusaurus, Jekyll and Hugo
        "::: {.callout-note}\nThank you very $0\n:::",
        '::: {.callout-note title="Thank you very $0"}',
        ":::tip Thank you very $0",
        ":::tip[Thank you very $0]",
        "{{< note >}}\nThank you very $0\n{{< /note >}}",
        "{% if a %}\nThank you very $0\n{% endif %}",
        # CriticMarkup
        "{++Thank you very $0++}",
        "Thank {--them--}{++you++} {==very==}{>>really?<<} $0",
        "Thank {~~them~>you very $0~~}",
    ],
)
def test_markup_does_not_break_the_context(text):
    assert context(text) == "Thank you very"


CLOSED_BLOCKS = [
    "````\n```\nzorb\n````",
    "~~~\n```\nzorb\n~~~",
    "```md\n> ```\n> zorb\n```",
    "- item\n\n  ```\n  zorb\n  ```\n",
    "- ```sh\n  zorb\n```",
    "> ```\n> zorb\n",
    "---\ntitle: zorb\n---",
    "\ufeff---\r\nzorb: 1\r\n---\r",
    "+++\ntitle = 'zorb'\n+++",
    '{\n  "title": "zorb"\n}',
    "$$\na\n\nzorb\n$$",
    "So $$\nzorb\n$$\n",
    "$$ a =\n- zorb\n$$ {#eq-a}\n",
    "\\[\na\n\nzorb\n\\]",
    "\\begin{align*}\na\n\nzorb\n\\end{align*}",
    "<!--\na\n\nzorb\n-->",
    "%%\nFirst zorb.\n\nSecond zorb.\n%%",
    "{/*\na\n\nzorb\n*/}",
    '<div class="a"><pre>\na\n\nzorb\n</pre></div>\n',
    "<STYLE>\na\n\nzorb\n</style>",
    '<svg width="1">\n\nzorb\n</svg>',
    "import zorb from './zorb.js';\nimport {\n  zorb,\n} from 'a'\n",
    "export const a = {\n  b: zorb,\n\n  c: zorb,\n};\n",
    "{% highlight ruby %}\na\n\nzorb\n{% endhighlight %}",
    "{%- comment -%}\na\n\nzorb\n{%- endcomment -%}",
    "{{< highlight go >}}\na\n\nzorb\n{{< /highlight >}}",
    "{{< math >}}\nzorb\n{{< /math >}}",
    '{{< code file="zorb" >}}\n',
    "{::comment}\nzorb\n\nzorb\n{:/comment}",
    "::: mermaid\nzorb\n:::",
    "{items.map((item) => (\n  zorb\n))}\n",
    '<img alt="A\nzorb and a zorb"\nsrc="a">\n',
    '{{< figure\n  src="zorb"\n>}}\n',
    "```{r}\n#| label: zorb\nzorb\n```",
    "```{code-cell} python\nzorb\n```",
    ":::{code-block} python\na\n\nzorb\n:::",
    "```{note}\n:class: zorb\n```\n```\nzorb\n```",
    '% zorb\n*[HTML]: zorb\n--8<-- "zorb"\n[zorb]: zorb "zorb"',
    "A block. ^zorb\n",
    "Run {zorb}`zorb` or `a`{.zorb}, <kbd>zorb</kbd> and \\[ zorb \\].\n",
]


@pytest.mark.parametrize("block", CLOSED_BLOCKS)
def test_code_is_not_learned_and_prose_resumes_after_it(block):
    assert "zorb" not in learned(block)
    assert context(f"{block}\nThank you very $0") == "Thank you very"


STRAYS = [
    "`",
    "``",
    "```a",
    "$",
    "$a",
    "$$",
    "$$a",
    "($$$)",
    "<code>",
    "<pre>",
    "<script>",
    '<svg a="1" />',
    "<a",
]
STRAYS += ["<!--", "%%", "{{", "{%", "{% highlight a %}", "{/*", "{--", "{~~", "{>>", "[[", "](", "^[", "\\["]


@pytest.mark.parametrize("stray", STRAYS)
@pytest.mark.parametrize(
    "text",
    ["Use {} here.\n\n{}", "Use {}\n# {}", "- Use {}\n- {}", "# Use {}\n{}", "| {} |\n| {}", "Use {}\n> {}"],
)
def test_what_is_left_open_in_passing_ends_with_its_block(text, stray):
    assert context(text.format(stray, "Thank you very $0")) == "Thank you very"


@pytest.mark.parametrize("opener", ["```sh", "$$", "<!--", "%%", "<pre>", "{% highlight a %}", "\\["])
def test_a_block_that_is_left_open_ends_with_its_container(opener):
    assert context(f"{opener}\nls\n\nThank you very $0") is None
    assert context(f"- step\n  {opener}\n  ls\n\nThank you very $0") == "Thank you very"
    assert context(f"- {opener}\n  ls\n- Thank you very $0") == "Thank you very"
    assert context(f"> {opener}\n> ls\n\nThank you very $0") == "Thank you very"
    assert context(f"!!! note\n    {opener}\n    ls\n\nThank you very $0") == "Thank you very"


@pytest.mark.parametrize(
    "above",
    [
        "---\n\nA rule came first, then this.\n\n",
        "---\ntitle: Never closed\n\n",
        "Title\n---\n",
        "Both ``a ` b`` and `c`. ",
        "From $3 to $40, or 5$. ",
        "It is cheap ($$), or dear ($$$). ",
        "$$ is the price.\n\n",
        "<code> is a tag.\n\n",
        "Set $HOME or $name, and use { there. ",
        "If a < b or c > d. ",
        "It stops when i<n, as planned. ",
        "It stops when i<n and no sooner. ",
        "It stops when i<n\n",
        "It is 100%% sure. ",
        "A \\` tick, and I don`t mind. ",
        "He wrote \\[sic\\] there. ",
        "\\[sic\\] is Latin. ",
        "The rules on\nimport duties from 'abroad' changed. ",
        "import duties from abroad changed. ",
        "export controls changed. ",
        "[Later]: we went home. ",
    ],
)
def test_what_only_looks_like_markup_silences_nothing(above):
    assert context(above + "Thank you very $0").endswith("Thank you very")


@pytest.mark.parametrize(
    "text",
    [
        "```py\nimpo$0\n```",
        "```pyth$0",
        "```{no$0",
        "1. Run:\n   ```\n   the oth$0",
        "> ~~~\n> the oth$0",
        "One.\n\n\tthe oth$0",
        "- a\n\n        the oth$0",
        "<Note>\nHello.\n</Note>\n\nRun this:\n\n    the oth$0",
        '<img src="a">\n\n    the oth$0',
        "Use `a long\nname of the oth$0",
        "So $a + bet$0",
        "So $2 + bet$0$ holds",
        "---\ntitle: the oth$0",
        "\ufeff+++\r\ntitle = the oth$0\r\n+++",
        "<div cla$0>",
        "An <img sr$0",
        '<img src="a"\n  alt="the oth$0',
        'See <a\n  href="x" tit$0',
        "See <https://exam$0>",
        "![A cat](images/the$0)",
        "[text][ref$0]",
        "[ref]: the$0",
        "A note[^fir$0]",
        "{{ page.tit$0 }}",
        "# Birds {#sec-intr$0",
        "> [!no$0",
        "!!! no$0",
        ":::no$0",
        ":::{figure} heron.png\n:align: cen$0\n:::",
        "export const meta = {\n  title: 'Birds',\n  auth$0\n};",
        "We {--the oth$0--}",
        "1.$0",
        "#$0",
        "- [$0",
    ],
)
def test_outside_prose_there_is_no_split(text):
    assert split(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "See https://example.org/$0",
        "Write to ann@exam$0",
        "In ./mod$0",
        "Pass --verb$0",
        "Call get_val$0",
        "Use `the oth$0` here",
        "I do$0n't know.",
        "Version 2$0",
    ],
)
def test_no_word_is_offered_within_other_things(text):
    assert cursor(text) is None


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("Now read `buck$0`", "`buck"),
        ("Now read `$0`", "`"),
        ("Use ``a ` the oth$0", "``a ` the oth"),
        ("See [[Raft Con$0]]", "[[Raft Con"),
        ("- ![[$0", "[["),
        ("Ask @mar$0", "@mar"),
        ("As shown [@a; @okaf$0]", "@okaf"),
        ("As shown [@$0", "@"),
        ("#follo$0", "#follo"),
        ("Call the bank #$0", "#"),
        ("We like C#$0", ""),
        ("Write to ann@exam$0", ""),
        ("Read `a`$0", ""),
        ("Ask @mar $0", ""),
    ],
)
def test_terms(text, term):
    assert split(text).term == term


@pytest.mark.parametrize(
    "aside", ["[^1]", "[@smith2020]", "[see @a]", "[3]", "{.a}", "^[In May.]", "<!-- a -->"]
)
def test_nothing_is_glued_to_an_aside(aside):
    assert cursor(f"Thank you very {aside}$0").needs_space
    assert cursor(f"Thank you very{aside}$0").needs_space
    assert {"very", "much"} <= set(learned(f"very{aside}much"))


def test_cells_and_items_part_words():
    text = "<table><tr><td>Zorbal</td><td>Quindle</td></tr></table><dt>One</dt><dd>Two<Icon/>Three"
    assert [token for token in learned(text) if token.isalpha()] == [
        "Zorbal",
        "Quindle",
        "One",
        "Two",
        "Three",
    ]


def test_an_inline_footnote_is_learned_and_ends_no_sentence():
    assert learned("We ran^[Only once.] it")[1:] == ["We", "ran", "(", BOUNDARY, "Only", "once", ")", "it"]


def test_an_image_ends_no_sentence():
    assert context("Thank ![you](a.png) very $0") == "Thank you very"


@pytest.mark.parametrize(
    "above", ["Thanks\n\n", "Thanks\n- ", "# Thanks\n", "> [!tip] Thanks\n> ", "import A from 'a'\n\n"]
)
def test_a_new_block_starts_a_new_context(above):
    assert context(above + "$0") == ""


@pytest.mark.parametrize(
    ("text", "verbatim"),
    [
        ("\ufeff## A *b*", "## A *b*"),
        ("- [x] `a` [[b|c]] [@d] @e #f[^1] \\* &amp;", "- [x] `a` [[b|c]] [@d] @e #f[^1] \\* &amp;"),
        ("See [a](b) and ![c][d].", "See [a]¤ and ![c]¤."),
        ("A <b><i>c</i></b> $x$ {{ d }} <!-- e --> f", "A ¤c¤ ¤ ¤ ¤ f"),
        ("a\n  \n```\nb\n\n```", "a\n\n¤\n¤\n¤\n¤"),
        ("---\na: b\n---", "¤\n¤\n¤"),
    ],
)
def test_lines_as_written(text, verbatim):
    lines = [reading.verbatim for reading in read_lines(text, Syntax.MARKDOWN)]
    assert "\n".join(lines) == verbatim.replace("¤", CODE_MARK)


def test_a_line_with_nothing_cut_is_not_copied():
    for line in ("Only words here.", "- With `code` in it"):
        assert read_prose(line, initial_state(Syntax.MARKDOWN)).verbatim is line


def test_the_line_as_written_on_either_side_of_the_cursor():
    found = split("- [a](b) `c$0d` <e> f")
    assert (found.verbatim_before, found.verbatim_after) == (f"- [a]{CODE_MARK} `c", f"d` {CODE_MARK} f")


def test_plain_text_has_no_indented_code():
    assert context("One.\n\n    Thank you very $0", Syntax.PLAIN) == "Thank you very"


def test_commit_messages_are_silent_in_comments_and_the_diff():
    assert context("Thank you very $0\n# On branch main", Syntax.COMMIT) == "Thank you very"
    assert context("Fix\n# On the oth$0", Syntax.COMMIT) is None
    assert context("# ------------------------ >8 ---\nthe oth$0", Syntax.COMMIT) is None


FRAGMENTS = [
    "a ",
    "word",
    "Password",
    "\n",
    "\n\n",
    "- ",
    "1. ",
    "> ",
    "  ",
    "\t",
    "import ",
    "<b>",
    "\ufeff",
]
FRAGMENTS += [*'`$[]()<>{}|:#@^!\\%*_"=.', "```", "---", "$$", "<!--", "{note}", "\ud800", "密码", "](", "^["]
texts = st.lists(st.sampled_from(FRAGMENTS), max_size=20).map("".join)


@given(text=texts, syntax=st.sampled_from(Syntax))
def test_the_short_cuts_change_no_reading(text, syntax):
    state = initial_state(syntax)
    for line in text.split("\n"):
        reading = read_prose(line, state)
        assert reading == prose._read(line, state, True)
        for column in range(len(line) + 1):
            found = split_prose(line, column, state)
            assert found is None or found.before
        state = reading.after


@given(text=texts)
def test_outside_a_raw_block_a_heading_ends_all_that_came_before(text):
    *_, last = read_lines(text, Syntax.MARKDOWN)
    if not last.after.block.raw and "{note}" not in text:
        *_, ended = read_lines(f"{text}\n\n# Heading\n", Syntax.MARKDOWN)
        *_, fresh = read_lines("# Heading\n", Syntax.MARKDOWN)
        assert ended.after == fresh.after


@pytest.mark.parametrize(
    "text",
    [
        "- #+BEGIN_SRC python\n  zorb = 1\n\n  zorb\n  #+END_SRC",
        "- a\n\t- #+begin_query\n\t  zorb\n\t  #+end_query",
        "#+BEGIN_COMMENT\nzorb\n#+END_COMMENT",
        "- a\n  :LOGBOOK:\n  CLOCK: zorb\n  :END:",
        "- a\n  zorb-key:: zorb\n- zorb:: true",
        "<%*\nconst zorb = 1;\n\nzorb\n-%>",
        "A <%* zorb %> b <%+ zorb %> c <%- zorb -%> d <%_ zorb _%>",
        "A <%*\nzorb\n\nzorb %>",
        "A %% zorb\n\n# zorb\n\n- zorb %%",
        "- A <!-- zorb\n- zorb\n\n```\nzorb -->",
        '---\nsummary: "It is long and\nwill wrap, zorb."\nname: zorb\n---',
        "A \\href{zorb}{b} \\cite{zorb} \\ref{zorb}",
    ],
)
def test_outliners_templates_and_closed_comments_hold_no_prose(text):
    for reading in read_lines(text, Syntax.MARKDOWN):
        assert "zorb" not in reading.prose
    assert "Ysmerelda" in extract_prose(f"{text}\n\nYsmerelda", Syntax.MARKDOWN)


@pytest.mark.parametrize(
    "text",
    [
        "- #+BEGIN_NOTE\n  Thank you very $0\n  #+END_NOTE",
        "- a\n  collapsed:: true\n  Thank you very $0",
        "A claim.\\footnote{Thank you very $0}",
        "A claim.\\footnote{Thank \\emph{you} very $0",
        "Thank you\\footnote{See \\emph{this}.} very $0",
        "Thank \\textbf{you \\emph{very $0}}",
        "Thank \\textcolor{red}{you very $0}",
        "\\section*{Thank you very $0}",
        "\\begin{quote}\nThank you very $0\n\\end{quote}",
    ],
)
def test_the_prose_in_outliners_and_latex(text):
    assert context(text) == "Thank you very"


@pytest.mark.parametrize(
    "text", ["A %% b\n\nYsmerelda", "---\n\nWe met Ysmerelda, once.\n\n---", "---\na: b\nOh, Ysmerelda came."]
)
def test_what_is_never_closed_or_only_ruled_off_is_prose(text):
    assert "Ysmerelda" in extract_prose(text, Syntax.MARKDOWN)


FRAGMENTS = [
    "a %% b",
    "c %%",
    "",
    "We met, once.",
    "---",
    "k: v",
    "a <!--",
    "-->",
    "- d",
    "the password",
    "is x",
]
SOME_LINES = st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=8)


@example(["a %% b", "", "c", "d"], [(3, 3, ["c %%"])])
@example(["a %% b", "", "c", "c %%"], [(3, 3, ["d"])])
@given(SOME_LINES, st.lists(st.tuples(st.integers(0, 20), st.integers(0, 20), SOME_LINES), max_size=4))
def test_an_edited_document_reads_as_a_fresh_one(lines, edits):
    buffer = Buffer("\n".join(lines), len)
    reader = RowReader(buffer, initial_state(Syntax.MARKDOWN), lambda row: None)
    reader.read_on()
    for first, last, added in edits:
        first, last = sorted([first % len(lines), last % len(lines)])
        reader.note(buffer.replace(Place(first, 0), Place(last, len(lines[last])), "\n".join(added)))
        lines[first : last + 1] = added
        reader.catch_up()
        reader.read_on()
        fresh = read_lines("\n".join(lines), Syntax.MARKDOWN)
        assert [row.verbatim for row in buffer.rows] == [reading.verbatim for reading in fresh]
