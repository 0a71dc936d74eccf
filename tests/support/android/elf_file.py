"""Reads a little-endian ELF file. Relocations, packed or not, are decoded by llvm-readelf."""

import re
import struct
import subprocess
from typing import Iterator, NamedTuple

PT_LOAD, PT_DYNAMIC, PT_NOTE, PT_PHDR, PT_TLS, PT_RELRO = 1, 2, 4, 6, 7, 0x6474E552
PF_X, PF_W = 1, 2
SHT_SYMTAB, SHT_STRTAB, SHT_DYNAMIC, SHT_NOTE, SHT_NOBITS, SHT_DYNSYM = 2, 3, 6, 7, 8, 11
SHF_WRITE, SHF_ALLOC, SHF_TLS = 1, 2, 0x400
STB_LOCAL, STB_GNU_UNIQUE = 0, 10
RELOCATION_ROW = re.compile(r" *(0x\w+) R_(?:X86_64|[A-Z0-9]+)_(\w+) ([^ @]+)\S* ?(\w*)")


class Segment(NamedTuple):
    type: int
    flags: int
    offset: int
    addr: int
    load_addr: int
    file_size: int
    size: int
    alignment: int


class Section(NamedTuple):
    name: int
    type: int
    flags: int
    addr: int
    offset: int
    size: int
    link: int
    info: int
    alignment: int
    entry_size: int


class Symbol(NamedTuple):
    name: str
    binding: int
    type: int
    section: int
    value: int
    size: int


class Relocation(NamedTuple):
    table: str
    place: int
    type: str  # Without its prefix: "RELATIVE".
    symbol: str  # "-" for none.
    addend: int


class ElfFile:
    def __init__(self, path: str) -> None:
        self.path = path
        with open(path, "rb") as file:
            self.data = file.read()
        self.word_size = 4 * self.data[4]
        (self.type, self.machine, _, _, self.segments_offset, sections_offset, _, _, segment_size,
         segment_count, self.section_size, section_count, self.names_index
         ) = self.read(16, "HHIWWWIHHHHHH")
        self.segments = [self.read_segment(self.segments_offset + n * segment_size)
                         for n in range(segment_count)]
        self.sections = [Section(*self.read(sections_offset + n * self.section_size, "IIWWWWIIWW"))
                         for n in range(section_count)]
        self.dynamic = [self.read(offset, "WW") for table in self.segments_of(PT_DYNAMIC)
                        for offset in range(table.offset, table.offset + table.file_size,
                                            2 * self.word_size)]
        self.tags = {entry[0]: entry[1] for entry in self.dynamic}

    def read(self, offset: int, fields: str) -> tuple[int, ...]:
        """The letters are those of struct, and W is a word."""
        word = "Q" if self.word_size == 8 else "I"
        return struct.unpack_from("<" + fields.replace("W", word), self.data, offset)

    def read_segment(self, offset: int) -> Segment:
        if self.word_size == 8:
            return Segment(*self.read(offset, "IIWWWWWW"))
        type, *middle, flags, alignment = self.read(offset, "IWWWWWIW")
        return Segment._make([type, flags, *middle, alignment])

    def text(self, offset: int) -> str:
        return self.data[offset:self.data.index(0, offset)].decode()

    def name_of(self, section: Section) -> str:
        return self.text(self.sections[self.names_index].offset + section.name)

    def segments_of(self, type: int) -> list[Segment]:
        return [segment for segment in self.segments if segment.type == type]

    def sections_of(self, type: int) -> list[Section]:
        return [section for section in self.sections if section.type == type]

    def load_at(self, addr: int) -> Segment | None:
        return next((s for s in self.segments_of(PT_LOAD) if 0 <= addr - s.addr < s.size), None)

    def offset_of(self, addr: int) -> int:
        load = self.load_at(addr)
        if not load:
            raise SystemExit(f"{self.path}: {addr:#x} is not loaded")
        return load.offset + addr - load.addr

    def symbols(self, type: int) -> Iterator[Symbol]:
        for table in self.sections_of(type):
            for offset in range(table.offset, table.offset + table.size, table.entry_size):
                if self.word_size == 8:
                    name, info, _, section, value, size = self.read(offset, "IBBHWW")
                else:
                    name, value, size, info, _, section = self.read(offset, "IWWBBH")
                yield Symbol(self.text(self.sections[table.link].offset + name), info >> 4,
                             info & 15, section, value, size)

    def relocations(self) -> Iterator[Relocation]:
        listing = subprocess.check_output(
            ["llvm-readelf-22", "--elf-output-style=LLVM", "-r", self.path], text=True)
        table = ""
        for line in listing.splitlines():
            if heading := re.match(r" *Section \(\d+\) (\S+)", line):
                table = heading[1]
            elif row := RELOCATION_ROW.match(line):
                place = int(row[1], 16)
                is_rela = table.startswith(".rela")
                addend = int(row[4], 16) if is_rela else self.read(self.offset_of(place), "W")[0]
                yield Relocation(table, place, row[2], row[3], addend)
