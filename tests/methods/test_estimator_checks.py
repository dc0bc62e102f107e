import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import load_digits
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import subspace_lab as sl
from subspace_lab import methods
from subspace_lab.methods.shared_pca import SharedKPCA, SharedPCA

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ON_ROWS = [
    sl.LLE(),
    sl.Isomap(),
    sl.Isomap(radius=3.0),
    sl.CurvilinearCA(n_epochs=3),
    sl.LPP(),
    sl.LPP(supervised=True),
    sl.OLPP(),
    sl.ONPP(),
    sl.SPP(),
    sl.GoLPP(),
    sl.PrunedPCA(),
    SharedPCA(whiten=True),
    SharedKPCA(),
    sl.SOM(n_steps=300),
    sl.ViSOM(n_steps=300),
    sl.GrowingViSOM(n_steps=300, grow_every=100),
    sl.RDA(),
    sl.LapLDA(),
    sl.SDA(),
    sl.CompactSDA(),
    sl.GPDA(),
    sl.RDACV(cv=2),
    sl.LapLDACV(cv=2, n_neighbors=(2,)),
    sl.NearestNeighbor(),
    sl.SoftKNN(),
    sl.FisherNN(),
    sl.LinearSVM(C=1),
]


@parametrize_with_checks(ON_ROWS)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", ON_ROWS, ids=repr)
def test_one_nan_is_refused_by_name(estimator):
    X = np.random.RandomState(0).rand(30, 4)
    X[7, 2] = np.nan
    with pytest.raises(ValueError, match="NaN"):
        clone(estimator).fit(X, np.arange(30) % 3)


def test_every_method_is_exported():
    assert sorted(sl.__all__) == sorted(methods.__all__)


def test_a_grid_search_over_a_pipeline_prefers_more_dimensions():
    X, y = load_digits(return_X_y=True)
    search = GridSearchCV(make_pipeline(sl.LLE(n_neighbors=12), sl.SoftKNN()), {"lle__n_components": [1, 12]}, cv=2)
    assert search.fit(X[:300], y[:300]).best_params_ == {"lle__n_components": 12}
