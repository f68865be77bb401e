"""The scanner finds the same prose as markdown-it-py, but for the differences in docs/markdown.md."""

import json
import random
import re
from pathlib import Path

from markdown_it import MarkdownIt

from nextword_lsp.text.markdown.blocks import Syntax
from nextword_lsp.text.prose import extract_prose

PARSER = MarkdownIt("commonmark").enable("table")
EXAMPLES = json.loads((Path(__file__).parents[1] / "data/commonmark/examples.json").read_text("utf-8"))
HTML_MARKUP = re.compile(r"(?si)<(pre|script|style|textarea).*?(</\1>|\Z)|<!--.*?-->|<[^>]*>")

# By their numbers in the specification.
MEANT_DIFFERENCES = {
    "open markup counts": [42, 91, 156, 157, 197, 199, 347, 348, 349, 493, 497, 546, 620, 632],
    "links are told by their shape": [
        *[14, 41, 201, 209, 213, 488, 490, 494, 508, 513, 518, 519, 532, 533, 545, 547, 568, 569, 571]
    ],
    "tags are told by their shape": [602, 609, 610, 619, 621, 622, 624, 629],
    "definitions and quoted attributes take one line": [195, 196, 198, 208, 217, 541, 616],
    "HTML blocks hold Markdown": [148, 161, 191],
    "front matter": [96],
    "wiki links": [520, 548, 559, 560, 590],
}


def letters(text):
    return "".join(filter(str.isalpha, text))


def text_of(tokens):
    parts = []
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.type == "text" and not (before and before.markup == "autolink" and before.nesting == 1):
            parts.append(token.content)
        elif token.type == "html_block":
            parts.append(HTML_MARKUP.sub("", token.content))
        elif token.children:
            parts.append(text_of(token.children))
    return "".join(parts)


def agrees(text):
    return letters(extract_prose(text, Syntax.MARKDOWN)) == letters(text_of(PARSER.parse(text)))


def test_the_examples_of_the_specification():
    different = {number for number, text in enumerate(EXAMPLES, 1) if not agrees(text)}
    assert different == {number for numbers in MEANT_DIFFERENCES.values() for number in numbers}


INLINES = ["@", "@ @.", "*@*", "**@ @**", "`@`", "``@ ` @``", "`@\n@`", "[@](@)", '[@](@_(@) "@")', "![@](@)"]
INLINES += [
    "<https://@.org>",
    '<b title="@ > @">@</b>',
    "@ <!-- @\n@ --> @",
    "\\`@",
    "@&amp;@",
    "@ < @",
    "@\n@",
]
LEAVES = [
    "# @ `@`",
    "@\n===",
    "@\n---",
    "***",
    "```@\n@\n\n> @\n~~~\n```",
    "~~~~\n~~~\n@\n~~~~",
    "<!-- @\n\n@ -->",
]
LEAVES += [
    "<pre>\n@\n\n@\n</pre>",
    "<div>\n<p>@</p>\n</div>",
    "| @ | @ |\n|---|:-:|\n| `@` | @ |",
    "[@]: /@ '@'",
]
LEAVES += ["@\n\n    @\n\n     - @", "@\n    @"]
CONTAINERS = [("> ", "> "), ("- ", "  "), ("*   ", "    "), ("1. ", "   "), ("10) ", "    "), ("+  ", "   ")]


def invented_blocks(chance, depth):
    blocks = []
    for _ in range(chance.randint(1, 3)):
        if depth and chance.random() < 0.5:
            marker, indent = chance.choice(CONTAINERS)
            items = [invented_blocks(chance, depth - 1) for _ in range(chance.randint(1, 2))]
            joint = "\n\n" if marker == "> " else chance.choice(["\n", "\n\n"])
            blocks.append(joint.join(marker + item.replace("\n", "\n" + indent) for item in items))
        elif chance.random() < 0.5:
            blocks.append(chance.choice(LEAVES))
        else:
            blocks.append(" ".join(chance.choices(INLINES, k=3)))
    return "\n\n".join(blocks)


def test_generated_documents():
    chance = random.Random(0)
    for _ in range(400):
        text = re.sub("@", lambda _: "".join(chance.choices("bdfghjlmn", k=4)), invented_blocks(chance, 3))
        assert agrees(text), text
