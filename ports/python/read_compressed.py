#!/usr/bin/env python3
"""Reads a framed pack, or one with Lysa's later record, as docs/formats describes them.

It shares no code with the Rust reader, and decodes with the reference Zstandard library. It is
written to be read rather than to be fast. Needs `pip install xxhash zstandard`.

    read_compressed.py FILE           prints the contract's JSON
    read_compressed.py FILE FOLDER    fails unless the pack holds exactly the folder's files
"""

import json
import struct
import sys
import zlib
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import xxhash
import zstandard

Files = list[tuple[str, bytes]]

WIDTHS = dict(enumerate([2, 4, 8, 12, 16, 2, 4, 4, 8, 12, 16, 8, 12, 16, 8, 16, 8, 16, 16], 2))
STEP_SIZES = {7: 2, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4}
BC1 = "a5 a6 a5 b5 b6 b5 " + "x8 " * 4
BC4 = "a8 b8 " + "x6 " * 8
BLOCKS = {16: BC1, 17: BC4 + BC1, 18: BC4, 19: BC4 + BC4}
BC7_MODES = [
    "x4 " + "a4 b4 " * 9 + "x6 x5 " + "x8 " * 5,
    "x6 " + "a6 b6 " * 6 + "x2 x6 " + "x8 " * 5,
    "x6 " + "a5 b5 " * 9 + "x5 x8 x8 x8",
    "x6 " + "a7 b7 " * 6 + "x4 x6 x8 x8 x8",
    "x3 " + "a5 b5 " * 3 + "a6 b6 x7 x8 x8 x8 x5 " + "x6 " * 7,
    "x2 " + "a7 b7 " * 3 + "a8 b8 x7 x8 x8 x8 x7 x8 x8 x8",
    "a7 b7 " * 4 + "x2 x7 " + "x8 " * 7,
    "x6 " + "a5 b5 " * 8 + "x4 x6 x8 x8 x8",
    "",
]


class Refusal(Exception):
    """Its argument is the kind of error."""


def require(condition: bool, kind: str) -> None:
    if not condition:
        raise Refusal(kind)


@dataclass
class Cursor:
    data: bytes
    kind: str
    at: int = 0

    def take(self, count: int) -> bytes:
        self.at += count
        require(self.at <= len(self.data), self.kind)
        return self.data[self.at - count : self.at]

    def integer(self, size: int) -> int:
        return int.from_bytes(self.take(size), "little")

    def number(self, limit: int = 1 << 35) -> int:
        value = 0
        for shift in range(0, 35, 7):
            byte = self.integer(1)
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                require(value <= limit, "PastLimit")
                return value
        raise Refusal(self.kind)

    def end(self) -> None:
        require(self.at == len(self.data), self.kind)


def unzigzag(number: int) -> int:
    return -(number + 1) // 2 if number % 2 else number // 2


def decompress(data: bytes, most: int, window: int, kind: str) -> bytes:
    decompressor = zstandard.ZstdDecompressor(max_window_size=window)
    try:
        content = decompressor.stream_reader(data, read_across_frames=True).read(most + 1)
    except zstandard.ZstdError as error:
        raise Refusal(kind) from error
    require(len(content) <= most, kind)
    return content


def text(path: bytes, kind: str) -> str:
    require(1 <= len(path) <= 255, kind)
    try:
        return path.decode()
    except UnicodeDecodeError as error:
        raise Refusal(kind) from error


def join_fields(fields: list[str], mode: int | None, row: list[int], width: int) -> bytes:
    """One block, from its byte of each column."""
    block, start = (0, 0) if mode is None else (1 << mode, mode + 1)
    places = accumulate((int(field[1]) for field in fields), initial=start)
    columns = sorted(zip(fields, places), key=lambda placed: placed[0][0])
    pairs = sum(field[0] == "a" for field in fields)
    for n, (field, _) in enumerate(columns[:pairs]):
        length, unused = row[pairs + n], 8 - int(field[1])
        half = (length - 256 if length >= 128 else length) >> 1 >> unused << unused
        row[n] = (row[n] - half) % 256
        row[pairs + n] = (row[n] + length) % 256
    for (field, place), byte in zip(columns, row):
        block |= byte >> (8 - int(field[1])) << place
    return block.to_bytes(width, "little")


def fields_of(code: int, class_: int) -> list[str]:
    return (BC7_MODES[class_] if code == 20 else BLOCKS.get(code, "")).split()


def column_count(code: int, class_: int) -> int:
    return len(fields_of(code, class_)) or WIDTHS[code] // (4 if 13 <= code <= 15 else 1)


