"""Keeps the pixels from archives of images in the cache: thousands of small files take seconds to check and decode."""

import hashlib
import io
from contextlib import suppress
from pathlib import Path

import numpy as np
import PIL

from subspace_lab.data.catalogue import Entry
from subspace_lab.data.fetch import Source, copies, fetch
from subspace_lab.data.readers import Samples
from subspace_lab.places import LIBRARY_AT_IMPORT, PACKAGE, cache_folder, keep


def _key(source: Source, archive: Path) -> str:
    """Of the archive's bytes, and of all that checks and reads them."""
    code = b"".join(LIBRARY_AT_IMPORT[PACKAGE / "data" / f"{name}.py"] for name in ("catalogue", "fetch", "readers"))
    return hashlib.sha256(archive.read_bytes() + code + f"{source} {PIL.__version__}".encode()).hexdigest()


def read(name: str, entry: Entry) -> Samples:
    """The samples of one of the papers' data sets, from verified files."""
    source, path = entry.sources[0], cache_folder() / "decoded" / f"{name}.npz"
    if not source.members:
        return entry.read(*map(fetch, entry.sources))
    with suppress(Exception), np.load(io.BytesIO(path.read_bytes())) as stored:  # damage of any kind is a miss
        arrays = dict(stored)
        if arrays.pop("key").item() in (_key(source, archive) for archive in copies(source)):
            return Samples(arrays.pop("grey") / 255, arrays.pop("classes"), arrays)
    archive, packed = fetch(source), io.BytesIO()
    samples = entry.read(archive)
    grey = np.rint(255 * samples.values).astype(np.uint8)
    arrays = {"key": _key(source, archive), "grey": grey, "classes": samples.classes, **samples.factors}
    np.savez(packed, **arrays)
    keep(path, packed.getvalue())
    return samples
