"""The C API of satura/satura.h. ctypes releases the GIL during each call."""

from __future__ import annotations

import ctypes
import sys
from ctypes import c_char_p, c_int, c_size_t, c_uint32, c_void_p
from pathlib import Path

_SUFFIX = {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so")
library = ctypes.CDLL(str(Path(__file__).with_name("libsatura" + _SUFFIX)))


class Stage(ctypes.Structure):
    _fields_ = (("words", c_void_p), ("word_count", c_size_t), ("name", c_char_p))


class Varying(ctypes.Structure):
    NUMBERS = (
        "writer",
        "reader",
        "location",
        "component",
        "component_count",
        "new_location",
        "new_component",
    )
    _fields_ = (("name", c_char_p), *((number, c_uint32) for number in NUMBERS), ("fate", c_int))


# The result's type, and then those of the arguments.
_SIGNATURES: dict[str, tuple[type | None, list[type]]] = {
    "satura_optimize": (c_void_p, [c_void_p, c_size_t, c_void_p, c_size_t]),
    "satura_result_status": (c_int, [c_void_p]),
    "satura_result_words": (c_void_p, [c_void_p]),
    "satura_result_word_count": (c_size_t, [c_void_p]),
    "satura_result_message": (c_char_p, [c_void_p]),
    "satura_result_warning": (c_char_p, [c_void_p, c_size_t]),
    "satura_result_destroy": (None, [c_void_p]),
    "satura_prepare": (c_void_p, [c_void_p, c_size_t, c_void_p, c_size_t]),
    "satura_prepared_result": (c_void_p, [c_void_p]),
    "satura_specialize_text": (c_void_p, [c_void_p, c_void_p, c_void_p, c_size_t]),
    "satura_prepared_destroy": (None, [c_void_p]),
    "satura_link": (c_void_p, [c_void_p, c_size_t, c_void_p, c_size_t]),
    "satura_linked_result": (c_void_p, [c_void_p]),
    "satura_linked_stage": (c_void_p, [c_void_p, c_size_t]),
    "satura_linked_varying": (ctypes.POINTER(Varying), [c_void_p, c_size_t]),
    "satura_linked_destroy": (None, [c_void_p]),
    "satura_version": (c_char_p, []),
}
for _name, (_result, _arguments) in _SIGNATURES.items():
    _function = getattr(library, _name)
    _function.restype, _function.argtypes = _result, _arguments
