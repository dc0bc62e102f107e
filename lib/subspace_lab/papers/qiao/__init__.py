"""Qiao, Zhang & Chen, on locality preserving discriminant analysis.

`printed/` has its tables. `claims.csv` has every comparison that it claims, in our words, and then those that we add.
"""

from pathlib import Path

from subspace_lab.papers.claims import claims_in
from subspace_lab.papers.qiao.semi_supervised import *
from subspace_lab.papers.qiao.supervised import *

TABLES = [TABLE2, TABLE3, TABLE4]
CLAIMS = claims_in(Path(__file__).with_name("claims.csv"), paper="qiao", finer=["dataset", *TABLE3.row])
