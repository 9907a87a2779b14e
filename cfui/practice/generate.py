"""Makes exercises: from a seed, with every slip told apart, or from the learner's own matrix."""

from itertools import combinations

import numpy as np

from cfcore import Ratings
from cfcore.messages import joined, say
from cfui.practice.exercise import Exercise, Part, Unsuitable, distance
from cfui.practice.matrices import excerpt, seeded
from cfui.practice.topics import TOPICS

# These limits are just off the round numbers that small whole ratings lead to,
# so that the last digit of a float never decides which matrix is kept.
CLEAR_GAP = 0.0600003  # between a slip and the direct route's range, and between two slips
MAX_REACH = 0.0400003  # how far rounding on that route may move a final answer

MAX_DRAWS = 5_000
MAX_SIDE = 10  # of the learner's own matrix; a larger one is practiced in excerpts
EXCERPT_SIDE = 7
EXCERPT_TRIES = 5


def generated(topic: str, *seed: str | int) -> Exercise:
    kind, random = TOPICS[topic], seeded(topic, *seed)
    for _ in range(MAX_DRAWS):
        try:
            exercise = kind(*kind.draw(random), random)
        except Unsuitable:
            continue
        if exercise.is_tidy() and _tells_slips_apart(exercise):
            return exercise
    raise Unsuitable(say("No exercise came of this seed. Try another."))


def _tells_slips_apart(exercise: Exercise) -> bool:
    """Each slip shows in the last step that it reaches, and no step confuses it with the answer or another slip."""
    asks = exercise.asks()
    changes = [exercise.slips_in(ask) for ask in asks]
    for slip, answers in exercise.slips.items():
        if slip not in changes[max(n for n, ask in enumerate(asks) if ask.key in answers)]:
            return False
    last_answers = [np.asarray(exercise.answers[asks[-1].key]), *changes[-1].values()]
    return (  # `direct_parts` follows the rounding, which takes longest, so it comes last
        all(distance(*pair) > CLEAR_GAP for pair in combinations(last_answers, 2))
        and all(part.miss(values) > CLEAR_GAP for part in exercise.direct_parts for values in part.slips.values())
        and exercise.direct_parts[-1].reach < MAX_REACH
    )


def from_ratings(topic: str, ratings: Ratings, number: int) -> Exercise:
    """Exercises 1, 2, 3… go through the cells that suit the topic, and then start over."""
    if not len(ratings):
        raise Unsuitable(say("The current matrix has no ratings. Enter some on the Ratings page."))
    if max(ratings.shape) <= MAX_SIDE:
        if found := _suitable(topic, ratings, number):
            exercise = found[(number - 1) % len(found)]
            if number > len(found):
                exercise.remark = say(
                    "The current matrix gives only {count} of these, so they have started over.", count=len(found)
                )
            return exercise
        raise Unsuitable(joined([say("This topic cannot be practiced on the current matrix."), TOPICS[topic].needs]))
    random = seeded(topic, number)
    for _ in range(EXCERPT_TRIES):
        for exercise in _suitable(topic, excerpt(ratings, random, EXCERPT_SIDE), 1):
            exercise.remark = say(
                "The current matrix is too large for a pencil. Treat this excerpt as all of the data."
            )
            return exercise
    raise Unsuitable(
        joined([say("This topic cannot be practiced on these excerpts of the current matrix."), TOPICS[topic].needs])
    )


def _suitable(topic: str, ratings: Ratings, most: int) -> list[Exercise]:
    kind, found = TOPICS[topic], []
    cells = kind.cells(ratings) if len(ratings) else []
    for n in seeded(topic).permutation(len(cells)):
        try:
            exercise = kind(ratings, cells[n], seeded(topic, ratings.fingerprint, *cells[n]))
        except Unsuitable:
            continue
        if _survives_rounding(exercise.direct_parts[-1]):
            found.append(exercise)
        if len(found) == most:
            break
    return found


def _survives_rounding(part: Part) -> bool:
    return part.reach < 0.1 * max(1, *abs(part.right))
