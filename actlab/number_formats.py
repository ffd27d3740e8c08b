"""Floating-point formats, simulated by rounding float64 values. NumPy has no bfloat16."""

from dataclasses import dataclass

import numpy as np

from actlab.activations import Array


@dataclass(frozen=True)
class NumberFormat:
    """`significant_bits` includes the implicit leading bit."""

    name: str
    exponent_bits: int
    significant_bits: int

    @property
    def max_exponent(self) -> int:
        return 2 ** (self.exponent_bits - 1) - 1

    @property
    def max_value(self) -> float:
        return (2 - 2.0 ** (1 - self.significant_bits)) * 2.0**self.max_exponent

    def round_values(self, values: Array) -> Array:
        """Round to the nearest value of the format, with subnormal numbers and overflow to infinity."""
        exponents = np.maximum(np.frexp(values)[1], 2 - self.max_exponent) - self.significant_bits
        rounded = np.ldexp(np.round(np.ldexp(values, -exponents)), exponents)
        return np.where(np.abs(rounded) > self.max_value, np.copysign(np.inf, values), rounded)


FLOAT16 = NumberFormat("float16", 5, 11)
BFLOAT16 = NumberFormat("bfloat16", 8, 8)
FLOAT32 = NumberFormat("float32", 8, 24)
