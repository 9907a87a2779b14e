"""Format version 2. Never change it: `methods` and `settings` take whatever is added later, by name."""

from typing import Any

from msgspec import Struct

from cfui.lesson.links.version_1 import Cell, Count, Factors, Matrix, Projector, Recipe


class Document(Struct, forbid_unknown_fields=True):
    ratings: Matrix
    example: str | None
    recipe: Recipe | None
    upload: str | None
    held_out: list[Cell]
    start: tuple[Factors, Factors] | None
    cell: Cell
    hide_cell: bool
    pair: Count | None
    methods: dict[str, dict[str, Any]]  # every setting of each family of methods that the lesson uses, by its id
    settings: dict[str, Any]  # the lesson's own
    moment: Cell | None
    tab: str
    guide: str | None
    guess: Count | None
    projector: Projector


DICTIONARY = (
    '"User 1","User 2","User 3","User 4","User 5","Item 1","Item 2","Item 3","Item 4","Item 5","cosine""r'
    'aters""mean""item""learned""neighbors""factors"true,{"format":"cflab-lesson","version":2,"ratings":{'
    '"users":["Ana","Ben","Chloe","Dev","Eunji","Femi"],"items":["Alien","Dune","The Matrix","Amélie","Ti'
    'tanic","La La Land","Up"],"scale":[1.0,5.0],"rows":[[5,5,null,2,1,3,4],[null,null,3,null,null,1,4],['
    'null,5,5,3,3,3,4],[2,3,1,null,4,4,null],[1,null,2,4,4,null,null],[2,3,null,4,3,5,null]]},"example":"'
    'film_club","recipe":null,"upload":null,"held_out":[],"start":null,"cell":[0,2],"hide_cell":false,"pa'
    'ir":null,"methods":{"knn":{"by":"user","k":3,"similarity":{"measure":"pearson","norms":null,"signifi'
    'cance":null,"importance":null},"formula":"lecture","peers":"nearest","negatives":"keep","baseline":{'
    '"method":"means","reg_user":15,"reg_item":10,"rounds":10}},"sgd":{"solver":"sgd","factors":2,"reg":1'
    ',"steps":50,"learning_rate":0.05,"seed":0,"biases":null,"reg_bias":null,"penalty":"plain","implicit"'
    ':null,"order":"rows"}},"settings":{"beta":5,"importance_form":"ratings","solver":"als","iterations":'
    '20,"left":"user","right":"als","rotation":0,"blanks_as_zeros":false,"stride":"step","view":"step"},"'
    'moment":null,"tab":"","guide":null,"guess":null,"projector":{"on":false,"controls":["measure","k","s'
    'olver","stepping"],"page":"","revealed":0}}'
).encode()
