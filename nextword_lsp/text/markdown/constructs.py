"""The table of inline markup in Markdown and its dialects, which `inline.py` matches within each line.

To support new inline markup, add a row to `CONSTRUCTS`. Emphasis needs none: the tokenizer drops its marks.
"""

from typing import NamedTuple

from nextword_lsp.text.tokens import BOUNDARY_MARK, CODE_MARK, ITEM_MARK


class Construct(NamedTuple):
    """A kind of inline markup: the patterns that find it, and what replaces it."""

    starts: str  # The characters that the opener can start with.
    opener: str
    closer: str = ""  # Matched from the end of the opener. NAME stands for the opener's group `name`.
    prose: str | None = ""  # Its replacement in prose. None means the character that it escapes.
    verbatim: str | None = CODE_MARK  # Its replacement in verbatim text. None keeps it as written.
    wraps: str = ""  # If it is not closed, it continues on the paragraph's next line if that matches this.
    is_aside: bool = False  # The sentence reads on past it, as past a footnote, and no word may touch it.
    is_term: bool = False  # It holds a name that the writer may reuse, so its content is completed.
    crosses_blocks: bool = False  # It can extend past its paragraph, if a later line closes it.
    closes_later: bool = False  # Set while scanning, once `prose.look_ahead` has found that later line.


_ANY_LINE = ".?"
_NEVER = "(?!)"
_PARENTHESES = r"\( (?: [^()]++ | \([^()]*+\) )*+ \)"
_TARGET_END = rf"(?: <[^<>]*+> | [^()] | {_PARENTHESES} )*+ \)"
_WRAPPED_TARGET = r"""\s*+ (?: [^\s()"]*+ \s*+ "[^"]*+" | [^\s()]*+ ) \s*+ \)"""
_EXPRESSION_END = r"(?: [^{}]++ | \{[^{}]*+\} )*+ \}"
_TAG_NAME_END = r"(?=[\s/>]|$)"
_TAG_END = r"""(?: "[^"]*+" | (?<==)'[^']*+' | \{[^{}]*+\} | => | [^>] )*+ >"""
# A "<" starts a tag, and is not "less than", if it is closed, has an attribute, or is still being typed.
_IS_TAG = r"(?= [^<>]*+> | \s[^<=]{1,40}=\S | (?:\s+[\w-]*)?/?$ )"
_BLOCK_TAGS = """p | div | h[1-6] | table | thead | tbody | tfoot | tr | caption | ul | ol | dl | blockquote
    | section | article | aside | header | footer | nav | main | figure | figcaption | details | summary
    | center | hr | body | html | title | form"""
_TEXT_TAGS = """a | abbr | b | bdi | big | cite | del | dfn | em | font | i | ins | mark | q | s | small
    | span | strike | strong | sub | sup | time | u | wbr"""
_CODE_TAGS = "script | style | pre | code | kbd | samp | tt | var | svg | math"
_TEXT_COMMANDS = "emph | text(?:bf|it|sc|sl|sf|rm|normal) | underline | uline | sout | hl | enquote"
_TITLE_COMMANDS = """title | part | chapter | (?:sub)*section | (?:sub)?paragraph | caption | epigraph
    | thanks | footnotetext | marginpar | todo"""


def _code(starts: str, opener: str, closer: str = "", wraps: str = "") -> Construct:
    """Markup that the models see as one CODE token."""
    return Construct(starts, opener, closer and f".*?{closer}", CODE_MARK, wraps=wraps)


def _comment(starts: str, opener: str, closer: str) -> Construct:
    """Markup that is dropped from prose, and may span several blocks."""
    return Construct(starts, opener, f".*?{closer}", wraps=_ANY_LINE, is_aside=True, crosses_blocks=True)


def _reference(starts: str, opener: str, closer: str = "") -> Construct:
    """Markup that is dropped from prose, but may be repeated as written."""
    return Construct(starts, opener, closer, verbatim=None, is_aside=True)


def _tag(names: str, prose: str) -> Construct:
    """An opening or closing HTML tag with one of these names. Its attributes may wrap onto later lines."""
    attributes = r"""\s | .*[=>] | [^"]*+"\s*$ | \S*$"""
    opener = rf"</? (?i:{names}) {_TAG_NAME_END} {_IS_TAG}"
    return Construct("<", opener, _TAG_END, prose, wraps=attributes)


CITATION = _reference("[", r"\[ (?= (?:[^\[\]@]{0,40}[\s-])? @ ) (?! [^\[\]]*+ \]\( )", r"[^\]]*+\]")
# An inline footnote is prose, and is read as if it stood in parentheses.
NOTE_START = Construct(
    "^\\", r"\^\[ | \\(?:foot|end|side|margin)note\{", prose=f" ( {BOUNDARY_MARK} ", verbatim=None
)
NOTE_END = Construct("", "", prose=")", verbatim=None, is_aside=True)

