"""High-precision values of a variant's tasks, computed from its English statements and none of its code."""

import ast
import re
from itertools import product

import mpmath
import numpy as np
from mpmath import mpf

mpmath.mp.dps = 50


def parse_formula(latex, statement):
    """Return the function of z that `latex` denotes. The statement defines the leak."""
    alpha = re.search(r"\\\\\\frac\{x\}\{(\d)\}", statement)
    functions = {
        "sigma": lambda x: 1 / (1 + mpmath.exp(-x)),
        "tanh": mpmath.tanh,
        "ReLU": lambda x: max(x, 0),
        "LReLU": lambda x: x if x > 0 else x / int(alpha[1]),
        "softplus": lambda x: mpmath.log1p(mpmath.exp(x)),
        "ELU": lambda x: x if x > 0 else mpmath.expm1(x),
        "mpf": mpf,
    }
    code = re.sub(r"\\operatorname\{(\w+)\}", r"\1", latex)
    code = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1) / mpf(\2))", code)
    code = re.sub(r"\\left[(\[]", "(", re.sub(r"\\right[)\]]", ")", code))
    code = re.sub(r"(\d) z", r"\1 * z", code).replace(r"\cdot", "*").replace("^{2}", "**2").replace("\\", "")
    return eval(f"lambda z: {code}", functions)


def create_activation_oracle(statement):
    """Return a function from an array to its activations, or with `is_derivative` to their derivatives."""
    if elementwise := re.search(r"\\varphi\(z\) = (.*),\$\$", statement):
        function = parse_formula(elementwise[1], statement)
        return lambda z, is_derivative: np.array(
            [float(_differentiate(function, x) if is_derivative else function(mpf(x))) for x in z.ravel()]
        ).reshape(z.shape)
    score, temperature = re.search(r"t\(z\) = \\frac\{(.*)\}\{T\}, \\qquad T = (.*),\$\$", statement).groups()
    score, temperature = parse_formula(score, statement), parse_formula(temperature, statement)(0)
    is_row = "**row**" in statement

    def is_used(line_index, index, count):
        if "but the" not in statement:
            return index <= line_index
        return index != (
            0 if "but the first" in statement else count - 1 if "but the last" in statement else line_index
        )

    def compute_softmax(z, is_derivative):
        lines = z if is_row else z.T
        result = np.zeros(lines.shape)
        for i, j in product(*map(range, lines.shape)):
            used = [k for k in range(lines.shape[1]) if is_used(i, k, lines.shape[1])]
            others = sum(mpmath.exp(score(mpf(lines[i, k])) / temperature) for k in used if k != j)

            def compute_output(x, others=others):
                return 1 / (1 + others / mpmath.exp(score(x) / temperature))

            if j in used:
                x = mpf(lines[i, j])
                result[i, j] = _differentiate(compute_output, x) if is_derivative else compute_output(x)
        return result if is_row else result.T

    return compute_softmax


def verify_question(chapter, statement, answer):
    """Assert that the function `answer` has the property that `statement` asks for."""
    values = [
        ast.literal_eval(text)
        for text in re.findall(r"(?:np\.array\(|[sz] = )(\[[^t\n]*?\])(?=[)\n`])", statement)
    ]
    numbers = {name: mpf(value) for name, value in re.findall(r"(α|T) = ([\d.]*\d)", statement)}
    if chapter in (2, 3, 10):
        argument = parse_formula(re.search(r"contains \$\\[\w{}]+\((.*)\)\$", statement)[1], statement)
        measure = {
            2: lambda u: 1 / (1 + mpmath.exp(abs(u))),
            3: lambda u: _differentiate(mpmath.tanh, u),
            10: lambda u: mpmath.log1p(mpmath.exp(u)) - max(u, 0),
        }[chapter]
        low, high = answer(0.2)
        actual, expected = [measure(argument(mpf(end))) for end in (low, high)], [0.2, 0.2]
        assert low < high
    elif chapter == 4:
        weights, biases = map(np.array, values)
        corners = np.array(list(product((-0.7, 0.4), repeat=2)))
        actual, expected = answer(-0.7, 0.4), (corners @ weights.T + biases <= 0).all(axis=0)
    elif chapter == 5:

        def run_chain(a):
            for weight, bias in zip(*values, strict=True):
                a = max(weight * a + bias, numbers["α"] * (weight * a + bias))
            return a

        # Every kink is rational.
        inputs = -np.e / 3, np.pi / 5
        actual, expected = [answer(x) for x in inputs], [_differentiate(run_chain, x) for x in inputs]
    elif chapter == 6:
        layers = {"np": np, "t": 1.7, "x": 0.3}
        exec(re.search(r"```python\n(.*)```", statement, re.DOTALL)[1], layers)
        weight, bias = answer(1.7)
        actual, expected = [weight * 0.3 + bias], [eval(re.search("`y = (.*?)`", statement)[1], layers)]
    elif chapter == 7:
        [logits] = values
        logits[0] += answer(0.3)
        exponentials = [mpmath.exp(logit / numbers["T"]) for logit in logits]
        actual, expected = [exponentials[0] / sum(exponentials)], [0.3]
    else:
        widths = map(int, re.search(r"(\d+) inputs and three layers, of (\d+), (\d+)", statement).groups())
        factor = mpf(1)
        for width, leak in zip(widths, (0, numbers["α"], 1), strict=True):
            # Each half of a symmetric distribution holds half of its mean square.
            factor *= width * mpf("0.09") * (1 + leak**2) / 2
        actual, expected = [answer(0.3)], [factor]
    np.testing.assert_allclose(np.array(actual, float), np.array(expected, float), rtol=1e-10, atol=1e-10)


def _differentiate(function, x):
    step = mpf(10) ** -20
    return (function(mpf(x) + step) - function(mpf(x) - step)) / (2 * step)
