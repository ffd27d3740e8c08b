from dataclasses import replace

import pytest

from actlab import datasets
from actlab.activations import TANH
from tests.support.experiments import tune_learning_rate


@pytest.mark.integration
def test_tune_learning_rate_ignores_test_labels(monkeypatch):
    options = {"depth": 1, "epochs": 1, "rates": (0.001, 0.3, 0.01)}
    original = tune_learning_rate(TANH, **options)
    mislabelled_data = replace(datasets.digits(), y_test=(datasets.digits().y_test + 1) % 10)
    monkeypatch.setattr(datasets, "digits", lambda: mislabelled_data)
    mislabelled = tune_learning_rate(TANH, **options)
    assert mislabelled.rate == original.rate == 0.3
    assert mislabelled.validation_accuracy == original.validation_accuracy
    assert mislabelled.test_accuracy < 0.1 and original.test_accuracy > 0.7
