"""Each paper in a folder of its own, and what holds any paper's tables and claims against our results."""

from subspace_lab.papers.agreement import (
    JUDGED,
    OUR_BASELINES,
    agreement_plot,
    agreement_summary,
    comparable,
    contrast_plot,
    published,
    tally,
    verdict,
)
from subspace_lab.papers.claims import judged
from subspace_lab.papers.huang_yin import p_against_best, paper_p_value
from subspace_lab.papers.overview import (
    CLAIMS,
    PAPERS,
    TABLES,
    TITLES,
    agreement_by_reading,
    between_seeds,
    centred,
    differences,
    gaps_by_reading,
    joined,
    on_differences,
    printed_for,
    score_table,
    scorecard,
)
