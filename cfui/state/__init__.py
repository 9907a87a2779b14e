"""The lesson, and how it is changed, saved and opened. Nothing here draws, or imports Streamlit."""
