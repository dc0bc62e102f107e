"""The claims from which the open assignment lets a student choose."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


def read_claims() -> "pd.DataFrame":
    """The reference run's `figures/claims.csv`, which comes with every installation.

    Returns
    -------
    DataFrame
        A row for each claim, under its short name, with the columns that docs/claims.md describes.

    Examples
    --------
    >>> from subspace_lab.classroom import read_claims
    >>> read_claims().loc["lpp_on_orl", "claim"]
    'On ORL PCA beats LPP'
    """
    import pandas as pd

    from subspace_lab.places import FIGURES

    return pd.read_csv(FIGURES / "claims.csv", index_col="name", dtype={"section": str})
