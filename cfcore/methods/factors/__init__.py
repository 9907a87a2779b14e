"""Matrix factorization, and the solvers that train it."""
