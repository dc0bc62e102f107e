"""Each paper's experiments, defined once in `huang_yin` and `qiao`; its printed tables; and agreement with them."""

from subspace_lab.papers.agreement import published, score_table, verdict
from subspace_lab.papers.layout import against_published, agreement_plot, agreement_summary, misses, paper_layout
from subspace_lab.papers.printed_statistics import p_against_best, paper_p_value
from subspace_lab.papers.summary import scorecard

__all__ = [
    "against_published",
    "agreement_plot",
    "agreement_summary",
    "misses",
    "p_against_best",
    "paper_layout",
    "paper_p_value",
    "published",
    "score_table",
    "scorecard",
    "verdict",
]
