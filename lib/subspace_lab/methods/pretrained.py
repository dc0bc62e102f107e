"""The features that a pretrained network computes from an image."""

import hashlib
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from annotated_types import Ge, Le
from numpy.typing import ArrayLike
from PIL import Image
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags, check_array, gen_batches
from sklearn.utils.validation import check_is_fitted
from tqdm import tqdm

from subspace_lab.errors import UsageError
from subspace_lab.methods.base import Array, as_usage_error, check_installed, check_parameters

__all__ = ["PretrainedFeatures"]
FILES = ["*.json", "*.safetensors"]  # settings and weights: neither can hold code


def _checksum(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(path for pattern in FILES for path in folder.glob(pattern)):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return f"sha256:{digest.hexdigest()}"


def _located(model: str, revision: str | None) -> tuple[Path, str]:
    """The folder with the model's files, which are downloaded if need be, and the revision that it holds."""
    from huggingface_hub import snapshot_download

    if (folder := Path(model).expanduser()).is_dir():
        found = _checksum(folder)
        if revision not in (None, found):
            raise UsageError(f"The files in {model} have changed: their revision is {found}, not {revision}.")
        return folder, found
    try:
        folder = Path(snapshot_download(model, revision=revision, allow_patterns=FILES, tqdm_class=tqdm))
    except Exception as error:  # the hub's client has many kinds
        cause = str(error).strip().partition("\n")[0]
        raise UsageError(
            f"The model {model} is no folder, and could not be fetched from Hugging Face: {cause}"
        ) from None
    return folder, folder.name


@lru_cache(maxsize=1)
def _loaded(model: str, revision: str) -> tuple[Any, Any, bool]:
    """The preparation of images, the network, and whether its pooling layer has trained weights."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    folder, _ = _located(model, revision)
    try:
        prepare = transformers.AutoImageProcessor.from_pretrained(folder, trust_remote_code=False)
        network, report = transformers.AutoModel.from_pretrained(
            folder, use_safetensors=True, trust_remote_code=False, dtype="float32", output_loading_info=True
        )
    except Exception as error:  # so has transformers
        cause = str(error).strip().partition("\n")[0]
        raise UsageError(
            f"{model} is no image model with safetensors weights and no code of its own: {cause}"
        ) from None
    if untrained := [name for name in report["missing_keys"] if not name.startswith("pooler.")]:
        raise UsageError(f"{model} has no weights for {min(untrained)}, so its features would be random.")
    return prepare, network, not report["missing_keys"]


@dataclass(eq=False, repr=False)
class PretrainedFeatures(TransformerMixin, BaseEstimator):
    """Replaces each image by the pooled output of a pretrained network. Nothing is learnt from the images.

    It needs the extra `pretrained`. Images have values from 0 to 1, and the shape (n, height, width) or, in colour,
    (n, height, width, 3). Where a model was saved without its pooling layer, the class token takes that place.

    Parameters
    ----------
    model : str, default="facebook/dinov2-small"
        A name on Hugging Face, or a folder, that transformers can load from safetensors without running its code.
    revision : str, optional
        A commit on the hub, or a folder's `revision_`. By default the latest.
    size : int, optional
        Stretch each whole image to this many pixels a side. By default it is resized and cropped as the model asks.

    Attributes
    ----------
    revision_ : str
        The commit that was loaded, or a checksum of the folder's files.
    """

    model: str = "facebook/dinov2-small"
    revision: str | None = None
    size: Annotated[int, Ge(16), Le(2048)] | None = None

    @property
    def _is_repeatable(self) -> bool:
        """For the cache: the latest revision, or a branch, may be another network tomorrow."""
        return bool(re.fullmatch(r"(sha256:)?[0-9a-f]{40,64}", self.revision or ""))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        return tags

    def fit(self, X: object = None, y: object = None) -> Self:
        """Finds the model, and downloads it if need be."""
        check_installed("pretrained", "A pretrained network")
        check_parameters(self)
        _, self.revision_ = _located(self.model, self.revision)
        return self

    def _pictures(self, images: Array) -> list[Image.Image]:
        pictures = [Image.fromarray(np.round(255 * image).astype(np.uint8)).convert("RGB") for image in images]
        if self.size is None:
            return pictures
        return [picture.resize((self.size, self.size), Image.Resampling.BICUBIC) for picture in pictures]

    def transform(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        import torch

        images = _checked_images(X)
        prepare, network, has_pooler = _loaded(self.model, self.revision_)
        whole = {} if self.size is None else {"do_resize": False, "do_center_crop": False}
        features = []
        for batch in gen_batches(len(images), 16):
            pixels = prepare(self._pictures(images[batch]), return_tensors="pt", **whole)["pixel_values"]
            try:
                with torch.inference_mode():
                    output = network(pixel_values=pixels)
                pooled = output.pooler_output if has_pooler else output.last_hidden_state[:, 0]
                features.append(pooled.flatten(1).numpy())
            except (AttributeError, RuntimeError, TypeError, ValueError) as error:
                raise UsageError(f"{self.model} gives no pooled output for these images alone: {error}") from None
        return np.concatenate(features).astype(float)


def _checked_images(X: ArrayLike) -> Array:
    with as_usage_error():
        images = check_array(X, allow_nd=True)
    if images.ndim != 3 and images.shape[3:] != (3,):
        raise UsageError(f"A pretrained network takes a stack of images, not the shape {images.shape}.")
    if images.min() < -0.5 or images.max() > 1.5:  # a new image may be a little brighter than the set's white
        raise UsageError(
            f"A pretrained network takes pixels from 0 to 1, but these run from {images.min():g} to {images.max():g}."
        )
    return images.clip(0, 1)
