"""What was written against release 0.1 still works. The other files in this folder are that release's."""

import inspect
import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import typer

from subspace_lab._released import MOVED, STILL_THERE
from subspace_lab.cli.app import app
from subspace_lab.data import make_heads
from subspace_lab.notebook.catalogue import ours
from subspace_lab.places import NOTEBOOKS, ROOT
from subspace_lab.report.tables import read_table

HERE = Path(__file__).parent
INTERFACE = json.loads((HERE / "interface.json").read_bytes())
FORWARDED = [
    f"subspace_lab.{module}:{name}"
    for module, homes in MOVED.items()
    for names in homes.values()
    for name in names.split()
]


def imported(where):
    module, name = where.split(":")
    exec(f"from {module} import {name} as thing", scope := {})
    return scope["thing"]


@pytest.mark.parametrize(("where", "released"), INTERFACE["names"].items())
def test_a_name_keeps_its_arguments_and_their_defaults(where, released):
    thing = imported(where)
    if released is not None:
        parameters = inspect.signature(thing).parameters.values()
        now = {str(parameter.replace(annotation=parameter.empty)): parameter for parameter in parameters}
        by_place = [text for text, parameter in now.items() if parameter.kind == parameter.POSITIONAL_OR_KEYWORD]
        kept = [text for text in by_place if text in released]
        assert [text for text in now if text in released] == released and by_place[: len(kept)] == kept
        assert all("=" in text or "*" in text for text in now if text not in released)


def test_every_forwarded_name_leads_somewhere():
    assert all(imported(where) is not None for where in FORWARDED)
    assert callable(imported("subspace_lab.report:scorecard"))  # also after the module of that name was imported


def test_an_old_module_is_an_attribute_of_its_package():
    code = "import subspace_lab.notebook.faces; assert subspace_lab.notebook.faces.PAPER['orl']['radius'] == 17"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_old_settings_take_a_data_sets_name_in_any_case():
    settings = imported("subspace_lab.notebook.faces:Settings")(
        replace(make_heads(2, 2), name="orl"), 3, radius={"ORL": 9}
    )
    assert settings.radius == 9 and settings.as_published("sigma") and not settings.as_published("radius")


def test_the_commands_keep_their_flags():
    commands = typer.main.get_command(app).commands
    for name, flags in INTERFACE["flags"].items():
        assert set(flags) <= {flag for parameter in commands[name].params for flag in parameter.opts}


@pytest.mark.parametrize(("name", "defaults"), INTERFACE["notebooks"].items())
def test_a_notebook_keeps_its_parameters_and_their_defaults(name, defaults):
    assert defaults.items() <= ours()[name].defaults.items()


def test_a_copy_of_a_released_notebook_gives_that_releases_scores(real, command, tmp_path):
    real("orl")
    small = ["-p", "datasets=orl", "-p", "train_sizes=3", "-p", "n_splits=1"]
    done = command("run", HERE / "copied_notebook.py", *small, "--out", "out")
    assert done.returncode == 0, done.stderr
    scores, reference = (
        read_table(tmp_path / "out/figures/huang_yin/table1_splits.csv"),
        read_table(HERE / "scores.csv"),
    )
    assert len(scores) == len(scores.merge(reference)) == 24


def test_the_notebooks_and_docs_use_no_old_name():
    gone = "|".join(re.escape(f"subspace_lab.{module}") for module in MOVED.keys() - STILL_THERE)
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md"), *(notebook.path for notebook in ours().values())]:
        assert not re.search(rf"({gone})\b|\bLab\(|globals\(\)", page.read_text(encoding="utf-8")), page
    for source in [*NOTEBOOKS.glob("assignments/*.py"), *(notebook.path for notebook in ours().values())]:
        for module, names in re.findall(r"from (subspace_lab\S*) import (\([^)]*\)|.*)", source.read_text("utf-8")):
            assert not {f"{module}:{name}" for name in re.findall(r"\w+", names)} & set(FORWARDED), source
