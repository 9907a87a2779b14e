"""What a worked solution is made of. Names go in text and tables only, and never into a formula."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cfcore.arrays import Matrix, Vector
from cfcore.messages import Message, joined, say
from cfui import palette
from cfui.numbers import fixed, short

DECIMALS = 3
LONG_SUM = 8  # a sum of more terms than this is shown as a table


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    marks: Sequence[str] = ()


@dataclass(frozen=True)
class Step:
    title: str
    text: str = ""
    table: Table | None = None
    formulas: Sequence[str] = ()  # LaTeX, with any words in it set by `in_words`


def colored(term: str, latex: str) -> str:
    return rf"\textcolor{{{palette.of_term(term)}}}{{{latex}}}"


SYMBOLS = {
    term: colored(term, latex)
    for term, latex in {"μ": r"\mu", "β_u": r"\beta_u", "β_i": r"\beta_i", "what": r"\text{what}"}.items()
}
MU, BETA_U, BETA_I, WHAT = SYMBOLS.values()
LABELS = {"μ": "μ", "β_u": "βᵤ", "β_i": "βᵢ", "what": "what"}  # the same symbols, in plain text


def term_label(term: str) -> str:
    return LABELS.get(term, term)


def cell(value: float) -> str:
    """A number in a table, or a dash where there is none."""
    return "–" if value != value else fixed(value, DECIMALS)


def brief(value: float) -> str:
    return "–" if value != value else short(value, DECIMALS)


def num(value: float) -> str:
    return short(value, DECIMALS).replace("−", "-") if math.isfinite(value) else r"\text{–}"


def operand(value: float) -> str:
    """In brackets if negative."""
    text = num(value)
    return f"({text})" if text.startswith("-") else text


def summed(values: Iterable[float]) -> str:
    return " + ".join(map(num, values)).replace("+ -", "- ") or "0"


def vector(values: Vector) -> str:
    return rf"({', '.join(map(num, values))})"


def matrix(values: Matrix) -> str:
    rows = r" \\ ".join(" & ".join(map(num, row)) for row in values)
    return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"


def in_words(message: Message) -> Message:
    """Words for a formula, with values in LaTeX. Put them in with `joined`: an f-string keeps only the English."""
    outside_the_text = {name: rf"}}{latex}\text{{" for name, latex in message.values.items()}
    return joined([r"\text{", Message(message.template, None, outside_the_text), "}"], "")


def fraction(above: object, below: object) -> str:
    return joined([r"\dfrac{", str(above), "}{", str(below), "}"], "")


def equation(*sides: str) -> str:
    """In symbols, then with this cell's numbers, then as its result."""
    return joined((side for n, side in enumerate(sides) if side not in sides[n + 1 :]), " = ")


def columns_table(columns: dict[str, Sequence[str]], total: Sequence[str] = (), marks: Sequence[str] = ()) -> Table:
    """A table given column by column. `total` fills the right end of a last row."""
    rows: list[Sequence[str]] = list(zip(*columns.values(), strict=True))
    if not total:
        return Table(list(columns), rows, marks)
    last = [say("Sum"), *[""] * (len(columns) - 1 - len(total)), *total]
    return Table(list(columns), [*rows, last], [*(marks or [""] * len(rows)), "total"])
