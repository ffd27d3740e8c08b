"""The code cells of version 0.1.0: its English solutions and its Polish chapters."""

import json
from collections import defaultdict
from pathlib import Path


def read_released_cells():
    """Return each notebook's (cell id, source) pairs, by a name such as "solutions/en/02_sigmoid"."""
    path = Path(__file__).parents[1] / "stored" / "0.1.0" / "code_cells.jsonl"
    notebooks = defaultdict(list)
    for name, cell_id, source in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        notebooks[name].append((cell_id, source))
    return dict(notebooks)
