"""The blanks of the three notebooks, filled in. Hand out the notebooks without this file."""

import numpy as np


def baseline(R, u, i):
    mu = np.nanmean(R)
    return mu + (np.nanmean(R[u]) - mu) + (np.nanmean(R[:, i]) - mu)


def pearson(R, u, v):
    shared = ~np.isnan(R[u]) & ~np.isnan(R[v])
    x = R[u, shared] - np.nanmean(R[u])
    y = R[v, shared] - np.nanmean(R[v])
    lengths = np.linalg.norm(x) * np.linalg.norm(y)
    return x @ y / lengths if lengths > 1e-9 else np.nan


def peers(R, u, i, k):
    others = [v for v in range(len(R)) if v != u and not np.isnan(pearson(R, u, v))]
    nearest = sorted(others, key=lambda v: -round(pearson(R, u, v), 9))[:k]
    return [v for v in nearest if not np.isnan(R[v, i])]


def predict(R, u, i, k):
    group = peers(R, u, i, k)
    weights = np.array([pearson(R, u, v) for v in group])
    deviations = np.array([R[v, i] - np.nanmean(R[v]) for v in group])
    total = np.abs(weights).sum()
    return baseline(R, u, i) + (weights @ deviations / total if total > 1e-9 else 0)


def objective(R, P, Q, reg):
    return np.nansum((R - P @ Q.T) ** 2) + reg * ((P**2).sum() + (Q**2).sum())


def solve_user(r, Q, reg):
    rated = ~np.isnan(r)
    return np.linalg.solve(Q[rated].T @ Q[rated] + reg * np.eye(Q.shape[1]), Q[rated].T @ r[rated])


def als_iteration(R, P, Q, reg):
    new_P = np.array([solve_user(r, Q, reg) for r in R])
    new_Q = np.array([solve_user(r, new_P, reg) for r in R.T])
    return new_P, new_Q


def sgd_update(p, q, r, rate, user_reg, item_reg):
    e = r - p @ q
    new_p = p + rate * (e * q - user_reg * p)
    new_q = q + rate * (e * p - item_reg * q)
    return new_p, new_q


def sgd_epoch(R, P, Q, rate, reg):
    rated, P, Q = ~np.isnan(R), P.copy(), Q.copy()
    for u, i in np.argwhere(rated):
        P[u], Q[i] = sgd_update(P[u], Q[i], R[u, i], rate, reg / rated[u].sum(), reg / rated[:, i].sum())
    return P, Q
