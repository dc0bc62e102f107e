"""A network's features, from a tiny one with random weights."""

import json
import pickle
import shutil

import numpy as np
import pytest
from PIL import Image

from subspace_lab import compare
from subspace_lab.comparison import refit
from subspace_lab.data import load, make_heads
from subspace_lab.errors import UsageError
from subspace_lab.methods import base
from subspace_lab.methods.pretrained import PretrainedFeatures

HEADS = make_heads(3, 12, (28, 28), pose=0.05, light=0.05)
IMAGES = np.round(255 * HEADS.images) / 255
pytestmark = pytest.mark.filterwarnings("ignore:.*is not cached")


@pytest.fixture
def copy(tiny_network, tmp_path):
    return shutil.copytree(tiny_network, tmp_path / "copy")


def features(folder, images=IMAGES, **options):
    return PretrainedFeatures(str(folder), **options).fit().transform(images)


def test_the_features_are_the_pooled_output_of_the_normalised_pixels(tiny_network):
    import torch
    import transformers

    settings = json.loads((tiny_network / "preprocessor_config.json").read_text())
    mean, sd = (np.reshape(settings[name], (3, 1, 1)) for name in ("image_mean", "image_std"))
    pixels = torch.tensor((IMAGES[:, None] - mean) / sd, dtype=torch.float32)
    expected = transformers.Dinov2Model.from_pretrained(tiny_network)(pixels).pooler_output.detach()
    for options in ({}, {"size": 28}):
        np.testing.assert_allclose(features(tiny_network, **options), expected, atol=1e-4)
    np.testing.assert_allclose(features(tiny_network, np.stack([IMAGES] * 3, axis=3)), expected, atol=1e-4)


def test_a_classifier_without_a_trained_pooling_layer_gives_its_class_token(copy):
    import torch
    import transformers

    sizes = dict(hidden_size=8, num_hidden_layers=1, num_attention_heads=1, intermediate_size=8, image_size=28)
    classifier = transformers.ViTForImageClassification(transformers.ViTConfig(**sizes, patch_size=7)).eval()
    classifier.save_pretrained(copy)
    transformers.ViTImageProcessorPil(size=28, do_normalize=False).save_pretrained(copy)
    pixels = torch.tensor(np.stack([IMAGES] * 3, axis=1), dtype=torch.float32)
    np.testing.assert_allclose(features(copy), classifier.vit(pixels).last_hidden_state[:, 0].detach(), atol=1e-4)


def test_pickled_weights_are_not_loaded(copy):
    import safetensors.torch
    import torch

    torch.save(safetensors.torch.load_file(copy / "model.safetensors"), copy / "pytorch_model.bin")
    (copy / "model.safetensors").unlink()
    with pytest.raises(UsageError, match="with safetensors weights"):
        features(copy)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"num_hidden_layers": 2}, "has no weights for"),
        ({"model_type": "own", "auto_map": {"AutoConfig": "own.Config", "AutoModel": "own.Model"}}, "code of its own"),
    ],
)
def test_missing_weights_and_a_models_own_code_are_refused(copy, change, cause):
    (copy / "own.py").write_text(f"open({str(copy / 'ran')!r}, 'w')")
    settings = json.loads((copy / "config.json").read_text())
    settings = {name: value for name, value in settings.items() if not name.startswith(("out_", "stage_"))}
    (copy / "config.json").write_text(json.dumps(settings | change))
    with pytest.raises(UsageError, match=cause):
        features(copy)
    assert not (copy / "ran").exists()


def test_what_else_is_refused(copy, monkeypatch):
    network = PretrainedFeatures(str(copy)).fit()
    with pytest.raises(UsageError, match="pixels from 0 to 1"):
        network.transform(255 * IMAGES)
    with pytest.raises(UsageError, match="needs images, but your data is a table"):
        compare(HEADS.X, HEADS.y, embed=str(copy))
    with pytest.raises(UsageError, match="no/such-model is no folder, and could not be fetched"):
        features("no/such-model")
    (copy / "config.json").write_text((copy / "config.json").read_text() + "\n")
    with pytest.raises(UsageError, match="have changed"):
        features(copy, revision=network.revision_)
    monkeypatch.setattr(base, "find_spec", lambda name: None)
    with pytest.raises(UsageError, match="needs the `pretrained` extra"):
        features(copy)


def test_the_recommended_pipeline_and_the_kept_one_include_the_network(tiny_network, tmp_path):
    for i, (image, person) in enumerate(zip(IMAGES, HEADS.y)):
        Image.fromarray(np.round(255 * image).astype(np.uint8)).save(tmp_path / f"person{person}_{i}.png")
    dataset = load(tmp_path)
    result = compare(dataset, embed=str(tiny_network), only=["PCA"], n_splits=4)
    assert result.contest.X.shape == (36, 24) and result.contest.network.revision_ in " ".join(result.notes)
    predicted = pickle.loads(pickle.dumps(result.model)).predict(dataset.images)
    assert predicted.tolist() == [dataset.class_names[code] for code in dataset.y]

    result.save(tmp_path)
    np.testing.assert_allclose(
        *(model[:-1].transform(dataset.images) for model in (refit(tmp_path), result.model)), atol=1e-4
    )
