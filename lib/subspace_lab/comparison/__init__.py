"""The machinery behind the notebook beyond/your_data, which says what is compared and how."""

from subspace_lab.comparison.samples import originals, read, reading_options, twin_safe_splits
from subspace_lab.comparison.tuning import Method, draw_map, source_code, tune, tuned_score
from subspace_lab.comparison.verdicts import answer, compare_scores

__all__ = [
    "Method", "answer", "compare_scores", "draw_map", "originals", "read", "reading_options", "source_code", "tune",
    "tuned_score", "twin_safe_splits",
]  # fmt: skip
