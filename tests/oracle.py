"""docs/formulas.md, transcribed as naively as possible. It shares no code with cfcore.

A matrix is a list of rows, with None for a missing rating.
"""

import math

import numpy as np


def cells(matrix):
    return [(u, i, r) for u, row in enumerate(matrix) for i, r in enumerate(row) if r is not None]


def transpose(matrix):
    return [list(column) for column in zip(*matrix, strict=True)]


def mean(values, default=0.0):
    values = [value for value in values if value is not None]
    return sum(values) / len(values) if values else default


def baseline(matrix, spec=None):
    mu = mean(r for _, _, r in cells(matrix))
    if spec is None or spec.method == "means":
        return mu, [mean(row, mu) - mu for row in matrix], [mean(column, mu) - mu for column in transpose(matrix)]

    def solve(rows, other, reg):
        sums = [[r - mu - other[j] for j, r in enumerate(row) if r is not None] for row in rows]
        return [sum(terms) / (reg + len(terms)) if terms else 0.0 for terms in sums]

    users = [0.0] * len(matrix)
    for _ in range(spec.rounds):
        items = solve(transpose(matrix), users, spec.reg_item)
        users = solve(matrix, items, spec.reg_user)
    return mu, users, items


def baseline_table(matrix, spec):
    """b for each cell of a matrix that is transposed if the spec is item-based."""
    mu, users, items = baseline(transpose(matrix) if spec.by == "item" else matrix, spec.baseline)
    table = [[mu + user + item for item in items] for user in users]
    return transpose(table) if spec.by == "item" else table


def similarity(matrix, spec, u, v):
    settings = spec.similarity
    weights = [math.log(len(matrix) / max(sum(r is not None for r in column), 1)) for column in transpose(matrix)]
    if settings.importance == "ratings":
        matrix = [[None if r is None else r * w for r, w in zip(row, weights, strict=True)] for row in matrix]
    shared = [j for j in range(len(weights)) if matrix[u][j] is not None and matrix[v][j] is not None]

    def centered(a):
        subtract = {
            "pearson": lambda j: mean(matrix[a]),
            "cosine": lambda j: 0,
            "pearson_shared": lambda j: mean(matrix[a][s] for s in shared),
            "adjusted_cosine": lambda j: mean(row[j] for row in matrix),
            "residual": lambda j: baseline_table(matrix, spec)[a][j],
        }[settings.measure]
        scale = weights if settings.importance == "deviations" else [1] * len(weights)
        return {j: (r - subtract(j)) * scale[j] for j, r in enumerate(matrix[a]) if r is not None}

    x, y = centered(u), centered(v)
    over_all = (settings.norms or ("all" if settings.measure == "cosine" else "shared")) == "all"
    norms = [math.sqrt(sum(z[j] ** 2 for j in (z if over_all else shared))) for z in (x, y)]
    if min(norms) < 1e-9:
        return math.nan
    value = sum(x[j] * y[j] for j in shared) / (norms[0] * norms[1])
    beta = settings.significance
    return value if beta is None else value * min(len(shared), beta) / beta


def knn(matrix, spec):
    """The prediction for every cell, and whether it is a fallback."""
    matrix = transpose(matrix) if spec.by == "item" else matrix
    mu, b = mean(r for _, _, r in cells(matrix)), baseline_table(matrix, spec)
    means = [mean(row, mu) for row in matrix]
    predicted, fallback = np.zeros((len(matrix), len(matrix[0]))), np.zeros((len(matrix), len(matrix[0])), bool)
    for u in range(len(matrix)):
        sims = {v: similarity(matrix, spec, u, v) for v in range(len(matrix)) if v != u}
        sims = {v: s for v, s in sims.items() if not math.isnan(s) and (spec.negatives != "drop" or round(s, 12) > 0)}
        ranked = sorted(sims, key=lambda v: -round(abs(sims[v]) if spec.negatives == "magnitude" else sims[v], 12))
        for i in range(len(matrix[0])):
            pool = ranked[: spec.k] if spec.peers == "nearest" else ranked
            peers = [v for v in pool if matrix[v][i] is not None][: spec.k]
            start = b[u][i] if spec.formula in ("lecture", "residual") else means[u]
            if all(round(sims[v], 12) == 0 for v in peers):
                predicted[u, i], fallback[u, i] = start, True
                continue
            subtract = {v: {"residual": b[v][i], "raw": 0}.get(spec.formula, means[v]) for v in peers}
            average = sum(sims[v] * (matrix[v][i] - subtract[v]) for v in peers) / sum(abs(sims[v]) for v in peers)
            predicted[u, i] = average if spec.formula == "raw" else start + average
    return (predicted.T, fallback.T) if spec.by == "item" else (predicted, fallback)


