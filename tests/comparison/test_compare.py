"""`subspace-lab compare`, from the splits to the report."""

import html
import re

import nbformat
import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA

import subspace_lab as sl
from subspace_lab.cli.compare import compare
from subspace_lab.comparison.recipe import source_code
from subspace_lab.comparison.samples import read
from subspace_lab.comparison.verdicts import answer, compare_scores
from subspace_lab.data import DataError
from subspace_lab.experiments import Split
from subspace_lab.experiments.splits import grouped_splits
from subspace_lab.experiments.tuning import Method, tune

pytestmark = pytest.mark.filterwarnings("ignore::subspace_lab.data.files.reading.ReadingWarning")
NAMES = ["<script>alert(1)</script>", "=$a_$ **b**"]


def shells(n):
    """Two spheres, one inside the other, in so many dimensions that the nearest neighbour is nearly always inner."""
    X, y = np.random.RandomState(0).normal(size=(n, 16)), np.arange(n) % 2
    return X / np.linalg.norm(X, axis=1, keepdims=True) * (1 + y[:, None]), y


def save(path, X, labels):
    pd.DataFrame(X).add_prefix("f").assign(kind=labels).to_csv(path, index=False)
    return str(path)


def test_data_that_need_a_nonlinear_method_get_one_and_a_report(command, tmp_path):
    X, y = shells(80)
    path = save(tmp_path / 'it\'s "$a_$" {x} <i>.csv', X, [NAMES[c] for c in y[:72]] + [""] * 8)
    done = command("compare", path, "--label", "Kind", "--out", "out", "-p", "n_splits=6")
    assert done.returncode == 0, done.stderr
    assert "Yes: use KPCA" in done.stdout

    out = tmp_path / "out"
    table = pd.read_csv(out / "comparison.csv", index_col="method")
    assert table.verdict["KPCA"] == "better" and table.p_value["KPCA"] < 0.05
    assert table.difference["KPCA"] == pytest.approx(table["mean"]["KPCA"] - table["mean"]["PCA"])
    assert list(table.index[table["mean"].isna()]) == ["2DPCA", "BPCA"]
    assert {file.name for file in out.glob("*.png")} == {"comparison.png", "maps.png", "nonlinearity.png"}

    page = (out / "report.html").read_text(encoding="utf-8")
    assert all(name in html.unescape(page) for name in NAMES)
    assert not re.search(r'<script|<i>|<link|src="(?!data:)', page)
    assert page.index("Yes: use KPCA") < page.index("What was read")

    outputs = [o for cell in nbformat.read(out / "your_data.ipynb", 4).cells for o in cell.get("outputs", [])]
    [code] = [output.text for output in outputs if output.get("name") == "stdout"]
    exec(code, rebuilt := {})
    unseen, truth = (part[80:] for part in shells(280))
    assert rebuilt["model"].score(unseen, truth) > 0.9


def test_shuffled_labels_give_chance_and_no_winner(tmp_path, kernel):
    path = save(tmp_path / "shells.csv", *shells(72))
    notebook = kernel("beyond/your_data").run(path=path, shuffle_labels=True, profile="quick", n_splits=5)
    assert notebook["sentence"].startswith("No: no method does clearly better than chance")
    assert "better" not in set(notebook["table"].verdict)
    assert np.allclose(notebook["table"]["mean"], 50, atol=15)


def test_bad_input_is_refused_before_anything_is_written(tmp_path):
    with pytest.raises(DataError, match="Too small to split.*'c'.*--drop-small"):
        compare(save(tmp_path / "a.csv", shells(9)[0], list("aaaabbbbc")), out=tmp_path / "out")
    assert [file.name for file in tmp_path.iterdir()] == ["a.csv"]


