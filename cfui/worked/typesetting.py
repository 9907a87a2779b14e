"""The LaTeX that the app writes, as plain HTML for formulas.css.

The same formulas serve the pages and the printed worksheets. They need no script and no math font, and wrap on a phone.
"""

import re
from collections import deque
from functools import lru_cache
from pathlib import Path

from cfui.locale import translated
from cfui.markup import Html, join, tag
from cfui.worked.symbols import BIG_OPERATORS, FUNCTIONS, GLUE, LETTERS, OPERATORS, SIGNS, SIZES, SPACES, THIN

STYLE = (Path(__file__).parent / "formulas.css").read_text(encoding="utf-8")

_TOKEN = re.compile(
    r"\\(?:text|textcolor|operatorname|mathbb|begin|end)\{(?:\\.|[^\\}])*\}"
    r"|\\(?:left|right)\.|\\[a-zA-Z]+|\\.|\d+\.\d+|\S"
)
_TEXTS = OPERATORS | SPACES | SIGNS
_FRACTIONS = (r"\frac", r"\dfrac", r"\tfrac")
_DECORATIONS = {
    **{r"\bar": "bar", r"\hat": "hat", r"\tilde": "tilde", r"\overline": "overline"},
    **{r"\sqrt": "root", r"\mathrm": "upright"},
}
_TALL_LETTER = re.compile("<i>[A-Zbdfhijkltβδθλ]</i>")  # an accent sits higher on these
_WRAPPERS = {"_": "sub", "^": "sup", r"\mathbf": "b", r"\boldsymbol": "b"}
_GRIDS = {"pmatrix": "matrix", "bmatrix": "matrix square", "cases": "matrix cases"}
_BEFORE_A_SIGN = {"", "(", "[", "|", r"\{", *OPERATORS}  # after these, a minus is a sign and not a subtraction
_ENDS = {"}", "&", r"\\", *(rf"\end{{{name}}}" for name in _GRIDS)}


def formula_html(latex: str, inline: bool = False) -> Html:
    """Raises ValueError for a command that it does not know, and for a brace without its partner."""
    return tag("span" if inline else "div", _typeset(translated(latex)), css="formula")


@lru_cache(512)
def _typeset(latex: str) -> Html:
    tokens = deque(token for token in _TOKEN.findall(latex) if token not in SIZES)
    try:
        formula = _sequence(tokens)
    except IndexError:
        raise ValueError(f"{latex} cannot be typeset: it ends too soon.") from None
    if tokens:
        raise ValueError(f"{latex} cannot be typeset: {tokens[0]} closes nothing.")
    return formula


def _sequence(tokens: deque[str]) -> Html:
    """Up to the end of the enclosing group or matrix cell."""
    parts, previous = [], ""
    while tokens and tokens[0] not in _ENDS:
        token = tokens[0]
        part = _atom(tokens)
        parts += [f" −{GLUE}" if token == "-" and previous not in _BEFORE_A_SIGN else part, _scripts(tokens)]
        is_function = token in FUNCTIONS or token.startswith(r"\operatorname")
        if is_function and tokens and tokens[0] not in ("(", *SPACES):
            parts.append(THIN)
        previous = previous if token in SPACES else token
    return join(*filter(None, parts))


def _scripts(tokens: deque[str]) -> str:
    """A subscript, a superscript, or one above the other."""
    scripts = {}
    while tokens and (kind := tokens[0]) in ("_", "^") and kind not in scripts:
        scripts[kind] = _atom(tokens)
    if len(scripts) == 2:
        return tag("span", scripts["^"], scripts["_"], css="scripts")
    return next(iter(scripts.values()), "")


def _atom(tokens: deque[str]) -> str:
    token = tokens.popleft()
    command, _, argument = token.removesuffix("}").partition("{")
    if token in _TEXTS:
        return _TEXTS[token]
    if token == "{":
        group = _sequence(tokens)
        tokens.popleft()
        return group
    if command == r"\textcolor":
        return tag("span", _atom(tokens), css="term", style=f"color:{argument}")
    if command in (r"\text", r"\operatorname"):
        return re.sub(r"\\([%#&_{} ])", r"\1", argument)
    if command == r"\begin" and argument in _GRIDS:
        return _grid(tokens, argument)
    if token in _FRACTIONS:
        return tag("span", tag("span", _atom(tokens)), tag("span", _atom(tokens)), css="fraction")
    if token == r"\underbrace":
        braced = tag("span", _atom(tokens))
        return tag("span", braced, _scripts(tokens), css="underbrace")
    if token in FUNCTIONS:
        return FUNCTIONS[token]
    if token in BIG_OPERATORS:
        return tag("span", BIG_OPERATORS[token], css="sum")
    if token in _DECORATIONS:
        inner = _atom(tokens)
        return tag("span", tag("span", inner), css=_DECORATIONS[token] + " tall" * bool(_TALL_LETTER.fullmatch(inner)))
    if token in _WRAPPERS:
        return tag(_WRAPPERS[token], _atom(tokens))
    if token in LETTERS or token.isalpha():
        return tag("i", LETTERS.get(token, token))
    if token.startswith("\\"):
        raise ValueError(f"{token} cannot be typeset.")
    return token


def _grid(tokens: deque[str], name: str) -> Html:
    cells, ends = [], [""]
    while ends[-1] != rf"\end{{{name}}}":
        cells.append(tag("span", _sequence(tokens)))
        ends.append(tokens.popleft())
    columns = len(cells) // (ends.count(r"\\") + 1)
    return tag("span", *cells, css=_GRIDS[name], style=f"grid-template-columns:repeat({columns},auto)")
