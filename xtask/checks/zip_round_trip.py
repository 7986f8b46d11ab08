"""Checks that `rpack` and Python's zipfile read each other's zips, and Java streams ours.

Usage: SCRIPT RPACK
"""

import os
import random
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

FILES = {
    "empty": b"",
    "images/noise.png": random.Random(1).randbytes(300_000),
    "text/café one.json": b'{"k": 1}\n' * 50_000,
}
# One more than a zip can count without zip64.
MANY = 65_536


def rpack(*arguments: str | Path) -> bytes:
    return subprocess.run([sys.argv[1], *arguments], check=True, stdout=subprocess.PIPE).stdout


def files_under(folder: Path) -> dict[str, bytes]:
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def round_trip(work: Path, method: int, zip64: bool) -> None:
    theirs, folder, ours = work / "theirs.zip", work / "files", work / "ours.zip"
    with zipfile.ZipFile(theirs, "w", method) as archive:
        archive.writestr("text/", b"")
        for name, content in FILES.items():
            with archive.open(name, "w", force_zip64=zip64) as entry:
                entry.write(content)
    rpack("verify", theirs)
    rpack("extract", theirs, "-o", folder)
    assert files_under(folder) == FILES, "rpack misread a zip from zipfile"

    rpack("build", folder, "-o", ours)
    with zipfile.ZipFile(ours) as archive:
        read = {name: archive.read(name) for name in archive.namelist()}
    assert read == FILES, "zipfile misread a zip from rpack"

    # From its standard input, jar reads with ZipInputStream, which never sees the directory.
    streamed = work / "streamed"
    streamed.mkdir()
    environment = os.environ | {"LC_ALL": "C.UTF-8"}
    subprocess.run(["jar", "x"], input=ours.read_bytes(), cwd=streamed, env=environment, check=True)
    assert files_under(streamed) == FILES, "Java misread a zip from rpack"


def many_entries(work: Path) -> None:
    with zipfile.ZipFile(work / "many.zip", "w") as archive:
        for number in range(MANY):
            archive.writestr(str(number), str(number))
    assert rpack("cat", work / "many.zip", str(MANY - 1)) == b"65535"


def main() -> None:
    for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        for zip64 in (False, True):
            with tempfile.TemporaryDirectory() as work:
                round_trip(Path(work), method, zip64)
    with tempfile.TemporaryDirectory() as work:
        many_entries(Path(work))
    print("zip: rpack, zipfile and Java agree")


if __name__ == "__main__":
    main()
