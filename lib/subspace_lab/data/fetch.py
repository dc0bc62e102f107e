"""Finds a source file in the data folder or the cache, or downloads it, and checks it against its checksum."""

import atexit
import csv
import hashlib
import io
import os
import re
import shutil
import tarfile
import tempfile
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter, Retry

from subspace_lab.data.dataset import DataError
from subspace_lab.places import cache_folder, data_folder, keep

TIMEOUT = (3, 10)  # seconds to connect, and to wait for more bytes
# A busy server is asked again, after the wait that it names. One that cannot be reached is not.
RETRY = Retry(
    total=3,
    connect=0,
    read=False,
    other=0,
    status_forcelist=(429, 503),
    backoff_factor=0.5,
    retry_after_max=30,
    raise_on_status=False,
)
_silent_hosts: set[str] = set()  # so that one process waits for a dead host only once
_temporary_folders: list[Path] = []  # downloads that the cache could not take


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

    def read_members(self, file: Path | bytes) -> dict[str, bytes]:
        """The wanted members by their path below the top folder, in sorted order. Nothing is unpacked."""
        found = {}
        content = file if isinstance(file, bytes) else file.read_bytes()
        with tarfile.open(fileobj=io.BytesIO(content)) as archive:
            for member in archive:
                name = member.name.partition("/")[2]
                if member.isfile() and re.fullmatch(self.members, name) and (packed := archive.extractfile(member)):
                    found[name] = packed.read()
        return dict(sorted(found.items()))

    def matches(self, file: Path | bytes) -> bool:
        try:
            content = file if isinstance(file, bytes) else file.read_bytes()
            if self.members:
                content = b"".join(self.read_members(content).values())
        except (tarfile.TarError, EOFError, zlib.error, OSError):
            return False
        return hashlib.sha256(content).hexdigest() == self.sha256


with Path(__file__).with_name("sources.csv").open(encoding="utf-8", newline="") as _file:
    SOURCES = {row["file"]: Source(**row) for row in csv.DictReader(_file)}


def copies(source: Source) -> list[Path]:
    folders = [data_folder(), cache_folder() / "data", *_temporary_folders]
    return [folder / source.file for folder in folders if folder and os.path.isfile(folder / source.file)]


def local_copy(source: Source) -> Path | None:
    return next(filter(source.matches, copies(source)), None)


def _download(source: Source, url: str) -> bytes:
    with requests.Session() as session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=RETRY))
        response = session.get(url, timeout=TIMEOUT)
    response.raise_for_status()
    if not source.matches(response.content):
        raise DataError("what arrived does not match the checksum")
    return response.content


def _save(source: Source, content: bytes) -> Path:
    """Into the cache; or else, until this process ends, into a temporary folder on disk or in memory."""
    path = cache_folder() / "data" / source.file
    if keep(path, content):
        return path
    for parent in (None, "/dev/shm"):
        with suppress(OSError):
            folder = Path(tempfile.mkdtemp(prefix="subspace-lab-", dir=parent))
            atexit.register(shutil.rmtree, folder, ignore_errors=True)
            (folder / source.file).write_bytes(content)
            _temporary_folders.append(folder)
            return folder / source.file
    raise DataError("there is nowhere to write it")


def fetch(source: Source) -> Path:
    """The path of a verified copy."""
    if path := local_copy(source):
        return path
    reasons = [f"{path} does not match its checksum" for path in copies(source)]
    if not reasons and (folder := data_folder()):
        reasons.append(f"it is not in {folder}" if folder.is_dir() else f"the data folder {folder} does not exist")
    for url in source.addresses():
        host = urlsplit(url).netloc
        try:
            if host in _silent_hosts:
                raise requests.Timeout
            return _save(source, _download(source, url))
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
