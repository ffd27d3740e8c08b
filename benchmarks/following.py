"""The kernel's CPU time for a passing check and for other cells, with every figure of a chapter live.

`--baseline` names a checkout to run in turns on the same cells: those of version 0.1.0. Without it, the
baseline is this checkout with no figure.
"""

import os
from contextlib import ExitStack
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks._command import CHECKOUT, format_ratio, parse_arguments
from benchmarks.startup import FINISH_TRAINING_SOURCE
from tests.compatibility.released_cells import read_released_cells
from tests.support.kernels import Kernel, start_kernel

CHAPTERS = ("02_sigmoid", "08_network", "10_modern")
ROUND_COUNT = 21
CELL_REPEAT_COUNT = 10
GOAL = 1.1


def measure_cpu_seconds(kernel: Kernel, cells: list[tuple[str, str]]) -> float:
    """Return the time of all the kernel's threads for `cells`, less that of reading the clock."""
    readings = []
    for batch in ([], [], cells):
        for cell in batch:
            kernel.run_cell(*cell)
        readings.append(kernel.evaluate("__import__('time').process_time()"))
    overhead, total = np.diff(readings)
    return total - overhead


def start_chapter(stack: ExitStack, checkout: Path, cells: list[tuple[str, str]]) -> tuple[Kernel, Path]:
    directory = Path(stack.enter_context(TemporaryDirectory()))
    environment = os.environ | {"PYTHONPATH": str(checkout), "OPENBLAS_NUM_THREADS": "1"}
    kernel = stack.enter_context(start_kernel(directory, env=environment, stderr=DEVNULL))
    for cell in [*cells, ("finish", FINISH_TRAINING_SOURCE)]:
        assert not kernel.run_for_outputs(*cell, "error"), cell
    return kernel, directory


def compare_chapter(chapter: str, baseline: Path | None) -> None:
    cells = read_released_cells()[f"solutions/en/{chapter}"]
    checks = [cell for cell in cells if cell[0].endswith("_check")]
    baseline_cells = cells if baseline else [cell for cell in cells if "explore." not in cell[1]]
    workloads = {
        "a passing check": checks,
        "a first passing check": checks,
        "a cell that prints": [("scratch", "print(1)")] * CELL_REPEAT_COUNT,
        "a cell that assigns": [("scratch", "samples = np.ones(3)")] * CELL_REPEAT_COUNT,
    }
    with ExitStack() as stack:
        runs = [
            start_chapter(stack, baseline or CHECKOUT, baseline_cells),
            start_chapter(stack, CHECKOUT, cells),
        ]
        for label, workload in workloads.items():
            times = np.empty((2, ROUND_COUNT))
            for round_index in range(ROUND_COUNT):
                for index in np.roll([0, 1], round_index):
                    kernel, directory = runs[index]
                    if "first" in label:
                        discard_saved_answers(kernel, directory)
                    times[index, round_index] = measure_cpu_seconds(kernel, workload) / len(workload)
            baseline_ms, current_ms = 1000 * np.median(times, axis=1)
            print(
                f"{chapter:12} {label:22} {current_ms:6.2f} ms   baseline {baseline_ms:6.2f} ms   "
                f"{format_ratio(np.median(times[1] / times[0]), maximum=GOAL)}",
                flush=True,
            )


def discard_saved_answers(kernel: Kernel, directory: Path) -> None:
    """Make the next checks parse their answers and write my_answers.py again."""
    (directory / "my_answers.py").unlink(missing_ok=True)
    kernel.run_cell(
        "scratch",
        "import sys\n"
        "for name in ('workspace.answer_module', 'workspace.source_names'):\n"
        "    for member in getattr(sys.modules.get(f'actlab.{name}'), '__dict__', {}).values():\n"
        "        getattr(member, 'cache_clear', int)()",
    )


def main() -> None:
    arguments = parse_arguments(__doc__, has_lessons=True, baseline="the directory of another checkout")
    for chapter in arguments.lessons or CHAPTERS:
        compare_chapter(chapter, Path(arguments.baseline) if arguments.baseline else None)


if __name__ == "__main__":
    main()
