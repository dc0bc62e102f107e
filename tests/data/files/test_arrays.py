"""MATLAB and NumPy files."""

import struct

import h5py
import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat
from tests.data.files.examples import LABELS, X, Y, labels_of

from subspace_lab.data import DataError, load
from subspace_lab.data.files.reading import ReadingWarning

pytestmark = pytest.mark.filterwarnings("ignore::subspace_lab.data.files.reading.ReadingWarning")


@pytest.mark.parametrize("names", [("fea", "gnd"), ("X", "Y"), ("x", "label")])
@pytest.mark.parametrize("form", [np.array, np.transpose, sparse.csc_array, lambda X: sparse.csc_array(X.T)])
def test_mat_files(tmp_path, names, form):
    savemat(tmp_path / "a.mat", dict(zip(names, (form(X), Y))))
    dataset = load(tmp_path / "a.mat")
    np.testing.assert_array_equal(dataset.X, X)
    assert (dataset.class_names, dataset.y.tolist()) == (("1", "2", "10"), [0, 1, 2] * 2)


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        (np.array(LABELS, dtype=object), LABELS),
        (np.array(LABELS), LABELS),
        (np.eye(3)[[0, 1, 2] * 2], ["1", "2", "3"] * 2),
        ([-1, 1] * 3, ["-1", "1"] * 3),
        ([-1, 1, 2, np.nan, 1, 2], [None, "1", "2"] * 2),
    ],
)
def test_labels_in_arrays(tmp_path, stored, expected):
    savemat(tmp_path / "a.mat", {"X": X, "Y": stored})
    assert labels_of(load(tmp_path / "a.mat")) == expected


@pytest.mark.parametrize("dense", [True, False])
@pytest.mark.parametrize(("room", "header"), [(512, b"MATLAB 7.3".ljust(124) + b"\x00\x02IM"), (512, b""), (0, b"")])
def test_mat_version_7_3(tmp_path, dense, room, header):
    with h5py.File(tmp_path / "a.mat", "w", userblock_size=room) as file:
        if dense:
            file["fea"] = X.T
        else:
            stored, group = sparse.csc_array(X), file.create_group("fea")
            group.attrs["MATLAB_sparse"] = np.uint64(len(X))
            group.update(data=stored.data, ir=stored.indices.astype("u8"), jc=stored.indptr.astype("u8"))
        for i, label in enumerate(LABELS):
            file[f"#refs#/{i}"] = np.array([[ord(letter)] for letter in label], "u2")
            file[f"#refs#/{i}"].attrs["MATLAB_class"] = np.bytes_("char")
        file["gnd"] = np.array([[file[f"#refs#/{i}"].ref for i in range(6)]], h5py.ref_dtype)
    with (tmp_path / "a.mat").open("r+b") as file:
        file.write(header)
    dataset = load(tmp_path / "a.mat")
    np.testing.assert_array_equal(dataset.X, X)
    assert labels_of(dataset) == LABELS


def test_arrays_with_other_names_or_a_square_shape(tmp_path):
    np.savez(path := tmp_path / "a.npz", spectra=X[:3], kind=Y[:3])
    with pytest.raises(DataError, match=r"--features.*'spectra' \(3x3\)"):
        load(path)
    with pytest.raises(DataError, match="--samples"):
        load(path, "kind", features="spectra")
    np.testing.assert_array_equal(load(path, "kind", features="spectra", samples="columns").X, X[:3].T)


def test_nothing_is_unpickled(tmp_path):
    class Touches:
        def __reduce__(self):
            return (tmp_path / "touched").touch, ()

    np.savez(tmp_path / "a.npz", X=X, y=np.array([Touches()] * 6))
    with pytest.raises(DataError, match="never unpickled"):
        load(tmp_path / "a.npz")
    assert not (tmp_path / "touched").exists()


def test_a_matlab_object_beside_the_arrays_is_ignored(tmp_path):
    def element(kind, content):
        return struct.pack("<II", kind, len(content)) + content + bytes(-len(content) % 8)

    def array(matlab_class, *parts):
        return element(14, element(6, struct.pack("<II", matlab_class, 0)) + b"".join(parts))

    handle = array(13, element(5, struct.pack("<ii", 1, 1)), element(1, b""), element(6, struct.pack("<I", 7)))
    string = array(17, element(1, b"about"), element(1, b"MCOS"), element(1, b"string"), handle)
    savemat(path := tmp_path / "a.mat", {"X": X, "Y": Y, "settings": {"k": 3}})
    saved = path.read_bytes()
    path.write_bytes(saved[:128] + string + saved[128:])
    np.testing.assert_array_equal(load(path).X, X)


@pytest.mark.parametrize("form", [np.array, sparse.csc_array])
def test_mat_version_4(tmp_path, form):
    savemat(tmp_path / "a.mat", {"X": form(X), "Y": np.array(list("abcabc"))}, format="4")
    dataset = load(tmp_path / "a.mat")
    np.testing.assert_array_equal(dataset.X, X)
    assert labels_of(dataset) == list("abcabc")


def test_a_single_feature_stays_a_column(tmp_path):
    savemat(tmp_path / "a.mat", {"X": X[:, :1], "Y": Y})
    np.testing.assert_array_equal(load(tmp_path / "a.mat").X, X[:, :1])


def test_classes_in_bytes_that_are_not_utf8_stay_apart(tmp_path):
    np.savez(tmp_path / "a.npz", X=X, y=np.array([b"caf\xe9", b"caf\xe8"] * 3))
    assert len(load(tmp_path / "a.npz").class_names) == 2


@pytest.mark.parametrize(("peak", "white"), [(1.01, 1.01), (16, 16), (240, 255), (4095, 4095), (60000, 65535)])
def test_pixels_get_a_scale_that_fits_and_is_stated(tmp_path, peak, white):
    pixels = np.linspace(0.1, peak, 24).reshape(6, 4)
    np.savez(tmp_path / "a.npz", X=pixels, y=Y)
    with pytest.warns(ReadingWarning, match=f"{white} as white"):
        np.testing.assert_allclose(load(tmp_path / "a.npz", size="2x2").X, pixels / white)
