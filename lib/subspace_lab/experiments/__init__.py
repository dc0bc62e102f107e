"""Splits, cached parallel evaluation, and significance tests."""

from subspace_lab.experiments.evaluation import trials
from subspace_lab.experiments.significance import corrected_t_test, holm, p_against_best, paper_p_value
from subspace_lab.experiments.splits import Split, leave_condition_out, one_label_splits, random_splits
from subspace_lab.experiments.tasks import Task, run

__all__ = [
    "Split", "Task", "corrected_t_test", "holm", "leave_condition_out", "one_label_splits", "p_against_best",
    "paper_p_value", "random_splits", "run", "trials",
]  # fmt: skip
