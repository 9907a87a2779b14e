"""A worked solution as Markdown or as LaTeX. Text is translated, then escaped, so that a name never becomes markup."""

import re
from collections.abc import Sequence

from cfcore.messages import say
from cfui.locale import translated
from cfui.worked.steps import Step, Table

Sections = Sequence[tuple[str, Sequence[Step]]]

_COLOR = re.compile(r"\\textcolor\{#(\w{6})\}")
_LATEX_TEXT = str.maketrans(
    {
        **{special: f"\\{special}" for special in "&%$#_{}"},
        **{bracket: f"{{{bracket}}}" for bracket in "[]*"},  # after \\ these would be read as its arguments
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "\n": " ",
        "\r": " ",
        **{
            symbol: rf"\ensuremath{{{latex}}}"
            for symbol, latex in {
                **{"μ": r"\mu", "β": r"\beta", "λ": r"\lambda", "η": r"\eta", "Σ": r"\Sigma", "−": "-", "·": r"\cdot"},
                **{"ᵤ": "{}_u", "ᵢ": "{}_i", "ᵥ": "{}_v", "ⱼ": "{}_j", "‖": r"\|", "|": "|", "<": "<", ">": ">"},
            }.items()
        },
    }
)


def markdown_text(text: str) -> str:
    line = " ".join(translated(text).split())
    # A dot or colon is escaped only where it could make a link, so that the numbers stay readable in the source.
    return re.sub(r"([\\`*_{}\[\]<>#|$~&@!]|(?<=www)\.|:(?=\S)|^[-+=])", r"\\\1", line)


def to_markdown(title: str, sections: Sections) -> str:
    blocks = [f"# {markdown_text(title)}"]
    for heading, steps in sections:
        blocks.append(f"## {markdown_text(heading)}")
        for step in steps:
            blocks += [f"### {markdown_text(step.title)}", markdown_text(step.text)]
            if table := step.table:
                rows = [[markdown_text(cell) for cell in row] for row in (table.header, *table.rows)]
                rows.insert(1, ["---", *["---:"] * (len(table.header) - 1)])
                blocks.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
            blocks += [f"$$\n{_COLOR.sub('', translated(formula))}\n$$" for formula in step.formulas]
    return "\n\n".join(filter(None, blocks)) + "\n"


def latex_text(text: str) -> str:
    escaped: str = translated(text).translate(_LATEX_TEXT)
    return escaped.replace("r̄", r"\ensuremath{\bar r}").replace("r̂", r"\ensuremath{\hat r}")


def to_latex(title: str, sections: Sections) -> str:
    fonts = say(
        "Names outside the Latin alphabet need XeLaTeX or LuaLaTeX, and a \\setmainfont that has their letters."
    )
    blocks = [
        f"% {translated(fonts)}",
        "\\documentclass{article}\n\\usepackage[margin=2cm]{geometry}\n\\usepackage{amsmath,graphicx,iftex,xcolor}",
        r"\ifPDFTeX\else\usepackage{fontspec}\fi \setlength{\parindent}{0pt}",
        r"\newcommand{\fit}[1]{\par\medskip\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}\par}",
        rf"\begin{{document}} \section*{{{latex_text(title)}}}",
    ]
    for heading, steps in sections:
        blocks.append(rf"\subsection*{{{latex_text(heading)}}}")
        for step in steps:
            blocks += [rf"\subsubsection*{{{latex_text(step.title)}}}", latex_text(step.text)]
            blocks += _latex_tables(step.table) if step.table else []
            formulas = (
                _COLOR.sub(lambda color: rf"\textcolor[HTML]{{{color[1].upper()}}}", each)
                for each in translated(step.formulas)
            )
            blocks += [rf"\fit{{$\displaystyle {formula}$}}" for formula in formulas]
    return "\n\n".join(filter(None, [*blocks, r"\end{document}"])) + "\n"


def _latex_tables(table: Table, rows_per_page: int = 40) -> list[str]:
    header, *rows = (" & ".join(map(latex_text, row)) + r" \\" for row in (table.header, *table.rows))
    begin = rf"\fit{{\begin{{tabular}}{{l{'r' * (len(table.header) - 1)}}}"
    parts = (rows[first : first + rows_per_page] for first in range(0, len(rows), rows_per_page))
    return ["\n".join([begin, header + r" \hline", *part, r"\end{tabular}}"]) for part in parts]
