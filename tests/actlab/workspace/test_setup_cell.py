from actlab import explore
from actlab.language import get_language
from actlab.workspace.setup_cell import run_packaged_setup_cell


def test_run_packaged_setup_cell_adds_only_missing_names():
    namespace = {"np": "the learner's value"}
    run_packaged_setup_cell(namespace, "pl")
    assert namespace["explore"] is explore and namespace["np"] == "the learner's value"
    assert get_language() == "pl"


def test_run_packaged_setup_cell_keeps_language_after_setup():
    run_packaged_setup_cell({"actlab": None}, "pl")
    assert get_language() == "en"
