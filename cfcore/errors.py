"""What the engine raises. Every error is a ValueError whose message names the cause."""


class RatingsError(ValueError):
    """The ratings, or the names asked about, cannot be used."""


class SettingError(ValueError):
    """A setting has a value that it does not accept."""


class DivergenceError(ValueError):
    """Training blew up."""
