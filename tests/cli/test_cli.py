import json
import os
import signal
import subprocess
import sys
import time

import nbformat
import pytest

from subspace_lab.cli import runs
from subspace_lab.notebook import parameters
from subspace_lab.notebook.parameters import UsageError, all_notebooks, parameters_of, select
from subspace_lab.report.agreement import read_table

VECTORS = "huang_yin/3_3_1_vectors"
SMALL = ["-p", "datasets=ORL", "-p", "train_sizes=[3]", "-p", "n_splits=2"]


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("train_sizes=[3,5]", [3, 5]), ("train_sizes=3, 5", [3, 5]), ("train_sizes=4", [4]),
        ("transductive=false", False), ("transductive=True", True), ("datasets=ORL,yale", ["orl", "yale"]),
        ("datasets=['pie']", ["pie"]), ("sigma=1e1", 10.0), ("sigma={orl:3,yale: 4.5}", {"orl": 3, "yale": 4.5}),
        ('sigma={"orl": 3}', {"orl": 3}), ("n_splits=none", None),
    ],
)  # fmt: skip
def test_values_as_people_type_them(typed, value):
    assert runs.plan([VECTORS], [typed])[VECTORS] == {typed.partition("=")[0]: value}


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("n_split=3", "Did you mean n_splits.*choices are.*radius"), ("n_splits=0", "n_splits=.*>= 1"),
        ("n_splits=2.5", "whole number"), ("seed=true", "whole number"), ("sigma=-1", "sigma=.*> 0"),
        ("sigma=nan", "sigma="), ("sigma={olr: 3}", "olr"), ("datasets=olr", "orl, yale, ar, pie"),
        ("train_sizes=[]", "list of whole number"), ("transductive=maybe", r"true \| false"),
        ("profile=fast", r"paper \| quick"), ("ar_path=/no/such", "no such folder"), ("seed", "NAME=VALUE"),
    ],
)  # fmt: skip
def test_a_bad_parameter_is_named_with_the_choices(typed, message):
    with pytest.raises(UsageError, match=message):
        runs.plan([VECTORS], [typed])


def test_a_parameter_goes_only_to_the_notebooks_that_have_it():
    steps = runs.plan(["huang_yin/3_1_data", f"notebooks/{VECTORS}.ipynb"], ["n_splits=2"])
    assert steps == {"huang_yin/3_1_data": {}, VECTORS: {"n_splits": 2}}


def test_summaries_run_last():
    names = select([])
    reads = ["results_dir" in parameters_of(name) for name in names]
    assert reads == sorted(reads) and names[-1] == "start_here" and "beyond/your_data" not in names


@pytest.mark.parametrize("name", all_notebooks())
def test_every_parameter_is_explained_and_its_default_possible(name):
    declared = parameters_of(name)
    assert {"seed", "profile", "data", "out_dir"} <= set(declared) and declared["profile"].default == "paper"
    assert all(p.meaning and p.kind and p.check(p.default) == p.default for p in declared.values())


def test_list_and_errors_from_the_command(command, tmp_path):
    assert "LLE's K" in command("list", VECTORS).stdout
    done = command("run", "huang_yin/3_3_1_vector")
    assert done.returncode == 2 and f"Did you mean {VECTORS}" in done.stderr and "Traceback" not in done.stderr
    assert not (tmp_path / "runs").exists()


def test_help_loads_no_numerical_package():
    code = "import sys, subspace_lab.cli.app; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_with_no_data_and_no_network(command, tmp_path):
    nothing = {"SUBSPACE_LAB_DATA": tmp_path}
    refused = command("run", VECTORS, "--data", "real", **nothing)
    assert refused.returncode == 2 and "data --fetch" in refused.stderr
    assert "orl: missing" in command("data", **nothing).stdout

    done = command("run", VECTORS, "start_here", *SMALL, "--out", "out", **nothing)
    assert done.returncode == 0, done.stderr
    assert "STAND-IN" in done.stdout and "data --fetch" in done.stdout
    table = read_table(tmp_path / "out/figures/huang_yin/table1.csv").dropna(subset="ours")
    assert set(table.data) == {"standin"} and set(table.verdict) == {"not comparable"}
    assert 40 < table.ours.min() < table.ours.max() - 5 < 95  # hard enough for the methods to differ
    assert set(read_table(tmp_path / "out/figures/scorecard.csv").verdict) == {"not comparable", "not run"}
    outputs = [
        o for c in nbformat.read(tmp_path / f"out/notebooks/{VECTORS}.ipynb", 4).cells for o in c.get("outputs", [])
    ]
    shown = [o.data for o in outputs if "data" in o]
    assert all("STAND-IN" in d["text/plain"] for d in shown if "image/png" in d or "<table" in d.get("text/html", ""))
    assert not any("Computing" in o.get("text", "") or "**Holds" in str(o) for o in outputs)
    record = json.loads((tmp_path / "out/run.json").read_text())
    assert (record["status"], record["data"]["orl"]["origin"]) == ("finished", "standin")

    again = command("run", VECTORS, "--out", "out", **nothing)
    assert again.returncode == 2 and "not empty" in again.stderr
    assert json.loads((tmp_path / "out/run.json").read_text()) == record


SCRIPT = """# %% tags=["parameters"]
out_dir: str = ""  # Where.

# %%
import pathlib, time
flag = pathlib.Path(out_dir, "started")
if not flag.exists():
    flag.touch()
    {}
"""


def test_a_failed_run_says_so_and_can_be_run_again(tmp_path, monkeypatch):
    (tmp_path / "toy.py").write_text(SCRIPT.format("raise ValueError('too few faces')"))
    monkeypatch.setattr(parameters, "NOTEBOOKS", tmp_path)
    steps, out = {"toy": {}}, tmp_path / "out"
    record = runs.carry_out(steps, runs.new_folder(out, steps), {})
    assert (record["status"], record["error"]) == ("failed", "toy: too few faces")
    assert os.listdir(out / "notebooks") == ["toy.failed.ipynb"]
    with pytest.raises(UsageError, match="not empty"):
        runs.new_folder(out, {"toy": {"seed": 1}})
    assert runs.carry_out(steps, runs.new_folder(out, steps), {})["status"] == "finished"
    assert os.listdir(out / "notebooks") == ["toy.ipynb"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_is_not_finished(tmp_path, stop):
    (tmp_path / "toy.py").write_text(SCRIPT.format("time.sleep(100)"))
    code = (
        # As in a terminal: tests started in the background would pass on an ignored Ctrl-C.
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
        "import pathlib, subspace_lab.places as p; p.NOTEBOOKS = pathlib.Path.cwd(); "
        "from subspace_lab.cli.app import main; main()"
    )
    line = [sys.executable, "-c", code, "run", "toy", "--out", "out"]
    with subprocess.Popen(line, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        while not (tmp_path / "out/figures/started").exists() and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(stop)
        out, err = process.communicate(timeout=60)
    assert process.returncode != 0 and "Finished" not in out and "Traceback" not in err, err
    assert json.loads((tmp_path / "out/run.json").read_text())["status"] in ("interrupted", "unfinished")
    assert not (tmp_path / "out/notebooks/toy.ipynb").exists()
