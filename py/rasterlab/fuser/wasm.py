"""The WebAssembly binary format, as much of it as one SIMD function needs.

See https://webassembly.github.io/spec/core/binary/
"""

from collections.abc import Iterable, Sequence

TYPES = {"i32": b"\x7f", "i64": b"\x7e", "f32": b"\x7d", "f64": b"\x7c", "v128": b"\x7b"}
LOOP, IF, ELSE, END, SELECT = b"\x03\x40", b"\x04\x40", b"\x05", b"\x0b", b"\x1b"
REPEAT_IF = b"\x0d\0"  # br_if to the innermost loop

# fmt: off
_FLOAT_OPS = ["abs", "neg", "ceil", "floor", "trunc", "rint", "sqrt", "add", "sub", "mul", "div"]
_SCALAR_OPCODES = {
    "i32": {
        "load": 40, "store": 54, "const": 65, "eq": 70, "ne": 71, "lt": 72, "below": 73, "le": 76,
        "lowest_bit": 104, "add": 106, "sub": 107, "mul": 108, "div": 109, "and": 113, "or": 114,
        "xor": 115, "shl": 116, "shr": 117, "from_i64": 167, "view": 188,
    },
    "i64": {
        "load": 41, "store": 55, "const": 66, "eq": 81, "ne": 82, "lt": 83, "le": 87, "add": 124,
        "sub": 125, "mul": 126, "div": 127, "and": 131, "or": 132, "xor": 133, "shl": 134,
        "shr": 135, "from_i32": 172, "view": 189,
    },
    "f32": {
        "load": 42, "store": 56, "const": 67, "eq": 91, "ne": 92, "lt": 93, "le": 95,
        "from_i32": 178, "from_i64": 180, "from_f64": 182, "view": 190,
        **{name: 139 + n for n, name in enumerate(_FLOAT_OPS)},
    },
    "f64": {
        "load": 43, "store": 57, "const": 68, "eq": 97, "ne": 98, "lt": 99, "le": 101,
        "from_i32": 183, "from_i64": 185, "from_f32": 187, "view": 191,
        **{name: 153 + n for n, name in enumerate(_FLOAT_OPS)},
    },
}
_SATURATING_OPCODES = {"i32": {"from_f32": 0, "from_f64": 2}, "i64": {"from_f32": 4, "from_f64": 6}}
# For floats, min and max are pmin and pmax, which take one machine instruction and not eight.
_VECTOR_OPCODES = {
    "v128": {
        "load": 0, "store": 11, "const": 12, "shuffle": 13, "and": 78, "andnot": 79, "or": 80,
        "xor": 81, "bitselect": 82, "load32_lane": 86, "load64_lane": 87, "store32_lane": 90,
        "store64_lane": 91, "load32_zero": 92, "load64_zero": 93,
    },
    "i32x4": {
        "splat": 17, "extract": 27, "replace": 28, "eq": 55, "ne": 56, "lt": 57, "below": 58,
        "le": 61, "bitmask": 164, "shl": 171, "shr": 172, "add": 174, "sub": 177, "mul": 181,
        "min": 182, "max": 184, "from_f32": 248, "from_f64": 252,
    },
    "i64x2": {
        "splat": 18, "extract": 29, "replace": 30, "from_i32": 199, "shl": 203, "shr": 204,
        "add": 206, "sub": 209, "mul": 213, "eq": 214, "ne": 215, "lt": 216, "le": 218,
    },
    "f32x4": {
        "splat": 19, "extract": 31, "replace": 32, "eq": 65, "ne": 66, "lt": 67, "le": 69,
        "from_f64": 94, "ceil": 103, "floor": 104, "trunc": 105, "rint": 106, "abs": 224,
        "neg": 225, "sqrt": 227, "add": 228, "sub": 229, "mul": 230, "div": 231, "min": 234,
        "max": 235, "from_i32": 250,
    },
    "f64x2": {
        "splat": 20, "extract": 33, "replace": 34, "eq": 71, "ne": 72, "lt": 73, "le": 75,
        "from_f32": 95, "ceil": 116, "floor": 117, "trunc": 122, "rint": 148, "abs": 236,
        "neg": 237, "sqrt": 239, "add": 240, "sub": 241, "mul": 242, "div": 243, "min": 246,
        "max": 247, "from_i32": 254,
    },
}
# fmt: on


def unsigned(number: int) -> bytes:
    """LEB128: seven bits to a byte, with the top bit set on all but the last."""
    if number < 0x80:
        return bytes([number])
    return bytes([number & 0x7F | 0x80]) + unsigned(number >> 7)


def signed(number: int) -> bytes:
    if -0x40 <= number < 0x40:
        return bytes([number & 0x7F])
    return bytes([number & 0x7F | 0x80]) + signed(number >> 7)


CODES = {
    f"{shape}.{name}": prefix + unsigned(opcode) if prefix else bytes([opcode])
    for prefix, table in (
        (b"", _SCALAR_OPCODES),
        (b"\xfc", _SATURATING_OPCODES),
        (b"\xfd", _VECTOR_OPCODES),
    )
    for shape, opcodes in table.items()
    for name, opcode in opcodes.items()
}


def get(local: int) -> bytes:
    return b"\x20" + unsigned(local)


def as_set(local_get: bytes) -> bytes:
    """The instruction that sets the local variable which `local_get` reads."""
    return b"\x21" + local_get[1:]


def i32(number: int) -> bytes:
    return CODES["i32.const"] + signed((number + 2**31) % 2**32 - 2**31)


def access(name: str, offset: int = 0, lane: int | None = None) -> bytes:
    """A load or store at `offset` bytes past the address on the stack."""
    return CODES[name] + b"\0" + unsigned(offset) + bytes([] if lane is None else [lane])


def shuffle(*words: int) -> bytes:
    """Pick four 32-bit words from two vectors, whose words are numbered 0 to 7."""
    return CODES["v128.shuffle"] + bytes(4 * word + byte for word in words for byte in range(4))


def module(local_types: Sequence[str], body: bytes) -> bytes:
    """A module that imports `env.memory` and exports `run(i32, i32) -> i32`."""
    function = _vector(b"\1" + TYPES[local_type] for local_type in local_types) + body + END
    sections = {
        1: _vector([b"\x60" + _vector([TYPES["i32"]] * 2) + _vector([TYPES["i32"]])]),
        2: _vector([_sized(b"env") + _sized(b"memory") + b"\2\0\0"]),
        3: _vector([b"\0"]),
        7: _vector([_sized(b"run") + b"\0\0"]),
        10: _vector([_sized(function)]),
    }
    return b"\0asm\1\0\0\0" + b"".join(bytes([id_]) + _sized(s) for id_, s in sections.items())


def _sized(content: bytes) -> bytes:
    return unsigned(len(content)) + content


def _vector(items: Iterable[bytes]) -> bytes:
    listed = list(items)
    return unsigned(len(listed)) + b"".join(listed)
