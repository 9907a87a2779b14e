"""The lesson as a value: its edits, its history and its stored formats. Nothing here draws."""
