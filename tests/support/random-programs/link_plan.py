"""Random ways to link a pool's units into a program and up to two libraries."""

from dataclasses import dataclass, field
from random import Random

from unit_pool import Code, Kind, Pool, Scope

LEAST_CODE = {"-shared": Code.PIC, "-pie": Code.PIE, "-static-pie": Code.PIE}
LARGE_PAGE = "-zmax-page-size=0x20000"
# These must not change what a program prints, so only skald gets them.
NEUTRAL_OPTIONS = [
    ["--icf=all", "--icf=safe"], ["-O0", "-O2"], ["--no-relax"], ["-znow"], ["-znorelro"],
    ["-zseparate-code", "-znoseparate-code", "-zseparate-loadable-segments", "--no-rosegment"],
    ["--hash-style=sysv", "--hash-style=both"], ["-s", "-S", "-x", "--emit-relocs"],
    ["--compress-debug-sections=zlib", "--compress-debug-sections=zstd"], ["--gdb-index"],
    ["--sort-common"], ["--sort-section=alignment", "--sort-section=name"],
    ["--apply-dynamic-relocs"], [LARGE_PAGE], ["--threads=3"], ["--shuffle-tasks=1"],
]
# Beyond the reach of every target's branches, from a base of zero and from that of a fixed program.
FAR_ADDRESS, FAR_FIXED_ADDRESS = 0x9000000, 0x1a000000


@dataclass
class Link:
    output: str
    mode: str  # The compiler driver's option, or -r.
    arguments: list[str]
    neutral_options: list[str] = field(default_factory=list)
    has_gnu_script: bool = False  # skald is given the script that is built into GNU ld.


@dataclass
class Plan:
    links: list[Link] = field(default_factory=list)  # The last makes the program.
    files: dict[str, str] = field(default_factory=dict)


class Planner:
    def __init__(self, seed: int, pool: Pool, capabilities: list[str]) -> None:
        self.random = Random(f"plan {seed}")
        self.pool = pool
        self.capabilities = capabilities
        self.plan = Plan()

    def maybe(self, chance: float, *words: str) -> list[str]:
        return list(words) if self.random.random() < chance else []

    def some_names(self, *scopes: Scope) -> list[str]:
        names = [symbol.name for symbol in self.pool.symbols if symbol.scope in scopes]
        return self.random.sample(names, min(len(names), self.random.randint(1, 8)))

    def choose_inputs(self, module: str, code: Code) -> list[str]:
        random = self.random
        units = [unit for unit in self.pool.units if unit.code >= code]
        archives = [name for name, members in self.pool.archives.items()
                    if all(member in units for member in members)]
        archives = random.sample(archives, random.randint(0, 2))
        inputs = [f"../{name}" for name in archives]
        if archives and random.random() < 0.15:
            inputs[:1] = ["--whole-archive", inputs[0], "--no-whole-archive"]
            units = [unit for unit in units if unit not in self.pool.archives[archives[0]]]
        chosen = random.sample(units, random.randint(1, min(4, len(units))))
        objects = [f"../{unit.name}.o" for unit in chosen]
        if random.random() < 0.2:
            count = random.randint(1, len(objects))
            self.plan.links.append(Link(f"{module}-part.o", "-r", objects[:count]))
            objects[:count] = [f"{module}-part.o"]
        return [f"../{module}.o", *objects, *inputs, "../private.a"]

    def choose_export_options(self, module: str) -> list[str]:
        # The peers let another module interpose an unlisted thread-local variable, and lld then
        # uses the offset from the wrong one.
        threads = [symbol.name for symbol in self.pool.symbols if symbol.kind is Kind.THREAD]
        listed = "".join(f"{name}; " for name in self.some_names(*Scope) + threads)
        hidden = "".join(f"{name}; " for name in self.some_names(Scope.PRIVATE))
        version = self.random.choice(["", module.upper()])
        self.plan.files[f"{module}.list"] = f"{{ {listed}}};\n"
        self.plan.files[f"{module}.map"] = f"{version} {{ global: *; local: unused; {hidden}}};\n"
        bindings = ["-Bsymbolic", "-Bsymbolic-functions"] if module != "program" else ["-E"]
        binding = self.maybe(0.35, self.random.choice([*bindings, f"--dynamic-list={module}.list"]))
        script = self.maybe(0.3, f"--version-script={module}.map")
        # Rare and alone, since GNU ld also hides a name whose definition in the archive has lost.
        exclusion = self.maybe(0.03, "--exclude-libs=private.a")
        return script + (binding or exclusion)

    def choose_neutral_options(self, mode: str, code: Code) -> list[str]:
        options = [self.random.choice(forms) for forms in NEUTRAL_OPTIONS if self.maybe(0.25, "")]
        if mode == "-static-pie" and "--no-relax" in options:
            options.remove("--no-relax")  # The start file uses the GOT before it is relocated.
        if "glibc" in self.capabilities:
            options += self.maybe(0.3, "-zpack-relative-relocs")
        far = FAR_FIXED_ADDRESS if code is Code.FIXED else FAR_ADDRESS
        return options + self.maybe(0.15, f"--section-start=far={far:#x}")

    def add_link(self, module: str, mode: str, libraries: list[str]) -> None:
        is_static = mode.startswith("-static")
        code = LEAST_CODE.get(mode, Code.FIXED)
        options = [*self.maybe(0.4, "--gc-sections"),
                   *self.maybe(0.2, *(f"-u{name}" for name in self.some_names(Scope.PRIVATE))),
                   *([] if is_static else self.choose_export_options(module))]
        inputs = ["--start-group", *self.choose_inputs(module, code), "--end-group"]
        if self.random.random() < 0.1:
            inputs = ["--no-as-needed", *libraries, *inputs]
        else:
            inputs += [self.random.choice(["--as-needed"] + ["--no-as-needed"] * 3), *libraries]
        if mode == "-shared":
            options.append(f"-soname={module}.so")
        if is_static:
            inputs.append("../shared.o")
        elif mode != "-shared" or self.random.random() < 0.5:
            inputs += ["--no-as-needed", "base.so"]
        neutral = self.choose_neutral_options(mode, code)
        # The base address in that script may be less than a large page.
        may_have_script = "gcc" in self.capabilities and LARGE_PAGE not in neutral
        self.plan.links.append(Link(f"{module}.so" if mode == "-shared" else module, mode,
                                    options + inputs, neutral,
                                    has_gnu_script=may_have_script and self.random.random() < 0.2))


def make_plan(seed: int, pool: Pool, capabilities: list[str]) -> Plan:
    planner = Planner(seed, pool, capabilities)
    random = planner.random
    # Static links are the dearest, and leave the linker the fewest choices.
    modes = ["-pie", "-no-pie"] * 9 + ["-static"] + ["-static-pie"] * ("static-pie" in capabilities)
    mode = random.choice(modes)
    libraries: list[str] = []
    for module in ["first", "second"][:0 if mode.startswith("-static") else random.randint(0, 2)]:
        planner.add_link(module, "-shared", planner.maybe(0.5, *libraries))
        libraries.insert(random.randint(0, len(libraries)), f"{module}.so")
    planner.add_link("program", mode, libraries)
    return planner.plan
