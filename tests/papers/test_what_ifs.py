"""Choosing a table's columns, cells that cannot be computed, and what a rerun leaves for a manuscript."""

from dataclasses import replace

import pandas as pd
import pytest
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA

from subspace_lab import LinearSVM, NearestNeighbor
from subspace_lab.data import make_heads
from subspace_lab.errors import NotRun, UsageError
from subspace_lab.experiments import evaluate, gains
from subspace_lab.notebook import LabBook
from subspace_lab.papers import huang_yin, qiao, scorecard
from subspace_lab.papers.claims import Claim, judged
from subspace_lab.papers.columns import chosen, library_methods
from subspace_lab.report.tables import read_table

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
ORL = replace(make_heads(8, 10, (16, 16)), name="orl", title="ORL", origin="real")
USUAL = ["PCA", "LLE", "ISOMAP"]


def cases(train_sizes=(5,), **given):
    return huang_yin.cases(ORL, train_sizes, 2, 0, **dict(n_components=4, n_neighbors=6) | given)


@pytest.mark.parametrize(
    ("only", "baseline", "names", "against"),
    [
        ([], "", [*USUAL, "mine"], "PCA"),
        ("lle, Isomap", "", ["LLE", "ISOMAP", "mine"], "LLE"),
        (["RDA", "mine", "PCA"], "", ["RDA", "mine", "PCA"], "PCA"),
        (["LLE"], "whitened pca", ["LLE", "mine", "whitened PCA"], "whitened PCA"),
    ],
)
def test_the_columns_and_the_baseline(only, baseline, names, against):
    assert chosen(USUAL, ["mine"], only, baseline, "PCA") == (names, against)


def test_every_method_of_the_library_gets_a_score():
    names = [name for name in library_methods() if name not in ("UMAP", "t-SNE")]  # which take long to compile
    scores = replace(huang_yin.TABLE1, methods=lambda _: {}, baselines=None).run([cases()[0].first(1)], only=names)
    assert scores.method.unique().tolist() == names and len(names) > 20


@pytest.mark.parametrize("experiment", [huang_yin.TABLE2, qiao.TABLE2, qiao.TABLE3, qiao.TABLE4], ids=lambda e: e.table)
def test_every_table_takes_them(experiment):
    some = cases() if experiment is huang_yin.TABLE2 else qiao.cases([ORL], 2, 0)
    some = qiao.one_label_cases([ORL], [2], 2, 0) if experiment is qiao.TABLE3 else some
    scores = experiment.run(some, only=["LLE"], baseline="PCA")
    assert set(experiment.cells(scores).method) == {"LLE", "PCA"}


def test_a_method_is_not_tuned_where_a_fold_has_no_room_for_the_dimension():
    scores = huang_yin.TABLE2.run(cases([2, 5], n_components=10), only=["LLE"])
    assert scores.groupby("train_per_subject").best_n_neighbors.count().to_dict() == {2: 0, 5: 6}


def test_a_cell_that_cannot_be_computed_is_blank_with_its_reason_and_the_rest_is_kept():
    table = huang_yin.TABLE1.cells(huang_yin.TABLE1.run(cases([1, 5], n_neighbors=20), only=["PCA", "LPP", "LLE"]))
    blank = table[table.ours.isna()]
    assert set(zip(blank.method, blank.train_per_subject)) == {("LPP", 1), ("LLE", 1)} and len(table) == 2 * 4 * 3
    reasons = blank.groupby("method").reason.first()
    assert "one sample" in reasons.LPP and "n_neighbors=20 is not possible" in reasons.LLE
    with pytest.raises(UsageError, match="LPP has no score on ORL with 1 training image:"):
        huang_yin.TABLE1.run(cases([1]), only=["LPP"])


class FailsBeyondFour(NearestNeighbor):
    def _fit(self, X, y):
        if X.shape[1] > 4 and len(X) == 40:
            raise KeyError("too wide")
        super()._fit(X, y)


