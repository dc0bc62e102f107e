import inspect
import re

import pytest
from numpydoc.docscrape import NumpyDocString

from subspace_lab import methods

SHARED = set(re.findall(r"^    (\w+_) ", methods.__doc__, re.MULTILINE))


def documented(estimator):
    entries = NumpyDocString(inspect.cleandoc(estimator.__doc__))["Attributes"]
    return {name.strip() for entry in entries for name in (entry.name or entry.type).split(",")}


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_documented_attributes_are_the_fitted_ones(each, samples):
    X, y, _ = samples
    fitted = {name for name in vars(each.fit(X, y)) if name.endswith("_") and not name.startswith("_")}
    own = documented(type(each))
    inherited = documented(methods.SOM) | documented(methods.ViSOM) if hasattr(each, "partial_fit") else set()
    assert own <= fitted <= own | inherited | SHARED