def test_copies_do_not_count_towards_a_class_nor_pass_as_unlabelled(tmp_path):
    X = shells(9)[0][[0, 1, 2, 3, 3, 3, 4, 5, 6, 0, 8]]
    path = save(tmp_path / "a.csv", X, [*"aaabbbccc", "", ""])
    with pytest.raises(DataError, match="'b'"):
        read(path, {})
    dataset = read(path, {}, drop_small=True)
    assert (dataset.class_names, dataset.y.tolist()) == (("a", "c"), [0, 0, 0, 1, 1, 1, -1])


@pytest.mark.parametrize(
    "method",
    [
        Method(lambda Z: sl.SDA(weight="heat"), takes_unlabelled=True),
        Method(lambda Z: sl.TwoDPCA(2), nested=False, takes_images=True),
        Method(lambda Z, k: [PCA(5), sl.LPP(5, k)], {"k": [500, 4]}),
        Method(lambda Z: [], nested=False),
    ],
)
def test_the_printed_code_runs(tmp_path, method):
    X, y = shells(40)
    path, options = save(tmp_path / "a.csv", X, [*y[:36], *[""] * 4]), {"size": "4x4"}
    dataset = read(path, options)
    X = dataset.images if method.takes_images else dataset.X
    folds = grouped_splits(dataset.y, np.arange(40), np.arange(36), 1 / 4, 1, 0)
    settings = tune(method, X, dataset.y, folds, [False])
    exec(source_code(method, dataset, settings, path, options), rebuilt := {})
    assert rebuilt["model"].score(X[:36], y[:36]) == 1


def verdicts(**means):
    """From six splits whose scores scatter about these means. A text is a method's error on the last split."""
    random, rows = np.random.RandomState(0), []
    for method, mean in means.items():
        level = 90 if isinstance(mean, str) else mean
        common = {"method": method, "dimensions": 2, "settings": "", "warning": ""}
        rows += [{**common, "split": i, "score": level + random.randint(-1, 2)} for i in range(6)]
        if isinstance(mean, str):
            rows[-1] = {"method": method, "split": 5, "error": mean}
    splits = [Split(np.arange(200), np.arange(100))] * 6
    baselines = {method: "RDA" if method in ("RDA", "SDA") else "PCA" for method in means}
    table = compare_scores(pd.DataFrame(rows), baselines, splits, 50)
    return table, *answer(table, 50)


@pytest.mark.parametrize(
    ("means", "start", "recommended"),
    [
        (dict(PCA=70, LLE=90, RDA=75), "Yes: use LLE", "LLE"),
        (dict(PCA=70, LLE=90, RDA=91), "No: LLE", "RDA"),
        (dict(PCA=80, LLE=80.5, RDA=70, SDA=60), "No: none of the 2", "PCA"),
        (dict(PCA=40, LLE=52, RDA=50), "No: no method", None),
        (dict(PCA="broke", LLE=90, RDA="broke"), "No answer", None),
        (dict(PCA="broke", LLE="broke", RDA="broke"), "No answer", None),
    ],
)
def test_the_answer(means, start, recommended):
    _, sentence, method = verdicts(**means)
    assert sentence.startswith(start) and method == recommended


def test_a_method_that_fails_is_reported_and_the_rest_are_judged():
    table, sentence, _ = verdicts(PCA=70, LLE="no convergence", KPCA=90, RDA=70)
    assert (table.verdict["LLE"], table.note["LLE"]) == ("failed", "no convergence") and np.isnan(table["mean"]["LLE"])
    assert sentence.startswith("Yes: use KPCA") and "LLE failed" in sentence


def test_one_more_sample_right_on_every_split_is_not_a_win():
    rows = [{"method": m, "split": i, "score": s} for m, s in (("PCA", 90), ("LLE", 92)) for i in range(4)]
    scores = pd.DataFrame(rows).assign(dimensions=2, settings="", warning="")
    splits = [Split(np.arange(100), np.arange(50))] * 4
    assert compare_scores(scores, {"PCA": "PCA", "LLE": "PCA"}, splits, 50).p_value["LLE"] > 0.05
