"""The three classes and logit sliders shared by the softmax explorers."""

from typing import Any

from actlab.live.controls import create_range_slider

LOGIT_LIMIT = 4
SUBSCRIPTS = "₁₂₃"
CLASS_INDICES = range(len(SUBSCRIPTS))


def create_logit_sliders() -> dict[str, Any]:
    """Return sliders named z1, z2 and z3, set to the chapter's worked example."""
    return {
        f"z{index + 1}": create_range_slider(
            f"z{SUBSCRIPTS[index]}", -LOGIT_LIMIT, LOGIT_LIMIT, 0.1, initial_value
        )
        for index, initial_value in enumerate((2, 1, 0))
    }
