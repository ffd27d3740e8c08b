"""Chapter 12's PyTorch code, and the NumPy versions of PyTorch's behaviour, against the real library.

Skipped without torch. The language model's tests also need transformers, and download distilgpt2.
"""

import re
import runpy

import numpy as np
import pytest

from actlab import datasets, samples
from actlab.activations import gelu_derivative
from actlab.adam import AdamTraining
from actlab.descent import train_step
from actlab.experiments.setups import Setup, create_network
from actlab.layer_statistics import negative_slope_share
from actlab.number_formats import BFLOAT16
from actlab.pytorch import DOUBLE_SOFTMAX_CROSS_ENTROPY, from_torch, sample_default_parameters
from autograder.exercises import find_exercise
from coursebuild.prose import parse_bilingual_text
from coursebuild.source import ROOT, read_lesson_cells

torch = pytest.importorskip("torch")
pytestmark = pytest.mark.integration

PROSE = [
    parse_bilingual_text(cell.source) for cell in read_lesson_cells("12_pytorch") if cell.cell_type != "code"
]
ENGLISH, POLISH = "\n".join(text.en for text in PROSE), "\n".join(text.pl for text in PROSE)
CODE_BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
TABLE_ROW = re.compile(r"^\| `(.*?)` \| `(.*?)` \| `(.*?)` \|$", re.MULTILINE)
OTHER_TEXT = (
    "It is a truth universally acknowledged, that a single man in possession of a good fortune, must be in "
    "want of a wife. However little known the feelings or views of such a man may be on his first entering a "
    "neighbourhood, this truth is so well fixed in the minds of the surrounding families, that he is "
    "considered as the rightful property of some one or other of their daughters."
)  # Jane Austen, Pride and Prejudice (1813)


def test_languages_show_same_code():
    assert (len(CODE_BLOCK.findall(ENGLISH)), len(TABLE_ROW.findall(ENGLISH))) == (7, 14)
    for pattern in (CODE_BLOCK, TABLE_ROW):
        assert pattern.findall(ENGLISH) == pattern.findall(POLISH)


@pytest.mark.parametrize(("course_call", "function_call", "module"), TABLE_ROW.findall(ENGLISH))
def test_table_row_matches_course_function(course_call, function_call, module):
    name = course_call.partition("(")[0]
    class_count = 1 if name.startswith("binary") else 4
    rng = np.random.default_rng(0)
    z, y = rng.normal(0, 3, (6, class_count)), np.eye(4)[rng.integers(4, size=6), :class_count]
    expected = eval(course_call, {name: find_exercise(name).reference, "z": z, "y": y})
    namespace = {"z": torch.tensor(z), "y": torch.tensor(y), "m": class_count}
    exec(CODE_BLOCK.findall(ENGLISH)[0], namespace)
    for expression in (function_call, f"{module}.double()({'z, y' if 'entropy' in name else 'z'})"):
        assert eval(expression, namespace).detach().numpy() == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("seed", range(3))
def test_code_blocks_behave_as_stated(seed):
    torch.manual_seed(seed)
    *blocks, initialisation_block = CODE_BLOCK.findall(ENGLISH)
    namespace, data = {}, datasets.digits()
    for block in blocks:
        exec(block, namespace)
    model, x = namespace["model"], namespace["x"]
    logits = from_torch(namespace["weights"], namespace["biases"], data.x)
    assert logits == pytest.approx(model(x).detach().numpy(), abs=1e-3)
    assert np.mean(namespace["probabilities"].argmax(1).numpy() == data.y) > 0.99
    hidden_logits = namespace["wrong_model"][:-1](x).detach().numpy()
    expected_cost = DOUBLE_SOFTMAX_CROSS_ENTROPY.function(hidden_logits, data.targets)
    assert namespace["wrong_cost"].item() == pytest.approx(expected_cost, abs=1e-5)
    exec(initialisation_block, namespace)
    assert model[0].weight.var().item() == pytest.approx(2 / 64, rel=0.1) and not model[0].bias.any()


def test_default_parameters_match_linear_layer():
    torch.manual_seed(0)
    layer, quantiles = torch.nn.Linear(100, 5000), np.linspace(0, 1, 11)
    assert layer.weight.shape == (5000, 100) and layer.weight.dtype == torch.float32
    simulated = sample_default_parameters(100, 5000, np.random.default_rng(0))
    for actual, expected in zip(simulated, (layer.weight, layer.bias), strict=True):
        expected_quantiles = np.quantile(expected.detach().numpy(), quantiles)
        assert np.quantile(actual, quantiles) == pytest.approx(expected_quantiles, abs=0.005)


@pytest.mark.parametrize("uses_adam", [False, True])
def test_training_steps_match_torch_optimizer(uses_adam):
    data, network = datasets.digits(), create_network(Setup(depth=1))

    def get_parameters():
        return [array for layer in network.layers for array in (layer.w, layer.b)]

    parameters = get_parameters()
    w1, b1, w2, b2 = tensors = [torch.tensor(array, requires_grad=True) for array in parameters]
    optimizer = (torch.optim.Adam if uses_adam else torch.optim.SGD)(tensors, lr=0.01)
    training = AdamTraining(network, data, rate=0.01, batch_size=None, shuffle=False, record=False)
    for _ in range(5):
        optimizer.zero_grad()
        logits = torch.relu(torch.tensor(data.x) @ w1 + b1) @ w2 + b2
        torch.nn.functional.cross_entropy(logits, torch.tensor(data.y)).backward()
        optimizer.step()
        if uses_adam:
            next(training.run_steps())
        else:
            parameters = train_step(data.x, data.targets, parameters, 0.01)
    for actual, expected in zip(parameters, tensors, strict=True):
        assert actual == pytest.approx(expected.detach().numpy(), abs=1e-9)


def test_bfloat16_matches_torch():
    rng = np.random.default_rng(0)
    values = (rng.normal(size=5000) * 10 ** rng.uniform(-42, 37, 5000)).astype(np.float32)
    expected = torch.tensor(values).bfloat16().double().numpy()
    assert np.array_equal(BFLOAT16.round_values(values.astype(float)), expected)
    assert BFLOAT16.max_value == torch.finfo(torch.bfloat16).max
    assert (torch.sigmoid(torch.tensor([6.2, 6.3], dtype=torch.bfloat16)) == 1).tolist() == [False, True]


@pytest.fixture(scope="module")
def script():
    pytest.importorskip("transformers")
    return runpy.run_path(str(ROOT / "scripts" / "make_samples.py"))


@pytest.mark.slow
def test_script_reproduces_language_model_sample(script):
    measured, stored = script["measure_language_model"](), samples.load_distilgpt2()
    assert measured["z"] == pytest.approx(stored.z, abs=0.01)
    for name, perplexity in stored.perplexities.items():
        assert measured[f"perplexity_{name}"] == pytest.approx(perplexity, rel=0.01)


@pytest.mark.slow
def test_language_model_claims_hold_on_other_text(script):
    measured = script["measure_language_model"](OTHER_TEXT, seed=1)
    assert negative_slope_share(measured["z"].astype(float), gelu_derivative) > 0.5
    assert measured["perplexity_gelu"] == pytest.approx(measured["perplexity_original"], rel=0.01)
    assert (
        min(measured["perplexity_relu"], measured["perplexity_silu"]) > 10 * measured["perplexity_original"]
    )
