"""`explore.NAME` is the explorer in `actlab/explorers/NAME.py`, imported on first access."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from actlab import explorers


def __dir__() -> list[str]:
    return [module.name for module in iter_modules(explorers.__path__) if not module.name.startswith("_")]


def __getattr__(name: str) -> Any:
    if name not in __dir__():
        raise AttributeError(f"There is no explorer {name!r}. There are: {', '.join(__dir__())}.")
    return getattr(import_module(f"actlab.explorers.{name}"), name)
