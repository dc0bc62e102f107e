import pytest

from subspace_lab.cli.plans import plan
from subspace_lab.errors import UsageError

VECTORS = "huang_yin/3_3_1_vectors"


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("train_sizes=[3,5]", [3, 5]),
        ("train_sizes=3, 5", [3, 5]),
        ("train_sizes=4", [4]),
        ("transductive=false", False),
        ("transductive=True", True),
        ("datasets=ORL,yale", ["orl", "yale"]),
        ("datasets=['pie']", ["pie"]),
        ("sigma=1e1", 10.0),
        ("sigma={orl:3,yale: 4.5}", {"orl": 3, "yale": 4.5}),
        ('sigma={"orl": 3}', {"orl": 3}),
        ("n_splits=none", None),
    ],
)
def test_values_as_people_type_them(typed, value):
    assert plan([VECTORS], [typed])[0].values == {typed.partition("=")[0]: value}


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("n_split=3", "Did you mean n_splits.*choices are.*radius"),
        ("n_splits=0", "n_splits=.*>= 1"),
        ("n_splits=2.5", "whole number"),
        ("seed=true", "whole number"),
        ("sigma=-1", "sigma=.*> 0"),
        ("sigma=nan", "sigma="),
        ("sigma=1e-200", "sigma=.*square"),
        ("sigma={olr: 3}", "olr"),
        ("datasets=olr", "orl, yale, ar, pie"),
        ("train_sizes=[]", "list of whole number"),
        ("transductive=maybe", r"true \| false"),
        ("profile=fast", r"paper \| quick"),
        ("ar_path=/no/such", "no such folder"),
        ("seed", "NAME=VALUE"),
    ],
)
def test_a_bad_parameter_is_named_with_the_choices(typed, message):
    with pytest.raises(UsageError, match=message):
        plan([VECTORS], [typed])


def test_a_parameter_goes_only_to_the_notebooks_that_have_it():
    steps = plan(["huang_yin/3_1_data", f"notebooks/{VECTORS}.ipynb"], ["n_splits=2"])
    assert {step.notebook.name: step.values for step in steps} == {"huang_yin/3_1_data": {}, VECTORS: {"n_splits": 2}}
