"""The table of leaf blocks in Markdown and its dialects, which `blocks.py` matches each line against.

To support a new kind of block, add a row to `LEAVES`.
"""

from enum import StrEnum
from string import ascii_letters
from typing import NamedTuple


class Kind(StrEnum):
    """The kind of a line."""

    TOP = "top"  # Not a real line: it stands above the first one.
    BLANK = "blank"
    PARAGRAPH = "paragraph"  # The first line of a paragraph.
    WRAPPED = "wrapped"  # Any later line of a paragraph.
    ITEM = "item"  # The first line of a list item.
    ROW = "row"  # A row of a table.
    HEADING = "heading"
    UNDERLINE = "underline"  # A setext underline, which makes the line above it a heading.
    RULE = "rule"
    TITLE = "title"  # The title of an admonition, a callout or a tab.
    DIRECTIVE = "directive"  # The opener of a MyST directive, or one of the options that may follow it.
    MARKUP = "markup"  # A line without prose that is not code, such as a comment or a link definition.
    CODE = "code"
    SETTING = "setting"  # A line of front matter.


class Raw(NamedTuple):
    """A block of several lines without prose, such as fenced code. Its patterns match at a line's start."""

    closer: str = "(?!)"  # NAME stands for the opener's group `name`. The default never matches.
    body_line: str = ""  # If set, the block also ends before any line that does not match this.
    kind: Kind = Kind.CODE
    indent: int = 0  # The indentation of its opener.


class Leaf(NamedTuple):
    """A rule that recognizes a line, after its block quote and list markers have been removed."""

    starts: str  # The characters that the pattern can start with.
    pattern: str
    kind: Kind
    has_prose: bool = False  # Whether the text after the pattern is prose.
    raw: Raw | None = None  # The raw block that the line opens, unless the line also closes it.
    follows: tuple[Kind, ...] = ()  # If set, the line above must be of one of these kinds.
    body_indent: int = 0  # If set, the line opens a container whose body is indented by this much.
    # Whether it opens a container of prose, which a fence like the group `name` ends.
    is_fenced: bool = False


# The MyST directives that hold prose. In a code fence, any other name means code, as in Quarto's ```{r}.
_PROSE_DIRECTIVES = """admonition | attention | caution | danger | error | hint | important | note | seealso
    | tip | todo | warning | aside | margin | sidebar | topic | epigraph | highlights | pull-quote
    | blockquote | card | grid | grid-item | grid-item-card | dropdown | toggle | tab-set | tab-item
    | glossary | table | list-table | exercise | solution | proof | prf:\\w+"""
_PROSE_DIRECTIVES_UNTITLED = """figure | figure-md | container | div | only | versionadded | versionchanged
    | versionremoved | deprecated"""
# A colon fence holds prose unless it has one of these names.
_CODE_DIRECTIVES = """code | code-block | code-cell | sourcecode | literalinclude | math | mermaid | graphviz
    | raw | toctree | eval-rst | csv-table | bibliography"""

_OUTSIDE_PARAGRAPH = (Kind.TOP, Kind.BLANK, Kind.DIRECTIVE)
_FENCE = r"(?P<name> `{3,}+ (?=[^`]*+$) | ~{3,}+ )"
_FENCED = Raw(r"\ {0,3}NAME+\ *$")
# Front matter ends at a line that does not look like YAML, so a rule above prose is not mistaken for it.
_YAML_LINE = r"""[\s\#\[\]{}"'-] | \S*+\s*+$ | [^:=,]{1,40}[:=]"""
_IMPORT = r"""import \s+ (?:type\s+)? (?: [{*'"] | [A-Z]\w*+$
    | [\w$]++ \s*+ (?: ,\s*[{*] | from \s* (?:['"]|$) ) )"""
_EXPORT = r"""export \s+ (?: [{*] | default\b | (?:async\s+)? function\b | class\s+[A-Z]
    | (?:const|let|var) \s+ (?: [{\[] | [\w$]*+ \s*+ (?:[=:]|$) ) )"""
_PROSE_BLOCKS = "NOTE | TIP | IMPORTANT | CAUTION | WARNING | PINNED | QUOTE | VERSE | CENTER"
_PROSE_ENVIRONMENTS = "document | abstract | quote | quotation | verse | center | itemize | enumerate"
_CODE_TAGS = "highlight | comment | codeblock | mermaid | plantuml"


def _until(closer: str) -> Raw:
    return Raw(rf".*? (?:{closer})")


