"""Keeps the imports of release 0.1 working, for programs, courses and copied notebooks that were written against it.

This table says where each name went. `adapters` holds those whose arguments have changed as well, and
`first_comparison` those that `compare` no longer needs. Nothing else in the project uses the old names.
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

# For each old module: the new modules, and the names that each took over.
MOVED = {
    "comparison": {
        "_released.adapters": "twin_safe_splits",
        "_released.first_comparison": "answer compare_scores source_code",
        "comparison.contest": "draw_map",
        "comparison.samples": "read reading_options",
        "experiments.splits": "originals",
        "experiments.tuning": "Method tune tuned_score",
    },
    "comparison.tuning": {"experiments.tuning": "Method tune tuned_score"},
    "data.reading": {"data.files.reading": "Options ReadingWarning"},
    "experiments": {"papers": "p_against_best paper_p_value"},
    "notebook": {"_released.adapters": "Lab"},
    "notebook.faces": {
        "_released.adapters": "Settings block_methods load_faces vector_methods",
        "papers.huang_yin": "PAPER PIE_TRAINING protocols",
    },
    "notebook.kinds": {
        "kinds": "Count DataMode FaceSets Folder Mapped NonNegative Positive Profile Seed Several Share "
        "Splits TableSets Whole FACES TABLES",
    },
    "notebook.lab": {"_released.adapters": "Lab"},
    "notebook.qiao": {
        "_released.adapters": "error_tasks errors_by_dimension load_sets training_rows",
        "data.manifolds": "sheets",
        "experiments.curves": "at_best_dimension error_curve",
        "papers.qiao": "PAPER PCA_FIRST errors_by_graph one_label partitions possible unit_rows",
        "report.tables": "listed",
    },
    "report": {
        "papers": "against_published agreement_plot agreement_summary misses paper_layout published score_table "
        "scorecard verdict",
    },
    "report.agreement": {
        "papers.agreement": "JUDGED KEYS provisional published score_table verdict",
        "report.tables": "read_table",
    },
    "report.display": {"notebook.display": "VALUES show_figure show_table show_text"},
    "report.layout": {
        "papers": "against_published agreement_summary misses paper_layout",
        "report.tables": "format_p",
    },
    "report.scorecard": {"papers.summary": "scorecard tally"},
}
STILL_THERE = ("comparison", "experiments", "notebook", "report")


def forward(module_name: str) -> None:
    """Let an imported module hand out the names that it once had. Each is imported when it is first asked for."""
    module, moved = sys.modules[module_name], MOVED[module_name.removeprefix("subspace_lab.")]
    homes = {name: f"subspace_lab.{home}" for home, names in moved.items() for name in names.split()}
    own = vars(module).get("__getattr__")

    def find(name: str) -> Any:
        if name in homes:
            return getattr(import_module(homes[name]), name)
        if f"{module_name}.{name}" in sys.modules:  # such as one of the old modules
            return sys.modules[f"{module_name}.{name}"]
        if own:
            return own(name)
        raise AttributeError(f"module {module_name!r} has no attribute {name!r}")

    vars(module).update(__getattr__=find, __all__=[*vars(module).get("__all__", []), *homes])


def add_old_modules() -> None:
    """Put an empty module that forwards its names in the place of each that is gone."""
    for name in MOVED.keys() - STILL_THERE:
        sys.modules[f"subspace_lab.{name}"] = ModuleType(f"subspace_lab.{name}")
        forward(f"subspace_lab.{name}")
