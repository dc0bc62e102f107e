"""Reads a test set, or new samples without classes, just as the training samples were read."""

from dataclasses import replace
from os import PathLike, fspath

from subspace_lab.data.dataset import Array, DataError, Dataset
from subspace_lab.data.files.paths import UserData, read_path


def read_like(path: str, like: Dataset, needs_classes: bool = True) -> UserData:
    """With the features, image size and scale of `like`. Of samples that need no classes, none is ever left out."""
    if not isinstance(like, UserData):
        raise DataError(f"{like.title} did not come from a file of yours, so no other file can be read like it.")
    options = replace(like.options, like=like.form, subsample=None, needs_classes=needs_classes)
    if not needs_classes:
        options = replace(options, missing="", groups="")
    found = read_path(path, options)
    ours, theirs = ("x".join(map(str, one.image_shape or one.X.shape[1:])) for one in (like, found))
    if ours != theirs:
        hint = " Give --size to resize both." if like.form.is_folder else ""
        raise DataError(f"{path}: Its samples have {theirs} values, but the training samples have {ours}.{hint}")
    return found


def raw_rows(dataset: Dataset) -> Array:
    """The samples as their file holds them: an image's pixels have their own order and scale again."""
    if dataset.images is None:
        return dataset.X
    if not isinstance(dataset, UserData) or dataset.form.is_folder:
        return dataset.images
    black, white = dataset.form.scale or (0, 1)
    images = black + dataset.images * (white - black)
    return images.reshape(len(images), -1, order=dataset.form.order) if dataset.form.columns else images


def read_new(path: str | PathLike[str], like: Dataset) -> tuple[list[str], Array]:
    r"""Samples to predict, read in the same way as the training samples. They need no classes.

    Parameters
    ----------
    path : str or path
        A table or a file of arrays with the same features; or, for images, a folder of them or a single one.
    like : Dataset
        The training samples, from `load`.

    Returns
    -------
    names : list of str
        Each image's file, or else "sample 1", "sample 2" and so on.
    rows : ndarray
        What the model of `compare` takes.

    Examples
    --------
    >>> from pathlib import Path
    >>> from subspace_lab.comparison import read_new
    >>> from subspace_lab.data import load
    >>> _ = Path("flowers.csv").write_text("length,width,kind\n5.1,3.5,rose\n7.0,3.2,iris\n4.9,3.0,rose")
    >>> _ = Path("new.csv").write_text("width,length\n3.1,6.9")
    >>> read_new("new.csv", like=load("flowers.csv"))
    (['sample 1'], array([[6.9, 3.1]]))
    """
    found = read_like(fspath(path), like, needs_classes=False)
    numbered = [f"sample {i + 1}" for i in range(len(found.X))]
    return list(found.checksums) if found.form.is_folder else numbered, raw_rows(found)
