"""`compare`, and what it returns."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import pandas as pd
from sklearn.pipeline import Pipeline

from subspace_lab.comparison.answers import Outcome, answer_from
from subspace_lab.comparison.candidates import MEANINGS
from subspace_lab.comparison.contest import Contest, has_unequal_classes, set_up
from subspace_lab.comparison.inputs import as_dataset, group_names
from subspace_lab.comparison.model import behind_network, pipeline_for, training_rows
from subspace_lab.comparison.samples import class_labels, network_for, splittable, with_features, without_test_set
from subspace_lab.comparison.verdicts import gather, verdict_table, with_accuracies
from subspace_lab.data import Dataset
from subspace_lab.errors import UsageError
from subspace_lab.experiments.conclusions import MARGIN
from subspace_lab.experiments.own import own_method
from subspace_lab.kinds import NonNegative, check
from subspace_lab.methods.pretrained import PretrainedFeatures


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """What `compare` found. Its docstring describes the attributes."""

    table: pd.DataFrame
    scores: pd.DataFrame
    recall: pd.DataFrame
    outcome: Outcome
    recommended: str | None
    answer: str
    margin: float
    contest: Contest
    samples: Dataset  # as they were given; the contest has their features instead if there is a network
    network: PretrainedFeatures | None

    @cached_property
    def settings(self) -> dict[str, Any]:
        """Those of `model`."""
        return self.contest.final_settings(self.recommended) if self.recommended else {}

    @cached_property
    def model(self) -> Pipeline | None:
        """The recommended pipeline, which is fitted when it is first asked for."""
        if self.recommended is None:
            return None
        method, labels = self.contest.methods[self.recommended], self.contest.metric.labels
        dataset = without_test_set(self.contest.dataset)
        # The projections take -1 for "unlabelled", scikit-learn refuses fractions, and a user's method was given codes.
        awkward = labels.dtype.kind not in "iUb" or any(label in ("-1", "-1.0") for label in labels.astype(str))
        on_codes = awkward or method.takes_unlabelled or self.recommended not in MEANINGS
        pipeline = pipeline_for(method, self.settings, dataset, on_codes)
        pipeline.fit(*training_rows(dataset, labels, method.takes_unlabelled))
        return behind_network(pipeline, self.network, self.samples) if self.network else pipeline

    def __repr__(self) -> str:
        return f"<Comparison of {len(self.contest.methods)} methods. {self.answer}>"


def compare(
    X: Any,
    y: Any = None,
    *,
    methods: Mapping[str, Any] | None = None,
    only: Sequence[str] | None = None,
    groups: Any = None,
    cv: Any = None,
    scoring: Any = "accuracy",
    seed: int = 0,
    profile: str = "quick",
    n_splits: int | None = None,
    margin: float = MARGIN,
    include_slow: bool = False,
    embed: str | None = None,
) -> Comparison:
    """Find out whether anything elaborate classifies these data better than the simple methods, and which to use.

    Parameters
    ----------
    X : array-like, DataFrame or Dataset
        A row per sample, a stack of grey images, or a data set from `load`, which brings its own classes.
    y : array-like of shape (n_samples,), optional
        The classes, of any type. None or NaN marks an unlabelled sample.
    methods : mapping of str to transformer, optional
        Further candidates, by name. Each is an estimator, its class, or `(estimator, {"parameter": [values]})`.
    only : sequence of str, optional
        The built-in methods to run; UMAP, t-SNE and NCA run only if they are named here. If none of them is simple, PCA
        and RDA are added. Those in `methods` always run.
    groups : array-like of shape (n_samples,), optional
        Such as each sample's patient. A group stays on one side of every split, the inner ones too.
    cv : splitter or list of (train, test), optional
        Any of scikit-learn's splitters, or pairs of row numbers. By default random splits that test on a third.
    scoring : str or callable, default="accuracy"
        A scikit-learn scorer of predicted classes. It chooses the settings too.
    seed : int, default=0
        Fixes the splits and the methods that use chance.
    profile : {"quick", "paper"}, default="quick"
        "paper" uses more splits and larger grids.
    n_splits : int, optional
        The number of random splits. By default the profile's.
    margin : float, default=2.0
        A gain of fewer points is not worth an elaborate method.
    include_slow : bool, default=False
        Run SPP and GoLPP however many samples there are.
    embed : str, optional
        A pretrained network, by its name on Hugging Face or its folder. Its features replace the images, whose pixels
        must run from 0 to 1.

    Returns
    -------
    Comparison
        - `answer`: the sentence. `outcome` is "better", "not better", "cannot tell", "no signal" or "not tested".
        - `recommended`: the method to use, and `model`: its pipeline, fitted on all rows, which takes rows like X and
          predicts labels like y. Both are None if there is no signal.
        - `table`: a row per method, with the columns of comparison.csv. `scores`: a row per method and split.
        - `recall`: the share (%) of each class that each method recognised.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from subspace_lab import compare
    >>> iris = load_iris()
    >>> result = compare(iris.data, iris.target_names[iris.target], only=["RDA", "SOM"], n_splits=4)
    >>> result.recommended, result.table.index.tolist()
    ('RDA', ['SOM', 'RDA'])
    >>> result.model.predict([[5.0, 3.4, 1.5, 0.2]]).tolist()
    ['setosa']
    """
    check(NonNegative, margin=margin)
    if not isinstance(methods, Mapping | None):
        raise UsageError('methods should give each estimator a name, as in {"mine": MyReducer()}.')
    own = {str(name): own_method(name, given) for name, given in (methods or {}).items()}
    if isinstance(X, Dataset):
        if y is not None:
            raise UsageError("A Dataset brings its own classes, so leave y out.")
        if groups is not None:
            X = replace(X, factors=X.factors | {"group": group_names(groups, X, len(X.y))})
        dataset = splittable(X)
        labels = class_labels(dataset)
    else:
        dataset, labels = as_dataset(X, y, groups)
    network = network_for(dataset, embed) if embed else None
    contest_on = partial(
        set_up,
        own=own,
        labels=labels,
        only=only,
        cv=cv,
        scoring=scoring,
        seed=seed,
        profile=profile,
        n_splits=n_splits,
        include_slow=include_slow,
    )
    contest = contest_on(dataset)  # refuses bad arguments before a network does its work
    if network:
        contest = contest_on(with_features(dataset, network))
    for remark in contest.protocol.remarks:
        warnings.warn(remark, stacklevel=2)

    predictions = contest.predictions()
    evidence, scores = gather(contest, predictions), with_accuracies(contest, predictions)
    table = verdict_table(evidence, scores)
    outcome, recommended, sentence = answer_from(table, margin, contest.metric.name, has_unequal_classes(dataset))
    return Comparison(
        table, scores, evidence.recall(), outcome, recommended, sentence, margin, contest, dataset, network
    )
