"""Writes the compound files that Outlook saves, as no library does. Streams are under 4 KB."""

import struct

SECTOR, SMALL_SECTOR = 512, 64
NOTHING, END, TABLE = 0xFFFFFFFF, 0xFFFFFFFE, 0xFFFFFFFD
FOLDER, STREAM, ROOT = 1, 2, 5


def compound_file(tree):
    """A file of nested dicts, whose other values are the bytes of streams."""
    entries, streams, small_table = [], bytearray(), []

    def add(name, content, kind=FOLDER):
        entry = {
            "name": name,
            "kind": kind,
            "next": NOTHING,
            "child": NOTHING,
            "at": END,
            "size": 0,
        }
        entries.append(entry)
        number = len(entries) - 1
        if isinstance(content, dict):
            for inner in sorted(content, key=lambda name: (len(name), name.upper()), reverse=True):
                child = add(inner, content[inner])
                entries[child]["next"], entry["child"] = entry["child"], child
        else:
            padded = _padded(content, SMALL_SECTOR)
            entry.update(kind=STREAM, size=len(content))
            entry["at"] = _chain(small_table, len(padded) // SMALL_SECTOR)
            streams.extend(padded)
        return number

    add("Root Entry", tree, ROOT)
    table, stored = [TABLE], _padded(bytes(streams), SECTOR)
    entries[0].update(at=_chain(table, len(stored) // SECTOR), size=len(streams))
    small, directory = _numbers(small_table), _padded(b"".join(map(_entry, entries)), SECTOR)
    small_at = _chain(table, len(small) // SECTOR)
    directory_at = _chain(table, len(directory) // SECTOR)
    header = bytes.fromhex("D0CF11E0A1B11AE1") + struct.pack("<16x5H10x", 0x3E, 3, 0xFFFE, 9, 6)
    header += struct.pack(
        "<9I", 1, directory_at, 0, 4096, small_at, len(small) // SECTOR, END, 0, 0
    )
    return header.ljust(SECTOR, b"\xff") + _numbers(table) + stored + small + directory


def _chain(table, count):
    start = len(table)
    table += [*range(start + 1, start + count), END] if count else []
    return start if count else END


def _entry(entry):
    name = f"{entry['name']}\0".encode("utf-16-le")
    links = NOTHING, entry["next"], entry["child"]
    return struct.pack(
        "<64sH2B3I36xIQ", name, len(name), entry["kind"], 1, *links, entry["at"], entry["size"]
    )


def _numbers(table):
    return _padded(struct.pack(f"<{len(table)}I", *table), SECTOR, b"\xff")


def _padded(data, size, filler=b"\0"):
    return data + filler * (-len(data) % size)
