"""Small units, in C and assembly, for what one set of ordinary symbols cannot show.

Each family has names of its own, so a link can take any of the families.
"""

from dataclasses import dataclass
from random import Random

from unit_pool import DECLARATIONS, Code, Unit

VARIANTS = 3
VERSIONED = ["versioned_function0", "versioned_variable1", "versioned_function2",
             "versioned_variable3"]
VERSION_NODES = "V1 { }; V2 { } V1;\n"
RIVAL_COUNT = 4
# Name, flags and type.
SECTIONS = [(".text", "ax", "progbits"), (".rodata", "a", "progbits"), (".data", "aw", "progbits"),
            (".data.rel.ro", "aw", "progbits"), (".bss", "aw", "nobits"),
            ("odd_code", "ax", "progbits"), ("odd_constants", "a", "progbits"),
            ("odd_data", "aw", "progbits"), ("odd_zeros", "aw", "nobits")]
ALIGNMENTS = [1, 1, 1, 2, 4, 8, 32, 512]
HUGE_ALIGNMENTS = [0x2000, 0x10000, 0x40000, 0x200000]
NO_EXECUTABLE_STACK = '.section .note.GNU-stack, "", %progbits\n'


@dataclass(frozen=True)
class Extras:
    units: list[Unit]
    archives: dict[str, list[Unit]]


def c_unit(name: str, declarations: list[str], probes: list[str], code: Code = Code.PIC) -> Unit:
    reporter = ["__attribute__((destructor)) static void finish(void) {", *probes, "}"]
    source = "\n".join([DECLARATIONS, *declarations, *(reporter if probes else []), ""])
    return Unit(name, source, code, [code.flag, "-O1", "-fcommon"], ".c")


def assembly_unit(random: Random, name: str, lines: list[str]) -> Unit:
    return Unit(name, "\n".join([*lines, NO_EXECUTABLE_STACK]), Code.PIC, [], ".s",
                is_for_llvm=random.random() < 0.5)


def define_versions(name: str, forms: list[list[str]], mark: int, weak: str = "") -> Unit:
    """Gives each of VERSIONED the versions in its form. An empty one is the plain name."""
    lines = []
    for symbol, versions in zip(VERSIONED, forms):
        for version in versions:
            mark += 1
            own = f"{name}_{mark}" if version else symbol
            lines.append(f"{weak} int {own}(void) {{ return {mark}; }}" if "function" in symbol
                         else f"{weak} int {own} = {mark};")
            if version:
                lines.append(f'asm(".symver {own}, {symbol}{version}, remove");')
    return c_unit(name, lines, [])


def make_version_definer(random: Random, number: int) -> Unit:
    forms: list[list[str]] = [[], [""], ["@V1"], ["@@V1"], ["@@V2"],
                              ["@V1", "@@V2"], ["@V1", "@V2"]]
    return define_versions(f"definer{number}", [random.choice(forms) for _ in VERSIONED],
                           100 * (number + 1), random.choice(["", "", "__attribute__((weak))"]))


def make_version_user(random: Random, number: int) -> Unit:
    """The first is for programs, and needs copy relocations."""
    name, lines, probes = f"user{number}", [], []
    for symbol in VERSIONED:
        for version in random.sample(["", "V1", "V2"], random.randint(1, 2)):
            own = f"{symbol}_{version}" if version else symbol
            is_function = "function" in symbol
            lines.append(f"extern int {own}{'(void)' * is_function};")
            if version:
                lines.append(f'asm(".symver {own}, {symbol}@{version}");')
            probes.append(f'note(module, "{name}:{own}", 0, {own}{"()" * is_function});')
    return c_unit(name, lines, probes, Code.PIC if number else Code.PIE)


def make_commons(random: Random, number: int) -> Unit:
    """A unit fills all that it declared of a hidden symbol, which spoils the next if that is more
    than was allotted. An exported one may be interposed by a smaller, so only its size tells."""
    name, lines, fills, probes = f"commons{number}", [], [], []
    for index in random.sample(range(6), 4):
        symbol, is_hidden = f"uneven{index}", index < 4
        size, alignment = random.choice([1, 3, 8, 13, 100, 5000]), random.choice(ALIGNMENTS)
        hidden = ', visibility("hidden")' * is_hidden
        lines.append(f"char {symbol}[{size}] __attribute__((aligned({alignment}){hidden}));")
        used = size if is_hidden else 1
        fills.append(f"for (int i = 0; i < {used}; i++) {symbol}[i]++;")
        probes.append(f"""{{ char *volatile at = {symbol}; long sum = 0;
          for (int i = 0; i < {used}; i++) sum += at[i];
          note(module, "{name}:{symbol}", 0, sum);
          note(module, "{name}:{symbol}:excess", 0,
               (long)at % {alignment if is_hidden else 1}); }}""")
    start = ["__attribute__((constructor)) static void start(void) {", *fills, "}"]
    return c_unit(name, lines + start, probes)


