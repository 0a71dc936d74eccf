"""totals.py READER MAP: prints the sizes that another project's parser finds in a map.

Only what is loaded counts, since the two linkers need not agree on debug information.
"""

import sys
from collections import Counter
from pathlib import Path

UNLOADED = (".debug", ".comment", ".stab", ".ARM.attributes", ".riscv.attributes")


def with_mapfile_parser(path):
    from mapfile_parser import MapFile
    for output in MapFile.newFromMapFile(Path(path)):
        if output.name.startswith(UNLOADED):
            continue
        yield output.name, output.size
        for section in output:
            yield f"{output.name} {section.filepath}", section.size
            for symbol in section:
                if not symbol.name.endswith(".thunk"):  # GNU ld does not name them.
                    yield f"{symbol.name} at {symbol.vram:#x}", symbol.size


def with_esp_idf_size(path):
    from esp_idf_size.mapfile import MapFile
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


def with_fpvgcc(path):
    from fpvgcc.fpv import process_map_file
    parsed = process_map_file(path).memory_map
    for name in parsed.used_objfiles:
        for region, size in zip(parsed.used_regions, parsed.get_objfile_fp(name)):
            yield f"{region} {name}", size


def main():
    totals = Counter()
    for name, size in globals()["with_" + sys.argv[1].replace("-", "_")](sys.argv[2]):
        totals[name] += size or 0
    for name, size in sorted(totals.items()):
        if size:
            print(size, name)


main()
