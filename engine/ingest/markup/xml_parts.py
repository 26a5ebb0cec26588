"""The XML parts of a Word, PowerPoint or OpenDocument file."""

import posixpath
from urllib.parse import unquote
from xml.etree.ElementTree import Element, fromstring

from engine.domain.errors import FactdeskError
from engine.ingest.files import File

# An Office file with a password is not a ZIP archive, but a container of the older sort.
OLD_CONTAINER = b"\xd0\xcf\x11\xe0"


class Package:
    """An office file's archive. Names lose their namespaces, which differ between dialects."""

    def __init__(self, file: File) -> None:
        if file.data.startswith(OLD_CONTAINER):
            raise FactdeskError(
                f"{file.name} has a password or is in an older format: "
                f"save it as {file.suffix} without a password."
            )
        self.archive = file.archive()
        self.names = set(self.archive.namelist())

    def part(self, name: str) -> Element:
        """A part's root, or an empty element if there is no such part."""
        if name not in self.names:
            return Element("")
        root = fromstring(self.archive.read(name))
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
            if element.attrib:
                element.attrib = {_local(key): value for key, value in element.attrib.items()}
        return root

    def links(self, name: str = "") -> dict[str, str]:
        """The parts that a part refers to, by the id and by the type of each link."""
        folder, base = posixpath.split(name)
        links = {}
        for link in self.part(posixpath.join(folder, "_rels", f"{base}.rels")):
            target = posixpath.normpath(
                posixpath.join("/", folder, unquote(link.get("Target", "")))
            )
            kind = link.get("Type", "").rpartition("/")[2]
            links[link.get("Id", "")] = links[kind] = target.lstrip("/")
        return links

    def title_and_author(self) -> tuple[str, str]:
        """From the properties of a Word or PowerPoint file."""
        properties = self.part(self.links().get("core-properties", "docProps/core.xml"))
        return properties.findtext("title", ""), properties.findtext("creator", "")


def _local(name: str) -> str:
    space, _, local = name.rpartition("}")
    return f"r:{local}" if space.endswith("/relationships") else local


def attribute(element: Element, path: str, name: str = "val") -> str:
    """An attribute of the first element at a path, or ""."""
    found = element.find(path)
    return "" if found is None else found.get(name, "")


def whole_number(written: str | None) -> int:
    """An attribute's number, or 0 if it has none."""
    digits = (written or "").strip()[:15]
    return int(digits) if digits.removeprefix("-").isdecimal() else 0
