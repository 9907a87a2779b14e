"""SVD++: SGD in which the items R that a user rated pull on p_u. Each rating moves all their vectors alike."""

import numpy as np

from cfcore.arrays import Matrix, Positions, Vector
from cfcore.fast.compiler import Kernel, helper
from cfcore.fast.groups import group_of, move_each, one_over_root, put_back, take_out, write_back
from cfcore.fast.vectors import dot
from cfcore.methods.factors.epochs import Epoch, Rates, baseline, update_biases
from cfcore.methods.factors.parameters import Factors


@Kernel
def lecture_epoch(epoch: Epoch, rates: Rates, factors: Factors) -> None:
    """z = p_u + Σ q_j/√|R| stands in for p_u, where R holds the user's other rated items."""
    P, Q, z = factors.P, factors.Q, np.empty_like(factors.P[0])
    for u in epoch.users:
        rated = epoch.items[epoch.starts[u] : epoch.starts[u + 1]]
        R, scale = group_of(Q, rated), one_over_root(len(rated) - 1, z)
        for n in range(epoch.starts[u], epoch.stops[u]):
            i, r = epoch.items[n], epoch.ratings[n]
            p, q = P[u], take_out(R, i)
            for k in range(len(z)):
                z[k] = p[k] + R.total[k] * scale
            e = epoch.errors[n] = r - (baseline(u, i, factors) + dot(z, q))
            move_each(R, rates.rate * e * scale, q, 0)  # q_j += η e q_i/√|R|
            update_factors(p, q, z, e, rates.rate, rates.user_reg[u], rates.item_reg[i])
            if rates.learn_biases:
                update_biases(u, i, e, rates, factors)
            put_back(R, i)
        write_back(R)


@Kernel
def koren_epoch(epoch: Epoch, rates: Rates, factors: Factors) -> None:
    """z = p_u + Σ y_j/√|R| stands in for p_u, where R holds all the user's rated items."""
    P, Q, Y, z = factors.P, factors.Q, factors.Y, np.empty_like(factors.P[0])
    for u in epoch.users:
        rated = epoch.items[epoch.starts[u] : epoch.starts[u + 1]]
        R, scale = group_of(Y, rated), one_over_root(len(rated), z)
        for n in range(epoch.starts[u], epoch.stops[u]):
            i, r = epoch.items[n], epoch.ratings[n]
            p, q = P[u], Q[i]
            for k in range(len(z)):
                z[k] = p[k] + R.total[k] * scale
            e = epoch.errors[n] = r - (baseline(u, i, factors) + dot(z, q))
            move_each(R, rates.rate * e * scale, q, rates.rate * rates.y_reg)  # y_j += η(e q_i/√|R| − λ y_j)
            update_factors(p, q, z, e, rates.rate, rates.user_reg[u], rates.item_reg[i])
            if rates.learn_biases:
                update_biases(u, i, e, rates, factors)
        write_back(R)
        if rates.plain_penalty and epoch.stops[u] == epoch.starts[u + 1]:
            shrink_once(Y, rated, rates)


@helper
def update_factors(p: Vector, q: Vector, z: Vector, e: float, rate: float, user_reg: float, item_reg: float) -> None:
    """p_u += η(e q_i − λ_u p_u) and q_i += η(e z − λ_i q_i)."""
    for k in range(len(p)):
        p[k] += rate * (e * q[k] - user_reg * p[k])
        q[k] += rate * (e * z[k] - item_reg * q[k])


@helper
def shrink_once(Y: Matrix, rated: Positions, rates: Rates) -> None:
    """The plain penalty counts once for each y_j. So y_j −= η λ_j y_j once for each rater, not at every rating."""
    for j in rated:
        shrink = rates.rate * rates.item_reg[j]
        for k in range(Y.shape[1]):
            Y[j, k] -= shrink * Y[j, k]
