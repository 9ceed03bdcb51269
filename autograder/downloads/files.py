"""Lists every file in a folder or zip, through zips inside it, without unpacking anything to disk."""

import contextlib
import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from lzma import LZMAError
from pathlib import Path

from autograder.downloads.records import Entry
from autograder.errors import UserError
from autograder.limits import MEGABYTE, IntakeLimits
from autograder.people.ids import printable

_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, LZMAError, EOFError, NotImplementedError, ValueError)
_CLUTTER_FOLDERS = frozenset(
    {"__MACOSX", ".ipynb_checkpoints", "__pycache__", ".git", ".virtual_documents", ".Rproj.user"}
)
_CLUTTER_FILES = frozenset({".ds_store", "thumbs.db", "desktop.ini", ".rhistory", ".rdata"})
_UTF8_FLAG, _ENCRYPTED_FLAG = 0x800, 0x1
_LINK = "is a link to somewhere else, not a file"


class DamagedFile(UserError):
    """One file's bytes cannot be read."""


def list_files(path: Path, limits: IntakeLimits) -> list[Entry]:
    """Every file under `path`. One that may not be read is still listed, with its `refusal`."""
    entries: list[Entry] = []
    unpacked = 0
    for entry in _top_level(path):
        for listed in _expand(entry, limits, limits.zip_depth):
            entries.append(listed)
            unpacked += 0 if listed.refusal else listed.size
        if len(entries) > limits.download_files or unpacked > limits.download_mb * MEGABYTE:
            raise UserError(
                f"{path.name} is over the limit of {limits.download_files:,} files or "
                f"{limits.download_mb:,} MB unpacked.",
                "Check that it holds one exercise's submissions, or grade it in parts.",
            )
    return sorted(entries, key=lambda entry: entry.path)


def packed_at(path: Path) -> str:
    """Text that sorts zips by when they were made, and is empty for anything else."""
    if not (path.is_file() and zipfile.is_zipfile(path)):
        return ""
    with zipfile.ZipFile(path) as archive:
        newest = max((member.date_time for member in archive.infolist()), default=())
    return " ".join(f"{number:04}" for number in (*newest, path.stat().st_mtime_ns))


def is_clutter(entry: Entry) -> bool:
    name = entry.name.lower()
    return name in _CLUTTER_FILES or name.startswith("._") or not _CLUTTER_FOLDERS.isdisjoint(entry.parts)


def _top_level(path: Path) -> Iterator[Entry]:
    if path.is_dir():
        return _folder_entries(path, "")
    if not path.is_file():
        raise UserError(f"There is no file or folder {path}.", "Give the platform's zip, or a folder.")
    if path.suffix.lower() == ".ipynb" or not (path.suffix.lower() == ".zip" or zipfile.is_zipfile(path)):
        return iter([Entry(printable(path.name), path.stat().st_size, partial(_read_file, path))])
    try:
        archive = zipfile.ZipFile(path)
    except _ZIP_FAULTS:
        raise UserError(f"{path.name} is not a complete zip file.", "Download it again.") from None
    return _zip_entries(lambda: archive, "")


def _folder_entries(folder: Path, prefix: str) -> Iterator[Entry]:
    with os.scandir(folder) as listing:
        children = list(listing)
    for child in children:
        path, shown = Path(child.path), prefix + printable(child.name)
        if child.is_dir(follow_symlinks=False):
            yield from _folder_entries(path, shown + "/")
        elif child.is_file(follow_symlinks=False):
            yield Entry(shown, child.stat().st_size, partial(_read_file, path))
        else:
            yield Entry(shown, 0, bytes, _LINK)


def _read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except PermissionError:
        raise DamagedFile(f"{path.name} may not be read.", "Check its permissions.") from None


def _zip_entries(open_zip: Callable[[], zipfile.ZipFile], prefix: str) -> Iterator[Entry]:
    for member in open_zip().infolist():
        name = _member_name(member)
        if name.endswith("/") or not name.strip("./"):
            continue
        refusal = ""
        if name.startswith("/") or ".." in name.split("/") or re.match(r"[A-Za-z]:/", name):
            refusal = "points outside the folder"
        elif stat.S_ISLNK(member.external_attr >> 16):
            refusal = _LINK
        elif member.flag_bits & _ENCRYPTED_FLAG:
            refusal = "is protected by a password"
        elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Python unpacks the other methods without a bound on memory.
            refusal = "is packed by a method other than ordinary zip compression"
        yield Entry(prefix + name, member.file_size, partial(_read_member, open_zip, member), refusal)


def _member_name(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _UTF8_FLAG:
        # Canvas and macOS write UTF-8 names without setting the flag that says so.
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return printable(name.replace("\\", "/"))


def _read_member(open_zip: Callable[[], zipfile.ZipFile], member: zipfile.ZipInfo) -> bytes:
    try:
        with open_zip().open(member) as stream:
            # Asking for the declared size bounds the memory used when that size is untrue.
            return stream.read(member.file_size + 1)
    except _ZIP_FAULTS:
        name = _member_name(member)
        raise DamagedFile(f"{name} is damaged inside its zip.", "Download it again.") from None


@lru_cache(maxsize=2)
def _open_inner_zip(read: Callable[[], bytes]) -> zipfile.ZipFile:
    return zipfile.ZipFile(io.BytesIO(read()))


def _expand(entry: Entry, limits: IntakeLimits, depth: int) -> list[Entry]:
    """The entry itself or, for a zip, the files in it."""
    if not entry.refusal and entry.size > limits.file_mb * MEGABYTE:
        entry = replace(
            entry, refusal=f"is {entry.size / MEGABYTE:,.0f} MB, over the limit of {limits.file_mb} MB"
        )
    if entry.refusal or is_clutter(entry) or not entry.name.lower().endswith(".zip"):
        return [entry]
    if depth == 0:
        return [replace(entry, refusal=f"is a zip nested more than {limits.zip_depth} deep")]
    try:
        members = list(_zip_entries(partial(_open_inner_zip, entry.read), entry.path + "/"))
    except (*_ZIP_FAULTS, DamagedFile):
        return [replace(entry, refusal="is not a complete zip file")]
    inside: list[Entry] = []
    unpacked = 0
    for member in members:
        found = _expand(member, limits, depth - 1)
        inside += found
        unpacked += sum(file.size for file in found)
        if len(inside) > limits.inner_zip_files or unpacked > limits.inner_zip_mb * MEGABYTE:
            limit = f"{limits.inner_zip_mb} MB or {limits.inner_zip_files:,} files"
            return [replace(entry, refusal=f"unpacks to more than the limit of {limit}")]
    return inside or [replace(entry, refusal="is an empty zip")]
