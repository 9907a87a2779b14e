"""Where app.py, pages/, data/ and .streamlit/ are: inside the package once installed, beside it in a checkout."""

from pathlib import Path

_INSTALLED = Path(__file__).resolve().parent / "installed"
HOME = _INSTALLED if _INSTALLED.is_dir() else _INSTALLED.parent.parent
DATA = HOME / "data"
