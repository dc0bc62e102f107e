"""From every held-out prediction to a table of gains and verdicts, by the interval and rule of the papers' claims."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from subspace_lab.comparison.candidates import SIMPLE
from subspace_lab.comparison.contest import Contest
from subspace_lab.comparison.metrics import balanced_accuracy, recalls
from subspace_lab.experiments import Estimate, holm, samples_and_splits
from subspace_lab.experiments.conclusions import CONTRADICTED, NO_VERDICT, SUPPORTED, rule
from subspace_lab.experiments.tuning import percent_right
from subspace_lab.methods.base import Array

# Of comparison.csv. docs/your-data.md says what each holds.
COLUMNS = [
    *("mean", "sd", "difference", "low", "high", "p_value", "p_before_holm", "baseline", "beats_chance"),
    *("beats_simple", "verdict", "n_splits", "dimensions", "settings", "note", "accuracy", "balanced_accuracy"),
    *("joint_low", "joint_high", "lead", "lead_low", "lead_high", "over_chance", "over_chance_low", "over_chance_high"),
]


@dataclass(frozen=True)
class Evidence:
    """The test sets of all splits, laid end to end, and what each method that never failed predicted for them."""

    contest: Contest
    rows: Array
    split_numbers: Array
    predicted: Mapping[str, Array]
    by_split: Mapping[str, Array]  # the scores
    by_prediction: Mapping[str, Array]

    @property
    def truth(self) -> Array:
        return self.contest.dataset.y[self.rows]

    def _estimate(self, by_split: Array, by_prediction: Array) -> Estimate:
        protocol = self.contest.protocol
        by_sample = pd.Series(by_prediction).groupby(self.rows).mean()
        return samples_and_splits(by_split, by_sample, protocol.units[by_sample.index], protocol.is_fixed)

    def gain(self, name: str, rival: str) -> Estimate:
        by_split = self.by_split[name] - self.by_split[rival]
        return self._estimate(by_split, self.by_prediction[name] - self.by_prediction[rival])

    def over_chance(self, name: str) -> Estimate:
        """The accuracy that a method would lose if its own predictions were dealt out at random.

        Always naming the largest class gains nothing, and recognising a rare class gains much.
        """
        predicted = self.predicted[name]
        shares = np.bincount(predicted, minlength=self.truth.max() + 1) / len(predicted)
        gains = 100 * ((predicted == self.truth) - shares[self.truth])
        return self._estimate(pd.Series(gains).groupby(self.split_numbers).mean().to_numpy(), gains)

    def recall(self) -> pd.DataFrame:
        labels = self.contest.metric.labels
        found = [recalls(self.truth, predicted, len(labels)) for predicted in self.predicted.values()]
        return pd.DataFrame(found, pd.Index(self.predicted, name="method"), labels)


def gather(contest: Contest, scores: pd.DataFrame) -> Evidence:
    """From the rows of `Contest.predictions`."""
    tests = [split.test for split in contest.protocol.splits]
    rows, split_numbers = np.concatenate(tests), np.repeat(np.arange(len(tests)), list(map(len, tests)))
    whole = {name: own for name, own in scores.groupby("method", sort=False) if own.error.isna().all()}
    predicted = {name: np.concatenate(own.predicted.tolist()) for name, own in whole.items()}
    by_split = {name: own.score.to_numpy(float) for name, own in whole.items()}
    parts = {name: contest.metric.by_prediction(contest.dataset.y[rows], predicted[name]) for name in whole}
    return Evidence(contest, rows, split_numbers, predicted, by_split, parts)


def with_accuracies(contest: Contest, scores: pd.DataFrame) -> pd.DataFrame:
    """The rows of `Contest.predictions`, with two scores in place of the predictions."""
    found = scores.drop(columns="predicted").assign(accuracy=np.nan, balanced_accuracy=np.nan)
    for row in scores[scores.error.isna()].itertuples():
        truth, predicted = contest.dataset.y[contest.protocol.splits[row.split].test], np.array(row.predicted)
        found.loc[row.Index, "accuracy"] = percent_right(truth, predicted)
        found.loc[row.Index, "balanced_accuracy"] = balanced_accuracy(truth, predicted)
    return found


def best_of(table: pd.DataFrame) -> str | None:
    """The method with the highest mean. Of several, the simplest."""
    means = table["mean"].dropna().round(9)
    order = [name for name in SIMPLE if name in means] + [name for name in means.index if name not in SIMPLE]
    return str(means[order].idxmax()) if order else None


def _summary(scores: pd.DataFrame) -> dict[str, object]:
    """Of one method's splits. One that failed on any gets no score, since the others may have been the easy ones."""
    if len(errors := scores.error.dropna()):
        return {"verdict": "failed", "note": f"On {len(errors)} of {len(scores)} splits: {errors.iloc[0]}"}
    return {
        "mean": scores.score.mean(),
        "sd": scores.score.std(),
        "verdict": "not tested",
        "n_splits": len(scores),
        "dimensions": scores.dimensions.quantile(0.5, interpolation="lower"),
        "settings": scores.settings.mode().iloc[0],
        "note": next((warning for warning in scores.warning if warning), np.nan),
        "accuracy": scores.accuracy.mean(),
        "balanced_accuracy": scores.balanced_accuracy.mean(),
    }


