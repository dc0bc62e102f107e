"""From records to verdicts, on made-up outcomes whose gains are known."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest

from subspace_lab.errors import NotRun
from subspace_lab.experiments import Split
from subspace_lab.experiments.records import right_text
from subspace_lab.experiments.records import tested_text as text_of_tested
from subspace_lab.notebook import LabBook
from subspace_lab.papers import CLAIMS
from subspace_lab.papers.claims import Claim, claims_in, judged
from subspace_lab.places import FIGURES
from subspace_lab.report.tables import read_table

SPLIT = Split(np.arange(0), np.arange(1000))
NOTHING_BEATS = Claim("qiao", "1", "", [], ["orl", "pie"], ["A", "B"], "does not beat", ["PCA"])


def records(**gains):
    """PCA gets half of the samples right. A method gains the points given for its data set and classifier."""
    rows = []
    for method, dataset, classifier, split in product(["PCA", "A", "B"], ["orl", "pie"], ["NN", "SVM"], range(3)):
        gain = gains.get(f"{method}_{dataset}_{classifier}", 0)
        keys = dict(method=method, dataset=dataset, classifier=classifier, split=split, data="real", groups="none")
        right = right_text(SPLIT, SPLIT.test < 500 + 10 * gain)
        rows.append(keys | {"tested": text_of_tested(SPLIT, 1000), "right": right})
    return pd.DataFrame(rows)


def test_a_mistyped_kind_in_a_table_of_claims_is_refused(tmp_path):
    table = "name,section,text,first,kind,second,on,records,each,contrast\nmine,1,A wins,A,{},B; C,orl,t,method,"
    (tmp_path / "claims.csv").write_text(table.format("beats"))
    assert claims_in(tmp_path / "claims.csv", paper="p")["mine"].second == ["B", "C"]
    (tmp_path / "claims.csv").write_text(table.format("beat"))
    with pytest.raises(ValueError, match="kind"):
        claims_in(tmp_path / "claims.csv", paper="p")


def test_gains_are_averaged_and_an_exception_is_named():
    found = judged(NOTHING_BEATS, records(B_pie_NN=5, A_orl_SVM=-8))
    assert (found["effect"], found["verdict"]) == (1.25, "supported")
    assert (found["decided_by"], found["exceptions"]) == ("B against PCA", "B against PCA, PIE, NN (+5.0)")


def test_one_method_is_enough_to_contradict_a_claim_about_all():
    claim = replace(NOTHING_BEATS, where="classifier == 'NN'", each=["method", "dataset"])
    found = judged(claim, records(B_pie_NN=5))
    assert found["effect"] == pytest.approx(5)
    assert (found["verdict"], found["comparisons"], found["better"]) == ("contradicted", 4, 1)


def test_tables_with_unequal_numbers_of_splits_are_compared_on_those_that_they_share():
    first_two = records(B_orl_NN=4).query("split < 2")
    one_more = records(A_orl_NN=30).query("split == 2 and method == 'A' and dataset == 'orl'")
    unequal = pd.concat([first_two, one_more])
    assert judged(NOTHING_BEATS, unequal) == judged(NOTHING_BEATS, first_two)


def test_a_contrast_is_a_difference_of_gains():
    claim = replace(NOTHING_BEATS, first=["A"], kind="beats", contrast=("classifier == 'NN'", "classifier == 'SVM'"))
    everywhere = dict.fromkeys(["A_orl_NN", "A_orl_SVM", "A_pie_NN", "A_pie_SVM"], 10)
    assert judged(claim, records(**everywhere))["verdict"] == "inconclusive"
    assert judged(claim, records(**everywhere | {"A_pie_NN": 16}))["effect"] == pytest.approx(3)


@pytest.mark.parametrize("kept", ["method != 'B'", "dataset != 'pie'", "method != 'B' or dataset != 'pie'"])
def test_a_claim_is_not_judged_without_every_method_and_set_that_it_names(kept):
    with pytest.raises(NotRun, match="scores of"):
        judged(NOTHING_BEATS, records().query(kept))


@pytest.mark.parametrize(
    ("on_pie", "effect", "verdict"), [(51, 1.0, "contradicted"), (47, -1.0, "no verdict")], ids=["holds", "fails"]
)
def test_a_paper_is_contradicted_only_where_its_own_cells_on_our_sets_bear_it_out(on_pie, effect, verdict):
    claim = replace(NOTHING_BEATS, first=["A"], kind="beats", on=["orl", "pie", "ar"], licensed=["ar"])
    printed = pd.DataFrame(product(["orl", "pie", "ar"], ["PCA", "A"]), columns=["dataset", "method"])
    printed["printed"] = [50, 51, 50, on_pie, 50, 90]
    found = judged(claim, records(A_orl_NN=-9, A_pie_NN=-9), printed=printed)
    assert (found["paper_effect"], found["verdict"]) == (effect, verdict)


def test_the_papers_effects_are_those_of_its_printed_cells():
    stored = read_table(FIGURES / "claims.csv").set_index("name").paper_effect
    assert stored["pie_with_nn"] == pytest.approx(95.76 - 90.13)
    assert stored["gpda_and_sda"] == pytest.approx(46.8 - 34.1)  # of errors
    assert stored["class_specific"] == pytest.approx(86.36 - 84.58)
    assert np.isnan(stored["rda_keeps_up"])  # the paper leaves two of LapLDAcv's cells blank


def test_the_committed_verdicts_follow_from_the_committed_records_and_every_page_quotes_them(shown):
    stored = read_table(FIGURES / "claims.csv")
    assert stored.claim.is_unique and stored.name.tolist() == list(CLAIMS)
    assert set(stored.verdict) == {"supported", "contradicted", "inconclusive"}
    assert ((stored.low <= stored.effect) & (stored.effect <= stored.high)).all()
    second_look = read_table(FIGURES / "beyond/second_look.csv")
    same = ["name", "effect", "low", "high", "verdict"]
    assert len(second_look.merge(stored, on=same)) == len(second_look)
    [row] = LabBook("test", results_dir="").verdicts(["whitening"]).itertuples()
    assert [row.low, row.high] == pytest.approx(stored.set_index("name").loc["whitening", ["low", "high"]].tolist())
