"""Users' files, as they really save them."""

import struct
import zipfile
import zlib

import h5py
import numpy as np
import openpyxl
import pytest
from PIL import Image
from scipy import sparse
from scipy.io import savemat

from subspace_lab.data import DataError, load
from subspace_lab.data.files import reading
from subspace_lab.data.files.reading import ReadingWarning

pytestmark = pytest.mark.filterwarnings("ignore::subspace_lab.data.files.reading.ReadingWarning")

X = np.array([[1.5, -2.25, 1003.5], [4.125, 5.5, 6], [-7.5, 8, 9.75], [0.5, 1, 2000], [3, 2.5, 1], [9, 0.25, 4]])
LABELS = ["Größe", "NA", "007"] * 2
ROWS = [["length", "width", "depth", "kind"], *([*row, label] for row, label in zip(X.tolist(), LABELS))]
TEXT = "".join(",".join(map(str, row)) + "\n" for row in ROWS)
BODY = TEXT.partition("\n")[2]
Y = np.array([1, 2, 10, 1, 2, 10])


def labels_of(dataset):
    return [dataset.class_names[code] if code >= 0 else None for code in dataset.y]


@pytest.fixture
def table(tmp_path):
    def write_and_load(text, saved_as="utf-8", **options):
        (tmp_path / "table.csv").write_bytes(text.encode(saved_as))
        return load(tmp_path / "table.csv", **options)

    return write_and_load


def with_column(name, cells):
    return "".join(f"{cell},{line}\n" for cell, line in zip([name, *cells], TEXT.splitlines()))


SAVED = {
    "clean": TEXT,
    "decimal commas": TEXT.replace(",", ";").replace(".", ","),
    "thousands points": TEXT.replace(",", ";").replace(".", ",").replace("1003", "1.003"),
    "thousands commas": TEXT.replace("1003.5", '"1,003.5"'),
    "tabs": TEXT.replace(",", "\t"),
    "aligned with spaces": TEXT.replace(",", "   ").replace("\n", " \n "),
    "spaces after commas": TEXT.replace(",", ", "),
    "quoted": '"' + TEXT.strip().replace(",", '","').replace("\n", '"\n"') + '"',
    "Windows line ends": TEXT.replace("\n", "\r\n"),
    "empty rows": TEXT.replace("\n", "\n\n,,,\n"),
    "trailing separators": TEXT.replace("\n", ",\n"),
    "title": "Survey 2024; north, final\nExported,12\n\n" + TEXT,
    "units": TEXT.replace("kind\n", "kind\ncm,cm,mm,\n"),
    "units that are dashes": TEXT.replace("kind\n", "kind\n-,-,-,-\n"),
    "group names": "size,,,\n" + TEXT,
    "no header": BODY,
    "title and no header": "Survey\n" + BODY,
    "counted columns": "0,1,2,3\n" + BODY,
    "wavelengths": "400,450,520,class\n" + BODY,
    "typographic minus": TEXT.replace("-", "−"),
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_table_as_people_save_it(table, text):
    dataset = table(text)
    np.testing.assert_array_equal(dataset.X, X)
    assert labels_of(dataset) == LABELS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings(table, encoding):
    dataset = table(TEXT, encoding)
    assert dataset.feature_names == ("length", "width", "depth")
    assert labels_of(dataset) == LABELS


def test_the_name_is_the_path_as_given_and_the_papers_names_win(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "T.CSV").write_text(TEXT, encoding="utf-8")
    (tmp_path / "waveform").mkdir()
    assert (load("./T.CSV").name, load("T.CSV").origin) == ("./T.CSV", "user")
    assert load("waveform", data="standin").origin == "standin"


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


@pytest.mark.parametrize(
    ("text", "message", "options", "expected"),
    [
        (TEXT.replace("5.5", "n/a"), "'width', in rows 3.*--missing", {"missing": "drop-rows"}, np.delete(X, 1, 0)),
        (TEXT.replace("-2.25", ""), "'width', in rows 2.*--missing", {"missing": "drop-columns"}, X[:, ::2]),
        (TEXT.replace("-2.25", "<0.1"), "'width'.*'<0.1' in row 2.*--ignore", {"ignore": ["width"]}, X[:, ::2]),
        ("400,450,520,fruit\n" + BODY * 2, "Row 1 may be a header.*--header 1", {"header": 1}, np.tile(X, (2, 1))),
        ("v;c\n1,234;a\n5,678;b\n", "'1,234' in row 2.*--decimal", {"decimal": "."}, [[1234], [5678]]),
        ("c,v\n1,0.5\n2,0.25\n", "last column holds measurements.*--label", {"label": "c"}, [[0.5], [0.25]]),
        ("c,v,notes\na,0.5,\nb,0.25,\n", "'notes', is mostly empty.*--label", {"label": "c"}, [[0.5], [0.25]]),
    ],
)
def test_doubt_names_the_cause_and_the_option_that_settles_it(table, text, message, options, expected):
    with pytest.raises(DataError, match=message):
        table(text)
    np.testing.assert_array_equal(table(text, **options).X, expected)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "no samples"),
        (TEXT.replace("5.5,", ""), {}, "Row 3 has 3 cells"),
        (TEXT.replace("5.5", "5,5"), {}, "Row 3 has 5 cells"),
        (TEXT, {"label": "sort"}, "'sort' is not a column.*'kind'"),
        (TEXT, {"encoding": "ascii"}, "cannot be read as ascii"),
        (TEXT, {"sheet": "a"}, "--sheet does not apply"),
        (TEXT, {"size": "2x2"}, "does not fit samples of 3 values"),
    ],
)
def test_bad_tables(table, text, options, message):
    with pytest.raises(DataError, match=message):
        table(text, **options)


