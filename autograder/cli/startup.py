"""Process settings that shorten a command's start and exit."""

import atexit
import gc
import sys
from importlib import import_module

GC_THRESHOLD = 1_000_000
# Their own imports, such as jupyter_server, are made lazy. A package must precede its submodules.
_LAZY_IMPORT_MODULES = (
    "nbgrader",
    "nbgrader.utils",
    "nbgrader.auth",
    "nbgrader.preprocessors",
    "nbgrader.plugins",
)


def configure_interpreter() -> None:
    """Call it before nbgrader or nbformat is imported."""
    # jsonschema's optional IRI checker compiles a grammar for a second on import. No notebook schema uses it.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # Imports create objects that stay, so frequent collections, and the last one at exit, find nothing.
    gc.set_threshold(GC_THRESHOLD)
    atexit.register(gc.freeze)
    if sys.version_info >= (3, 15):
        previous_mode = sys.get_lazy_imports()
        sys.set_lazy_imports("all")
        try:
            for name in _LAZY_IMPORT_MODULES:
                import_module(name)
        finally:
            sys.set_lazy_imports(previous_mode)
