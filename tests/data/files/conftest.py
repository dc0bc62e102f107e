import pytest

from subspace_lab.data import load


@pytest.fixture
def table(tmp_path):
    def write_and_load(text, saved_as="utf-8", **options):
        (tmp_path / "table.csv").write_bytes(text.encode(saved_as))
        return load(tmp_path / "table.csv", **options)

    return write_and_load
