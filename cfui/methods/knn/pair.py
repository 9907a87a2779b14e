"""One similarity, from the raw ratings of the two rows."""

from collections.abc import Sequence

from cfcore import KNN, Similarity
from cfcore.messages import joined, say, say_count
from cfcore.methods.knn.pair import PairSide, PairWorking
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

# By what is compared: users share items, and items share users.
SHARED_NORMS = {
    "user": say("The norms are taken over the shared items."),
    "item": say("The norms are taken over the shared users."),
}
RARITY_TITLE = {"user": say("Weigh each item by its rarity"), "item": say("Weigh each user by its rarity")}
RARITY = {
    "user": say("The more ratings a shared item has, the less it weighs. With a rating in every cell, it weighs 0."),
    "item": say("The more ratings a shared user has, the less it weighs. With a rating in every cell, it weighs 0."),
}
RARITY_TRAP = {
    "user": say(
        "Careful: weighing the ratings before centering does not silence a popular item. It becomes a low value that "
        "both share, which can inflate their similarity. Weighing the deviations, or cosine, avoids this."
    ),
    "item": say(
        "Careful: weighing the ratings before centering does not silence a popular user. It becomes a low value that "
        "both share, which can inflate their similarity. Weighing the deviations, or cosine, avoids this."
    ),
}


def pair_steps(spec: KNN, pair: PairWorking) -> list[Step]:
    words, similarity = BY[spec.by], spec.similarity
    title = (
        say("Center the shared ratings of {one} (x) and {other} (y)", one=pair.own.name, other=pair.other.name)
        if similarity.centers
        else say("Line up the shared ratings of {one} (x) and {other} (y)", one=pair.own.name, other=pair.other.name)
    )
    steps = [_importance(spec, pair)] if similarity.importance and len(pair.shared) else []
    steps.append(Step(title, _preparation_text(spec, pair), _table(spec, pair), _means(spec, pair)))

    norms = [_norm(letter, side, similarity.norms_over_all) for letter, side in (("x", pair.own), ("y", pair.other))]
    if pair.undefined:
        meaning = say("Nothing can be divided by 0, so the similarity is undefined. That is not the same as 0.")
        return [*steps, Step(say("Undefined"), joined([pair.undefined, meaning]), formulas=norms)]
    quotient = equation(
        rf"\text{{sim}}({words.own},{words.other})",
        fraction(r"\sum x\,y", r"\|x\|\,\|y\|"),
        fraction(num(pair.dot), rf"{num(pair.own.norm)} \cdot {num(pair.other.norm)}"),
        num(pair.quotient),
    )
    over = (
        say("The norms are taken over everything each one has.") if similarity.norms_over_all else SHARED_NORMS[spec.by]
    )
    steps.append(Step(say("Divide by the norms"), over, formulas=[*norms, quotient]))
    if beta := similarity.significance:
        discounted = equation(
            r"\text{sim} \cdot " + fraction(r"\min(|S|, \beta)", r"\beta"),
            rf"{operand(pair.quotient)} \cdot " + fraction(rf"\min({len(pair.shared)}, {num(beta)})", num(beta)),
            rf"{operand(pair.quotient)} \cdot {num(pair.factor)}",
            num(pair.similarity),
        )
        reason = say("An overlap of less than β = {threshold} is weak evidence.", threshold=brief(beta))
        steps.append(Step(say("Discount it"), reason, formulas=[discounted]))
    return steps


def _importance(spec: KNN, pair: PairWorking) -> Step:
    words, similarity = BY[spec.by], spec.similarity
    total, count = ("M", "m_j") if spec.by == "user" else ("N", "n_v")
    is_trap = similarity.importance == "ratings" and similarity.measure in ("pearson", "pearson_shared")
    text = joined([RARITY[spec.by], RARITY_TRAP[spec.by] if is_trap else ""])
    columns: dict[str, Sequence[str]] = {
        words.column_heading: pair.shared_names,
        say("Ratings"): [str(raters) for raters in pair.rater_counts],
        say("Weight w"): [cell(weight) for weight in pair.importance],
    }
    formula = equation(f"w_{words.each}", rf"\ln({total} / {count})", rf"\ln({pair.row_count} / {count})")
    return Step(RARITY_TITLE[spec.by], text, columns_table(columns), [formula])


def _preparation_text(spec: KNN, pair: PairWorking) -> str:
    overlap = (
        say_count("They share {count} item.", "They share {count} items.", len(pair.shared))
        if spec.by == "user"
        else say_count("They share {count} user.", "They share {count} users.", len(pair.shared))
    )
    rule = settings_of(Similarity)["measure"].options[spec.similarity.measure][1]
    weighing = say("Multiply each rating by w.") if spec.similarity.importance == "ratings" else ""
    after = say("Then multiply by w.") if spec.similarity.importance == "deviations" else ""
    return joined([overlap, weighing, rule, after])


def _table(spec: KNN, pair: PairWorking) -> Table | None:
    columns: dict[str, Sequence[str]] = {BY[spec.by].column_heading: pair.shared_names}
    for letter, side in ("x", pair.own), ("y", pair.other):
        columns[f"{side.name} ({letter})"] = [brief(rating) for rating in side.ratings]
        if spec.similarity.importance == "ratings":
            columns[say("Times w ({letter})", letter=letter)] = [cell(value) for value in side.data]
        if spec.similarity.centers:
            columns[say("Center ({letter})", letter=letter)] = [cell(value) for value in side.centers]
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
