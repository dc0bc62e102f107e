import numpy as np
import pytest

import subspace_lab as sl

QUICK = {
    "BlockMap": {"estimator": sl.SOM((4, 4), n_steps=300, random_state=0), "block_size": 3},
    "BlockPCA": {"block_size": 3, "shared": True},
    "CurvilinearCA": {"n_epochs": 3, "random_state": 0},
    "GrowingViSOM": {"n_steps": 300, "grow_every": 100, "random_state": 0},
    "LLE": {"n_neighbors": 12},
    "LapLDACV": {"cv": 2},
    "RDACV": {"cv": 2},
    "SOM": {"n_steps": 300, "random_state": 0},
    "TwoDPCA": {"n_components": 2},
    "ViSOM": {"n_steps": 300, "random_state": 0},
}


@pytest.fixture(params=[name for name in sl.__all__ if name != "nonlinearity_rate"])
def each(request):
    """Every public estimator in turn, with settings that make it quick."""
    return getattr(sl, request.param)(**QUICK.get(request.param, {}))


@pytest.fixture
def samples(each):
    """Training rows, their three overlapping classes, and new rows: as images, if that is what `each` takes."""
    random = np.random.RandomState(0)
    shape = (5, 4) if isinstance(each, sl.TwoDPCA | sl.BlockPCA | sl.BlockMap) else (5,)
    y = np.arange(145) % 3
    X = random.standard_normal((3, *shape))[y] + random.standard_normal((145, *shape)) + 1
    return X[:45], y[:45], X[45:]
