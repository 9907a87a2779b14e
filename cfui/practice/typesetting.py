"""The little LaTeX that worked solutions use, as HTML for print.css. It needs no script and no math font."""

import re
from collections import deque

from cfui.markup import Html, join, tag

_TOKEN = re.compile(r"\\(?:text|begin|end)\{[^}]*\}|\\[a-zA-Z]+|\\.|\S")
_SYMBOLS = {
    **{r"\mu": "μ", r"\beta": "β", r"\lambda": "λ", r"\eta": "η", r"\sum": "Σ", r"\top": "T", r"\|": "‖"},
    **{r"\cdot": " · ", r"\leftarrow": " ← ", r"\in": "∈", r"\ln": "ln", r"\min": "min", r"\textstyle": ""},
    **{r"\,": "\u2009", r"\quad": "\u2003", r"\qquad": "\u2003\u2003", "=": " = ", "+": " + ", ",": ", "},
}
_ACCENTS = {r"\bar": "bar", r"\hat": "hat", r"\sqrt": "root"}
_WRAPPERS = {"_": "sub", "^": "sup", r"\mathbf": "b"}
_BEFORE_A_SIGN = ("", "(", "=", ",", "+")  # after these, a minus is a sign and not a subtraction
_CELL_ENDS = ("&", r"\\", r"\end{pmatrix}")


def formula_html(latex: str) -> Html:
    """Raises ValueError for a command that it does not know."""
    return tag("div", _sequence(deque(_TOKEN.findall(latex))), css="formula")


def _sequence(tokens: deque[str]) -> Html:
    """Up to the end of the enclosing group or matrix cell."""
    parts, previous = [], ""
    while tokens and tokens[0] not in ("}", *_CELL_ENDS):
        token = tokens[0]
        part = _atom(tokens)
        parts.append(" − " if token == "-" and previous not in _BEFORE_A_SIGN else part)
        previous = token
    return join(*parts)


def _atom(tokens: deque[str]) -> str:
    token = tokens.popleft()
    if token == "{":
        group = _sequence(tokens)
        tokens.popleft()
        return group
    if token == r"\textcolor":  # paper is usually black and white
        _atom(tokens)
        return _atom(tokens)
    if token == r"\dfrac":
        return tag("span", tag("span", _atom(tokens)), tag("span", _atom(tokens)), css="fraction")
    if token == r"\begin{pmatrix}":
        return _matrix(tokens)
    if token.startswith(r"\text{"):
        return token.removeprefix(r"\text{")[:-1]
    if token in _ACCENTS:
        return tag("span", tag("span", _atom(tokens)), css=_ACCENTS[token])
    if token in _WRAPPERS:
        return tag(_WRAPPERS[token], _atom(tokens))
    if token in _SYMBOLS:
        return _SYMBOLS[token]
    if token.startswith("\\"):
        raise ValueError(f"{token} cannot be typeset for print.")
    return tag("i", token) if token.isalpha() else token.replace("-", "−")


def _matrix(tokens: deque[str]) -> Html:
    cells, ends = [], [""]
    while ends[-1] != r"\end{pmatrix}":
        cells.append(tag("span", _sequence(tokens)))
        ends.append(tokens.popleft())
    columns = len(cells) // (ends.count(r"\\") + 1)
    return tag("span", *cells, css="matrix", style=f"grid-template-columns:repeat({columns},auto)")
