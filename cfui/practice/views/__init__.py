"""The three tabs of the Practice page, and the exercise that other pages may show too."""
