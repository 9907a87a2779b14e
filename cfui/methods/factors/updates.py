"""One step of training: an ALS solve, or an SGD update."""

from collections.abc import Sequence

import numpy as np

from cfcore import MF, Ratings
from cfcore.arrays import Vector
from cfcore.messages import joined, listing, say
from cfcore.methods.factors.als import Solve
from cfcore.methods.factors.sgd import Update
from cfui.methods.factors.steps import P_U, Q_I, Z_U
from cfui.numbers import exact
from cfui.worked.steps import (
    BETA_I,
    BETA_U,
    Step,
    Table,
    brief,
    cell,
    columns_table,
    equation,
    fraction,
    in_words,
    matrix,
    num,
    operand,
    vector,
)


def solve_steps(solve: Solve, spec: MF, ratings: Ratings) -> list[Step]:
    by_user = solve.side == "user"
    (names, partners), Q, p = (
        ((ratings.users, ratings.items), "Q", P_U) if by_user else ((ratings.items, ratings.users), "P", Q_I)
    )
    title = say("Solve for {name}, with {matrix} frozen", name=names[solve.row], matrix=Q)
    if not len(solve.partners):
        idle = {
            "user": say("This user has no ratings, so its factors stay 0."),
            "item": say("This item has no ratings, so its factors stay 0."),
        }
        return [Step(title, idle[solve.side])]

    columns: dict[str, Sequence[str]] = {
        say("Rated item") if by_user else say("Rated by"): [partners[n] for n in solve.partners]
    }
    for k, values in enumerate(solve.fixed.T):
        heading = say("{matrix}, factor {number}", matrix=Q, number=k + 1) if k < spec.factors else say("For the bias")
        columns[heading] = [cell(value) for value in values]
    columns[say("r, less the frozen biases") if spec.biases else "r"] = [brief(value) for value in solve.targets]
    text = {
        "user": say("Only the rows of Q that go with this user's ratings take part."),
        "item": say("Only the rows of P that go with this item's ratings take part."),
    }[solve.side]
    if spec.biases == "learned":
        text = joined(
            [text, say("The bias is one more factor, whose partner is always 1. It is the last entry below.")]
        )
    gains = listing([brief(value) for value in solve.reg], 12) if np.ptp(solve.reg) else brief(solve.reg[0])
    penalty = say("The diagonal gains {penalties}.", penalties=gains)
    gram, moment = rf"{Q}^\top {Q} + \lambda I", rf"{Q}^\top r"
    system = rf"{equation(gram, matrix(solve.gram))},\qquad {equation(moment, matrix(solve.moment[:, None]))}"
    gradient = rf"\partial J / \partial {p} = -2 {Q}^\top (r - {Q}\,{p}) + 2 \lambda {p}"
    return [
        Step(title, text, columns_table(columns)),
        Step(say("Set up the equations"), penalty, formulas=[system]),
        Step(
            say("Solve them"),
            ""
            if solve.unique
            else say("The system is singular: the solution is not unique. ALS takes the shortest one."),
            formulas=[_now(f"{p} = ({gram})^{{-1}} {moment}", solve.after, solve.before)],
        ),
        Step(
            say("The gradient is now 0"),
            say("No other value does better while {matrix} stays as it is.", matrix=Q),
            formulas=[_now(gradient, solve.gradient(solve.after), solve.gradient(solve.before))],
        ),
    ]


def _now(symbols: str, value: Vector, earlier: Vector) -> str:
    was = in_words(say("was {earlier}", earlier=vector(earlier)))
    return joined([equation(symbols, vector(value)), was], r",\quad ")


