"""totals.py READER MAP: prints the sizes that another project's parser finds in a map.

Only what is loaded counts, since the two linkers need not agree on debug information.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

Sizes = Iterator[tuple[str, int]]
UNLOADED = (".debug", ".comment", ".stab", ".ARM.attributes", ".riscv.attributes")


def with_mapfile_parser(path: str) -> Sizes:
    from mapfile_parser import MapFile  # type: ignore[import]
    for output in MapFile.newFromMapFile(Path(path)):
        if output.name.startswith(UNLOADED):
            continue
        yield output.name, output.size
        for section in output:
            yield f"{output.name} {section.filepath}", section.size
            for symbol in section:
                if not symbol.name.endswith(".thunk"):  # GNU ld does not name them.
                    yield f"{symbol.name} at {symbol.vram:#x}", symbol.size


def with_esp_idf_size(path: str) -> Sizes:
    from esp_idf_size.mapfile import MapFile  # type: ignore[import]
    parsed = MapFile(path)
    for region in parsed.memory_regions:
        yield f"{region['name']} at {region['origin']:#x}", region["length"]
    for output in parsed.sections:
        if output["name"].startswith(UNLOADED):
            continue
        yield output["name"], output["size"]
        for section in output["input_sections"]:
            owner = f"{output['name']} {section['archive']} {section['object_file']}"
            yield owner, section["size"] + section["fill"]


def with_fpvgcc(path: str) -> Sizes:
    from fpvgcc.fpv import process_map_file  # type: ignore[import]
    parsed = process_map_file(path).memory_map
    for name in parsed.used_objfiles:
        for region, size in zip(parsed.used_regions, parsed.get_objfile_fp(name)):
            yield f"{region} {name}", size


def main() -> None:
    totals: Counter[str] = Counter()
    for name, size in globals()["with_" + sys.argv[1].replace("-", "_")](sys.argv[2]):
        totals[name] += size or 0
    for name, size in sorted(totals.items()):
        if size:
            print(size, name)


main()
