"""The chapters, in their order. Each module here has a `CHAPTER`, unless its name begins with an underscore."""

import importlib
import pkgutil

_MODULES = (module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_"))
_FOUND = (importlib.import_module(f"{__name__}.{name}").CHAPTER for name in _MODULES)

CHAPTERS = {chapter.id: chapter for chapter in sorted(_FOUND, key=lambda chapter: chapter.number)}
