"""One similarity, from the raw ratings of the two rows."""

from collections.abc import Sequence

from cfcore import KNN, Similarity
from cfcore.methods.knn.explanation import PairSide, PairWorking
from cfcore.settings import settings_of
from cfui.methods.knn.steps import BY
from cfui.worked.steps import (
    LONG_SUM,
    Step,
    Table,
    brief,
    cell,
    columns_table,
    equation,
    fraction,
    num,
    operand,
    summed,
)


def pair_steps(spec: KNN, pair: PairWorking) -> list[Step]:
    words, similarity = BY[spec.by], spec.similarity
    both = f"{pair.own.name} (x) and {pair.other.name} (y)"
    title = f"Center the shared ratings of {both}" if similarity.centers else f"Line up the shared ratings of {both}"
    steps = [_importance(spec, pair)] if similarity.importance and len(pair.shared) else []
    steps.append(Step(title, _preparation_text(spec, pair), _table(spec, pair), _means(spec, pair)))

    over = "everything each one has" if similarity.norms_over_all else f"the shared {words.column}s"
    norms = [_norm(letter, side, similarity.norms_over_all) for letter, side in (("x", pair.own), ("y", pair.other))]
    if pair.undefined:
        text = (
            f"{pair.undefined} Nothing can be divided by 0, so the similarity is undefined. That is not the same as 0."
        )
        return [*steps, Step("Undefined", text, formulas=norms)]
    quotient = equation(
        rf"\text{{sim}}({words.own},{words.other})",
        fraction(r"\sum x\,y", r"\|x\|\,\|y\|"),
        fraction(num(pair.dot), rf"{num(pair.own.norm)} \cdot {num(pair.other.norm)}"),
        num(pair.quotient),
    )
    steps.append(Step("Divide by the norms", f"The norms are taken over {over}.", formulas=[*norms, quotient]))
    if beta := similarity.significance:
        discounted = equation(
            r"\text{sim} \cdot " + fraction(r"\min(|S|, \beta)", r"\beta"),
            rf"{operand(pair.quotient)} \cdot " + fraction(rf"\min({len(pair.shared)}, {num(beta)})", num(beta)),
            rf"{operand(pair.quotient)} \cdot {num(pair.factor)}",
            num(pair.similarity),
        )
        steps.append(
            Step("Discount it", f"An overlap of less than β = {brief(beta)} is weak evidence.", formulas=[discounted])
        )
    return steps


def _importance(spec: KNN, pair: PairWorking) -> Step:
    words, similarity = BY[spec.by], spec.similarity
    total, count = ("M", "m_j") if spec.by == "user" else ("N", "n_v")
    text = (
        f"The more ratings a shared {words.column} has, the less it weighs. With a rating in every cell, it weighs 0."
    )
    if similarity.importance == "ratings" and similarity.measure in ("pearson", "pearson_shared"):
        text += (
            f" Careful: weighing the ratings before centering does not silence a popular {words.column}. It becomes a "
            "low value that both share, which can inflate their similarity. Weighing the deviations, or cosine, "
            "avoids this."
        )
    columns = {
        words.column.title(): pair.shared_names,
        "Ratings": [str(raters) for raters in pair.rater_counts],
        "Weight w": [cell(weight) for weight in pair.importance],
    }
    formula = equation(f"w_{words.each}", rf"\ln({total} / {count})", rf"\ln({pair.row_count} / {count})")
    return Step(f"Weigh each {words.column} by its rarity", text, columns_table(dict(columns)), [formula])


def _preparation_text(spec: KNN, pair: PairWorking) -> str:
    words, count = BY[spec.by], len(pair.shared)
    rule = settings_of(Similarity)["measure"].options[spec.similarity.measure][1]
    weighing = "Multiply each rating by w. " if spec.similarity.importance == "ratings" else ""
    after = " Then multiply by w." if spec.similarity.importance == "deviations" else ""
    return f"They share {count} {words.column}{'s' * (count != 1)}. {weighing}{rule}{after}"


def _table(spec: KNN, pair: PairWorking) -> Table | None:
    columns: dict[str, Sequence[str]] = {BY[spec.by].column.title(): pair.shared_names}
    for letter, side in ("x", pair.own), ("y", pair.other):
        columns[f"{side.name} ({letter})"] = [brief(rating) for rating in side.ratings]
        if spec.similarity.importance == "ratings":
            columns[f"Times w ({letter})"] = [cell(value) for value in side.data]
        if spec.similarity.centers:
            columns[f"Center ({letter})"] = [cell(value) for value in side.centers]
        columns[letter] = [cell(value) for value in side.centered]
    columns["x · y"] = [cell(value) for value in pair.products]
    return columns_table(columns, [cell(pair.dot)]) if len(pair.shared) else None


def _means(spec: KNN, pair: PairWorking) -> list[str]:
    words, measure = BY[spec.by], spec.similarity.measure
    if measure not in ("pearson", "pearson_shared") or not len(pair.shared):
        return []
    formulas = []
    for letter, side in (words.own, pair.own), (words.other, pair.other):
        values = side.row_data if measure == "pearson" else side.data
        total = summed(values) if len(values) <= LONG_SUM else num(values.sum())
        formulas.append(equation(rf"\bar r_{letter}", fraction(total, len(values)), num(side.centers[0])))
    return formulas


def _norm(letter: str, side: PairSide, over_all: bool) -> str:
    values = side.whole_row if over_all else side.centered
    squares = " + ".join(f"{operand(value)}^2" for value in values)
    return equation(
        rf"\|{letter}\|",
        rf"\sqrt{{\textstyle\sum {letter}^2}}",
        rf"\sqrt{{{squares}}}" if 0 < len(values) <= LONG_SUM else "",
        rf"\sqrt{{{num(side.squares)}}}",
        num(side.norm),
    )
