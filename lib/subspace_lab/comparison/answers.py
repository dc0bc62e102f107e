"""From the table of verdicts to one of a few outcomes, the method to use, and the words that say so."""

from typing import Literal, NamedTuple

import pandas as pd

from subspace_lab.comparison.candidates import SIMPLE
from subspace_lab.comparison.verdicts import best_of
from subspace_lab.experiments.conclusions import SUPPORTED, rule

Outcome = Literal["better", "not better", "cannot tell", "no signal", "not tested"]


class Answer(NamedTuple):
    outcome: Outcome
    recommended: str | None
    sentence: str


def with_interval(effect: float, low: float, high: float) -> str:
    """Such as "+1.2 (-0.3 to +2.7)"."""
    effect, low, high = (round(value, 1) + 0.0 for value in (effect, low, high))  # adding 0.0 turns -0.0 into 0.0
    return f"{effect:+.1f}" if pd.isna(low) else f"{effect:+.1f} ({low:+.1f} to {high:+.1f})"


def is_within(margin: float, row: pd.Series) -> bool:
    """Whether a method's lead over the best simple one is clearly less than the margin."""
    return rule("does not beat", row.lead_low, row.lead_high, margin) == SUPPORTED


def _default_choice(scored: pd.DataFrame) -> str | None:
    """The best simple method that has a real part of the signal. One may score well by naming the largest class."""
    learned = scored[scored.beats_chance | (scored.over_chance > scored.over_chance.max() / 2)]
    return best_of(learned[learned.index.isin(SIMPLE)]) or best_of(learned)


def _decide(table: pd.DataFrame, margin: float, metric: str, unequal: bool) -> Answer:
    scored = table.dropna(subset="mean")
    is_simple = scored.index.isin(SIMPLE)
    elaborate, rival, best = scored[~is_simple], best_of(scored[is_simple]), best_of(scored)

    def named(name: str | None) -> str:
        row = table.loc[name]
        words = f"{row['mean']:.1f}% correct" if metric == "accuracy" else f"{metric} {row['mean']:.1f}"
        if unequal and metric == "accuracy":
            words += f", balanced accuracy {row.balanced_accuracy:.1f}%"
        phrases = {"no reduction": "the unreduced data", "linear classifier": "the linear classifier"}
        return f"{phrases.get(str(name), name)} ({words})"

    def lead(name: str | None) -> str:
        return with_interval(*table.loc[name, ["lead", "lead_low", "lead_high"]])

    if best is None:
        return Answer("not tested", None, "No answer: no method could be scored.")
    if scored.over_chance_low.isna().all():
        return Answer("not tested", best, f"No answer: too little was tested for an interval. Use {named(best)}.")
    if not scored.beats_chance.any():
        nearest = scored.over_chance.round(9).idxmax()
        gain = with_interval(*scored.loc[nearest, ["over_chance", "over_chance_low", "over_chance_high"]])
        words = f"no method does clearly better than chance. The largest gain over it, in points, is {gain}"
        return Answer("no signal", None, f"No signal was found: {words}, by {nearest}.")

    choice = _default_choice(scored)
    if rival is None or elaborate.empty:
        return Answer("not tested", choice, f"Use {named(choice)}. No elaborate method was held against a simple one.")
    if all(is_within(margin, row) for _, row in elaborate.iterrows()):
        closest = elaborate.lead_high.round(9).idxmax()
        words = f"nothing elaborate is better than the best simple method by more than {margin:g} points"
        evidence = f"The most room is left for {closest}, with a gain of {lead(closest)}."
        return Answer("not better", choice, f"No: {words}, so use {named(choice)}. {evidence}")
    if winner := best_of(elaborate[elaborate.beats_simple & elaborate.beats_chance]):
        words = f"Its gain in points over the best simple method, {named(rival)}, is {lead(winner)}."
        return Answer("better", winner, f"Yes: use {named(winner)}. {words}")
    closest = best_of(elaborate.loc[[not is_within(margin, row) for _, row in elaborate.iterrows()]])
    words = f"nothing elaborate is clearly better, but a gain of more than {margin:g} points is not ruled out"
    evidence = f"The gain of {closest} over the best simple method is {lead(closest)}."
    return Answer("cannot tell", choice, f"These data cannot tell: {words}. Use {named(choice)}. {evidence}")


def answer_from(table: pd.DataFrame, margin: float, metric: str = "accuracy", unequal: bool = False) -> Answer:
    """Whether anything elaborate is worth it. With `unequal` classes, an accuracy comes with the balanced one."""
    outcome, recommended, sentence = _decide(table, margin, metric, unequal)
    if outcome in ("not better", "cannot tell") and recommended not in SIMPLE:
        sentence += " No simple method is recommended, since they do little better than chance."
    if len(failed := table.index[table.verdict == "failed"]):
        sentence += f" Not judged, since they failed: {', '.join(failed)}."
    return Answer(outcome, recommended, sentence)