# The first row that matches wins. The patterns are verbose, so a space is written "\ ".
LEAVES = (
    # Front matter in YAML, TOML and JSON, and the options of a MyST directive
    Leaf(
        "-",
        r"---\ *$",
        Kind.SETTING,
        raw=Raw(r"(?:---|\.\.\.)\ *$", _YAML_LINE, Kind.SETTING),
        follows=(Kind.TOP, Kind.DIRECTIVE),
    ),
    Leaf("+", r"\+\+\+\ *$", Kind.SETTING, raw=Raw(r"\+\+\+\ *$", "", Kind.SETTING), follows=(Kind.TOP,)),
    Leaf("{", r"\{\ *$", Kind.SETTING, raw=Raw(r"\}\ *$", r'[\s"]|$', Kind.SETTING), follows=(Kind.TOP,)),
    Leaf(":", r":[\w-]++ (?::|$)", Kind.DIRECTIVE, follows=(Kind.DIRECTIVE,)),
    # CommonMark, with tables
    Leaf("#", r"(?P<level>\#{1,6}) (?:\ +|$)", Kind.HEADING, has_prose=True),
    Leaf("=-", r"(?: =++\ * | -{2,}+\ * | - ) $", Kind.UNDERLINE, follows=(Kind.PARAGRAPH,)),
    Leaf("-*_=", r"(?P<name>[-*_=]) \ *+ (?: (?P=name)\ *+ ){2,}+ $", Kind.RULE),
    Leaf("|:-+", r"(?=.*[|+]) (?=.*[-=]{2} | \|\ ?:?-:?\ ?\|) [-=+|:\ ]++ $", Kind.ROW),
    Leaf("|", r"(?=\|)", Kind.ROW, has_prose=True),
    Leaf("[", r"""\[ (?!\^) (?:\\.|[^\]])++ \]: \ *+ (?:<[^>]*+>|\S*+) \ *+ (?:["'(]|$)""", Kind.MARKUP),
    # Fences that hold prose: MyST and Obsidian's admonitions
    Leaf(
        "`~",
        rf"{_FENCE} \ ? \{{ (?:{_PROSE_DIRECTIVES}) \}} \ *",
        Kind.DIRECTIVE,
        has_prose=True,
        is_fenced=True,
    ),
    Leaf(
        "`~",
        rf"{_FENCE} \ ? (?: \{{ (?:{_PROSE_DIRECTIVES_UNTITLED}) \}} | ad-\w )",
        Kind.DIRECTIVE,
        is_fenced=True,
    ),
    Leaf("`~", _FENCE, Kind.CODE, raw=_FENCED),
    # Colon fences: MyST, Docusaurus, VitePress, Quarto and Pandoc
    Leaf(":", rf"(?P<name>:{{3,}}+) \ ? \{{ (?:{_CODE_DIRECTIVES}) \}}", Kind.CODE, raw=_FENCED),
    Leaf(":", r"(?P<name>:{3,}+) \ ? (?:mermaid|math) \ *$", Kind.CODE, raw=_FENCED),
    Leaf(":", rf":{{3,}}+ \ ? \{{ (?:{_PROSE_DIRECTIVES}) \}} \ *", Kind.DIRECTIVE, has_prose=True),
    Leaf(":", r":{3,}+ \ ? \{\w", Kind.DIRECTIVE),
    Leaf(":", r""":{3,}+ \ * (?: [\w-]++ (?:\[|\ +(?!\{)) | \{.*?title=" )""", Kind.TITLE, has_prose=True),
    Leaf(":", r":::", Kind.MARKUP),
    # MkDocs: admonitions, tabs, blocks, snippets and abbreviations
    Leaf("!?=", r'(?:!!!|\?\?\?\+?|===[+!]?) \ [\w\ -]*+ "', Kind.TITLE, has_prose=True, body_indent=4),
    Leaf("!?", r"(?:!!!|\?\?\?\+?) \ ", Kind.MARKUP, body_indent=4),
    Leaf("/", r"/{3,}+ [\w\ -]++ \| \ *", Kind.TITLE, has_prose=True),
    Leaf("/-*[", r"/// | -+8<- | \*\[[^\]]++\]: | \[TOC\]\ *$", Kind.MARKUP),
    # Callouts of Obsidian and GitHub
    Leaf("[", r"\[! [\w|-]++ \] [+-]? (?:\ +|$)", Kind.TITLE, has_prose=True),
    # MyST: targets, comments and cell breaks
    Leaf("(+", r"\([\w:.-]++\)= \ *$ | \+\+\+ (?:\ |$)", Kind.MARKUP),
    Leaf("%", r"%\ ", Kind.MARKUP, follows=_OUTSIDE_PARAGRAPH),
    # Logseq: blocks, drawers and properties
    Leaf(
        "#", rf"(?i: \#\+BEGIN_ (?! (?:{_PROSE_BLOCKS}) \b ) \w )", Kind.CODE, raw=Raw(r"\ *(?i:\#\+END_)\w*")
    ),
    Leaf("#", r"\#\+[a-zA-Z]", Kind.MARKUP),
    Leaf(":", r":(?:LOGBOOK|PROPERTIES):\ *$", Kind.CODE, raw=Raw(r"\ *:END:", body_line=r"\s*\S")),
    Leaf(ascii_letters, r"[\w.-]++ :: (?:\ |$)", Kind.MARKUP),
    # Templater
    Leaf("<", r"<%", Kind.CODE, raw=_until("%>")),
    # MDX
    Leaf(
        "ie",
        f"{_IMPORT} | {_EXPORT}",
        Kind.CODE,
        raw=Raw(body_line=r"[\s})\]]|$"),
        follows=_OUTSIDE_PARAGRAPH,
    ),
    # Comments
    Leaf("<", r"<!--", Kind.MARKUP, raw=_until("-->")),
    Leaf("%", r"%%(?!%)", Kind.MARKUP, raw=_until("%%")),
    Leaf("{", r"\{/\*", Kind.MARKUP, raw=_until(r"\*/\ *\}")),
    Leaf("{", r"\{::comment\}", Kind.MARKUP, raw=_until(r"\{:/(?:comment)?\}")),
    # Display maths, and LaTeX's environments
    Leaf("\\", rf"\\(?:begin|end) \{{ (?:{_PROSE_ENVIRONMENTS}) \}} \ *$", Kind.MARKUP),
    Leaf("$", r"\$\$ (?= \ *$ | [^$]*[\\=^_] )", Kind.CODE, raw=_until(r"\$\$")),
    Leaf("\\", r"\\\\?\[ (?= \ *$ | .*[\\=^_] )", Kind.CODE, raw=_until(r"\\\]")),
    Leaf("\\", r"\\begin\{ (?P<name>\w+\*?) \}", Kind.CODE, raw=_until(r"\\end\{NAME\}")),
    # HTML that holds code
    Leaf(
        "<",
        r"(?:<[^<>]*+>\ *+)*? <(?P<name>(?i:pre|script|style|textarea)) (?=[\ >]|$) (?![^<>]*/>)",
        Kind.CODE,
        raw=_until("(?i:</NAME>)"),
    ),
    Leaf(
        "<",
        r"<(?P<name>svg|math|code) (?=[\ >]|$) [^<>]*+ (?<!/) (?: $ | >\ *+(?=<|$) )",
        Kind.CODE,
        raw=_until("</NAME>"),
    ),
    Leaf("<", r"<\?php", Kind.CODE, raw=_until(r"\?>")),
    Leaf("<", r"<!\[CDATA\[", Kind.CODE, raw=_until(r"\]\]>")),
    # A component's tag on a line of its own
    Leaf("<", r"</? [A-Z][\w.]*+ (?:\ [^<>]*+)? /?> \ *$", Kind.MARKUP),
    # Jekyll and Hugo
    Leaf("{", rf"\{{%-? \ * (?P<name>{_CODE_TAGS}) \b", Kind.CODE, raw=_until(r"\{%-?\ *endNAME\ *-?%\}")),
    Leaf(
        "{",
        rf"\{{\{{[<%] \ * (?P<name>{_CODE_TAGS}) \b (?! [^{{}}]*/\ *[>%]\}} )",
        Kind.CODE,
        raw=_until(r"\{\{[<%]\ */\ *NAME\ *[>%]\}\}"),
    ),
    Leaf(
        "{",
        r"\{\{< \ * (?P<name>code|math|katex|chart) \ [^{}]*+ \}\} \ *$",
        Kind.CODE,
        raw=Raw(r".*? \{\{<\ */\ *NAME\ *>\}\}", body_line=r"\s*\S"),  # Some themes never close these.
    ),
    Leaf("{", r"(?: \{% [^{}]*+ \} | \{\{[<%] [^{}]*+ \}\} ) \ *$", Kind.MARKUP),
)
