"""k nearest neighbors, written for users: item-based is the same code on the transposed matrix.

A prediction goes through deviations.py, measures.py, peers.py and formulas.py. prediction.py puts them together.
"""
