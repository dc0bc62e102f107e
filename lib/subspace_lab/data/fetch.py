"""Finds a source file in the data folder or the cache, or downloads it, and checks it against its checksum."""

import csv
import hashlib
import os
import re
import tarfile
import warnings
import zlib
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import requests

from subspace_lab.data.dataset import DataError
from subspace_lab.places import cache_folder, data_folder

TIMEOUT = (3, 10)  # seconds to connect, and to wait for more bytes
_silent_hosts: set[str] = set()  # so that one process waits for a dead host only once


class Unavailable(DataError):
    """A real data set that is neither on this machine nor to be downloaded."""


@dataclass(frozen=True)
class Source:
    """A row of sources.csv. For an archive, the checksum covers the members that match `members`."""

    dataset: str
    file: str
    sha256: str
    members: str
    url: str
    second_url: str

    def addresses(self) -> list[str]:
        if mirror := os.environ.get("SUBSPACE_LAB_MIRROR"):
            return [f"{mirror.rstrip('/')}/{self.file}"]
        return [url for url in (self.url, self.second_url) if url]

    def read_members(self, path: Path) -> dict[str, bytes]:
        """The wanted members by their path below the top folder, in sorted order. Nothing is unpacked."""
        found = {}
        with tarfile.open(path) as archive:
            for member in archive:
                name = member.name.partition("/")[2]
                if member.isfile() and re.fullmatch(self.members, name) and (file := archive.extractfile(member)):
                    found[name] = file.read()
        return dict(sorted(found.items()))

    def matches(self, path: Path) -> bool:
        try:
            content = b"".join(self.read_members(path).values()) if self.members else path.read_bytes()
        except (tarfile.TarError, EOFError, zlib.error, OSError):
            return False
        return hashlib.sha256(content).hexdigest() == self.sha256


with Path(__file__).with_name("sources.csv").open(encoding="utf-8", newline="") as _file:
    SOURCES = {row["file"]: Source(**row) for row in csv.DictReader(_file)}


def _copies(source: Source) -> list[Path]:
    folders = [data_folder(), cache_folder() / "data"]
    return [folder / source.file for folder in folders if folder and (folder / source.file).is_file()]


def local_copy(source: Source) -> Path | None:
    return next(filter(source.matches, _copies(source)), None)


def _download(source: Source, url: str) -> Path:
    with warnings.catch_warnings(action="ignore"):  # in a notebook it asks for widgets that we do not use
        import pooch

    def checked(url: str, output_file: str, _: object) -> None:
        pooch.HTTPDownloader(timeout=TIMEOUT)(url, output_file, None)
        if not source.matches(Path(output_file)):  # pooch then removes its temporary file
            raise DataError("what arrived does not match the checksum")

    folder = cache_folder() / "data"
    (folder / source.file).unlink(missing_ok=True)  # only a damaged copy can be here
    pooch.get_logger().setLevel("WARNING")
    return Path(pooch.retrieve(url, None, source.file, folder, downloader=checked))


def fetch(source: Source) -> Path:
    """The path of a verified copy."""
    if path := local_copy(source):
        return path
    reasons = [f"{path} does not match its checksum" for path in _copies(source)]
    if not reasons and (folder := data_folder()):
        reasons.append(f"it is not in {folder}" if folder.is_dir() else f"the data folder {folder} does not exist")
    for url in source.addresses():
        host = urlsplit(url).netloc
        try:
            if host in _silent_hosts:
                raise requests.Timeout
            return _download(source, url)
        except requests.Timeout:
            _silent_hosts.add(host)
            reasons.append(f"{host} does not answer")
        except requests.ConnectionError:
            reasons.append(f"{host} cannot be reached")
        except requests.exceptions.ChunkedEncodingError:
            reasons.append(f"the download from {host} was cut short")
        except (OSError, DataError) as error:
            reasons.append(f"the download from {host or url} failed: {error}")
    raise Unavailable(
        f"{source.file} cannot be had: {'; '.join(reasons)}. To get the real data, run `subspace-lab data --fetch` "
        "with a network, or set SUBSPACE_LAB_DATA to a folder that holds the files."
    )
