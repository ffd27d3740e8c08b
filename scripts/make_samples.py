"""`python scripts/make_samples.py`: writes the two files in actlab/samples/ that chapter 12 reads.

It needs `pip install torch transformers`, and downloads distilgpt2 (350 MB).
"""

from pathlib import Path

import numpy as np
import torch
from torch import nn
from transformers import AutoModelForCausalLM, AutoTokenizer

from actlab import datasets

OUTPUT_DIRECTORY = Path(__file__).resolve().parent.parent / "actlab" / "samples"
MODEL_NAME = "distilbert/distilgpt2"
VALUES_PER_LAYER = 8192
REPLACEMENTS = {"gelu": nn.GELU(), "relu": nn.ReLU(), "silu": nn.SiLU()}
TEXT = (
    "The first train of the morning leaves the station at a quarter past six. Most of the passengers are on "
    "their way to work, and few of them want to talk. A woman by the window reads the newspaper, while the "
    "man next to her tries to finish his coffee before it gets cold. Outside, the city slowly gives way to "
    "fields and small villages. After about an hour the train crosses a river and stops in a university "
    "town, where the students get off. Some of them have an exam today, and they have been studying all "
    "night. They will be asked how a neural network learns from examples, why it needs more than one layer, "
    "and what happens when the numbers inside it become too large or too small. The professor has taught the "
    "same course for many years, but she changes the questions every time. She believes that the best way to "
    "understand a machine is to build one, watch it fail, and then find out what went wrong. In the evening "
    "the same train takes everyone home again, and by then it has usually started to rain."
)


@torch.no_grad()
def measure_language_model(text: str = TEXT, seed: int = 0) -> dict[str, np.ndarray]:
    """Return a sample of each block's pre-activations, and the perplexity under each activation."""
    tokens = AutoTokenizer.from_pretrained(MODEL_NAME)(text, return_tensors="pt").input_ids
    model = AutoModelForCausalLM.from_pretrained(MODEL_NAME).eval()
    layers = [block.mlp for block in model.transformer.h]

    def compute_perplexity() -> np.ndarray:
        return nn.functional.cross_entropy(model(tokens).logits[0, :-1], tokens[0, 1:]).exp().numpy()

    pre_activations = []
    hooks = [
        layer.c_fc.register_forward_hook(lambda _module, _inputs, z: pre_activations.append(z.numpy()))
        for layer in layers
    ]
    result = {"perplexity_original": compute_perplexity()}
    for hook in hooks:
        hook.remove()
    for name, activation in REPLACEMENTS.items():
        for layer in layers:
            layer.act = activation
        result[f"perplexity_{name}"] = compute_perplexity()
    rng = np.random.default_rng(seed)
    sample = [rng.choice(z.ravel(), VALUES_PER_LAYER, replace=False) for z in pre_activations]
    return result | {"z": np.array(sample, dtype=np.float16)}


def train_digits_model() -> dict[str, np.ndarray]:
    """Return the `state_dict` of chapter 12's model after training, and its logits for the test set."""
    torch.manual_seed(0)
    data = datasets.digits()
    x, labels = torch.tensor(data.x, dtype=torch.float32), torch.tensor(data.y)
    model = nn.Sequential(nn.Linear(64, 32), nn.ReLU(), nn.Linear(32, 32), nn.ReLU(), nn.Linear(32, 10))
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    for _ in range(200):
        optimizer.zero_grad()
        nn.functional.cross_entropy(model(x), labels).backward()
        optimizer.step()
    logits = model(torch.tensor(data.x_test, dtype=torch.float32)).detach()
    return {name: value.numpy() for name, value in (model.state_dict() | {"logits": logits}).items()}


if __name__ == "__main__":
    np.savez_compressed(OUTPUT_DIRECTORY / "digits_model.npz", **train_digits_model())
    np.savez_compressed(OUTPUT_DIRECTORY / "distilgpt2.npz", **measure_language_model())