def _add_signal(table: pd.DataFrame, evidence: Evidence) -> None:
    for name in evidence.predicted:
        gain = evidence.over_chance(name)
        low, high = gain.interval(among=len(evidence.predicted))
        table.loc[name, ["over_chance", "over_chance_low", "over_chance_high"]] = gain.effect, low, high
        table.loc[name, "beats_chance"] = rule("beats", low, high) == SUPPORTED


def _add_gains_over_baselines(table: pd.DataFrame, evidence: Evidence) -> None:
    scored, baselines = evidence.predicted, evidence.contest.baselines
    table.loc[[name for name in scored if name == baselines[name]], "verdict"] = "baseline"
    tested = [name for name in scored if name != baselines[name] and baselines[name] in scored]
    for name in tested:
        gain = evidence.gain(name, baselines[name])
        low, high = gain.interval(among=len(tested))
        table.loc[name, ["difference", "low", "high"]] = gain.effect, *gain.interval()
        table.loc[name, ["joint_low", "joint_high", "p_before_holm"]] = low, high, gain.p_value
        words = {CONTRADICTED: "worse", NO_VERDICT: "not tested"}
        if table.beats_chance[name]:
            words[SUPPORTED] = "better"
        table.loc[name, "verdict"] = words.get(rule("beats", low, high), "no clear difference")
    table["p_value"] = holm(table.p_before_holm)


def _add_leads(table: pd.DataFrame, evidence: Evidence) -> None:
    """Over the best simple method. The intervals hold for all elaborate methods at once, as in `judge`."""
    if (rival := best_of(table[table.index.isin(SIMPLE)])) is None:
        return
    n_elaborate = len(set(evidence.predicted) - set(SIMPLE))
    for name in evidence.predicted:
        if name != rival:
            gain = evidence.gain(name, rival)
            low, high = gain.interval(among=max(n_elaborate, 1))
            table.loc[name, ["lead", "lead_low", "lead_high"]] = gain.effect, low, high
            table.loc[name, "beats_simple"] = rule("beats", low, high) == SUPPORTED


def verdict_table(evidence: Evidence, scores: pd.DataFrame) -> pd.DataFrame:
    """One row per method, from the rows of `with_accuracies`. Those that were not run come last."""
    contest = evidence.contest
    rows = {name: _summary(own) for name, own in scores.groupby("method", sort=False)}
    rows |= {name: {"verdict": "not run", "note": reason} for name, reason in contest.skipped.items()}
    table = pd.DataFrame(list(rows.values()), pd.Index(rows, name="method")).reindex(columns=COLUMNS)
    table = table.assign(baseline=table.index.map(contest.baselines), beats_chance=False, beats_simple=False)
    _add_signal(table, evidence)
    _add_gains_over_baselines(table, evidence)
    _add_leads(table, evidence)
    return table.astype({"n_splits": "Int64", "dimensions": "Int64"})
