"""The Python that the report prints rebuilds `result.model`, from any folder."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy.io import savemat
from shapes import blobs, pictures, save

from subspace_lab import compare
from subspace_lab.comparison import read_new
from subspace_lab.comparison.candidates import MEANINGS
from subspace_lab.comparison.contest import Contest, set_up
from subspace_lab.comparison.recipe import python_for
from subspace_lab.comparison.samples import read
from subspace_lab.experiments.own import load_methods

NAMES = np.array(["s3", "s7", "s10"])


@pytest.fixture
def rebuilt(tmp_path, monkeypatch):
    """The variables that the code leaves when it is run in another folder. The test itself starts in `tmp_path`."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "report").mkdir()

    def run(*arguments, **options):
        code = python_for(*arguments, **options)
        with monkeypatch.context() as patch:
            patch.chdir(tmp_path / "report")
            exec(code, variables := {})
        return variables

    return run


@pytest.mark.parametrize("file", ["rows.csv", "columns.mat"])
def test_raw_rows_of_an_image_table_get_their_names(rebuilt, file):
    (images, y), (new, truth) = pictures(27), pictures(30, seed=1)
    rows, new = (stack.reshape(len(stack), -1, order="F" if ".mat" in file else "C") for stack in (images, new))
    save("rows.csv", rows, NAMES[y])
    savemat("columns.mat", {"fea": rows, "gnd": NAMES[y].astype(object)})
    result = compare(read(file, {"size": "6x4"}), only=["RDA"], n_splits=3)
    model = rebuilt(result, file, {"size": "6x4"})["model"]
    assert model.predict(new).tolist() == result.model.predict(new).tolist() == NAMES[truth].tolist()
    assert np.allclose(model[:-1].transform(new), result.model[:-1].transform(new))


def test_a_folder_leaves_its_small_classes_out_and_a_single_image_gets_a_name(rebuilt, tmp_path, capsys):
    images, y = pictures(29)
    for i, name in enumerate([*NAMES[y[:27]], "rare"]):
        (tmp_path / "photos" / name).mkdir(parents=True, exist_ok=True)
        Image.fromarray(images[i]).save(f"photos/{name}/{i}.png")
    Image.fromarray(images[28]).resize((8, 12)).save("who.png")
    result = compare(read("photos", {"size": "6x4"}, drop_small=True), only=["PCA"], n_splits=3)
    code = rebuilt(result, "photos", {"size": "6x4"}, drop_small=True)
    assert set(code["model"].classes_) == set(NAMES) and "s10/2.png s10\n" in capsys.readouterr().out
    assert code["model"].predict(read_new("who.png", like=code["data"])[1]).tolist() == [NAMES[y[28]]]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_every_candidate_can_be_printed(rebuilt, monkeypatch):
    """Each is recommended in turn, with the last value of every setting."""
    random = np.random.RandomState(0)
    images, y = pictures(24)
    rows = np.kron(images, np.ones((3, 4))).reshape(24, -1) + random.randint(0, 5, (24, 288))
    path, options = save("rows.csv", rows, [*NAMES[y[:21]], "", "", ""]), {"size": "18x16"}
    dataset, new = read(path, options), random.randint(0, 255, (20, 288))
    # Those four are slow to compile. They are written as the SOM and NCA are.
    names = [name for name in MEANINGS if name not in ("ViSOM", "gViSOM", "UMAP", "t-SNE")]
    found, contest = compare(dataset, only=["no reduction"], n_splits=2), set_up(dataset, {}, only=names)

    def last_values(self, name):
        grid = {setting: values[-1] for setting, values in self.methods[name].grid.items()}
        return {"standardise": False, "dimensions": 2} | grid

    monkeypatch.setattr(Contest, "final_settings", last_values)
    for name in names:
        result = replace(found, contest=contest, recommended=name)
        assert rebuilt(result, path, options)["model"].predict(new).tolist() == result.model.predict(new).tolist(), name


def test_the_users_own_method_is_loaded_again_with_its_chosen_settings(rebuilt, tmp_path):
    (tmp_path / "mine.py").write_text(
        "import numpy as np\nfrom sklearn.preprocessing import FunctionTransformer\n"
        "folded = FunctionTransformer(), {'func': [np.zeros_like, np.abs]}\n"
    )
    (X, y), texts = blobs(12, 12, 12), ["fold=mine.py:folded"]
    path = save("table.csv", X, NAMES[y])
    found = compare(read(path, {}), methods=load_methods(texts), only=["no reduction"], n_splits=2)
    result, new = replace(found, recommended="fold"), np.random.RandomState(1).randn(50, 4) * 9
    predicted = rebuilt(result, path, {}, methods=texts)["model"].predict(new)
    assert predicted.tolist() == result.model.predict(new).tolist() and set(predicted) == set(NAMES)