def update_steps(update: Update, spec: MF, ratings: Ratings) -> list[Step]:
    u, i, before, after = update.row, update.column, update.before, update.after
    z_symbol, rate, e = Z_U if spec.implicit else P_U, exact(spec.learning_rate), operand(update.error)
    biases = (
        f"{num(before.offset)} + {operand(before.user_bias[u])} + {operand(before.item_bias[i])} + "
        if spec.biases
        else ""
    )
    prediction = equation(
        r"\hat r",
        (rf"\mu + {BETA_U} + {BETA_I} + " if spec.biases else "") + rf"{z_symbol} \cdot {Q_I}",
        rf"{biases}{vector(update.z)} \cdot {vector(before.Q[i])}",
        num(update.predicted),
    )
    error = equation("e", r"r - \hat r", f"{num(update.rating)} - {operand(update.predicted)}", num(update.error))
    user_reg, item_reg = spec.reg * update.user_share, spec.reg * update.item_share
    shares = [
        equation(
            r"\lambda_u", fraction(r"\lambda", "n_u"), fraction(num(spec.reg), ratings.user_counts[u]), num(user_reg)
        ),
        equation(
            r"\lambda_i", fraction(r"\lambda", "m_i"), fraction(num(spec.reg), ratings.item_counts[i]), num(item_reg)
        ),
    ]
    shares = shares if spec.penalty == "plain" else [equation(r"\lambda_u", r"\lambda_i", r"\lambda", num(spec.reg))]

    def nudge(symbol: str, partner: str, index: str, old: Vector, direction: Vector, reg: float, new: Vector) -> str:
        return equation(
            rf"{symbol} \leftarrow {symbol} + \eta\,(e\,{partner} - \lambda_{index}\,{symbol})",
            rf"{vector(old)} + {rate}\,({e}\,{vector(direction)} - {num(reg)}\,{vector(old)})"
            if spec.factors <= 3
            else "",
            vector(new),
        )

    formulas = [
        r",\quad ".join(shares),
        nudge(P_U, Q_I, "u", before.P[u], before.Q[i], user_reg, after.P[u]),
        nudge(Q_I, z_symbol, "i", before.Q[i], update.z, item_reg, after.Q[i]),
    ]
    rows = [
        [f"pᵤ: {ratings.users[u]}", *_changes(before.P[u], after.P[u])],
        [f"qᵢ: {ratings.items[i]}", *_changes(before.Q[i], after.Q[i])],
    ]
    if spec.biases == "learned":
        for symbol, old, new, share in (
            (BETA_U, before.user_bias[u], after.user_bias[u], update.user_share),
            (BETA_I, before.item_bias[i], after.item_bias[i], update.item_share),
        ):
            numbers = rf"{num(old)} + {rate}\,({e} - {num(spec.bias_reg * share)} \cdot {operand(old)})"
            formulas.append(
                equation(rf"{symbol} \leftarrow {symbol} + \eta\,(e - \lambda_\beta\,{symbol})", numbers, num(new))
            )
    if spec.implicit:
        letter, old_rows, new_rows = ("q", before.Q, after.Q) if spec.implicit == "shared" else ("y", before.Y, after.Y)
        pull = rf"{letter}_j \leftarrow {letter}_j + \eta\,e\,{Q_I} / \sqrt{{|R|}}"
        shrink = "" if letter == "q" else in_words(say("(less its penalty)"))
        each = in_words(say("for each {item}", item=r"j \in R"))
        formulas.append(joined([joined([pull, shrink], r"\ "), each], r"\quad "))
        pulling = [j for j in ratings.columns[ratings.span(u)] if letter == "y" or j != i]
        rows += [[f"{letter}ⱼ: {ratings.items[j]}", *_changes(old_rows[j], new_rows[j])] for j in pulling]
    title = say("Predict the rating of {item} by {user}", item=ratings.items[i], user=ratings.users[u])
    return [
        Step(title, formulas=[prediction, error]),
        Step(say("Nudge the factors"), say("Every right-hand side is from before the update."), formulas=formulas),
        Step(say("Before and after"), table=Table((say("Vector"), say("Before"), say("After")), rows)),
    ]


def _changes(old: Vector, new: Vector) -> list[str]:
    return [f"({', '.join(map(cell, values))})" for values in (old, new)]
