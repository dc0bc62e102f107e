"""Which column is the class, which is no feature, and which rows are unlabelled."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine
from tests.data.files.examples import TEXT, X, labels_of, notes_of, with_column

from subspace_lab.data import DataError
from subspace_lab.data.files.reading import ReadingWarning

pytestmark = pytest.mark.filterwarnings("ignore::subspace_lab.data.files.reading.ReadingWarning")


def test_the_label_is_found_by_name_or_place_and_may_be_empty(table):
    text = with_column("Group", ["a", "", "b", " a ", "3.0", "3"])
    for label in ("group ", "1"):
        assert labels_of(table(text, label=label, ignore="kind")) == ["a", None, "b", "a", "3", "3"]


def test_letter_case_in_classes(table):
    text = TEXT.replace("NA", "na", 1)
    with pytest.warns(ReadingWarning, match="--merge-case.*'NA', 'na'"):
        assert len(table(text).class_names) == 4
    assert len(table(text, merge_case=True).class_names) == 3


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [("site", "abcabc", "text"), ("", range(6), "row numbers"), ("Sample ID", [7, 7, 3, 9, 1, 2], "identifiers")],
)
def test_columns_that_are_left_out_are_named(table, name, cells, reason):
    with pytest.warns(ReadingWarning, match=f"{reason}.*'{name or 'column 1'}'"):
        np.testing.assert_array_equal(table(with_column(name, cells)).X, X)


def test_row_numbers_are_told_by_their_values_and_can_be_kept(table):
    text = "n,v,c\n" + "".join(f"{3 * i},{i % 4}.5,{i % 2}\n" for i in range(12))
    assert table(text).feature_names == ("v",)
    assert table(text, keep=["n"], ignore=["v"]).feature_names == ("n",)


def noise(n=60):
    """Sorted by class, so that row numbers would give the classes away."""
    values = np.random.RandomState(0).normal(size=(n, 2)).round(2)
    return pd.DataFrame(values, columns=["a", "b"]).assign(kind=np.repeat(list("xyz"), n // 3))


def with_first(name, values):
    return pd.concat([pd.Series(values, name=name), noise()], axis=1).to_csv(index=False)


IDS = np.sort(np.random.RandomState(0).choice(10**6, 60, replace=False))
INDEXED = {
    "sampled": noise().sample(45, random_state=0).to_csv(),
    "sampled, without a header": noise().sample(45, random_state=0).to_csv(header=False),
    "sorted": noise().sort_values("a").to_csv(),
    "joined": pd.concat([noise(30), noise(30)]).to_csv(),
    "joined and reset": pd.concat([noise(30), noise(30)]).reset_index().to_csv(index=False),
    "two levels": pd.concat({3: noise(30), 8: noise(30)}).to_csv(),
    **{name: with_first(name, IDS) for name in ("SampleID", "patientid", "Sample No.", "Unnamed: 0")},
}


@pytest.mark.parametrize("text", INDEXED.values(), ids=INDEXED)
def test_an_index_is_no_feature(table, text):
    dataset = table(text)
    assert (dataset.X.shape[1], dataset.class_names) == (2, ("x", "y", "z"))
    assert "row numbers or identifiers" in notes_of(dataset)


@pytest.mark.parametrize("name", ["income", "acid"])
def test_a_sorted_feature_stays_and_is_suspected_if_it_tells_the_class(table, name):
    dataset = table(with_first(name, IDS))
    assert dataset.feature_names == (name, "a", "b")
    assert f"almost perfectly: '{name}'." in notes_of(dataset)


def test_row_numbers_are_told_in_a_small_subsample(table):
    text = noise(3000).rename_axis("n").to_csv()
    assert table(text, subsample=12).feature_names == ("a", "b")


def test_a_feature_that_tells_the_class_with_one_error_and_in_any_order(table):
    frame = noise(300)
    frame["a"] = frame.kind.map({"x": 2.5, "y": 0.5, "z": 1.5})
    frame.loc[0, "a"] = 0.5
    with pytest.warns(ReadingWarning, match="almost perfectly: 'a'.*--ignore"):
        table(frame.to_csv(index=False))


@pytest.mark.parametrize(
    "frame",
    [noise().assign(a=7), noise(6).assign(a=np.arange(6) / 2), load_iris(as_frame=True).frame],
    ids=["a constant", "too few samples", "good features"],
)
def test_no_false_alarm(table, frame):
    assert "almost perfectly" not in notes_of(table(frame.to_csv(index=False)))


def class_first(bundled):
    frame = bundled(as_frame=True).frame.iloc[:178]
    return frame[["target", *frame.columns[:-1]]]


@pytest.mark.parametrize("bundled", [load_digits, load_wine, load_iris])
def test_a_first_column_named_as_the_class_is_taken(table, bundled):
    frame = class_first(bundled)
    np.testing.assert_array_equal(table(frame.to_csv(index=False)).X, frame.iloc[:, 1:])


CODES = pd.DataFrame(np.random.RandomState(0).randint(5, size=(60, 3)), columns=list("uvw"))
DOUBTFUL = {
    "wine": class_first(load_wine).to_csv(index=False, header=False),
    "digits": class_first(load_digits).to_csv(index=False, header=False),
    "letters": CODES.set_index(pd.Index(list("ABCDEF") * 10)).to_csv(header=False),
    "named, but the last fits too": with_first("class", [1, 2] * 30),
    "file names last": noise().assign(file=[f"{i}.png" for i in range(60)]).to_csv(index=False),
    "identifiers last": noise().assign(n=IDS).to_csv(index=False),
    "a split last": noise().assign(part=["train", "test"] * 30).to_csv(index=False),
}


@pytest.mark.parametrize("text", DOUBTFUL.values(), ids=DOUBTFUL)
def test_a_doubtful_last_column_is_not_taken(table, text):
    with pytest.raises(DataError, match="--label: '(column 1|class|kind)'.$"):
        table(text)


def test_a_fitting_last_column_is_taken_and_its_rival_named(table):
    dataset = table(noise().assign(outcome=[0, 1] * 30).to_csv(index=False))
    assert dataset.class_names == ("0", "1") and "--label: 'kind'" in notes_of(dataset)


@pytest.mark.parametrize("first", [[0, 1], [1, 2, 3], ["m", "f"]])
def test_several_classes_last_are_taken_beside_codes_or_words(table, first):
    frame = noise().drop(columns="kind").assign(grade=np.repeat(range(1, 7), 10))
    frame.insert(0, "group", np.resize(first, 60))
    dataset = table(frame.to_csv(index=False))
    assert dataset.class_names == tuple("123456") and "--label: 'group'" in notes_of(dataset)


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("bundled", [load_iris, load_wine, load_breast_cancer, load_digits])
def test_well_known_tables_need_no_options(table, bundled, header):
    X, y = bundled(return_X_y=True, as_frame=True)
    dataset = table(X.assign(y=y).to_csv(index=False, header=header))
    np.testing.assert_array_equal(dataset.X, X)
    np.testing.assert_array_equal(dataset.y, y)


def test_unlabelled_rows_are_counted_aloud(table):
    with pytest.warns(ReadingWarning, match="2 of 6 samples have no class"):
        table(TEXT.replace("NA", ""))
    with pytest.warns(ReadingWarning, match="Took 'NA' for a class"):
        table(TEXT)
