"""Keeps sets of images in the cache: to check and decode thousands of files, or to render them, takes seconds."""

import hashlib
import io
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np
import PIL

from subspace_lab.data.catalogue import Entry
from subspace_lab.data.fetch import copies, fetch
from subspace_lab.data.readers import Samples
from subspace_lab.places import LIBRARY_AT_IMPORT, PACKAGE, cache_folder, keep

MAKERS = ("catalogue", "fetch", "heads", "readers")  # the modules that check, read and render


def _key(origin: str, content: bytes = b"") -> str:
    code = b"".join(LIBRARY_AT_IMPORT[PACKAGE / "data" / f"{name}.py"] for name in MAKERS)
    return hashlib.sha256(content + code + f"{origin} {PIL.__version__} {np.__version__}".encode()).hexdigest()


def _path(name: str) -> Path:
    return cache_folder() / "decoded" / f"{name}.npz"


def _stored(name: str, keys: Iterable[str]) -> Samples | None:
    with suppress(Exception), np.load(io.BytesIO(_path(name).read_bytes())) as stored:  # damage of any kind is a miss
        arrays = dict(stored)
        if arrays.pop("key").item() in keys:
            return Samples(arrays.pop("grey") / 255, arrays.pop("classes"), arrays)
    return None


def _store(name: str, key: str, samples: Samples) -> Samples:
    grey, packed = np.rint(255 * samples.values).astype(np.uint8), io.BytesIO()
    arrays = {"key": key, "grey": grey, "classes": samples.classes, **samples.factors}
    np.savez(packed, **arrays)
    keep(_path(name), packed.getvalue())
    return samples


def read(name: str, entry: Entry) -> Samples:
    """The samples of one of the papers' data sets, from verified files."""
    source = entry.sources[0]
    if not source.members:
        return entry.read(*map(fetch, entry.sources))
    if samples := _stored(name, (_key(str(source), archive.read_bytes()) for archive in copies(source))):
        return samples
    archive = fetch(source)
    return _store(name, _key(str(source), archive.read_bytes()), entry.read(archive))


def standin(name: str, make: Callable[[], Samples]) -> Samples:
    """The samples that stand in for that set. Only images are kept: tables are quickly made."""
    name += "-standin"
    if samples := _stored(name, [_key(name)]):
        return samples
    samples = make()
    return _store(name, _key(name), samples) if samples.values.ndim == 3 else samples