def fresh_elements(
    code: int, class_: int, count: int, predictors: bytes, data: Cursor
) -> list[bytes]:
    unit, width = 4 if 13 <= code <= 15 else 1, WIDTHS[code]
    columns: list[bytes] = []
    for predictor in predictors:
        column = data.take(unit * count)
        if predictor & 0x80:
            column = bytes(total % 256 for total in accumulate(column))
        if back := predictor & 0x7F:
            require(back <= len(columns), "BadFrame")
            column = bytes((a + b) % 256 for a, b in zip(column, columns[-back]))
        columns.append(column)

    elements = [b"".join(c[unit * i : unit * (i + 1)] for c in columns) for i in range(count)]
    if fields := fields_of(code, class_):
        mode = class_ if code == 20 else None
        return [join_fields(fields, mode, list(row), width) for row in elements]
    if size := STEP_SIZES.get(code):
        layout = struct.Struct(f"<{width // size}{'H' if size == 2 else 'I'}")
        sums = [0] * (width // size)
        for i, element in enumerate(elements):
            steps = map(unzigzag, layout.unpack(element))
            sums = [(total + step) % 256**size for total, step in zip(sums, steps)]
            elements[i] = layout.pack(*sums)
    return elements


def follow_tags(tags: bytes, distances: list[int], fresh: list[list[bytes]], width: int) -> bytes:
    unused = [elements[::-1] for elements in fresh] + [[] for _ in range(9 - len(fresh))]
    distances, distance = distances[::-1], 1
    elements: list[bytes] = []
    for tag in tags:
        if tag <= 8:
            require(bool(unused[tag]), "BadFrame")
            elements.append(unused[tag].pop())
        elif tag == 9:
            elements.append(elements[-1] if elements else bytes(width))
        else:
            require(tag == 10 or (tag == 11 and bool(distances)), "BadFrame")
            distance = distances.pop() if tag == 11 else distance
            require(1 <= distance <= len(elements), "BadFrame")
            elements.append(elements[-distance])
    require(not any(unused) and not distances, "BadFrame")
    return b"".join(elements)


def unfilter(code: int, filtered: bytes, length: int) -> bytes:
    data, width = Cursor(filtered, "BadFrame"), WIDTHS[code]
    total = length // width
    counts = [data.integer(4) for _ in range(9 if code == 20 else 1)]
    distance_count = data.integer(4)
    require(sum(counts) <= total and distance_count <= total, "BadFrame")
    rest = data.take(length % width)
    predictors = [data.take(column_count(code, c) if n else 0) for c, n in enumerate(counts)]
    tags = data.take(total if counts[0] < total else 0)
    low, high = data.take(distance_count), data.take(distance_count)
    fresh = [
        fresh_elements(code, c, n, predictors[c], data) if n else [] for c, n in enumerate(counts)
    ]
    data.end()
    if not tags:
        return b"".join(fresh[0]) + rest
    return follow_tags(tags, [a + 256 * b for a, b in zip(low, high)], fresh, width) + rest


def decode_frame(stored: bytes, length: int) -> bytes:
    code, content = stored[0], stored[1:]
    require(code <= 20, "BadFrame")
    if code > 0:
        content = decompress(content, 2 * length + 512, 1 << 20, "BadFrame")
    if code > 1:
        content = unfilter(code, content, length)
    require(len(content) == length, "BadFrame")
    return content


def read_listing(
    data: Cursor, frame_count: int
) -> tuple[list[int], list[tuple[str, list[tuple[int, int, int]]]]]:
    """The frames' lengths, and each file's path and pieces: frame, start and end."""
    lengths = [data.number(256 << 10) for _ in range(frame_count)]
    require(all(lengths), data.kind)
    paths: list[bytes] = []
    for _ in range(data.number(1 << 22)):
        require(b"\0" in data.data[data.at : data.at + 256], data.kind)
        paths.append(data.take(data.data.index(0, data.at) + 1 - data.at)[:-1])
    require(paths == sorted(set(paths)), data.kind)
    files, frame, pieces_left = [], 0, 1 << 23
    for path in paths:
        pieces = []
        for _ in range(data.number(pieces_left)):
            frame, start, length = frame + unzigzag(data.number()), data.number(), data.number()
            require(
                0 <= frame < frame_count and start + max(length, 1) <= lengths[frame], data.kind
            )
            pieces.append((frame, start, start + length if length else lengths[frame]))
        require(sum(end - start for _, start, end in pieces) <= 64 << 30, "PastLimit")
        require(sum(end - start < lengths[n] for n, start, end in pieces) <= 256, "PastLimit")
        pieces_left -= len(pieces)
        files.append((text(path, data.kind), pieces))
    data.end()
    return lengths, files


def read_framed(pack: bytes) -> Files:
    require(b"\x89FRAME".startswith(pack[:6]), "NotFramed")
    data = Cursor(pack, "CutOff")
    _, version, pack_length, count, stored_length, length = struct.unpack("<6sIQIII", data.take(30))
    require(version == 2, "UnsupportedVersion")
    require(count <= 1 << 22 and max(stored_length, length) <= 256 << 20, "PastLimit")
    require(38 + stored_length + 12 * count <= pack_length, "DamagedDirectory")
    stored_listing = data.take(stored_length)
    table = list(struct.iter_unpack("<IQ", data.take(12 * count)))
    require(xxhash.xxh64_intdigest(pack[: data.at]) == data.integer(8), "DamagedDirectory")

    listing = decompress(stored_listing, length, 128 << 20, "BadDirectory")
    require(len(listing) == length, "BadDirectory")
    lengths, files = read_listing(Cursor(listing, "BadDirectory"), count)
    require(all(1 <= size <= n + 1 for (size, _), n in zip(table, lengths)), "BadDirectory")
    require(data.at + sum(size for size, _ in table) == pack_length, "BadDirectory")
    require(len(pack) >= pack_length, "CutOff")

    frames = []
    for (size, hash_), length in zip(table, lengths):
        stored = data.take(size)
        require(xxhash.xxh64_intdigest(stored) == hash_, "DamagedFrame")
        frames.append(decode_frame(stored, length))
    return [(path, b"".join(frames[n][a:b] for n, a, b in pieces)) for path, pieces in files]


def read_later(pack: bytes, record_size: int) -> Files:
    data = Cursor(pack, "CutOff")
    magic, version, count = struct.unpack("<6sII", data.take(14))
    require(magic == b"LYPACK", "NotAPack")
    require(version == 1, "UnsupportedVersion")
    records = [struct.unpack_from("<256sQQQB", data.take(record_size)) for _ in range(count)]
    paths = [text(record[0].split(b"\0")[0], "BadPath") for record in records]
    for _, offset, size, stored_size, code in records:
        require(code <= 1, "UnknownCompression")
        most = min(64 << 30, stored_size << 15)
        require(size <= most if code else size == stored_size, "BadSize")
        require(offset + stored_size <= len(pack), "PastEnd")
        require(stored_size == 0 or offset >= data.at, "InsideDirectory")

    crcs: list[int | None] = [None] * count
    if pack.endswith(b"LYPKTAIL"):
        table = pack[-12 - 4 * count : -12]
        if zlib.crc32(pack[: data.at] + table) == int.from_bytes(pack[-12:-8], "little"):
            crcs = list(struct.unpack(f"<{count}I", table))
    ends = [record[1] + record[3] for record in records if record[3] > 0]
    require(None not in crcs or not ends or len(pack) in ends, "DamagedDirectory")

    files = []
    for path, (_, offset, size, stored_size, code), crc in zip(paths, records, crcs):
        content = pack[offset : offset + stored_size]
        if code:
            content = decompress(content, size, 128 << 20, "Compressed")
        require(len(content) == size, "Compressed")
        require(crc in (None, zlib.crc32(content)), "DamagedData")
        files.append((path, content))
    return files


def read(pack: bytes) -> Files:
    if not pack.startswith(b"LYPACK"):
        return read_framed(pack)
    try:
        return read_later(pack, 281)
    except Refusal as first:
        try:
            return read_later(pack, 288)
        except Refusal:
            raise first from None


def main() -> None:
    pack = Path(sys.argv[1]).read_bytes()
    if len(sys.argv) > 2:
        folder, files = Path(sys.argv[2]), dict(read(pack))
        loose = (path for path in folder.rglob("*") if path.is_file())
        if files != {path.relative_to(folder).as_posix(): path.read_bytes() for path in loose}:
            sys.exit(f"{sys.argv[1]} does not hold the files of {folder}")
        return print(f"{sys.argv[1]}: {len(files)} files match")
    try:
        entries = [{"path": path, "data": content.hex()} for path, content in read(pack)]
        print(json.dumps({"entries": entries}))
    except Refusal as refusal:
        print(json.dumps({"error": refusal.args[0]}))


if __name__ == "__main__":
    main()