# The first row that matches wins. The patterns are verbose, so a space is written "\ ".
CONSTRUCTS = (
    # Code and wiki links. A backtick in "don`t" is an apostrophe.
    Construct("`", r"(?<=[a-zA-Z]) ` (?= (?:[stmd]|re|ve|ll) \b [^`]*+ $ )", prose="'", verbatim=None),
    Construct("`", r"`(?!`)", r"(?: [^`]++ | ``++ )*+ `", CODE_MARK, None, _ANY_LINE, is_term=True),
    Construct("`", r"(?P<name>`++)", r".*? (?<!`) NAME (?!`)", CODE_MARK, None, _ANY_LINE, is_term=True),
    Construct("[", r"\[\[ (?! [^\[\]]*+ \]\]?\( )", r".*?\]\]", CODE_MARK, None, is_term=True),
    # Links and images
    Construct("!", r"!(?=\[) (?!\[[\^@\d])", prose=" ", verbatim=None),
    Construct("]", r"\]\(", _TARGET_END, "", f"]{CODE_MARK}", _WRAPPED_TARGET, is_aside=True),
    Construct("]", r"\]\[ (?![\^@])", r"[^\]]*+\]", verbatim=f"]{CODE_MARK}", is_aside=True),
    _code("<", r"< (?: [a-zA-Z][\w+.-]{1,31}: | [\w.+-]++@ ) [^\s<>]*+ (?:>|$)"),
    # Footnotes, citations, callout types and Obsidian's block names
    _reference("[", r"\[ (?: \^ | !(?!\[) )", r"[^\]]*+\]"),
    CITATION,
    _reference("[", r"\[ \d{1,3} (?:[,–-]\ ?\d{1,3})*+ \] (?! \( | \[\D )"),
    _reference("\\", r"\\ (?:cite[a-z]*|autocite|parencite|label|index) \{", r"[^}]*+\}"),
    NOTE_START,
    Construct("^", r"(?<!\S) \^ [a-zA-Z\d-]++ $", _NEVER),
    Construct("<", r"<sup> (?: [^<]{0,30}+ | <a\ [^<]*+</a> ) </sup>", is_aside=True),
    # LaTeX's commands that hold prose. They need no closer, because the tokenizer drops braces.
    Construct("\\", rf"\\ (?:{_TEXT_COMMANDS}) \{{", verbatim=None),
    Construct("\\", rf"\\ (?:{_TITLE_COMMANDS}) \*? \{{", prose=f" {BOUNDARY_MARK} ", verbatim=None),
    Construct("\\", r"\\ (?:href|textcolor|colorbox) \{ [^{}]*+ \}\{"),
    # Comments
    _comment("<", r"<!--", r"(?<=--)>"),
    _comment("%", r"(?<![%\d]) %% (?!%) (?! (?<=\S%%) (?:\s|$) (?!.*?%%) )", "%%"),
    _comment("{", r"\{/\*", r"\*/\ *\}"),
    _comment("{", r"\{\#\s", r"\#\}"),
    # CriticMarkup. Additions and highlights need no closer, because the tokenizer drops its characters.
    Construct("{", r"\{ (?:\+\+|==)", verbatim=None),
    Construct("{", r"\{~~", ".*?~>", wraps=_ANY_LINE),
    _comment("{", r"\{--", r"--\}"),
    _comment("{", r"\{>>", r"<<\}"),
    # Templates, attributes, MyST roles and MDX expressions
    _code("{", r"\{%-? \ * (?P<name>highlight|comment) \b", r"endNAME\ *-?%\}", _ANY_LINE),
    _code("{", r"\{\{[<%] \ * highlight \b", r"/\ *highlight\ *[>%]\}\}", _ANY_LINE),
    _code("{", r"\{\{", r"\}\}", _ANY_LINE),
    _code("{", r"\{%", r"%\}", _ANY_LINE),
    Construct("<", r"<% (?=[-=*+\s\w]|$)", ".*?%>", CODE_MARK, wraps=_ANY_LINE, crosses_blocks=True),
    _code("<", r"<\? (?=[=\s\w])", r"\?>"),
    Construct("{", r"\{ [\w:-]++ \} (?=`)", verbatim=None),
    Construct("{", r"\{ (?= [:=] | \ ?[\#.][^\W\d] | \ ?[\w-]++= | -\} )", r"[^}]*+\}", is_aside=True),
    Construct("{", r"\{ (?= \S | [^{}]{1,80}+\} )", _EXPRESSION_END, CODE_MARK, wraps=r"\s{2} | [)}]"),
    # Maths. A dollar sign may also be a price, a rating or a shell variable.
    Construct("$", r"\${3,}+", verbatim=None),
    _code("$", r"\$\$ (?= [\w\\] | \ *$ | [^$|]*+\$\$ | [^$|]{0,80}[\\=^_] )", r"\$\$", _ANY_LINE),
    Construct("$", r"\$\$", verbatim=None),
    _code("$", r"(?<!\w) \$ (?=\S) [^$]++ (?<![\s\\]) \$ (?!\d)"),
    _code("$", r"(?<!\w) \$ [^\W\d]\w{2,}+ (?= [.,;:)]?\ (?![-+=<>\\]) )"),
    _code("$", r"(?<!\w) \$ (?= [^\W\d_] | [\\({] | \|\S )", _NEVER),
    _code("\\", r"\\\\?\(", r"\\\)"),
    _code("\\", r"\\\\?\[ (?= \s | [^\[\]]{0,80}? (?:[=^_]|\\[a-zA-Z]) )", r"\\\]"),
    _code("\\", r"\\begin\{ (?P<name>\w+\*?) \}", r"\\end\{NAME\}", _ANY_LINE),
    # HTML
    _code("<", rf"<(?P<name>(?i:{_CODE_TAGS})) (?=[\s>]) (?![^<>]*/>)", "(?i:</NAME>)", _ANY_LINE),
    _tag(_TEXT_TAGS, ""),
    _tag("td | th | li | dt | dd | option", f" {ITEM_MARK} "),
    _tag(_BLOCK_TAGS, f" {BOUNDARY_MARK} "),
    _tag(r"!?[a-z][\w.:-]*+", " "),
    # Entities and escapes
    Construct("&", r"&\#?\w{1,30};", prose=None, verbatim=None),
    Construct("\\", r"\\[!-/:-@\[-`{-~]", prose=None, verbatim=None),
    Construct("\\", r"\\$", prose=" ", verbatim=None),
)
