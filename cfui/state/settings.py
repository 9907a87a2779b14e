"""Every setting that a control can change: its label, what it accepts, and a line on what each choice means.

The bounds keep any lesson cheap to compute. A link or file is held to the same ones.
"""

from dataclasses import dataclass, field, replace
from typing import Any

from cfui.state.lesson import Lesson, get, put

# What a lecturer can choose to show in the projector view.
GROUPS = {
    "examples": "Examples and undo",
    "editing": "Editing ratings",
    "convention": "Convention",
    "side": "User- or item-based",
    "measure": "Pearson or cosine",
    "k": "k",
    "discounts": "Discounts",
    "baseline": "Baseline",
    "solver": "ALS or SGD",
    "factors": "K, λ and other factor settings",
    "stepping": "Stepping",
    "methods": "Methods",
    "switches": "Further switches",
}


@dataclass(frozen=True)
class Setting:
    label: str
    group: str
    term: str = ""  # its entry in the glossary, which is its tooltip
    options: dict[Any, tuple[str, str]] = field(default_factory=dict)  # value → label, meaning
    bounds: tuple[float, float, float] = (0, 0, 0)  # least, most, step; whole numbers if the step is an int


METHODS = {
    "baseline": ("Baseline", "μ + βᵤ + βᵢ alone."),
    "user": ("User-based k-NN", "Ask the most similar users."),
    "item": ("Item-based k-NN", "Look at the user's ratings of the most similar items."),
    "als": ("ALS", "Latent factors, by alternating least squares."),
    "sgd": ("SGD", "Latent factors, by stochastic gradient descent."),
    "shared": ("SVD++ (Lecture)", "SGD, where the rated items' own factors pull on the user."),
    "separate": ("SVD++ (Koren)", "SGD, where each rated item pulls on the user with a second vector."),
}
_IMPORTANCE_FORMS = {
    "ratings": ("Ratings", "Multiply column j by wⱼ = ln(M/mⱼ), then compare as if that matrix were the data."),
    "deviations": ("Deviations", "Center first, then multiply each deviation by wⱼ = ln(M/mⱼ)."),
}

