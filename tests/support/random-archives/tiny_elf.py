"""Writes tiny x86-64 objects and archives, and reads a program, without starting any tool.

A definition's size is the number of its object, and each object has that number as the one byte of
its section `order`. So a program shows whose definitions it has, and which objects in what order.
"""

import struct
from dataclasses import dataclass

HEADER, SECTION, SYMBOL = "<16sHHIQQQIHHHHHH", "<IIQQQQIIQQ", "<IBBHQQ"
PROGBITS, SYMTAB, STRTAB, RELA, DYNAMIC, GROUP = 1, 2, 3, 4, 6, 17
WRITABLE, IN_GROUP = 3, 0x200
GLOBAL, WEAK, OBJECT, HIDDEN, COMMON, R_X86_64_64 = 1, 2, 1, 2, 0xfff2, 1
DT_NEEDED = 1
MOST_OBJECTS = 64


@dataclass
class Unit:
    number: int
    # By name: strong, weak, comdat or common; wants, may-use or hides for a reference.
    symbols: dict[str, str]

    def definitions(self) -> list[str]:
        return [name for name, kind in self.symbols.items()
                if kind in ("strong", "weak", "comdat", "common")]


@dataclass
class Section:
    name: str
    type: int
    contents: bytes
    flags: int = 0
    link: int = 0
    info: int = 0
    entry_size: int = 0


class Strings(bytearray):
    def add(self, text: str) -> int:
        self.extend(b"\0" + text.encode())
        return len(self) - len(text)

    def end(self) -> bytes:
        return bytes(self) + b"\0"


def pack_object(sections: list[Section]) -> bytes:
    """The names of the sections go into one more, at the end."""
    names = Strings()
    offsets = [names.add(section.name) for section in sections] + [names.add(".shstrtab")]
    body, headers = b"", bytes(64)
    for offset, section in zip(offsets, [*sections, Section("", STRTAB, names.end())]):
        headers += struct.pack(SECTION, offset, section.type, section.flags, 0, 64 + len(body),
                               len(section.contents), section.link, section.info, 1,
                               section.entry_size)
        body += section.contents + bytes(-len(section.contents) % 8)
    count = len(sections) + 2
    return struct.pack(HEADER, b"\x7fELF\2\1\1", 1, 62, 1, 0, 0, 64 + len(body), 0, 64, 0, 0, 64,
                       count, count - 1) + body + headers


def make_object(unit: Unit) -> bytes:
    symtab_index, strtab_index, data_index = 1, 2, 3
    strings, symbols, relocations = Strings(), bytes(24), b""
    groups: list[Section] = []
    for index, (name, kind) in enumerate(unit.symbols.items(), 1):
        binding = WEAK if kind in ("weak", "comdat", "may-use") else GLOBAL
        home = {"strong": data_index, "weak": data_index, "common": COMMON}.get(kind, 0)
        if kind == "comdat":
            home = 8 + len(groups)
            members = struct.pack("<II", 1, home)
            groups += [Section(".group", GROUP, members, 0, symtab_index, index, 4),
                       Section(f".data.{name}", PROGBITS, bytes(MOST_OBJECTS), WRITABLE | IN_GROUP)]
        symbols += struct.pack(SYMBOL, strings.add(name), binding << 4 | (OBJECT if home else 0),
                               HIDDEN if kind == "hides" else 0, home, int(kind == "common"),
                               unit.number if home else 0)
        if not home:
            relocations += struct.pack("<QIIq", 8 * index, R_X86_64_64, index, 0)
    return pack_object([
        Section(".symtab", SYMTAB, symbols, 0, strtab_index, 1, 24),
        Section(".strtab", STRTAB, strings.end()),
        Section(".data", PROGBITS, bytes(MOST_OBJECTS + 8 * len(unit.symbols)), WRITABLE),
        Section(".rela.data", RELA, relocations, 0, symtab_index, data_index, 24),
        Section("order", PROGBITS, bytes([unit.number]), WRITABLE),
        Section(".note.GNU-stack", PROGBITS, b""), *groups])


def make_archive(units: list[Unit]) -> bytes:
    def member(name: str, contents: bytes) -> bytes:
        return f"{name:48}{len(contents):<10}`\n".encode() + contents

    names = b"".join(f"{name}\0".encode() for unit in units for name in unit.definitions())
    names += bytes(len(names) % 2)
    count = sum(len(unit.definitions()) for unit in units)
    start = 8 + 60 + 4 + 4 * count + len(names)
    index, members = struct.pack(">I", count), b""
    for unit in units:
        index += struct.pack(">I", start + len(members)) * len(unit.definitions())
        members += member(f"{unit.number}.o/", make_object(unit))
    return b"!<arch>\n" + member("/", index + names) + members


def read_program(image: bytes) -> tuple[list[int], dict[str, int], list[str]]:
    """The objects' numbers in order, each defined symbol's size, and the needed libraries."""
    def text(table: int, offset: int) -> str:
        start = sections[table][4] + offset
        return image[start:image.index(0, start)].decode()

    header = struct.unpack_from(HEADER, image)
    sections = [struct.unpack_from(SECTION, image, header[6] + 64 * i) for i in range(header[12])]
    order, sizes, needed = [], {}, []
    for name, kind, _, _, offset, size, link, *_ in sections:
        if text(header[13], name) == "order":
            order = list(image[offset:offset + size])
        if kind == SYMTAB:
            symbols = struct.iter_unpack(SYMBOL, image[offset:offset + size])
            sizes = {text(link, symbol[0]): symbol[5] for symbol in symbols if symbol[3]}
        if kind == DYNAMIC:
            entries = struct.iter_unpack("<QQ", image[offset:offset + size])
            needed = [text(link, value) for tag, value in entries if tag == DT_NEEDED]
    return order, sizes, needed
