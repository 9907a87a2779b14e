"""Format version 1. Never change it: released links need this very schema and dictionary in order to open."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, to_builtins

Count = Annotated[int, Meta(ge=0, lt=10**9)]
Cell = tuple[Count, Count]
Number = int | float
Factors = list[list[Annotated[float, Meta(ge=-1_000, le=1_000)]]]


class Matrix(Struct):
    users: list[str]
    items: list[str]
    scale: tuple[float, float]
    rows: list[list[Number | None]]


class Recipe(Struct):
    users: int
    items: int
    density: Number
    groups: int
    noise: Number
    seed: int


class Similarity(Struct):
    measure: Literal["pearson", "cosine", "pearson_shared", "adjusted_cosine", "residual"]
    norms: Literal["shared", "all"] | None
    significance: Number | None
    importance: Literal["ratings", "deviations"] | None


class Baseline(Struct):
    method: Literal["means", "least_squares"]
    reg_user: Number
    reg_item: Number
    rounds: int


class KNN(Struct):
    by: Literal["user", "item"]
    k: int
    similarity: Similarity
    formula: Literal["lecture", "mean", "residual", "raw"]
    peers: Literal["nearest", "raters"]
    negatives: Literal["keep", "drop", "magnitude"]
    baseline: Baseline


class MF(Struct):
    solver: Literal["sgd"]
    factors: int
    reg: Number
    steps: int
    learning_rate: Number
    seed: int
    biases: Literal["fixed", "learned"] | None
    reg_bias: Number | None
    penalty: Literal["plain", "per_rating"]
    implicit: Literal["shared", "separate"] | None
    order: Literal["rows", "shuffled"]


class Projector(Struct):
    on: bool
    controls: list[str]
    page: str
    revealed: Count


class Document(Struct):
    ratings: Matrix
    cell: Cell
    hide_cell: bool
    example: str | None
    recipe: Recipe | None
    upload: str | None
    knn: KNN
    beta: Number
    importance_form: str
    pair: Count | None
    solver: str
    sgd: MF
    iterations: int
    start: tuple[Factors, Factors] | None
    rotation: int
    blanks_as_zeros: bool
    held_out: list[Cell]
    moment: Cell | None
    stride: str
    view: str
    left: str
    right: str
    tab: str
    guide: str | None
    guess: Count | None
    projector: Projector


_SETTINGS = "beta importance_form solver iterations rotation blanks_as_zeros stride view left right"
_TABS = {  # version 1 stored a tab's English label
    "Start here": "start",
    "Generate": "generate",
    "Import": "import",
    "Open a lesson": "open",
    "Worked solution": "solution",
    "One pair": "pair",
    "Vary k and β": "vary",
    "Conventions": "conventions",
    "Show the code": "code",
    "Switches": "switches",
    "This step": "step",
    "The prediction": "prediction",
    "Race": "race",
    "Overfitting": "overfitting",
    "SVD++": "svdpp",
    "Top items": "top",
    "Why the first": "why_left",
    "Why the second": "why_right",
    "Code for the first": "code_left",
    "Code for the second": "code_right",
    "Methods": "methods",
    "Questions": "questions",
    "Sweep a setting": "sweep",
    "By number of ratings": "by_count",
    "Protocol": "protocol",
    "Recommendations": "lists",
    "Map": "map",
    "Exercises": "exercises",
    "Progress": "progress",
    "Worksheets": "worksheets",
}


def upgraded(document: Document) -> dict[str, Any]:
    """The same lesson in version 2."""
    values: dict[str, Any] = to_builtins(document)
    values["methods"] = {name: values.pop(name) for name in ("knn", "sgd")}
    values["settings"] = {name: values.pop(name) for name in _SETTINGS.split()}
    values["tab"] = _TABS.get(document.tab, "")
    values["projector"]["page"] = document.projector.page.lower()
    return values


# What a link is compressed against: text that most lessons contain. It keeps links, and so QR codes, small.
DICTIONARY = (
    '"User 1","User 2","User 3","User 4","User 5","Item 1","Item 2","Item 3","Item 4","Item 5","cosine""r'
    'aters""mean""item""learned""Neighbors""Factors"true,{"format":"cflab-lesson","version":1,"ratings":{'
    '"users":["Ana","Ben","Chloe","Dev","Eunji","Femi"],"items":["Alien","Dune","The Matrix","Amélie","Ti'
    'tanic","La La Land","Up"],"scale":[1.0,5.0],"rows":[[5,5,null,2,1,3,4],[null,null,3,null,null,1,4],['
    'null,5,5,3,3,3,4],[2,3,1,null,4,4,null],[1,null,2,4,4,null,null],[2,3,null,4,3,5,null]]},"cell":[0,2'
    '],"hide_cell":false,"example":"film_club","recipe":null,"upload":null,"knn":{"by":"user","k":3,"simi'
    'larity":{"measure":"pearson","norms":null,"significance":null,"importance":null},"formula":"lecture"'
    ',"peers":"nearest","negatives":"keep","baseline":{"method":"means","reg_user":15,"reg_item":10,"roun'
    'ds":10}},"beta":5,"importance_form":"ratings","pair":null,"solver":"als","sgd":{"solver":"sgd","fact'
    'ors":2,"reg":1,"steps":50,"learning_rate":0.05,"seed":0,"biases":null,"reg_bias":null,"penalty":"pla'
    'in","implicit":null,"order":"rows"},"iterations":20,"start":null,"rotation":0,"blanks_as_zeros":fals'
    'e,"held_out":[],"moment":null,"stride":"step","view":"step","left":"user","right":"als","tab":"","gu'
    'ide":null,"guess":null,"projector":{"on":false,"controls":["measure","k","solver","stepping"],"page"'
    ':"","revealed":0}}'
).encode()
