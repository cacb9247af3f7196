"""Load an x86-64 object file on Linux, which spares a warm start the import of LLVM.

The file is mapped whole, so all that is left to do is to tell the code where its constants are.
See https://refspecs.linuxfoundation.org/elf/gabi4+/contents.html
"""

import ctypes
import mmap
import struct

_SECTION = struct.Struct("<4xI16xQQII16x")
"""Type, offset, size, link and info."""
_SYMBOL = struct.Struct("<4xBxHQ8x")
"""Kind, section and offset in that."""
_RELOCATION = struct.Struct("<QIIq")
"""Place, kind, symbol and addend."""
_SYMBOLS, _RELOCATIONS, _GLOBAL_FUNCTION, _RELATIVE_32 = 2, 4, 0x12, 2


def load(code: bytes) -> tuple[int, mmap.mmap]:
    """The address of the file's one function, and the memory that holds it."""
    first, count = struct.unpack_from("<40xQ12xH", code)
    sections = list(_SECTION.iter_unpack(code[first : first + count * _SECTION.size]))

    def entries(section_type: int, form: struct.Struct) -> list[tuple[int, ...]]:
        return [
            (*entry, info)
            for kind, start, size, _, info in sections
            if kind == section_type
            for entry in form.iter_unpack(code[start : start + size])
        ]

    def place_of(section: int, offset: int) -> int:
        return int(sections[section][1] + offset)

    memory = mmap.mmap(-1, len(code), mmap.MAP_PRIVATE)
    memory.write(code)
    symbols = entries(_SYMBOLS, _SYMBOL)
    for offset, kind, symbol, addend, section in entries(_RELOCATIONS, _RELOCATION):
        if kind != _RELATIVE_32 or not symbols[symbol][1]:
            raise OSError("the compiled code needs a library function")
        place = place_of(section, offset)
        struct.pack_into("<i", memory, place, place_of(*symbols[symbol][1:3]) + addend - place)

    start = ctypes.addressof(ctypes.c_char.from_buffer(memory))
    protect, allowed = ctypes.CDLL(None).mprotect, mmap.PROT_READ | mmap.PROT_EXEC
    if protect(ctypes.c_void_p(start), ctypes.c_size_t(len(code)), allowed):
        raise OSError("this system does not let compiled code run")
    (function,) = (symbol for symbol in symbols if symbol[0] == _GLOBAL_FUNCTION)
    return start + place_of(*function[1:3]), memory
