"""Grouping values by key."""

from collections import defaultdict
from collections.abc import Iterable


def group_by_key[Key, Value](pairs: Iterable[tuple[Key, Value]]) -> defaultdict[Key, list[Value]]:
    """Return the values of the (key, value) `pairs` by key, in order. A missing key gives an empty list."""
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups
