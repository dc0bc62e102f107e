"""`subspace-lab compare`, from the user's files to the report."""

import html
import re

import numpy as np
import pandas as pd
import pytest

from subspace_lab.cli.compare import compare
from subspace_lab.data import make_heads
from subspace_lab.errors import UsageError

NAMES = np.array(["<script>alert(1)</script>", "=$a_$ **b** & 5%"])
MINE = """
import numpy as np
from sklearn.preprocessing import FunctionTransformer

radius = FunctionTransformer(lambda X: np.linalg.norm(X, axis=1, keepdims=True))
"""


def shells(n, seed):
    """A sphere inside another, which has a third of the samples. Each patient gives two."""
    X, y = np.random.RandomState(seed).normal(size=(n, 16)), np.arange(n) % 3 // 2
    frame = pd.DataFrame(X / np.linalg.norm(X, axis=1, keepdims=True) * (1 + y[:, None])).add_prefix("f")
    return frame.assign(patient=[f"{seed}-{i // 2}" for i in range(n)], kind=NAMES[y])


def test_every_option_reaches_a_report_in_which_the_users_text_stays_text(command, tmp_path, monkeypatch, capsys):
    path, mine, test = 'it\'s "$a_$" {x} <i>.csv', "<u>my_1", shells(90, 1)
    shells(90, 0).to_csv(tmp_path / path, index=False)
    test.iloc[:, ::-1].to_csv(tmp_path / "test.csv", index=False)
    (tmp_path / "mine.py").write_text(MINE)
    options = "--label Kind --groups patient --test test.csv --only pca,RDA --metric balanced_accuracy --export tex,pdf"
    done = command("compare", path, *options.split(), "--method", f"{mine}=mine.py:radius", "--out", "out")
    assert done.returncode == 0, done.stderr
    assert f"Yes: use {mine} (balanced accuracy 100.0" in done.stdout

    out = tmp_path / "out"
    table = pd.read_csv(out / "comparison.csv", index_col="method")
    assert table.index.tolist() == ["PCA", "RDA", mine] and set(table.n_splits) == {1}
    assert table.verdict[mine] == "better" and np.allclose(table["mean"], table.balanced_accuracy)
    assert set(pd.read_csv(out / "comparison_recall.csv")["class"]) == {NAMES[0], f"'{NAMES[1]}"}
    assert r"=\$a\_\$ **b** \& 5\%" in (out / "comparison_recall.tex").read_text()
    assert r"my\_1 (use this)" in (out / "comparison.tex").read_text() and (out / "comparison.pdf").is_file()

    page = (out / "report.html").read_text(encoding="utf-8")
    assert all(name in html.unescape(page) for name in NAMES)
    assert not re.search(r'<script|<i>|<u>|<link|src="(?!data:)|alt=""', page)
    top = html.unescape(page[: page.index("</header>")])
    assert all(words in top for words in ("180 samples", "2 classes", "'kind'", "90 groups", f"Yes: use {mine}"))

    monkeypatch.chdir(out)
    exec(html.unescape(re.findall(r"<pre>(.*?)</pre>", page, re.DOTALL)[-1]), {})
    assert capsys.readouterr().out.splitlines() == [f"sample {i + 1} {name}" for i, name in enumerate(test.kind)]


def test_with_a_network_the_command_gives_the_answer_and_the_report_the_revision(command, tmp_path, tiny_network):
    heads = make_heads(3, 9, (28, 28))
    np.savez(tmp_path / "heads.npz", X=heads.images, y=heads.y)
    options = ["--embed", str(tiny_network), "--only", "PCA,NCA", "--profile", "quick", "--out", "out"]
    done = command("compare", "heads.npz", *options)
    assert done.returncode == 0, done.stderr
    assert done.stdout.strip().startswith(("Yes", "No", "These data cannot tell"))
    revision = re.search(r"revision (\w+)", done.stderr)[1]
    assert revision in (tmp_path / "out/report.html").read_text(encoding="utf-8").partition("</header>")[0]


def test_shuffled_labels_give_no_signal(tmp_path, kernel):
    shells(60, 0).to_csv(tmp_path / "shells.csv", index=False)
    options = {"path": str(tmp_path / "shells.csv"), "only": ["RDA", "KPCA"], "profile": "quick", "n_splits": 4}
    notebook = kernel("beyond/your_data").run(shuffle_labels=True, **options)
    assert notebook["result"].answer.startswith("No signal") and "better" not in set(notebook["table"].verdict)


@pytest.mark.parametrize(
    ("n", "options", "message"),
    [
        (7, {}, "Too little is left"),
        (30, {"methods": ["mine=absent.py:Mine"]}, "no file absent.py"),
        (30, {"methods": ["mine=sklearn.manifold:TSNE"]}, "no transform"),
        (30, {"only": "PCA,LEE"}, "LLE"),
        (30, {"metric": "f1"}, "cannot be used"),
        (30, {"groups": "doctor"}, "doctor"),
        (30, {"groups": "patient", "test": "a.csv"}, "these groups have training and test"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(tmp_path, monkeypatch, n, options, message):
    monkeypatch.chdir(tmp_path)
    shells(n, 0).to_csv("a.csv", index=False)
    with pytest.raises(UsageError, match=message):
        compare("a.csv", out=tmp_path / "out", **options)
    assert [file.name for file in tmp_path.iterdir()] == ["a.csv"]
