"""The conventions that an answer may have been written for: argument order, axes and encodings."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, permutations, product
from typing import Any

import numpy as np

from actlab.language import Text
from autograder.checking.evidence import Evidence
from autograder.exercise import Case, Convention, Exercise

MAX_PERMUTED_ARGUMENT_COUNT = 4
# The parameters whose rows are examples.
BATCH_PARAMETER_NAMES = ("x", "y", "z", "grad_a")


def generate_convention_sets(
    evidence: Evidence, cases: Sequence[Case], layout: Convention | None = None
) -> Iterator[tuple[Convention, ...]]:
    """Yield each combination of conventions to try, in the order in which they convert the arguments.

    `layout`, if given, is in every combination, in place of the transposes.
    """
    exercise = evidence.exercise
    listed = exercise.conventions
    subsets = list(chain.from_iterable(combinations(listed, size) for size in range(len(listed) + 1)))
    argument_counts = {len(case.arguments) for case in cases}
    if exercise.elementwise or len(argument_counts) > 1:
        yield from subsets
        return
    names = exercise.get_parameter_names(*argument_counts)
    layouts = [(layout,)] if layout else [(), *((item,) for item in _create_layouts(names, cases))]
    orders = [(), *((order,) for order in _create_orders(exercise, names, _read_parameter_names(evidence)))]
    # Of the permutations of three arguments, this one exchanges the first two.
    common_order = orders[2] if len(names) == 3 else None
    for subset, layout_set, order in product(subsets, layouts, orders):
        # With more arguments, the product of transposes and orders takes too many calls.
        is_common = layout_set in layouts[1:2] and order == common_order
        if len(names) <= 2 or layout or is_common or not (layout_set and order):
            yield (*subset, *layout_set, *order)


def split_examples(exercise: Exercise, cases: Sequence[Case]) -> tuple[list[Case], Convention] | None:
    """Return each case's last example as a batch of one, and the convention that drops the batch axis."""
    names = exercise.get_parameter_names(min(len(case.arguments) for case in cases))
    indices = [index for index, name in enumerate(names) if name in BATCH_PARAMETER_NAMES]
    if not indices or not all(_is_matrix(case.arguments[index]) for case in cases for index in indices):
        return None

    def select_rows(arguments: tuple[Any, ...], rows: int | slice) -> tuple[Any, ...]:
        return tuple(item[rows] if index in indices else item for index, item in enumerate(arguments))

    convention = Convention(
        "one_example",
        Text(
            "Your code fits one example at a time. Here it gets a whole batch, a matrix with one example in "
            "each row, and must handle all the rows.",
            "Twój kod pasuje do pojedynczego przykładu. Tutaj dostaje całą paczkę, czyli macierz z jednym "
            "przykładem w każdym wierszu, i musi obsłużyć wszystkie wiersze.",
        ),
        lambda *arguments: tuple(map(_unwrap_single_number, select_rows(arguments, 0))),
    )
    return [Case(select_rows(case.arguments, slice(-1, None))) for case in cases], convention


def _unwrap_single_number(value: Any) -> Any:
    return value.item() if isinstance(value, np.ndarray | np.generic) and value.size == 1 else value


def transpose_value(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(transpose_value, value))
    return value.T if isinstance(value, np.ndarray) else value


def _is_matrix(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.ndim == 2


def _create_layouts(names: list[str], cases: Sequence[Case]) -> Iterator[Convention]:
    indices = [
        index for index in range(len(names)) if any(_is_matrix(case.arguments[index]) for case in cases)
    ]
    if not indices:
        return
    yield Convention(
        "examples_in_columns",
        Text(
            "Your code takes the columns for examples. Here each example is a row, so axis 0 counts the "
            "examples: check every `axis`, `shape` and transpose.",
            "Twój kod traktuje kolumny jako przykłady. Tutaj przykład to wiersz, więc przykłady liczy oś 0: "
            "sprawdź każde `axis`, `shape` i każdą transpozycję.",
        ),
        lambda *arguments: transpose_value(arguments),
        transpose_value,
    )
    for index in indices:
        yield Convention(
            "stray_transpose",
            Text(
                f"Your code uses `{names[index]}` with its rows and columns exchanged. A transpose is stray "
                "or missing: write down the shape of each array.",
                f"Twój kod używa `{names[index]}` z zamienionymi wierszami i kolumnami. Transpozycja jest "
                "zbędna albo jej brakuje: wypisz kształt każdej tablicy.",
            ),
            lambda *arguments, index=index: (
                *arguments[:index],
                transpose_value(arguments[index]),
                *arguments[index + 1 :],
            ),
        )


def _create_orders(exercise: Exercise, names: list[str], answer_names: list[str]) -> Iterator[Convention]:
    identity = list(range(len(names)))
    if len(names) <= MAX_PERMUTED_ARGUMENT_COUNT:
        orders = [list(order) for order in permutations(identity)][1:]
    else:
        orders = []
        for first, second in permutations(identity, 2):
            moved, swapped = list(identity), list(identity)
            moved.insert(second, moved.pop(first))
            swapped[first], swapped[second] = second, first
            orders += [order for order in (moved, swapped) if order not in orders]
    for order in orders:
        yield Convention(
            "arguments_swapped",
            _describe_order(exercise, names, answer_names, order),
            lambda *arguments, order=order: tuple(arguments[index] for index in order),
        )


def _describe_order(exercise: Exercise, names: list[str], answer_names: list[str], order: list[int]) -> Text:
    """Name only the formula if the parameters that `order` moves have the exercise's names."""
    assumed, call = ", ".join(names[index] for index in order), f"{exercise.name}({', '.join(names)})"
    moved = [index for index, source in enumerate(order) if index != source]
    kept_count = sum(answer_names[index : index + 1] == [names[index]] for index in moved)
    # Of two parameters, one named y may hold the labels or the outputs.
    if kept_count >= (2 if len(names) == 2 else 1):
        exchanged = ", ".join(f"`{names[index]}`" for index in moved)
        return Text(
            f"These have exchanged roles in your formula: {exchanged}. Check which is used where, and the "
            "order of the operands.",
            f"W twoim wzorze zamieniły się rolami: {exchanged}. Sprawdź, co gdzie jest użyte, oraz kolejność "
            "argumentów działań.",
        )
    return Text(
        f"Your code uses its arguments as if they came in the order ({assumed}), but it is called as "
        f"`{call}`. Check the parameter list, where position decides and names do not, and then the order "
        "of the operands in your formula.",
        f"Twój kod używa argumentów tak, jakby miały kolejność ({assumed}), a jest wywoływany jako "
        f"`{call}`. Sprawdź listę parametrów, w której decyduje pozycja, a nie nazwa, a potem kolejność "
        "argumentów działań we wzorze.",
    )


def _read_parameter_names(evidence: Evidence) -> list[str]:
    """Return the answer's required parameters in lower case, from the error of a call with no arguments."""
    raised = evidence.run_cases([Case(())])[0].call_result.raised
    listed = raised.message.partition("required positional argument")[2] if raised else ""
    return re.findall(r"'(\w+)'", listed.lower())