SETTINGS = {
    "knn.by": Setting("Based on", "side", "user-based", {"user": ("Users", ""), "item": ("Items", "")}),
    "knn.k": Setting("k", "k", "k", bounds=(1, 100, 1)),
    "knn.similarity.measure": Setting(
        "Measure",
        "switches",
        options={
            "pearson": ("Pearson", "From each of the two, subtract the mean of all its ratings."),
            "cosine": ("Cosine", "Subtract nothing from the ratings."),
            "pearson_shared": (
                "Pearson, shared means",
                "From each of the two, subtract its mean over the shared ratings only.",
            ),
            "adjusted_cosine": (
                "Adjusted cosine",
                "Subtract the item's mean to compare users, and the user's to compare items.",
            ),
            "residual": ("Residual", "Subtract the baseline μ + βᵤ + βᵢ."),
        },
    ),
    "knn.similarity.norms": Setting(
        "Norms",
        "switches",
        options={
            None: ("The measure's usual", "Cosine takes whole rows; the other measures take the shared ratings."),
            "shared": ("Shared items", "Take ‖x‖ and ‖y‖ over the shared ratings only."),
            "all": ("Whole rows", "Take ‖x‖ and ‖y‖ over all the ratings of each, as if blanks were 0."),
        },
    ),
    "beta": Setting("β", "discounts", "discounted similarity", bounds=(1, 100, 1)),
    "importance_form": Setting("Weigh", "discounts", "discounted importance", _IMPORTANCE_FORMS),
    "knn.formula": Setting(
        "Formula",
        "switches",
        options={
            "lecture": ("Lecture", "The baseline, plus the peers' deviations from their own means."),
            "mean": (
                "Mean-centered",
                "The user's mean (the item's, if item-based), plus the peers' deviations from theirs.",
            ),
            "residual": ("Residual", "The baseline, plus the peers' deviations from their baselines."),
            "raw": ("Raw", "The weighted average of the peers' ratings."),
        },
    ),
    "knn.peers": Setting(
        "Peer group",
        "switches",
        options={
            "nearest": ("Nearest first", "Take the k nearest, then keep those with a rating to contribute."),
            "raters": ("Raters first", "Keep those with a rating to contribute, then take the k nearest."),
        },
    ),
    "knn.negatives": Setting(
        "Negative similarities",
        "switches",
        options={
            "keep": ("Keep", "Rank by value, so that a negative similarity comes last but may still count."),
            "drop": ("Drop", "Only a similarity above 0 makes a neighbor."),
            "magnitude": ("Rank by size", "Rank by |sim|: a reliable opposite is as useful as a twin."),
        },
    ),
    "knn.baseline.method": Setting(
        "Baseline",
        "baseline",
        "baseline",
        options={
            "means": ("Means", "βᵤ and βᵢ are the user's and the item's mean, less μ."),
            "least_squares": ("Least squares", "Fit βᵤ and βᵢ together, and shrink those with few ratings toward 0."),
        },
    ),
    "knn.baseline.reg_user": Setting("User shrinkage", "baseline", bounds=(0, 100, 1.0)),
    "knn.baseline.reg_item": Setting("Item shrinkage", "baseline", bounds=(0, 100, 1.0)),
    "knn.baseline.rounds": Setting("Rounds", "baseline", bounds=(1, 50, 1)),
    "solver": Setting("Solver", "solver", "", {"als": ("ALS", ""), "sgd": ("SGD", "")}),
    "sgd.factors": Setting("K", "factors", "K", bounds=(1, 10, 1)),
    "sgd.reg": Setting("λ", "factors", "λ", bounds=(0, 100, 0.1)),
    "sgd.learning_rate": Setting("Learning rate η", "factors", "η", bounds=(0.001, 2, 0.01)),
    "sgd.seed": Setting("Seed", "factors", bounds=(0, 99_999, 1)),
    "sgd.steps": Setting("Epochs", "factors", "epoch", bounds=(1, 500, 1)),
    "iterations": Setting("Iterations", "factors", "ALS", bounds=(1, 200, 1)),
    "sgd.biases": Setting(
        "Biases",
        "factors",
        options={
            None: ("None", "Predict with p · q alone."),
            "fixed": ("Fixed", "Start from the baseline of means, and fit p · q to what it leaves over."),
            "learned": ("Learned", "Start from μ, and fit βᵤ and βᵢ along with the factors."),
        },
    ),
    "sgd.reg_bias": Setting("λ for the biases", "switches", bounds=(0, 100, 0.1)),
    "sgd.implicit": Setting(
        "SVD++",
        "factors",
        "SVD++",
        options={
            None: ("Off", "A user is pᵤ alone."),
            "shared": ("Lecture", "The other items that a user rated add their qⱼ to pᵤ."),
            "separate": ("Koren", "Each item that a user rated adds a second vector, yⱼ, to pᵤ."),
        },
    ),
    "sgd.penalty": Setting(
        "Penalty",
        "switches",
        options={
            "plain": ("Plain", "Each user and item is penalized once."),
            "per_rating": ("Per rating", "Each user and item is penalized once for every rating."),
        },
    ),
    "sgd.order": Setting(
        "SGD's order",
        "switches",
        options={
            "rows": ("Row by row", "Read the matrix row by row, left to right."),
            "shuffled": ("Shuffled", "Shuffle the users, and each user's ratings, in every epoch."),
        },
    ),
    "rotation": Setting("Rotate the map (degrees)", "switches", bounds=(0, 360, 15)),
    "stride": Setting("Step by", "stepping", options=dict.fromkeys(("update", "half", "step", "ten"), ("", ""))),
    "view": Setting("View", "stepping", "", {"step": ("Step", ""), "play": ("Play", ""), "3d": ("Play in 3-D", "")}),
    "left": Setting("First method", "methods", options=METHODS),
    "right": Setting("Second method", "methods", options=METHODS),
}


def assign(lesson: Lesson, path: str, value: Any) -> Lesson:
    """Change one setting, and whatever has to follow it."""
    similarity = lesson.knn.similarity
    match path:
        case "knn.similarity.measure" if value == "pearson_shared" and similarity.norms == "all":
            lesson = put(lesson, "knn.similarity.norms", None)
        case "beta" if similarity.significance:
            lesson = put(lesson, "knn.similarity.significance", value)
        case "importance_form" if similarity.importance:
            lesson = put(lesson, "knn.similarity.importance", value)
        case "knn.by":
            lesson = replace(lesson, pair=None)
        case "solver" if lesson.moment:  # the two solvers count their single updates differently
            lesson = replace(lesson, moment=lesson.moment._replace(update=0))
        case "sgd.seed":  # a new seed asks for a new random start
            lesson = replace(lesson, start=None)
    return put(lesson, path, value)


def check_settings(lesson: Lesson) -> None:
    for path, setting in SETTINGS.items():
        value, (least, most, step) = get(lesson, path), setting.bounds
        if setting.options:
            if value not in setting.options:
                raise ValueError(f"{setting.label} cannot be {value!r}.")
        elif value is not None or path != "sgd.reg_bias":
            whole = isinstance(step, int)
            if type(value) not in (int, int if whole else float) or not least <= value <= most:
                raise ValueError(f"{setting.label} must be a {'whole ' * whole}number from {least:g} to {most:g}.")
