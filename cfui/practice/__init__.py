"""Exercises that diagnose mistakes, and worksheets made of them. Only `views` imports Streamlit."""
