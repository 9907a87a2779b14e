"""The guided lessons, by the name under which a link refers to them, in the order of the course."""

from cfui.features.guides import factors, neighbors
from cfui.lesson.lesson import Lesson

GUIDES = neighbors.GUIDES | factors.GUIDES


def vote_is_open(lesson: Lesson) -> bool:
    """While it is, a page must hold back whatever would give the answer away."""
    guide = GUIDES.get(lesson.guide or "")
    return guide is not None and not guide.has_vote(lesson) and guide.after(lesson) is None
