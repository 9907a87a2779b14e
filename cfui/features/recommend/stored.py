"""What the browser keeps for the Recommend page, as msgspec schemas. A damaged entry costs only itself."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from cfcore.scale import LARGEST_RATING
from cfui.lab.sources import KINDS

SourceKind: Any = Literal[KINDS]
Rating = Annotated[float, Meta(ge=-LARGEST_RATING, le=LARGEST_RATING)]
Sketch = Annotated[list[Annotated[list[int], Meta(min_length=1)]], Meta(min_length=2, max_length=2)]


def sound(value: object, schema: Any) -> Any:
    """The value, or None if it does not fit."""
    try:
        return msgspec.convert(value, schema)
    except msgspec.ValidationError:
        return None


def sound_entries(entries: object, schema: Any) -> dict[str, Any]:
    read = {key: sound(value, schema) for key, value in (sound(entries, dict) or {}).items()}
    return {key: value for key, value in read.items() if value is not None}
