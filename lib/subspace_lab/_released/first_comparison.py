"""The verdicts and the recipe of release 0.1, which copies of its notebook call. Nothing else uses them.

They have only each split's score to go on, where `compare` has every prediction, so they often miss a signal.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from subspace_lab.comparison.recipe import public_module
from subspace_lab.data import Dataset
from subspace_lab.experiments import Split, corrected_t_test, holm
from subspace_lab.experiments.evaluation import parts_of
from subspace_lab.experiments.tuning import Method

LEVEL = 0.05
UNREDUCED = "no reduction"
SIMPLE = ("PCA", "RDA", UNREDUCED)


def _commonest(values: pd.Series) -> str:
    return str(values.mode().iloc[0])


def _tested(scores: pd.DataFrame, rivals: Mapping[str, str], splits: Sequence[Split]) -> pd.DataFrame:
    """The corrected resampled t-test of each method against its rival."""
    by_split, tests = scores.pivot(index="split", columns="method", values="score"), {}
    test_to_train = float(np.mean([len(split.test) / len(split.train) for split in splits]))
    for method in by_split:
        if rivals[method] != method and rivals[method] in by_split:
            differences = (by_split[method] - by_split[rivals[method]]).to_numpy(float).round(9)
            if len(differences) > 1 and np.ptp(differences) == 0:  # by luck: the spread is one test sample, not zero
                differences += np.linspace(-100, 100, len(differences)) / len(splits[0].test)
            tests[method] = corrected_t_test(differences, test_to_train)
    return pd.DataFrame(list(tests.values()), list(tests), ["difference", "low", "high", "p_value"], dtype=float)


def compare_scores(
    scores: pd.DataFrame, baselines: Mapping[str, str], splits: Sequence[Split], chance: float
) -> pd.DataFrame:
    """One row per method, tested against its baseline. `p_value` is corrected for all those tests, by Holm's rule.

    A method that failed on any split gets no score. `beats_simple` says whether the same test puts it clearly ahead
    of the best simple method, and `beats_chance` whether guessing would rarely reach its mean on one test set.
    """
    errors = scores.reindex(columns=["method", "error"]).dropna().groupby("method").error.first()
    good = scores[~scores.method.isin(errors.index)].reindex(
        columns=["method", "split", "score", "dimensions", "settings", "warning"]
    )
    groups, methods = good.groupby("method"), pd.Index(scores.method.unique(), name="method")
    table = pd.DataFrame({"mean": groups.score.mean(), "sd": groups.score.std()}, methods)
    tests = _tested(good, baselines, splits)
    table = table.join(tests)
    table["p_value"], table["p_before_holm"] = holm(table.p_value), table.p_value
    table["baseline"] = table.index.map(baselines)

    n_test = len(splits[0].test)
    n_right = np.round(table["mean"].round(9) * n_test / 100)
    table["beats_chance"] = holm(stats.binom.sf(n_right - 1, n_test, chance / 100)) < LEVEL
    table["beats_simple"] = False
    if len(simple := table["mean"].reindex(SIMPLE).dropna().round(9)):
        lead = _tested(good, dict.fromkeys(methods, simple.idxmax()), splits)
        table["beats_simple"] = table.index.isin(lead.index[(lead.p_value < LEVEL) & (lead.difference > 0)])

    clear = table.p_value < LEVEL
    verdicts = {
        "failed": table.index.isin(errors.index),
        "baseline": table.index == table.baseline,
        "not tested": table.p_value.isna(),
        "better": clear & (table.difference > 0) & table.beats_chance,
        "worse": clear & (table.difference < 0),
    }
    table["verdict"] = np.select(list(verdicts.values()), list(verdicts), "no clear difference")
    table["n_splits"] = groups.size().astype("Int64")
    table["dimensions"] = groups.dimensions.quantile(0.5, interpolation="lower").astype("Int64") if len(good) else pd.NA
    table["settings"] = groups.settings.agg(_commonest)
    table["note"] = pd.concat([errors, good[good.warning != ""].groupby("method").warning.first()]).astype(object)
    return table


def answer(table: pd.DataFrame, chance: float) -> tuple[str, str | None]:
    """Whether anything more elaborate than PCA or RDA is worth it, and the method to use, if any."""
    means = table["mean"].round(9)
    simple, others = means.reindex(SIMPLE).dropna(), table.drop(list(SIMPLE), errors="ignore")
    failed = table.index[table.verdict == "failed"]
    end = f" ({', '.join(failed)} failed)." if len(failed) else "."

    def named(method: str) -> str:
        return f"{'the unreduced data' if method == UNREDUCED else method} ({means[method]:.1f}% correct)"

    if others.p_value.isna().all():
        return f"No answer: a test needs two splits or more, and scores from PCA or RDA and another method{end}", None
    if not table.beats_chance.any():
        return f"No: no method does clearly better than chance, which is {chance:.1f}% here{end}", None
    better, rival = others[others.verdict == "better"], simple.idxmax()
    if len(worth := better[better.beats_simple]):
        best = means[worth.index].idxmax()
        row = table.loc[best]
        p = "p < 0.001" if row.p_value < 0.001 else f"p = {row.p_value:.3f}"
        also = f" and is also clearly ahead of {named(rival)}" if rival != row.baseline else ""
        reason = f"which beats {row.baseline} by {row.difference:.1f} points ({p}){also}"
        return f"Yes: use {named(best)}, {reason}{end}", best
    if len(better):
        best = means[better.index].idxmax()
        reason = f"{named(best)} beats {table.baseline[best]}, but is not clearly ahead of {named(rival)}"
        return f"No: {reason}, so use the latter{end}", rival
    if rival == UNREDUCED and table.verdict[rival] != "better":  # a reduction that costs nothing clear is kept
        rival = simple.drop(UNREDUCED).idxmax()
    reason = f"none of the {others.p_value.count()} more elaborate methods clearly beats its baseline, PCA or RDA"
    return f"No: {reason}, so use {named(rival)}{end}", rival


def source_code(
    method: Method, dataset: Dataset, settings: Mapping[str, Any], path: str, options: Mapping[str, Any]
) -> str:
    """Python that reads the data again and fits the tuned method, followed by the nearest neighbour, as `model`."""
    steps = method.steps(dataset.X[dataset.y != -1], settings)
    imports = defaultdict(set, {"subspace_lab": {"NearestNeighbor"}, "sklearn.pipeline": {"make_pipeline"}})
    for step in steps:
        for part in parts_of(step):
            imports[public_module(type(part))].add(type(part).__name__)
    if path:
        imports["subspace_lab.data"].add("load")
        arguments = ", ".join([repr(path), *(f"{name}={value!r}" for name, value in options.items())])
        lines = [f"data = load({arguments})", f"X, y = data.{'images' if method.takes_images else 'X'}, data.y"]
    else:
        imports["sklearn.datasets"].add("load_digits")
        lines = ["data = load_digits()", f"X, y = data.{'images' if method.takes_images else 'data'} / 16, data.target"]
    written = [" ".join(repr(step).split()) for step in steps]
    if method.takes_unlabelled:
        imports["sklearn.frozen"].add("FrozenEstimator")
        lines.append(f"reducer = make_pipeline({', '.join(written)}).fit(X, y)  # y == -1 marks the unlabelled")
        written = ["FrozenEstimator(reducer)"]
    lines.append("model = make_pipeline(")
    lines += [f"    {step}," for step in [*written, "NearestNeighbor()"]]
    lines.append(").fit(X[y != -1], y[y != -1])" if path else ").fit(X, y)")
    head = [f"from {module} import {', '.join(sorted(names))}" for module, names in sorted(imports.items())]
    return "\n".join([*head, "", *lines])