def test_a_classifier_that_fails_costs_only_its_own_cell_and_tilts_no_gain():
    methods = {"PCA": PCA(4), "KPCA": PCA(5)}
    classifiers = {"NN": NearestNeighbor(), "SVM": FailsBeyondFour()}
    experiment = replace(huang_yin.TABLE1, baselines=None)
    scores = experiment.run(cases([3, 5]), methods, classifiers)
    [blank] = experiment.cells(scores).dropna(subset="reason").itertuples()
    assert (blank.method, blank.classifier, blank.train_per_subject) == ("KPCA", "SVM", 5) and pd.isna(blank.ours)
    assert blank.reason.startswith("KPCA with SVM has no score on ORL") and "2 of 2 splits: KeyError" in blank.reason
    assert len(scores) == 2 * (2 * 2 * 2 - 1) and scores.score.notna().all() and "error" not in scores

    paired = scores.query("classifier == 'NN' or train_per_subject == 3")
    pd.testing.assert_frame_equal(gains(scores, "PCA"), gains(paired, "PCA"))
    claim = Claim("huang_yin", "", "", [], ["orl"], ["KPCA"], "beats", ["PCA"])
    with pytest.raises(NotRun, match="same splits and classifiers"):
        judged(claim, scores)
    assert judged(replace(claim, where="classifier == 'NN'"), scores)["comparisons"] == 1
    with pytest.raises(KeyError, match="too wide"):
        evaluate(cases(), methods, classifiers)


def test_a_classifiers_failure_is_not_cached(tmp_path, monkeypatch):
    monkeypatch.setenv("SUBSPACE_LAB_CACHE", str(tmp_path))
    scores = evaluate(cases(), {"PCA": PCA(4)}, {"NN": NearestNeighbor(), "SVM": LinearSVM(C=-1)}, keep_going=True)
    assert scores.groupby("classifier").error.count().to_dict() == {"NN": 0, "SVM": 2}
    assert not list(tmp_path.rglob("*.json"))
    evaluate(cases(), {"PCA": PCA(4)})
    assert len(list(tmp_path.rglob("*.json"))) == 2


def test_spoiling_marks_every_method_and_the_papers_lengths_grow_with_the_distances():
    [clean], [noisy], [by_hand] = cases(), cases(noise=0.3), cases(noise=0.3, radius=9)
    growth = pd.Series(pdist(noisy.dataset.X)).median() / pd.Series(pdist(clean.dataset.X)).median()
    assert growth > 1.5 and noisy.settings.sigma == pytest.approx(15 * growth, rel=0.02)
    assert noisy.settings.radius > 17 and by_hand.settings.radius == 9
    changes = huang_yin.TABLE1.run([noisy], only=["PCA", "RDA"]).changes
    assert changes.str.contains("noise = 0.3 on ORL, not 0").all() and changes.str.contains("n_components = 4").all()


def test_the_export_and_the_csv_hold_the_chosen_columns_and_every_departure(shown, tmp_path, monkeypatch):
    monkeypatch.setenv("SUBSPACE_LAB_EXPORT", "tex")
    lab = LabBook("huang_yin/mine", out_dir=tmp_path)
    scores = huang_yin.TABLE1.run(cases(occlusion=0.33), only=["LPP", "whitened PCA"])
    lab.show_scores(huang_yin.TABLE1, lab.score_table(huang_yin.TABLE1, scores))
    table, tex = read_table(tmp_path / "huang_yin/table1.csv"), (tmp_path / "huang_yin/table1.tex").read_text()
    assert table.method.unique().tolist() == ["LPP", "whitened PCA"] and table.sd.notna().all()
    assert r"LPP & whitened PCA \\" in tex and "KPCA" not in tex
    for words in ("Data: ORL", "2 random splits of ORL", "occlusion = 0.33", "uses the labels"):
        assert words in tex and words in table.caption[0]
    assert set(read_table(tmp_path / "huang_yin/table1_gains.csv").against) == {"LPP"}
    assert len(scorecard(tmp_path)) == 322 and lab.no_verdict


def test_as_run_changes_only_the_three_embeddings_and_only_of_the_papers_experiment():
    faces = replace(make_heads(20, 6, (12, 10)), name="orl", title="ORL")
    some = huang_yin.cases(faces, [3], 1, 0)
    scores = replace(huang_yin.TABLE1, baselines=None).run(some)
    before, after = (rows.groupby("method").score.mean() for rows in (scores, huang_yin.table1_as_run(some, scores)))
    assert set(before.index[before != after]) == set(huang_yin.UNMAPPED)
    with pytest.raises(NotRun, match="the paper's methods"):
        huang_yin.table1_as_run(some, scores.assign(as_published=scores.method != "KPCA"))
