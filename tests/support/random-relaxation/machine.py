"""Follows the few instructions that compute an address, in any form that a linker may give them."""

from typing import Iterator

GP, TP = 3, 4


def signed(value: int, bits: int) -> int:
    return (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def gather(code: int, top: int, order: list[int]) -> int:
    """An immediate whose bits, in that order, lie from bit `top` of the code downwards."""
    return signed(sum((code >> top - n & 1) << bit for n, bit in enumerate(order)), order[0] + 1)


def reached(code: bytes, addr: int, gp: int | None) -> Iterator[int | None]:
    """Each address that the code jumps to or accesses; None if its base register is unknown.

    The thread pointer counts as zero.
    """
    registers: dict[int, int | None] = {0: 0, GP: gp, TP: 0}
    while code:
        size = 4 if code[0] & 3 == 3 else 2
        word = int.from_bytes(code[:size], "little")
        opcode, result, base = word & 0x7f, word >> 7 & 31, registers.get(word >> 15 & 31)
        if size == 2 and word >> 13 in (1, 5):  # c.jal, c.j
            yield addr + gather(word, 12, [11, 4, 9, 8, 10, 6, 7, 3, 2, 1, 5])
        elif size == 2:  # c.lui, c.li
            registers[result] = signed((word >> 12 & 1) << 5 | word >> 2 & 31, 6) << 12
        elif opcode in (0x37, 0x17):  # lui, auipc
            registers[result] = signed(word & ~0xfff, 32) + (addr if opcode == 0x17 else 0)
        elif opcode == 0x6f:  # jal
            yield addr + gather(word, 31, [20, *range(10, 0, -1), 11, *range(19, 11, -1)])
        elif opcode == 0x33:  # add, of the thread pointer
            registers[result] = base
        else:
            low = word >> 25 << 5 | result if opcode == 0x23 else word >> 20
            yield None if base is None else base + signed(low, 12)
        code, addr = code[size:], addr + size
