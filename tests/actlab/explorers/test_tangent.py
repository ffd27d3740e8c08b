import pytest

from actlab import explore
from actlab.activations import RELU


@pytest.mark.integration
def test_tangent_reports_kink():
    view = explore.tangent(RELU)
    assert "0 from the left and 1 from the right" in view.set_controls(z=0).caption
    assert "tangent's slope is 1" in view.set_controls(z=0.1).caption
