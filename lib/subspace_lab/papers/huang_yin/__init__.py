"""Huang & Yin, "On Nonlinear Dimensionality Reduction for Face Recognition".

`printed/` has its tables. `claims.csv` has every comparison that it claims, in our words, and then those that we add.
"""

from pathlib import Path

from subspace_lab.papers.claims import claims_in
from subspace_lab.papers.huang_yin.pictures import *
from subspace_lab.papers.huang_yin.recognition import *
from subspace_lab.papers.huang_yin.statistics import *

TABLES = [TABLE1, TABLE2]
CLAIMS = claims_in(Path(__file__).with_name("claims.csv"), paper="huang_yin", licensed=TABLE1.licensed)
