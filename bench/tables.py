"""Fills in docs/benchmarks.md: tables.py SKALD MOLD WILD WORKLOADS_DIR [TABLE...]."""

import json
import re
import shlex
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import geometric_mean, median

from chart import bar_chart

BENCH = Path(__file__).parent
PAGE = BENCH.parent / "docs" / "benchmarks.md"
LARGE = ["clang", "clang-arm64", "libllvm", "gdb-debug"]
SPECIAL = ["vmlinux", "clang-script", "gdb-indexed"]
TARGETS = ["i386", "ppc32", "arm32", "riscv64", "s390x", "ppc64le", "loongarch64"]
FIELDS = {"wall_ms": "Wall time, ms", "cpu_ms": "CPU time, ms", "memory_mib": "Peak memory, MiB"}

# By workload, linker and field; None for a linker that failed.
Report = dict[str, dict[str, dict[str, float] | None]]
Rows = list[list[str]]

skald, mold, wild, work, *chosen = sys.argv[1:]
LINKERS = {"skald": [skald], "mold": [mold], "wild": [wild], "lld": ["ld.lld-22"]}


def prepare(names: Sequence[str]) -> list[str]:
    subprocess.run([BENCH / "make-workloads", work, *names], check=True)
    return [f"{work}/{name}" for name in names]


def race(names: Sequence[str], linkers: dict[str, list[str]], *options: str) -> Report:
    entrants = [f"--linker={name}={shlex.join(words)}" for name, words in linkers.items()]
    report: Report = json.loads(subprocess.check_output(
        [BENCH / "race", "--json", "--out", work, *entrants, *options, *prepare(names)]))
    return report


def figure(value: float) -> str:
    return f"{value:.{1 if value < 100 else 0}f}"


def markdown(rows: Rows) -> str:
    lines = ["| " + " | ".join(row) + " |\n" for row in rows]
    return lines[0] + "|---" + "|--:" * (len(rows[0]) - 1) + "|\n" + "".join(lines[1:])


def column(report: Report, linker: str, field: str) -> list[float | None]:
    return [cost[field] if (cost := results[linker]) else None for results in report.values()]


def comparison(report: Report, field: str = "wall_ms", has_mean: bool = False) -> Rows:
    first, *others = next(iter(report.values()))
    ours = [value for value in column(report, first, field) if value]
    columns = [[FIELDS[field], *report, "geometric mean"], [first, *map(figure, ours), ""]]
    for linker in others:
        pairs = list(zip(column(report, linker, field), ours))
        cells = [f"{figure(cost)} ({cost / own:.2f}×)" if cost else "fails" for cost, own in pairs]
        ratios = [cost / own for cost, own in pairs if cost]
        mean = f"**{geometric_mean(ratios):.2f}×**" if len(ratios) == len(pairs) else ""
        columns.append([linker, *cells, mean])
    return [list(row) for row in zip(*columns)][:None if has_mean else -1]


def large_links() -> str:
    report = race(LARGE, LINKERS)
    bars = {linker: column(report, linker, "wall_ms") for linker in LINKERS}
    PAGE.with_suffix(".svg").write_text(bar_chart("Link time, ms", LARGE, bars))
    return "\n".join(markdown(comparison(report, field, has_mean=True)) for field in FIELDS)


def touched_memory() -> str:
    report = race(LARGE, {"skald": [skald], "mold": [mold], "wild": [wild]}, "--touch=1536")
    return "\n".join(markdown(comparison(report, field, has_mean=True))
                     for field in ("wall_ms", "cpu_ms"))


def gnu_linkers() -> str:
    linkers = {"skald": [skald], "gold": ["ld.gold"], "GNU ld": ["ld.bfd"]}
    return markdown(comparison(race(["clang", "libllvm", "gdb-debug"], linkers, "--runs=1")))


def small_links() -> str:
    linkers = LINKERS | {"mold": [mold, "--no-fork"], "wild": [wild, "--no-fork"]}
    report = race(["hello", "cxx-static"], linkers, "--runs=51")
    return markdown(comparison(report, has_mean=True))


def special_links() -> str:
    return markdown(comparison(race(SPECIAL, LINKERS)))


def target_links() -> str:
    linkers = {name: words for name, words in LINKERS.items() if name != "wild"}
    return markdown(comparison(race([f"libs-{name}" for name in TARGETS], linkers, "--runs=51")))


