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
GROUPS = {  # of the navigation: its label, and its pages
    "course": (say("Course"), {"learn": say("Learn")}),
    "lab": (say("Lab"), LESSON_PAGES),
    "real": (say("Real data"), {"compare": say("Compare"), "recommend": say("Recommend")}),
    "practice": (say("Study"), {"practice": say("Practice"), "glossary": say("Glossary")}),
}
NEAR_GROUPS = ("course", "lab")  # these come first, and are the last to go into the menu when the line is short
PAGES = {page: label for _, pages in GROUPS.values() for page, label in pages.items()}
CHAPTER_OF = {"baseline": "averages", "neighbors": "neighbors", "factors": "factors", "predictions": "testing"}


def script_of(page: str) -> str:
    return "app.py" if page == HOME else f"pages/{page}.py"


def path_of(page: str) -> str:
    return "" if page == HOME else page
