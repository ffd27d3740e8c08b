"""Late penalties, by the assignment's daily rate or else by the course's nbgrader plug-in."""

from collections.abc import Mapping

from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties

from autograder.course.actlab_safeguards import compute_daily_penalty, read_late_policies
from autograder.course.model import Assignment


class LatePolicy:
    def __init__(self, assignment: Assignment) -> None:
        self._percent_per_day = read_late_policies(assignment.course.root).get(assignment.name)
        preprocessor = AssignLatePenalties(config=assignment.course.config)
        preprocessor.init_plugin()
        self._plugin = preprocessor.plugin_inst

    @property
    def is_enabled(self) -> bool:
        if self._percent_per_day is not None:
            return self._percent_per_day > 0
        return type(self._plugin) is not LateSubmissionPlugin or self._plugin.penalty_method != "none"

    def compute_late_penalties(
        self, student_id: str, scores_by_notebook: Mapping[str, float], seconds_late: float
    ) -> dict[str, float]:
        """Return the points deducted from each notebook, between zero and its score."""
        penalties = {}
        for name, score in scores_by_notebook.items() if seconds_late else ():
            if self._percent_per_day is None:
                penalty = self._plugin.late_submission_penalty(student_id, score, seconds_late)
            else:
                penalty = compute_daily_penalty(self._percent_per_day, score, seconds_late)
            if penalty:
                penalties[name] = min(max(penalty, 0.0), score)
        return penalties
