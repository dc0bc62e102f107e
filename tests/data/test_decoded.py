"""The cache of decoded images."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from subspace_lab.data import decoded
from subspace_lab.data.catalogue import CATALOGUE
from subspace_lab.data.fetch import Unavailable, fetch

ENTRY = CATALOGUE["pie-frontal"]


@pytest.fixture
def read(real, tmp_path, monkeypatch):
    """Reads a copy of the archive, and counts in `read.decodings` how often it had to be decoded."""
    real("pie-frontal")
    shutil.copy(fetch(ENTRY.sources[0]), tmp_path)
    monkeypatch.setenv("SUBSPACE_LAB_DATA", str(tmp_path))
    monkeypatch.setenv("SUBSPACE_LAB_CACHE", str(tmp_path / "cache"))

    def decode(archive):
        function.decodings += 1
        return ENTRY.read(archive)

    def function():
        return decoded.read("pie-frontal", replace(ENTRY, read=decode))

    function.decodings = 0
    return function


def test_the_kept_images_are_the_decoded_ones_and_damage_is_a_miss(read, tmp_path):
    first = read()
    np.testing.assert_equal(tuple(read()), tuple(first))
    assert read.decodings == 1
    [path] = (tmp_path / "cache").rglob("*.npz")
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    np.testing.assert_equal(tuple(read()), tuple(first))
    assert read.decodings == 2


def test_they_do_not_stand_in_for_an_archive_that_has_changed(read, tmp_path):
    read()
    (tmp_path / ENTRY.sources[0].file).write_bytes(b"other")
    with pytest.raises(Unavailable, match="checksum"):
        read()


@pytest.mark.parametrize("name", ["yale", "pie-lossless-10", "usps"])
def test_a_kept_stand_in_is_the_one_that_was_made(name, tmp_path, monkeypatch):
    monkeypatch.setenv("SUBSPACE_LAB_CACHE", str(tmp_path))
    made, again = (decoded.standin(name, CATALOGUE[name].standin) for _ in range(2))
    np.testing.assert_equal(tuple(again), tuple(made))
    assert len(list(tmp_path.rglob("*.npz"))) == (name != "usps")
