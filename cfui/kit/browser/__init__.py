"""The little that runs in the browser: the grid, the event queue and storage. All logic stays in Python."""
