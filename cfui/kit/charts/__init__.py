"""Charts. Each is written in Altair, built once, and then sent again with new data."""
