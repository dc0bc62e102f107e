"""Published values, agreement with them, and the tables and plots that show it."""

from subspace_lab.report.agreement import published, score_table, verdict
from subspace_lab.report.layout import against_published, agreement_summary, misses, paper_layout
from subspace_lab.report.plots import (
    COLOURS,
    NAMES,
    agreement_plot,
    montage,
    plot_mean,
    show_image,
    thumbnails,
)
from subspace_lab.report.scorecard import scorecard

__all__ = [
    "COLOURS", "NAMES", "against_published", "agreement_plot", "agreement_summary", "misses", "montage",
    "paper_layout", "plot_mean", "published", "score_table", "scorecard", "show_image", "thumbnails", "verdict",
]  # fmt: skip
