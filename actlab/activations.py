"""Activation functions, their derivatives, and the metadata that the lessons display."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from actlab.language import Text

type Array = NDArray[np.floating]
type Function = Callable[..., Array]


@dataclass(frozen=True)
class Activation:
    """An activation function and its metadata. Only `name`, `function` and `derivative` are required."""

    name: str
    function: Function
    derivative: Function
    title: Text | None = None
    # A matplotlib line style. Colour alone does not distinguish ten curves for every reader.
    colour: str = "#a6761d"
    dashes: str = "-"
    formula: str = ""
    derivative_formula: str = ""
    value_range: Text | None = None
    typical_use: Text | None = None
    failure_mode: Text | None = None
    elementwise: bool = True

    @property
    def label(self) -> str:
        return str(self.title or self.name)


ACTIVATIONS: dict[str, Activation] = {}


def register_activation(activation: Activation) -> Activation:
    ACTIVATIONS[activation.name] = activation
    return activation


# If exp overflows to infinity, 1 / infinity = 0 is the correct result.
@np.errstate(over="ignore")
def sigmoid(z: Array) -> Array:
    denominator = np.exp(-z)
    denominator += 1.0
    return 1.0 / denominator


def sigmoid_derivative(z: Array) -> Array:
    # Equal to σ(1 − σ), but without loss of precision where σ rounds to 1.
    exponential = np.exp(-np.abs(z))
    denominator = exponential + 1
    denominator *= denominator
    exponential /= denominator
    return exponential


SIGMOID = register_activation(
    Activation(
        "sigmoid",
        sigmoid,
        sigmoid_derivative,
        Text("sigmoid", "sigmoida"),
        colour="#1f83c9",
        formula=r"\dfrac{1}{1 + e^{-z}}",
        derivative_formula=r"\sigma(z)\,(1 - \sigma(z))",
        value_range=Text("(0, 1)", "(0; 1)"),
        typical_use=Text("Output layer for two classes.", "Warstwa wyjściowa przy dwóch klasach."),
        failure_mode=Text(
            "Saturates on both sides; its slope is at most 1/4.",
            "Nasyca się z obu stron; pochodna nie przekracza 1/4.",
        ),
    )
)


def tanh(z: Array) -> Array:
    return np.tanh(z)


def tanh_derivative(z: Array) -> Array:
    return 1 - np.tanh(z) ** 2


TANH = register_activation(
    Activation(
        "tanh",
        tanh,
        tanh_derivative,
        colour="#d98e00",
        formula=r"\dfrac{e^{z} - e^{-z}}{e^{z} + e^{-z}}",
        derivative_formula=r"1 - \tanh^2 z",
        value_range=Text("(−1, 1)", "(−1; 1)"),
        typical_use=Text("Hidden layers of small networks.", "Warstwy ukryte niewielkich sieci."),
        failure_mode=Text("Saturates when the weights are large.", "Nasyca się przy dużych wagach."),
    )
)


def relu(z: Array) -> Array:
    return np.maximum(z, 0.0)


def relu_derivative(z: Array) -> Array:
    return np.greater(z, 0).astype(float)


RELU = register_activation(
    Activation(
        "relu",
        relu,
        relu_derivative,
        Text("ReLU", "ReLU"),
        colour="#009e73",
        formula=r"\max(0, z)",
        derivative_formula=r"\begin{cases} 0 & z < 0 \\ 1 & z > 0 \end{cases}",
        value_range=Text("[0, ∞)", "[0; ∞)"),
        typical_use=Text("The first choice for hidden layers.", "Domyślny wybór w warstwach ukrytych."),
        failure_mode=Text(
            "A neuron with z < 0 on every input is dead.",
            "Neuron, który dla każdego wejścia ma z < 0, jest martwy.",
        ),
    )
)


def leaky_relu(z: Array, alpha: float = 0.01) -> Array:
    """For 0 ≤ alpha ≤ 1."""
    return np.maximum(z, alpha * z)


def leaky_relu_derivative(z: Array, alpha: float = 0.01) -> Array:
    """For 0 ≤ alpha ≤ 1."""
    return relu_derivative(z).clip(alpha, 1.0)


LEAKY_RELU = register_activation(
    Activation(
        "leaky_relu",
        leaky_relu,
        leaky_relu_derivative,
        Text("Leaky ReLU", "Leaky ReLU"),
        colour="#d55e00",
        dashes="--",
        formula=r"\max(\alpha z, z)",
        derivative_formula=r"\begin{cases} \alpha & z < 0 \\ 1 & z > 0 \end{cases}",
        value_range=Text("(−∞, ∞)", "(−∞; ∞)"),
        typical_use=Text(
            "Hidden layers where ReLU neurons die.", "Warstwy ukryte, w których neurony ReLU obumierają."
        ),
        failure_mode=Text(
            "With a small α it learns very slowly for z < 0.",
            "Przy małym α uczy się bardzo wolno dla z < 0.",
        ),
    )
)


def linear(z: Array) -> Array:
    return z


def linear_derivative(z: Array) -> Array:
    slope = np.empty(np.shape(z))
    slope.fill(1.0)
    return slope


LINEAR = register_activation(
    Activation(
        "linear",
        linear,
        linear_derivative,
        Text("linear", "liniowa"),
        colour="#8a8a8a",
        formula="z",
        derivative_formula="1",
        value_range=Text("(−∞, ∞)", "(−∞; ∞)"),
        typical_use=Text("Output layer for regression.", "Warstwa wyjściowa w regresji."),
        failure_mode=Text(
            "Any stack of linear layers is one affine map.",
            "Złożenie warstw liniowych to jedno przekształcenie afiniczne.",
        ),
    )
)


def softmax(z: Array) -> Array:
    weights = np.exp(z - z.max(axis=-1, keepdims=True))
    weights /= weights.sum(axis=-1, keepdims=True)
    return weights


def softmax_jacobian(z: Array) -> Array:
    p = softmax(z)
    jacobian = np.outer(-p, p)
    jacobian.flat[:: len(p) + 1] += p
    return jacobian


SOFTMAX = register_activation(
    Activation(
        "softmax",
        softmax,
        softmax_jacobian,
        colour="#cc79a7",
        formula=r"p_i = \dfrac{e^{z_i}}{\sum_j e^{z_j}}",
        derivative_formula=r"p_i\,(\delta_{ij} - p_j)",
        value_range=Text("(0, 1), summing to 1", "(0; 1), w sumie 1"),
        typical_use=Text(
            "Output layer for more than two classes.", "Warstwa wyjściowa przy więcej niż dwóch klasach."
        ),
        failure_mode=Text(
            "Overflows unless the largest z is subtracted first.",
            "Grozi przepełnieniem, jeśli nie odejmie się największego z.",
        ),
        elementwise=False,
    )
)


def elu(z: Array, alpha: float = 1.0) -> Array:
    return np.maximum(z, 0.0) + alpha * np.expm1(np.clip(z, -np.inf, 0.0))


def elu_derivative(z: Array, alpha: float = 1.0) -> Array:
    return np.where(z > 0, 1.0, alpha * np.exp(np.minimum(z, 0.0)))


ELU = register_activation(
    Activation(
        "elu",
        elu,
        elu_derivative,
        Text("ELU", "ELU"),
        colour="#45a9e0",
        dashes="-.",
        formula=r"\begin{cases} \alpha(e^z - 1) & z \le 0 \\ z & z > 0 \end{cases}",
        derivative_formula=r"\begin{cases} \alpha e^z & z < 0 \\ 1 & z > 0 \end{cases}",
        value_range=Text("(−α, ∞)", "(−α; ∞)"),
        typical_use=Text(
            "Hidden layers; means stay near zero.", "Warstwy ukryte; średnie pozostają bliskie zera."
        ),
        failure_mode=Text("Saturates for very negative z.", "Nasyca się dla silnie ujemnych z."),
    )
)


def softplus(z: Array) -> Array:
    return np.maximum(z, 0.0) + np.log1p(np.exp(-np.abs(z)))


def softplus_derivative(z: Array) -> Array:
    return sigmoid(z)


SOFTPLUS = register_activation(
    Activation(
        "softplus",
        softplus,
        softplus_derivative,
        colour="#999933",
        dashes=":",
        formula=r"\ln(1 + e^z)",
        derivative_formula=r"\sigma(z)",
        value_range=Text("(0, ∞)", "(0; ∞)"),
        typical_use=Text("An output that must be positive.", "Wyjście, które musi być dodatnie."),
        failure_mode=Text(
            "Not centred on zero, so deep stacks learn slowly.",
            "Nie jest wyśrodkowana w zerze, więc głębokie sieci uczą się wolno.",
        ),
    )
)


_MAX_SIZE_WITHOUT_SCIPY = 500
_erfc = np.frompyfunc(math.erfc, 1, 1)


def normal_cdf(z: Array) -> Array:
    # SciPy takes longer to import than a chapter's first cell, so it serves only large arrays.
    if type(z) is np.ndarray and z.dtype == float and z.ndim > 0 and z.size <= _MAX_SIZE_WITHOUT_SCIPY:
        return 0.5 * _erfc(-math.sqrt(0.5) * z).astype(float)
    from scipy.special import ndtr

    return ndtr(z)


def gelu(z: Array) -> Array:
    return z * normal_cdf(z)


def gelu_derivative(z: Array) -> Array:
    return normal_cdf(z) + z * np.exp(-0.5 * z * z) / math.sqrt(2 * math.pi)


GELU = register_activation(
    Activation(
        "gelu",
        gelu,
        gelu_derivative,
        Text("GELU", "GELU"),
        colour="#b84fa6",
        formula=r"z\,\Phi(z)",
        derivative_formula=r"\Phi(z) + z\,\Phi'(z)",
        value_range=Text("from about −0.17 to ∞", "od około −0,17 do ∞"),
        typical_use=Text("Hidden layers of transformers.", "Warstwy ukryte transformerów."),
        failure_mode=Text(
            "Almost flat for very negative z; costs more than ReLU.",
            "Prawie płaska dla silnie ujemnych z; droższa w obliczeniach niż ReLU.",
        ),
    )
)


def silu(z: Array) -> Array:
    with np.errstate(over="ignore"):
        return z / (1 + np.exp(-z))


def silu_derivative(z: Array) -> Array:
    gate = sigmoid(z)
    slope = z * (1.0 - gate)
    slope += 1.0
    slope *= gate
    return slope


SILU = register_activation(
    Activation(
        "silu",
        silu,
        silu_derivative,
        Text("SiLU", "SiLU"),
        colour="#7b72e0",
        dashes="--",
        formula=r"z\,\sigma(z)",
        derivative_formula=r"\sigma(z)\,(1 + z\,(1 - \sigma(z)))",
        value_range=Text("from about −0.28 to ∞", "od około −0,28 do ∞"),
        typical_use=Text("Hidden layers; the gate in SwiGLU.", "Warstwy ukryte; bramka w SwiGLU."),
        failure_mode=Text(
            "Almost flat for very negative z; costs more than ReLU.",
            "Prawie płaska dla silnie ujemnych z; droższa w obliczeniach niż ReLU.",
        ),
    )
)


def mish(z: Array) -> Array:
    return z * np.tanh(softplus(z))


def mish_derivative(z: Array) -> Array:
    gate = np.tanh(softplus(z))
    return gate + z * (1 - gate**2) * sigmoid(z)


MISH = register_activation(
    Activation(
        "mish",
        mish,
        mish_derivative,
        Text("Mish", "Mish"),
        colour="#4f9a94",
        dashes="-.",
        formula=r"z\,g,\ \ g = \tanh\ln(1 + e^z)",
        derivative_formula=r"g + z\,(1 - g^2)\,\sigma(z)",
        value_range=Text("from about −0.31 to ∞", "od około −0,31 do ∞"),
        typical_use=Text("Hidden layers, in place of SiLU.", "Warstwy ukryte, zamiast SiLU."),
        failure_mode=Text(
            "Costs more than SiLU, for a similar curve.", "Droższa od SiLU, a kształt ma podobny."
        ),
    )
)