def test_a_workbook_with_a_title_a_margin_and_other_sheets(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "book.xlsx"
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Data")
    for row in [["Survey"], [], *ROWS]:
        sheet.append([None, *row])
    book.save(path)
    np.testing.assert_array_equal(load(path).X, X)
    book.copy_worksheet(sheet)
    book.save(path)
    with pytest.raises(DataError, match="--sheet: 'Data', 'Data Copy'"):
        load(path)
    assert labels_of(load(path, sheet="data")) == LABELS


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
def test_mat_version_7_3(tmp_path, dense):
    with h5py.File(tmp_path / "a.mat", "w", userblock_size=512) as file:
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
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")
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


@pytest.mark.parametrize("name", ["a.mat", "a.npz", "a.xlsx", "a.pkl"])
@pytest.mark.parametrize("content", [b"", b"not what its name says" * 20])
def test_a_file_that_is_not_what_its_name_says(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(DataError, match=f"{name}: (It is not a readable|Give a folder)"):
        load(tmp_path / name)


PIXELS = np.random.RandomState(0).randint(256, size=(6, 4)).astype(np.uint8)


def save_images(folder, *names, image=None, **options):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (image or Image.fromarray(PIXELS)).save(folder / name, **options)


def test_formats_depths_and_rotation_give_the_same_image(tmp_path):
    save_images(tmp_path, "s10/a.png", "s10/b.PGM", "s10/c.bmp")
    save_images(tmp_path, "s10/gif", format="gif")
    save_images(tmp_path, "s2/colour.png", image=Image.fromarray(PIXELS).convert("RGBA"))
    save_images(tmp_path, "s2/deep.png", "s2/deep.tif", "s2/deep.pgm", image=Image.fromarray(PIXELS * np.uint16(257)))
    exif = Image.Exif()
    exif[0x0112] = 6
    save_images(tmp_path, "unlabelled/a.png", "unlabelled/a.tif", image=Image.fromarray(np.rot90(PIXELS)), exif=exif)
    for name in (".DS_Store", "s2/README.txt", "s2/._a.png"):
        (tmp_path / name).write_text("other")
    with pytest.warns(ReadingWarning) as caught:
        dataset = load(tmp_path)
    np.testing.assert_allclose(dataset.images, [PIXELS / 255] * 10)
    assert labels_of(dataset) == ["s2"] * 4 + ["s10"] * 4 + [None] * 2
    assert all(name in str(caught[0].message) for name in (".DS_Store", "README.txt", "._a.png"))


@pytest.mark.parametrize(
    ("pattern", "name"),
    [("subject0{}.{word}", "subject0{}"), ("M-00{}-0{i}.gif", "M-00{}"), ("Ann_Lee{} ({i}).gif", "Ann_Lee{}")],
)
def test_classes_in_file_names(tmp_path, pattern, name):
    files = [pattern.format(c, i=i, word=word) for c in (1, 2) for i, word in enumerate(["happy", "sad"])]
    save_images(tmp_path, *files, format="gif")
    assert labels_of(load(tmp_path)) == [name.format(c) for c in (1, 1, 2, 2)]


def test_two_levels_of_folders_need_a_choice(tmp_path):
    save_images(tmp_path, "test/cat/1.png", "test/dog/1.png", "train/cat/1.png")
    with pytest.raises(DataError, match="--label 2 if it is 'cat'"):
        load(tmp_path)
    assert labels_of(load(tmp_path, "2")) == ["cat", "dog", "cat"]


def test_mixed_sizes_and_broken_images_are_named(tmp_path):
    save_images(tmp_path, "a/1.png", "a/2.png")
    save_images(tmp_path, "b/odd.png", image=Image.new("L", (9, 9), 51))
    with pytest.raises(DataError, match="most are 6x4.*odd.png.*--size"):
        load(tmp_path)
    np.testing.assert_allclose(load(tmp_path, size="3x2").images[2], np.full((3, 2), 0.2), atol=1e-6)
    (tmp_path / "b/odd.png").write_bytes((tmp_path / "a/1.png").read_bytes()[:50])
    with pytest.raises(DataError, match="odd.png' is broken"):
        load(tmp_path)


def test_limits_are_enforced_from_headers_alone(tmp_path):
    """None of these files holds the data that it announces."""
    save_images(tmp_path, "a/1.png", "b/1.png")
    png = bytearray((tmp_path / "a/1.png").read_bytes())
    png[16:24] = struct.pack(">II", 9000, 9000)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    (tmp_path / "a/1.png").write_bytes(png)
    with pytest.raises(DataError, match="limit of 64,000,000 pixels"):
        load(tmp_path, size="8")
    with zipfile.ZipFile(tmp_path / "a.npz", "w") as archive:
        for name, shape in (("X", (20_000, 5)), ("y", (20_000,))):
            with archive.open(f"{name}.npy", "w") as file:
                np.lib.format.write_array_header_1_0(file, {"descr": "<f8", "fortran_order": False, "shape": shape})
    with pytest.raises(DataError, match="limit of 10,000 samples.*--subsample"):
        load(tmp_path / "a.npz")


def test_a_subsample_passes_the_limit_with_classes_in_proportion(table):
    names = ["rare"] * 4 + ["a", "a", "a", "b"] * (reading.MAX_SAMPLES // 3)
    text = "v,c\n" + "".join(f"{i}.5,{name}\n" for i, name in enumerate(names))
    with pytest.raises(DataError, match="limit of 10,000 samples"):
        table(text)
    some = table(text, subsample=400)
    assert len(some.X) == 400 and np.allclose(np.bincount(some.y), [297, 100, 3], atol=1)
    assert labels_of(some) == [names[int(value)] for value in some.X[:, 0]]


def test_orl_loads_to_the_same_numbers_in_every_form(real, tmp_path):
    orl = real("orl")
    pixels = np.round(orl.images * 255).astype(np.uint8)
    for i, (image, person) in enumerate(zip(pixels, orl.y)):
        save_images(tmp_path, f"faces/s{person}/{i}.pgm", image=Image.fromarray(image))
    savemat(tmp_path / "stack.mat", {"x": np.moveaxis(pixels, 0, -1), "label": orl.y})
    savemat(tmp_path / "rows.mat", {"fea": pixels.reshape(400, -1, order="F"), "gnd": orl.y})
    np.savetxt(tmp_path / "orl.csv", np.column_stack([pixels.reshape(400, -1), orl.y]), "%d", ",")
    for name, size in (("faces", ""), ("stack.mat", ""), ("rows.mat", "112x92"), ("orl.csv", "112x92")):
        dataset = load(tmp_path / name, size=size)
        np.testing.assert_array_equal(dataset.images, orl.images)
        np.testing.assert_array_equal(dataset.y + 1, orl.y)
