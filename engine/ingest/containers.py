"""What archives and mailboxes share: the list of their files, and the limits on all they hold."""

import io
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass

from engine.domain.blocks import Block
from engine.domain.errors import FactdeskError
from engine.ingest.files import MAX_UNPACKED_BYTES, File

MAX_INNER_FILES, DEEPEST_ATTACHMENT = 10_000, 5
ZIP_OPENING = b"PK\x03\x04"


def listing(names: Iterable[str]) -> list[Block]:
    """The text of an archive or a mailbox. A name such as "Mayor resigns" must decide nothing."""
    return [Block("\n".join(names), caveat="it only lists the files inside")]


def require_few(file: File, count: int, room: int = MAX_INNER_FILES) -> None:
    """Refuses a file that holds more files than there is room for."""
    if count > room:
        limit = f"{MAX_INNER_FILES:,} files, counting those at every level"
        raise FactdeskError(f"{file.name} goes over the limit of {limit}: split it up.")


@dataclass
class Allowance:
    """What one file may still unpack to, over all of its levels together."""

    size: int = MAX_UNPACKED_BYTES
    files: int = MAX_INNER_FILES

    def unpack(self, file: File) -> None:
        """Counts what a ZIP archive or an Office file would unpack to, before it is unpacked."""
        if not (file.suffix == ".zip" or file.data.startswith(ZIP_OPENING)):
            return
        with file.parsing():
            parts = zipfile.ZipFile(io.BytesIO(file.data)).infolist()
        size = sum(part.file_size for part in parts)
        size = size if file.suffix == ".zip" else max(0, size - len(file.data))
        if size > self.size:
            limit = f"{MAX_UNPACKED_BYTES // 1_000_000} MB, counting every level"
            raise FactdeskError(f"{file.name} unpacks to over the limit of {limit}: split it up.")
        self.size -= size

    def hold(self, file: File, count: int) -> None:
        """Counts the files that were found in a file."""
        require_few(file, count, self.files)
        self.files -= count