def script_cost() -> str:
    script = f"{prepare(['clang-script'])[0]}/default.ld"
    linkers = {"skald": [skald], "skald, with the script": [skald, "-T", script]}
    return markdown(comparison(race(["clang"], linkers, "--runs=21")))


def separate_debug_file() -> str:
    linkers = {"skald": [skald], "with the option": [skald, "--separate-debug-file"]}
    report = race(["gdb-debug"], linkers, "--runs=21")
    return "\n".join(markdown(comparison(report, field)) for field in ("wall_ms", "cpu_ms"))


def conditions() -> str:
    one_thread = {name: [*words, "--threads=1"] for name, words in LINKERS.items()}
    reports = {
        "no old output": race(["clang"], LINKERS, "--fresh"),
        "output on tmpfs": race(["clang"], LINKERS, "--out=/dev/shm"),
        "inputs not cached": race(["clang"], LINKERS, "--cold"),
        "one thread": race(["clang"], one_thread),
    }
    return markdown(comparison({name: report["clang"] for name, report in reports.items()}))


def growth(*options: str) -> str:
    report = race(["gdb-debug", "gdb-debug-x10"], {"skald": [skald]}, *options)
    rows = [["skald", *report, "growth"]]
    for field, title in FIELDS.items():
        small, large = (value for value in column(report, "skald", field) if value)
        rows.append([title, figure(small), figure(large), f"{large / small:.1f}×"])
    return markdown(rows)


def touched_growth() -> str:
    return growth("--touch=6144")


def output_sizes() -> str:
    rows = [["Output, bytes", "skald", "lld", "skald / lld"]]
    output = Path(work, "output")
    for name, directory in zip(LARGE, prepare(LARGE)):
        sizes = []
        for linker in "skald", "lld":
            subprocess.run([*LINKERS[linker], f"@{directory}/args", "-o", output], check=True)
            sizes.append(output.stat().st_size)
        rows.append([name, *(f"{size:,}" for size in sizes), f"{sizes[0] / sizes[1]:.3f}"])
    output.unlink()
    return markdown(rows)


def critical_path() -> str:
    rows = [["Time, ms", "CPU", "serial", "longest tasks", "critical path / CPU"]]
    output = Path(work, "output")
    for name, directory in zip(LARGE, prepare(LARGE)):
        link = [skald, f"@{directory}/args", "-o", str(output), "--stats"]
        totals = [subprocess.check_output(link).split()[-4:] for _ in range(7)]
        cpu, _, serial, longest = (median(map(float, values)) for values in zip(*totals))
        rows.append([name, *map(figure, (cpu, serial, longest)), f"{(serial + longest) / cpu:.1%}"])
    output.unlink()
    return markdown(rows)


def relinks() -> str:
    rows = [["30 edits", "relink, ms", "full link, ms", "median", "all together", "first link",
             "output", "state"]]
    for name, *options in ["gdb-debug"], ["gdb-debug", "--held"], ["gdb-debug-x10"]:
        command = [str(BENCH / "relink"), "--json", *options, skald, *prepare([name])]
        summary = json.loads(subprocess.check_output(command))
        rows.append([" ".join([name, *options]),
                     *[figure(summary[field]) for field in ("relink_ms", "full_ms")],
                     *[f"**{summary[field]:.1f}×**" for field in ("median", "together")],
                     *[f"{summary[field]:.2f}" for field in ("first", "size", "state")]])
    return markdown(rows)


TABLES: list[Callable[[], str]] = [large_links, touched_memory, gnu_linkers, small_links,
                                   special_links, target_links, script_cost, conditions, growth,
                                   touched_growth, output_sizes, critical_path, relinks,
                                   separate_debug_file]


def main() -> None:
    makers = {make.__name__: make for make in TABLES}
    if unknown := set(chosen) - set(makers):
        sys.exit(f"no table is named {unknown.pop()}; choose from {', '.join(makers)}")
    for name in chosen or makers:
        table = makers[name]()
        marked = re.compile(f"(<!-- {name} -->\n).*?(<!-- end -->)", re.DOTALL)
        PAGE.write_text(marked.sub(lambda old: f"{old[1]}\n{table}\n{old[2]}", PAGE.read_text()))
        print(table)


if __name__ == "__main__":
    main()
