"""The little LaTeX that the app writes, as plain HTML for formulas.css.

The same formulas serve the pages and the printed worksheets. They need no script and no math font, and a page of them
updates in a fraction of the time that st.latex takes.
"""

import re
from collections import deque
from functools import lru_cache
from pathlib import Path

from cfui.markup import Html, join, tag

STYLE = (Path(__file__).parent / "formulas.css").read_text(encoding="utf-8")

_TOKEN = re.compile(r"\\(?:text|textcolor|begin|end)\{[^}]*\}|\\[a-zA-Z]+|\\.|\d+\.\d+|\S")
_LETTERS = {r"\mu": "μ", r"\beta": "β", r"\lambda": "λ", r"\eta": "η"}
_SYMBOLS = {
    # A line may break before =, + and the like, but not after them.
    **{"=": " =\u00a0", "+": " +\u00a0", r"\leftarrow": " ←\u00a0", r"\cdot": "\u202f·\u202f", ",": ",\u00a0"},
    **{
        ">": " > ",
        r"\le": " ≤ ",
        r"\ge": " ≥ ",
        r"\gg": " ≫ ",
        r"\in": "\u202f∈\u202f",
        r"\notin": " ∉ ",
        r"\cap": " ∩ ",
        ":": " : ",
    },
    **{r"\top": "T", r"\|": "‖", r"\{": "{", r"\}": "}", r"\partial": "∂", r"\ldots": "…"},
    **{r"\ln": "ln", r"\log": "log", r"\min": "min", r"\max": "max", r"\textstyle": ""},
    **{r"\,": "\u202f", "\\ ": " ", r"\quad": "\u2003 ", r"\qquad": "\u2003\u2003 "},
}
_ACCENTS = {r"\bar": "bar", r"\hat": "hat", r"\sqrt": "root"}
_WRAPPERS = {"_": "sub", "^": "sup", r"\mathbf": "b"}
_BEFORE_A_SIGN = ("", "(", "=", ",", "+")  # after these, a minus is a sign and not a subtraction
_CELL_ENDS = ("&", r"\\", r"\end{pmatrix}")


@lru_cache(512)
def formula_html(latex: str) -> Html:
    """Raises ValueError for a command that it does not know."""
    return tag("div", _sequence(deque(_TOKEN.findall(latex))), css="formula")


def _sequence(tokens: deque[str]) -> Html:
    """Up to the end of the enclosing group or matrix cell."""
    parts, previous = [], ""
    while tokens and tokens[0] not in ("}", *_CELL_ENDS):
        token = tokens[0]
        part = _atom(tokens)
        parts.append(" −\u00a0" if token == "-" and previous not in _BEFORE_A_SIGN else part)
        previous = token
    return join(*parts)


def _atom(tokens: deque[str]) -> str:
    token = tokens.popleft()
    command, _, argument = token.removesuffix("}").partition("{")
    if token in _SYMBOLS:
        return _SYMBOLS[token]
    if token == "{":
        group = _sequence(tokens)
        tokens.popleft()
        return group
    if command == r"\textcolor":
        return tag("span", _atom(tokens), css="term", style=f"color:{argument}")
    if command == r"\text":
        return argument
    if token == r"\dfrac":
        return tag("span", tag("span", _atom(tokens)), tag("span", _atom(tokens)), css="fraction")
    if token == r"\begin{pmatrix}":
        return _matrix(tokens)
    if token == r"\sum":
        return tag("span", "Σ", css="sum")
    if token in _ACCENTS:
        return tag("span", tag("span", _atom(tokens)), css=_ACCENTS[token])
    if token in _WRAPPERS:
        return tag(_WRAPPERS[token], _atom(tokens))
    if token in _LETTERS or token.isalpha():
        return tag("i", _LETTERS.get(token, token))
    if token.startswith("\\"):
        raise ValueError(f"{token} cannot be typeset.")
    return token.replace("-", "−")


def _matrix(tokens: deque[str]) -> Html:
    cells, ends = [], [""]
    while ends[-1] != r"\end{pmatrix}":
        cells.append(tag("span", _sequence(tokens)))
        ends.append(tokens.popleft())
    columns = len(cells) // (ends.count(r"\\") + 1)
    return tag("span", *cells, css="matrix", style=f"grid-template-columns:repeat({columns},auto)")
