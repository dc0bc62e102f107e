import numpy as np
import pandas as pd
import pytest

from subspace_lab.notebook import Lab
from subspace_lab.notebook.faces import PAPER
from subspace_lab.notebook.parameters import parameters_of
from subspace_lab.report import display, published, score_table, scorecard, verdict
from subspace_lab.report.agreement import provisional, read_table


@pytest.mark.parametrize(
    ("gap", "sd", "n_paper", "expected"),
    [
        (1.0, 0, 10, "match"), (-1.01, 0, 10, "close"), (2.0, 2, 10, "match"), (2.05, 2, 10, "close"),
        (2.0, 20, None, "close"), (3.0, 20, 10, "match"), (3.01, 20, 10, "differs"),
    ],
)  # fmt: skip
def test_the_verdict_rule(gap, sd, n_paper, expected):
    assert verdict(gap, sd, 10, n_paper) == expected  # t(0.975, 9) x 2 x sqrt(0.2) = 2.02


def test_only_real_data_under_the_papers_settings_gets_a_verdict():
    scores = pd.DataFrame(
        [
            ("usps", "RDA", "real", True), ("usps", "LapLDAcv", "real", True), ("usps", "GPDA", "real", False),
            ("letter", "RDA", "standin", True), ("mine.csv", "RDA", "user", True), ("usps", "New", "real", True),
        ],
        columns=["dataset", "method", "data", "as_published"],
    ).assign(score=90.5)  # fmt: skip
    table = score_table("qiao/table2", scores)
    assert table.columns.tolist() == ["dataset", "method", "published", "ours", "sd", "n_splits", "data", "verdict"]
    assert scores.merge(table, on=["dataset", "method"]).verdict.tolist() == ["match", "not published"] + 4 * [
        "not comparable"
    ]
    assert table[table.ours.isna()][["data", "verdict"]].drop_duplicates().to_numpy().tolist() == [
        ["missing", "not run"]
    ]
    assert provisional("qiao/table2", table).sum() == 1


def test_the_scorecard_of_an_empty_run(tmp_path):
    card = scorecard(tmp_path)
    assert (len(card), np.sum(card.dataset != "ar"), set(card.verdict)) == (322, 283, {"not run"})


@pytest.mark.parametrize("notebook", ["huang_yin/3_3_1_vectors", "huang_yin/3_3_2_blocks"])
def test_the_notebooks_defaults_are_the_papers_settings(notebook):
    shared = {name: p.default for name, p in parameters_of(notebook).items() if name in published("huang_yin/settings")}
    assert len(shared) == 5
    for name, default in shared.items():
        for dataset, paper in PAPER.items():
            assert (default[dataset] if isinstance(default, dict) else default) == paper[name]


def test_users_text_stays_text(tmp_path, monkeypatch):
    shown = []
    monkeypatch.setattr(display, "display", lambda bundle, **_: shown.append(bundle))
    lab, frame = Lab("mine", {"out_dir": tmp_path}), pd.DataFrame({"<i>": ["=1+1", "<script>"], "x": [-1.5, 2]})
    lab.table(frame, "<u>")
    assert not any(tag in shown[0]["text/html"] for tag in ("<i>", "<script>", "<u>"))
    lab.save(frame, "t")
    assert read_table(tmp_path / "t.csv").to_numpy().tolist() == [["'=1+1", -1.5], ["<script>", 2]]