def make_rival(random: Random, archive: int, index: int) -> Unit:
    """A member that defines one name, and may point to a later one."""
    symbol = f"rival{index}"
    successor = random.choice(["0", *(f"rival{later}" for later in range(index + 1, RIVAL_COUNT))])
    return assembly_unit(random, f"{symbol}of{archive}", [
        ".data", ".balign 8", f"{random.choice(['.globl', '.globl', '.weak'])} {symbol}",
        f".type {symbol}, %object", f"{symbol}: .dc.a {10 * index + archive + 1}, {successor}",
        f".size {symbol}, . - {symbol}"])


def make_rival_user(random: Random, number: int) -> Unit:
    name = f"chooser{number}"
    symbols = [f"rival{index}" for index in random.sample(range(RIVAL_COUNT), 2)]
    return c_unit(
        name, [f"extern struct rival {{ long mark; struct rival *next; }} {', '.join(symbols)};"],
        [f"""{{ long marks = 0;
           for (struct rival *at = &{symbol}; at; at = at->next) marks = marks * 100 + at->mark;
           note(module, "{name}:{symbol}", 0, marks); }}""" for symbol in symbols])


def make_pieces(random: Random, number: int, alignments: list[int], left_out: list[str]) -> Unit:
    """Sections of odd size, each with a row in the table that PIECE_READER goes through."""
    lines = []
    for index in range(8):
        section, flags, kind = random.choice(SECTIONS)
        section += f".piece{index}" * (section[0] == "." and random.random() < 0.7)
        size, alignment = random.choice([0, 1, 3, 7, 33, 4097]), random.choice(alignments)
        if "x" in flags and "odd-code" in left_out:
            size, alignment = size - size % 4, max(alignment, 4)
        mark = 10 * number + index + 1
        label = f"{random.choice(['.L', ''])}piece{mark}"
        lines += [f'.section {section}, "{flags}", %{kind}', f".balign {alignment}",
                  f"{label}: .fill {size}, 1, {mark * (kind == 'progbits')}",
                  '.section pieces, "aw", %progbits', ".balign 8",
                  f".dc.a {label}, {size}, {alignment}, {mark}"]
    # Nothing refers to these, so only a script keeps them.
    for priority in random.sample(range(10), 2):
        lines += [f'.section .kept.{priority}, "aw", %progbits',
                  f".balign {random.choice([1, 2, 4])}",
                  f".fill 3, 1, {10 * number + priority + 1}"]
    return assembly_unit(random, f"pieces{number}", lines)


# A loader may ignore a huge alignment, so addresses are taken as the linker gave them.
PIECE_READER = c_unit("piece_reader", ["""
    #pragma GCC visibility push(hidden)
    extern struct piece { unsigned char *at; unsigned long size, alignment, mark; }
        __start_pieces[], __stop_pieces[];
    extern const unsigned short __ehdr_start[];
    enum { E_TYPE = 8, ET_DYN = 3 };"""], ["""
    unsigned long bias = __ehdr_start[E_TYPE] == ET_DYN ? (unsigned long)__ehdr_start : 0;
    for (struct piece *piece = __start_pieces; piece != __stop_pieces; piece++) {
      char key[] = {'p', ':', '0' + piece->mark / 10, '0' + piece->mark % 10, 0};
      long sum = ((unsigned long)piece->at - bias) % piece->alignment ? -1000000 : 0;
      for (unsigned long i = 0; i < piece->size; i++) sum += piece->at[i];
      note(module, key, 0, sum);
    }"""])

KEPT_READER = c_unit("kept_reader", ["""
    extern __attribute__((visibility("hidden"))) unsigned char kept_start[], kept_end[];"""], ["""
    unsigned long hash = 0;
    for (unsigned char *at = kept_start; at != kept_end; at++) if (*at) hash = hash * 31 + *at;
    note(module, "kept:contents", 0, hash);"""])


def make_aligned_threads(random: Random) -> Unit:
    lines, probes = [], []
    for index in range(4):
        symbol, alignment = f"aligned_thread{index}", random.choice([*ALIGNMENTS, 0x1000, 0x4000])
        lines.append(f"""static __thread char {symbol}[{random.choice([1, 3, 33])}]
          __attribute__((aligned({alignment}))) = {{{random.choice([0, index + 1])}}};""")
        probes.append(f"""{{ char *volatile at = {symbol};
          note(module, "threads:{symbol}", 0, (unsigned long)at % {alignment} * 100 + *at); }}""")
    return c_unit("aligned_threads", lines, probes)


def make_extras(seed: int, left_out: list[str]) -> Extras:
    random = Random(f"extras {seed}")
    units = [define_versions("all_versions", [["@V1", "@@V2"]] * len(VERSIONED), 0), PIECE_READER,
             KEPT_READER, make_aligned_threads(random),
             make_pieces(random, VARIANTS, ALIGNMENTS + HUGE_ALIGNMENTS, left_out)]
    archives = {}
    for number in range(VARIANTS):
        # The first archive has every name.
        indices = random.sample(range(RIVAL_COUNT), RIVAL_COUNT - number)
        members = [make_rival(random, number, index) for index in indices]
        archives[f"rivals{number}.a"] = members
        units += [make_version_definer(random, number), make_version_user(random, number),
                  make_commons(random, number), make_rival_user(random, number), *members,
                  make_pieces(random, number, ALIGNMENTS, left_out)]
    return Extras(units, archives)
