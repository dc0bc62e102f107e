import inspect

import pytest
from numpydoc.docscrape import NumpyDocString


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_documented_attributes_are_the_fitted_ones(each, samples):
    X, y, _ = samples
    fitted = {name for name in vars(each.fit(X, y)) if name.endswith("_") and not name.startswith("_")}
    sections = NumpyDocString(inspect.cleandoc(each.__doc__))
    assert {entry.name for entry in sections["Attributes"]} == fitted
    assert sections["Notes"] and sections["References"]
