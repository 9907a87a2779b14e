"""From a gzip or zip file to the file of ratings in it. Nothing is unpacked beyond the limit, or onto the disk."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePosixPath

from cfcore.errors import RatingsError
from cfcore.messages import say
from cfcore.reading.extent import ZIP_SIGNATURE
from cfcore.reading.limits import MAX_BYTES, check_unpacked_size
from cfcore.words import role_of

GZIP_SIGNATURE = b"\x1f\x8b"
_WORKBOOK_PARTS = {"content.xml", "xl/workbook.xml"}
_NOT_DATA = re.compile(r"(^|/)(\.|__MACOSX|readme|licen[cs]e)[^/]*(/|$)|\.(pdf|png|jpe?g|sh|pl|py)$|/$", re.IGNORECASE)


@dataclass(frozen=True)
class Unpacked:
    data: bytes
    name: str | None = None  # in a zip archive
    files: tuple[str, ...] = ()  # all that the archive offers
    catalog: tuple[str, bytes] | None = None  # the name and content of a file that may give the items' titles


def unpack(data: bytes, wanted: str | int | None) -> Unpacked:
    """The file itself if it is not packed. In a zip archive, the file that is wanted or else the likeliest."""
    if data.startswith(GZIP_SIGNATURE):
        with _explained(), gzip.open(io.BytesIO(data)) as file:
            data = file.read(MAX_BYTES + 1)  # the size that a gzip file states cannot be trusted
        check_unpacked_size(len(data))
    if not data.startswith(ZIP_SIGNATURE):
        return Unpacked(data)
    with _explained(), zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_unpacked_size(sum(part.file_size for part in archive.infolist()))
        if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in archive.infolist()):
            # The library unpacks bzip2 and LZMA whole, however little is asked for.
            raise RatingsError(say("The zip archive is packed in an unusual way. Unpack it, and import the file."))
        if _WORKBOOK_PARTS & set(archive.namelist()):
            return Unpacked(data)
        files = tuple(name for name in archive.namelist() if not _NOT_DATA.search(name))
        name = _chosen(archive, files, wanted)
        catalogs = [other for other in files if other != name and "item" in map(role_of, _words(other))]
        catalog = min(catalogs, key=len, default=None)
        return Unpacked(_read(archive, name), name, files, (catalog, _read(archive, catalog)) if catalog else None)


def _chosen(archive: zipfile.ZipFile, files: tuple[str, ...], wanted: str | int | None) -> str:
    if not files:
        raise RatingsError(say("The zip archive holds no file of ratings."))
    if wanted is None or len(files) == 1:

        def likelihood(name: str) -> tuple[bool, bool, bool, int]:
            words = _words(name)
            roles = [role_of(word) for word in words]
            is_plain = roles[:-1] == ["rating"]  # "ratings.csv" before "ratings_old.csv"
            return is_plain, "rating" in roles, "data" in words, archive.getinfo(name).file_size

        return max(files, key=likelihood)
    for position, name in enumerate(files):
        if wanted in (name, position, PurePosixPath(name).name):
            return name
    raise RatingsError(
        say("The zip archive has no file “{file}”. Its files are: {files}.", file=wanted, files=", ".join(files[:20]))
    )


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", PurePosixPath(name).name.lower())


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as file:
        return file.read(archive.getinfo(name).file_size)  # no more than it states, which was checked


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except RatingsError:
        raise
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError) as error:
        raise RatingsError(
            say("The file cannot be unpacked: it is damaged or has a password ({detail}).", detail=str(error))
        ) from None
