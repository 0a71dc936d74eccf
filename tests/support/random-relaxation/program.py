"""Random RISC-V firmware in assembly, whose addresses lie at the edges of each short form."""

import random
from typing import NamedTuple

REGISTERS = ["a0", "a1", "a2", "a5", "t1", "s1", "sp"]
LOW_PARTS = ["lw a3, {}({})", "sb a3, {}({})", "addi a3, {1}, {0}"]
# The limits of x0, c.lui and jal.
EDGES = [0, 0x800, 0x1000, 0x1d800, 0x1e800, 0x1f800, 0x100000]


class Site(NamedTuple):
    """A sequence from `label` to `label`_end, whose accesses must reach `symbol` plus `addends`."""
    label: str
    symbol: str
    addends: list[int]
    is_thread_local: bool = False


class Program:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.bits = self.random.choice([32, 64])
        self.files: list[list[str]] = [[] for _ in range(self.random.randint(1, 3))]
        self.compresses = [self.chance(0.75) for _ in self.files]
        self.sites: list[Site] = []
        self.alignments: dict[str, int] = {}
        self.homes: dict[str, int] = {}  # The file of each local symbol.
        self.assignments: list[str] = []
        self.is_daring = self.chance(0.15)  # It has sequences that GNU ld may get wrong.
        self.functions = [self.name("f", n) for n in range(self.random.randint(6, 30))]
        self.variables = self.make_variables()
        self.style = self.random.choice(["regions", "regions", "segments", "paged"])
        has_tls = self.style != "segments" and self.chance(0.5)
        self.thread_locals = self.make_thread_locals() if has_tls else []
        self.has_got = self.chance(0.3)
        self.constants = [self.make_constant(n) for n in range(4)]
        for function in self.functions:
            self.make_function(function)
        self.script = self.make_script()
        self.options = [option for option, odds in [("--no-relax", 0.04), ("--gc-sections", 0.2)]
                        if self.chance(odds)]

    def chance(self, odds: float) -> bool:
        return self.random.random() < odds

    def near(self, value: int, spread: int = 40) -> int:
        return value + 2 * self.random.randint(-spread // 2, spread // 2)

    def name(self, stem: str, number: int) -> str:
        if self.chance(0.3):
            self.homes[f"{stem}{number}"] = self.random.randrange(len(self.files))
        return f"{stem}{number}"

    def open(self, name: str, section: str, alignment: int) -> int:
        """Starts a definition, and returns the number of its file."""
        number = self.homes.get(name, self.random.randrange(len(self.files)))
        self.files[number] += [f".section {section}", f".balign {alignment}", f"{name}:"]
        self.files[number] += [] if name in self.homes else [f".globl {name}"]
        # Without compressed code, only the section's own alignment gives four bytes.
        if alignment != 4 or self.compresses[number]:
            self.alignments[name] = alignment
        return number

    def make_variables(self) -> list[str]:
        """Clusters of them in .data, .sdata and .bss, such that gp's reach ends in two."""
        names: list[str] = []
        alignments = self.random.choice([[1, 2, 4], [4, 8], [1, 4, 4, 4, 4, 16, 64]])
        for stem, flags in [(".rodata", "a"), (".data", "aw"), (".sdata", "aw"), (".bss", "aw")]:
            for number in range(self.random.randint(2, 12)):
                name = self.name("v", len(names))
                size = self.random.choice([1, 4, 4, 8, 8, 12, 40])
                lines = self.files[self.open(name, f'{stem}.{number:02}, "{flags}"',
                                             self.random.choice(alignments))]
                lines += [f".skip {size}"] + [f".size {name}, {size}"] * self.chance(0.7)
                names.append(name)
        self.files[0] += ['.section .sdata.99, "awR"', f".skip {self.near(3930, 100)}",
                          '.section .srodata.cst8, "aM", @progbits, 8', ".balign 8",
                          ".globl merged", "merged: .quad 1"]
        self.files[-1] += [".comm common, 24, 4", '.section set, "aR"', ".word 1, 2"]
        self.assignments.append(f"alias = {self.pick(names, -1)};".replace("missing", "merged"))
        return [*names, "merged", "common", "alias"]

    def make_thread_locals(self) -> list[str]:
        names = [self.name("t", number) for number in range(6)]
        self.files[0] += ['.section .tdata.0, "awTR"', f".skip {self.near(2030, 20)}"]
        for name in names:
            self.files[self.open(name, '.tdata.1, "awT"', 4)] += [".word 1", f".size {name}, 4"]
        return names

    def make_constant(self, number: int) -> str:
        value = self.near(self.random.choice(EDGES), 8) * self.random.choice([1, 1, -1])
        self.assignments.append(f"c{number} = {value};")
        return f"c{number}"

    def pick(self, names: list[str], file: int) -> str:
        return self.random.choice([name for name in names if self.homes.get(name, file) == file]
                                  or ["missing"])

    def pick_data(self, file: int) -> str:
        return self.pick(self.random.choices(
            [self.variables, self.functions, self.constants,
             ["missing", "inside", "outside", "__start_set", "__stop_set"]],
            [12, 3, 1, 1])[0], file)

    def make_sequence(self, file: int, label: str) -> tuple[list[str], Site]:
        choice = self.random.choice
        kind = self.random.choices(["call", "lui", "auipc", "tls"],
                                   [5, 3, 3, bool(self.thread_locals)])[0]
        register, low = choice(REGISTERS), choice(LOW_PARTS)
        if kind == "call":
            symbol = self.pick(choice([self.functions] * 15 + [self.constants, ["missing"]]), file)
            call = choice(["call", "call", "tail", "call t0,"])
            if self.chance(0.003):
                addr = self.near(choice(EDGES)) % (1 << 24)
                return [f"{call} {addr}"], Site(label, "missing", [addr])
            return [f"{call} {symbol}"], Site(label, symbol, [0])
        symbol = self.pick(self.thread_locals, file) if kind == "tls" else "missing"
        if symbol != "missing":
            return [f"lui {register}, %tprel_hi({symbol})",
                    f"add {register}, {register}, tp, %tprel_add({symbol})",
                    low.format(f"%tprel_lo({symbol})", register)], Site(label, symbol, [0], True)
        symbol, addend = self.pick_data(file), choice([0, 0, 0, 0, 1, 4, 36, -4])
        addends = [addend] * choice([1, 1, 2])
        if kind == "auipc":
            lines = [f"1: auipc {register}, %pcrel_hi({symbol} + {addend})"]
            lines += [low.format("%pcrel_lo(1b)", register) for _ in addends]
        else:
            # A compiler shares an upper part among the bytes of an aligned variable.
            if self.is_daring and self.alignments.get(symbol, 1) >= 8 and addend == 0:
                addends.append(4)
            lines = [f"lui {register}, %hi({symbol} + {addend})"]
            lines += [low.format(f"%lo({symbol} + {each})", register) for each in addends]
        if self.is_daring and self.chance(0.005):
            lines[-1] = f".option push; .option norelax; {lines[-1]}; .option pop"
        return lines, Site(label, symbol, addends)

    def make_got_access(self, file: int) -> str:
        symbol = self.pick(self.thread_locals, file)
        if symbol != "missing" and self.chance(0.1):
            # GNU ld lets the two kinds of slot overlap, if a local symbol has both.
            model = self.random.choice(["ie", "gd"]) if symbol not in self.homes else \
                ["ie", "gd"][int(symbol[1:]) % 2]
            return f"la.tls.{model} a0, {symbol}"
        return f".option push; .option pic; la a0, {self.pick_data(file)}; .option pop"

    def make_function(self, name: str) -> None:
        stem = self.random.choice([".text"] * 5 + [".far", ".ram"])
        section = f'{stem}.{self.random.randrange(4)}, "ax"'
        if stem == ".text" and self.chance(0.03):  # Its author forgot some flags.
            section = self.random.choice(['.boot, "a"', ".reset"])
        alignments = [2] * 12 + [4, 4, 8, 16] if section.endswith('"ax"') else [2]
        file = self.open(name, section, self.random.choice(alignments))
        lines = self.files[file]
        for _ in range(self.random.randint(1, 30)):
            label = f"site{len(self.sites)}"
            sequence, site = self.make_sequence(file, label)
            if self.chance(0.03):
                sequence = [".option push; .option norelax", *sequence, ".option pop"]
            lines += [f"{label}:", *sequence, f"{label}_end:"]
            self.sites.append(site)
            if self.has_got and section != ".reset" and self.chance(0.1):
                lines.append(self.make_got_access(file))
            if self.chance(0.1):
                lines.append(f".fill {self.random.randint(1, 60)}, 4, 0x13")
        lines += ["ret", f".size {name}, . - {name}"]
        lines += [f".type {name}, @function"] * self.chance(0.8)

    def make_script(self) -> str:
        choice = self.random.choice
        flash = choice([0, 0x400, 0x1c000, 0x8000000, 0x20000000])
        ram = choice([0x1d000, 0x1d800, 0x1e800, 0x30000000]) + 0x10000 * (flash == 0x1c000)
        far = flash + 0x100000 + 64 * self.random.randint(-20, 40)
        style = self.style
        where = choice(["inside", "inside", "outside", "provided", "least", "none"])
        gp = "__global_pointer$ = . + 0x800"
        subalign = f"SUBALIGN({choice([2, 4, 16])})" * self.chance(0.1)

        def output(name: str, place: str = "", head: str = "", tail: str = "") -> str:
            address = {".text": flash, ".far": far}.get(name) if style == "segments" else None
            return (f"{name} {'' if address is None else hex(address)} : "
                    f"{subalign * (name == '.text')} {{ {head} *(SORT({name}.*)) {tail} }} "
                    + {"regions": place, "paged": "",
                       "segments": f":s{name[1:]}" * (address is not None)}[style])

        in_ram = "> ram AT> flash"
        return "\n".join([
            f"MEMORY {{ flash : o = {flash}, l = 64K  far : o = {far}, l = 64K "
            f"ram : o = {ram}, l = 64K }}" * (style == "regions"),
            "PHDRS { stext PT_LOAD; sfar PT_LOAD; }" * (style == "segments"),
            *self.assignments, "SECTIONS {",
            f". = {flash & -0x1000} + ALIGN({choice(['1', 'SIZEOF_HEADERS'])}, 0x400);"
            * (style == "paged"),
            output(".text", "> flash", "KEEP(*(.start .reset .boot))"),
            output(".rodata", "> flash"),
            *(line + " > flash" * (style == "regions")
              for line in ["set : { *(set) }", ".rela.dyn : { *(.rela.*) }"]),
            output(".far", "> far AT> flash"), output(".ram", in_ram),
            ". = DATA_SEGMENT_ALIGN(0x1000, 0x1000);" * (style == "paged"),
            output(".tdata", in_ram),
            output(".data", in_ram, tail="inside = .; *(.got .got.*)"), "outside = .;",
            f"{gp};" * (where == "outside"),
            output(".sdata", in_ram,
                   {"inside": f"{gp};", "provided": f"PROVIDE({gp});"}.get(where, "")
                   + " *(.srodata.*)", "*(SORT(.bss.*))" * self.chance(0.3)),
            output(".bss", "> ram", tail="*(COMMON)"),
            "__global_pointer$ = MIN(ADDR(.sdata) + 0x800, . - 0x7c0);" * (where == "least"),
            ". = DATA_SEGMENT_END(.);" * (style == "paged"), "}", ""])

    def source(self, number: int) -> str:
        start = ['.section .start, "ax"', ".globl _start", "_start:", "lla a0, alias",
                 *(f"call {name}" for name in self.functions[:6] if self.homes.get(name, 0) == 0)]
        return "\n".join([".weak missing", *start * (number == 0), *self.files[number], ""])
