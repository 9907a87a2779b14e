"""Lists for anyone, in the data or not."""
