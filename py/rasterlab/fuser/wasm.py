"""The WebAssembly binary format, as much of it as one SIMD function needs.

See https://webassembly.github.io/spec/core/binary/
"""

from collections.abc import Iterable, Sequence

I32, V128 = b"\x7f", b"\x7b"
NO_RESULT = b"\x40"
LOOP, IF, ELSE, END, SELECT = b"\x03", b"\x04", b"\x05", b"\x0b", b"\x1b"
REPEAT_IF = b"\x0d\0"  # br_if to the innermost loop
I32_EQZ, I32_LT_S, I32_LT_U, I32_CTZ = b"\x45", b"\x48", b"\x49", b"\x68"
I32_ADD, I32_SUB, I32_MUL, I32_AND, I32_OR = b"\x6a", b"\x6b", b"\x6c", b"\x71", b"\x72"
_LOCAL_GET, _LOCAL_SET, _I32_LOAD, _I32_STORE, _I32_CONST = (
    b"\x20",
    b"\x21",
    b"\x28",
    b"\x36",
    b"\x41",
)

# fmt: off
_SIMD_OPCODES = {
    "v128": {
        "load": 0, "load32_splat": 9, "load64_splat": 10, "store": 11, "const": 12, "shuffle": 13,
        "not": 77, "and": 78, "or": 80, "xor": 81, "bitselect": 82, "any_true": 83,
        "load32_lane": 86, "load64_lane": 87, "store32_lane": 90, "store64_lane": 91,
        "load32_zero": 92, "load64_zero": 93,
    },
    "i32x4": {
        "splat": 17, "extract_lane": 27, "eq": 55, "ne": 56, "lt": 57, "lt_u": 58, "gt": 59,
        "le": 61, "ge": 63, "abs": 160, "neg": 161, "bitmask": 164, "shl": 171, "shr": 172,
        "add": 174, "sub": 177, "mul": 181, "min": 182, "max": 184, "from_f32x4": 248,
        "from_f64x2": 252,
    },
    "i64x2": {
        "abs": 192, "neg": 193, "from_i32x4": 199, "shl": 203, "shr": 204, "add": 206, "sub": 209,
        "mul": 213, "eq": 214, "ne": 215, "lt": 216, "gt": 217, "le": 218, "ge": 219,
    },
    "f32x4": {
        "eq": 65, "ne": 66, "lt": 67, "gt": 68, "le": 69, "ge": 70, "from_f64x2": 94, "ceil": 103,
        "floor": 104, "trunc": 105, "nearest": 106, "abs": 224, "neg": 225, "sqrt": 227,
        "add": 228, "sub": 229, "mul": 230, "div": 231, "min": 232, "max": 233, "pmin": 234,
        "pmax": 235, "from_i32x4": 250,
    },
    "f64x2": {
        "eq": 71, "ne": 72, "lt": 73, "gt": 74, "le": 75, "ge": 76, "from_f32x4": 95, "ceil": 116,
        "floor": 117, "trunc": 122, "nearest": 148, "abs": 236, "neg": 237, "sqrt": 239,
        "add": 240, "sub": 241, "mul": 242, "div": 243, "min": 244, "max": 245, "pmin": 246,
        "pmax": 247, "from_i32x4": 254,
    },
}
# fmt: on


def unsigned(number: int) -> bytes:
    """LEB128: seven bits to a byte, with the top bit set on all but the last."""
    if number < 0x80:
        return bytes([number])
    return bytes([number & 0x7F | 0x80]) + unsigned(number >> 7)


def _signed(number: int) -> bytes:
    if -0x40 <= number < 0x40:
        return bytes([number & 0x7F])
    return bytes([number & 0x7F | 0x80]) + _signed(number >> 7)


SIMD = {
    f"{shape}.{name}": b"\xfd" + unsigned(opcode)
    for shape, opcodes in _SIMD_OPCODES.items()
    for name, opcode in opcodes.items()
}
VECTOR_LOADS = tuple(code for name, code in SIMD.items() if "load" in name)
VECTOR_STORES = tuple(code for name, code in SIMD.items() if "store" in name)


def get(local: int) -> bytes:
    return _LOCAL_GET + unsigned(local)


def set_(local: int) -> bytes:
    return _LOCAL_SET + unsigned(local)


def i32(number: int) -> bytes:
    return _I32_CONST + _signed(number)


def load(type_: bytes | None, offset: int) -> bytes:
    return _I32_LOAD + b"\0" + unsigned(offset) if type_ == I32 else access("load", offset)


def store(type_: bytes | None, offset: int) -> bytes:
    return _I32_STORE + b"\0" + unsigned(offset) if type_ == I32 else access("store", offset)


def access(name: str, offset: int = 0, lane: int | None = None) -> bytes:
    """A vector load or store at `offset` bytes past the address on the stack."""
    return SIMD[f"v128.{name}"] + b"\0" + unsigned(offset) + bytes([] if lane is None else [lane])


def extract(lane: int) -> bytes:
    return SIMD["i32x4.extract_lane"] + bytes([lane])


def shuffle(*words: int) -> bytes:
    """Pick four 32-bit words from two vectors, whose words are numbered 0 to 7."""
    return SIMD["v128.shuffle"] + bytes(4 * word + byte for word in words for byte in range(4))


def module(local_types: Sequence[bytes], body: bytes) -> bytes:
    """A module that imports `env.memory` and exports `run(address: i32)`."""
    function = _vector(b"\1" + local_type for local_type in local_types) + body + END
    sections = {
        # Emscripten's loader takes only modules that begin by saying that they need no memory.
        0: _sized(b"dylink.0") + b"\1" + _sized(bytes(4)),
        1: _vector([b"\x60" + _vector([I32]) + _vector([])]),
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
