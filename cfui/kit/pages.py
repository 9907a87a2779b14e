"""The pages, by id. An id is the page's address and its script's name, and never changes."""

from cfcore.messages import say

HOME = "ratings"
LESSON_PAGES = {
    HOME: say("Ratings"),
    "baseline": say("Baseline"),
    "neighbors": say("Neighbors"),
    "factors": say("Factors"),
    "predictions": say("Predictions"),
}
PAGES = {
    "learn": say("Learn"),
    **LESSON_PAGES,
    "compare": say("Compare"),
    "recommend": say("Recommend"),
    "practice": say("Practice"),
    "glossary": say("Glossary"),
}


def script_of(page: str) -> str:
    return "app.py" if page == HOME else f"pages/{page}.py"


def path_of(page: str) -> str:
    return "" if page == HOME else page
