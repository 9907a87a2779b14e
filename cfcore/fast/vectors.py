"""Dot products, and the layout that makes them quick."""

import math

import numpy as np

from cfcore.arrays import Matrix, Positions, Vector
from cfcore.fast.compiler import helper

BLOCK = 32  # numbers
CACHE_LINE = 64  # bytes
CHUNK = 50_000  # numbers gathered at a time: small enough to stay in the processor's cache


@helper
def dot(a: Vector, b: Vector) -> float:
    total = a.dtype.type(0)  # keeps the sum in float32 when the vectors are
    for k in range(len(a)):
        total += a[k] * b[k]
    return total


def row_dots(A: Matrix, rows: Positions, B: Matrix, columns: Positions) -> Vector:
    """A[rows[n]] · B[columns[n]] for each n."""
    dots, size = np.empty(len(rows)), max(CHUNK // A.shape[1], 1)
    for first in range(0, len(rows), size):
        part = slice(first, first + size)
        dots[part] = np.einsum("nk,nk->n", A.take(rows[part], axis=0), B.take(columns[part], axis=0))
    return dots


def weighted_squares(weights: Vector, vectors: Matrix) -> float:
    """Σ weights[n] ‖vectors[n]‖²."""
    return float((weights * np.einsum("nk,nk->n", vectors, vectors)).sum())


def padded(vectors: Matrix) -> Matrix:
    """A copy in float32, whose rows are padded with zeros to whole blocks of what a processor takes at once.

    A row's leftovers would take longer than all its blocks.
    """
    K = vectors.shape[1]
    width = K if K < BLOCK / 2 else math.ceil(K / BLOCK) * BLOCK
    room = np.zeros(len(vectors) * width + CACHE_LINE, np.float32)
    skip = -room.ctypes.data % CACHE_LINE // room.itemsize  # so that no block straddles two cache lines
    rows = room[skip : skip + len(vectors) * width].reshape(-1, width)
    rows[:, :K] = vectors
    return rows
