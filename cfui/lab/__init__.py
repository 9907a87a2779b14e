"""Views that several features share: the matrices, the answer, the controls of a method, the choice of data."""
