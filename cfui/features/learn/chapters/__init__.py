"""The chapters, in their order. Each module here has a `CHAPTER`, unless its name begins with an underscore."""

import importlib
import pkgutil
from dataclasses import replace

_MODULES = (module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_"))
_FOUND = (importlib.import_module(f"{__name__}.{name}").CHAPTER for name in _MODULES)

_IN_ORDER = sorted(_FOUND, key=lambda chapter: chapter.number)

# Numbered afresh, since a reader takes a gap for a chapter that they have missed.
CHAPTERS = {chapter.id: replace(chapter, number=number) for number, chapter in enumerate(_IN_ORDER, 1)}