class Factorization:
    def __init__(self, matrix, spec, P, Q):
        self.matrix, self.spec, self.cells = matrix, spec, cells(matrix)
        self.items_of = [[i for i, r in enumerate(row) if r is not None] for row in matrix]
        self.raters_of = [[u for u, r in enumerate(column) if r is not None] for column in transpose(matrix)]
        self.P = np.array([p if rated else 0 * p for p, rated in zip(P, self.items_of, strict=True)])
        self.Q = np.array([q if rated else 0 * q for q, rated in zip(Q, self.raters_of, strict=True)])
        self.Y = np.zeros_like(self.Q)
        self.mu, users, items = baseline(matrix)
        self.bu, self.bi = (np.array(biases) * (spec.biases == "fixed") for biases in (users, items))
        self.reg_bias = spec.reg if spec.reg_bias is None else spec.reg_bias

    def pulling(self, u, i):
        return [j for j in self.items_of[u] if self.spec.implicit == "separate" or (self.spec.implicit and j != i)]

    def z(self, u, i):
        vectors, R = self.Q if self.spec.implicit == "shared" else self.Y, self.pulling(u, i)
        return self.P[u] + sum(vectors[j] / math.sqrt(len(R)) for j in R)

    def predict(self, u, i):
        if not self.items_of[u] or not self.raters_of[i]:
            return self.mu + self.bu[u] + self.bi[i]
        return (self.mu if self.spec.biases else 0) + self.bu[u] + self.bi[i] + self.z(u, i) @ self.Q[i]

    def objective(self):
        total = sum((r - self.predict(u, i)) ** 2 for u, i, r in self.cells)
        per_rating = self.spec.penalty == "per_rating"
        for vectors, biases, partners in (self.P, self.bu, self.items_of), (self.Q, self.bi, self.raters_of):
            for vector, bias, rated in zip(vectors, biases, partners, strict=True):
                own = self.spec.reg * vector @ vector + (self.spec.biases == "learned") * self.reg_bias * bias**2
                total += own * (len(rated) if per_rating else 1)
        for y, raters in zip(self.Y, self.raters_of, strict=True):
            total += self.spec.reg * y @ y * (sum(len(self.items_of[u]) for u in raters) if per_rating else 1)
        return total

    def als_iteration(self):
        self.als_half(self.matrix, self.P, self.bu, self.Q, self.bi)
        self.als_half(transpose(self.matrix), self.Q, self.bi, self.P, self.bu)

    def als_half(self, matrix, own, own_bias, fixed, fixed_bias):
        spec, learned = self.spec, self.spec.biases == "learned"
        for u, row in enumerate(matrix):
            if not (rated := [i for i, r in enumerate(row) if r is not None]):
                continue
            A = np.array([[*fixed[i], *[1] * learned] for i in rated])
            offset = (self.mu if spec.biases else 0) + (0 if learned else own_bias[u])
            r = np.array([row[i] - offset - fixed_bias[i] for i in rated])
            penalty = np.diag([spec.reg] * spec.factors + [self.reg_bias] * learned)
            times = len(rated) if spec.penalty == "per_rating" else 1
            solution = np.linalg.pinv(A.T @ A + times * penalty, rcond=1e-13) @ A.T @ r
            own[u] = solution[: spec.factors]
            if learned:
                own_bias[u] = solution[-1]

    def sgd_epoch(self, order=None):
        spec, rate, plain = self.spec, self.spec.learning_rate, self.spec.penalty == "plain"
        order = order or self.cells
        for n, (u, i, r) in enumerate(order):
            e, p, q, z, R = r - self.predict(u, i), self.P[u].copy(), self.Q[i].copy(), self.z(u, i), self.pulling(u, i)
            user_share, item_share = (1 / len(self.items_of[u]), 1 / len(self.raters_of[i])) if plain else (1, 1)
            self.P[u] += rate * (e * q - spec.reg * user_share * p)
            self.Q[i] += rate * (e * z - spec.reg * item_share * q)
            if spec.biases == "learned":
                self.bu[u] += rate * (e - self.reg_bias * user_share * self.bu[u])
                self.bi[i] += rate * (e - self.reg_bias * item_share * self.bi[i])
            for j in R:
                if spec.implicit == "shared":
                    self.Q[j] += rate * e * q / math.sqrt(len(R))
                else:
                    self.Y[j] += rate * (e * q / math.sqrt(len(R)) - (0 if plain else spec.reg) * self.Y[j])
            if plain and (n + 1 == len(order) or order[n + 1][0] != u):
                for j in self.items_of[u]:
                    self.Y[j] *= 1 - rate * spec.reg / len(self.raters_of[j])
