"""Turns what a student wrote or printed into HTML that cannot act, load anything or restyle the page."""

import re
import string
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markdown_it.common.normalize_url import validateLink
from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif")
LONGEST_STYLED = 20_000  # Longer texts are shown plain, as parsers can be slow on odd input.
LONGEST_FORMULA = 1000

_BASE64 = f"{string.ascii_letters}{string.digits}+/=".encode()
_RUNS_ON = re.compile(r"'{3}|\"{3}|\\\n|\r")
_EMBEDDED = re.compile(r"\]\((data:image/(?:png|jpeg|gif);base64,[A-Za-z0-9+/=]+)\)")
_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_TABLE_TAGS = {"table", "caption", "thead", "tbody", "tr", "th", "td", "p", "br"}
_MATH_TAGS = "math mi mn mo mrow mtext mspace msub msup msubsup mfrac msqrt mroot mover munder munderover"
_TABLES = nh3.Cleaner(tags=_TABLE_TAGS, attributes={"*": {"colspan", "rowspan"}})
_MATH = nh3.Cleaner(
    tags={*_MATH_TAGS.split(), "mtable", "mtr", "mtd"},
    attributes={"*": {"display", "mathvariant", "stretchy", "accent", "lspace", "rspace", "width"}},
)
_LATEX = LatexToMathML()
_FORMATTER = HtmlFormatter(nowrap=True)


def picture_address(data: Mapping[str, Any]) -> str:
    """The picture in an output or attachment as a data address; "" if it holds none."""
    for kind in PICTURE_TYPES:
        content = data.get(kind)
        packed = "".join(content.split()) if isinstance(content, str) else ""
        if packed and packed.isascii() and not packed.encode().translate(None, _BASE64):
            return f"data:{kind};base64,{packed}"
    return ""


def plain_text(text: str) -> str:
    return _TERMINAL_CODES.sub("", text).strip("\n")


def tables(html: str) -> Markup:
    """Only the tables and words of an HTML output; empty if it is better shown as text."""
    if "<table" not in html or "<script" in html.lower() or len(html) > 10 * LONGEST_STYLED:
        return Markup()
    return Markup(re.sub(r"<th( [^>]*)?>\s*</th>", r"<td\1></td>", _TABLES.clean(html)))


def code(source: str) -> Markup:
    """Line by line, where no string runs over several, because most lines recur across a class."""
    if len(source) > LONGEST_STYLED:
        return escape(source)
    pieces = [source] if _RUNS_ON.search(source) else source.strip("\n").split("\n")
    return Markup("\n".join(map(_highlighted, pieces)))


@lru_cache(maxsize=10_000)
def _highlighted(source: str) -> str:
    return highlight(source, PythonLexer(), _FORMATTER).rstrip("\n")


def markdown(source: str, attachments: Mapping[str, Any] | None = None) -> Markup:
    """HTML in the source is shown as text, and only pictures held in the notebook itself appear."""
    pictures = {f"attachment:{name}": picture_address(data) for name, data in (attachments or {}).items()}

    def set_aside(embedded: re.Match[str]) -> str:  # Colab pastes megabytes of picture into the text itself.
        name = f"embedded:{len(pictures)}"
        pictures[name] = embedded[1]
        return f"]({name})"

    source = _EMBEDDED.sub(set_aside, source)
    if len(source) > LONGEST_STYLED:
        return Markup('<p class="verbatim">{}</p>').format(source)
    return Markup(_MARKDOWN.render(source, pictures)) if pictures else _without_pictures(source)


@lru_cache(maxsize=512)
def _without_pictures(source: str) -> Markup:
    return Markup(_MARKDOWN.render(source))


@lru_cache(maxsize=512)
def inline_markdown(source: str) -> Markup:
    """For the course's own short texts, where only `code` is meant as markup."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(source))))


def _image(renderer: Any, tokens: Any, index: int, options: Any, pictures: Mapping[str, str]) -> str:
    token = tokens[index]
    name = _MARKDOWN.normalizeLinkText(token.attrs["src"])
    if address := pictures.get(name):
        return str(Markup('<img src="{}" alt="{}">').format(address, token.content or "Your picture"))
    return str(escape(f"[Picture that is not in the notebook: {token.content or name[:200]}]"))


def _link(renderer: Any, tokens: Any, index: int, options: Any, pictures: Any) -> str:
    """A link to a script or a local file keeps its words and leads nowhere."""
    is_safe = validateLink(tokens[index].attrs["href"])
    return renderer.renderToken(tokens, index, options, pictures) if is_safe else "<a>"


def _formula(tex: str, options: Mapping[str, Any]) -> str:
    if len(tex) <= LONGEST_FORMULA:
        try:
            return _MATH.clean(_LATEX.convert_with_local_state(tex, displaystyle=options["display_mode"]))
        except LatexError:
            pass
    return str(Markup("<code>{}</code>").format(tex))


def _make_markdown() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.use(dollarmath_plugin, allow_labels=False, allow_digits=False, renderer=_formula)
    vars(parser)["validateLink"] = lambda address: True  # The next two rules decide instead.
    parser.add_render_rule("link_open", _link)
    parser.add_render_rule("image", _image)
    # One level for every heading keeps the page's own outline whole.
    parser.add_render_rule("heading_open", lambda *arguments: "<h3>")
    parser.add_render_rule("heading_close", lambda *arguments: "</h3>")
    return parser


_MARKDOWN = _make_markdown()
