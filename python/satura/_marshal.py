"""Turns Python's values into the C API's, and its results into bytes, warnings and exceptions."""

from __future__ import annotations

import ctypes
import itertools
import warnings
from collections.abc import Iterable
from typing import Union

from . import errors
from ._library import library

Module = Union[bytes, bytearray, memoryview]

_WORD = 4
_UNCHANGED = 1
_FAILURES: dict[int, type[Exception]] = {
    2: errors.InvalidInputError,
    3: MemoryError,
    4: errors.InternalError,
    5: errors.InvalidOptionsError,
}


def words(module: Module) -> ctypes.Array[ctypes.c_uint32]:
    """A copy, which is aligned, and which no other thread can change."""
    data = memoryview(module).tobytes()
    if len(data) % _WORD != 0:
        raise errors.InvalidInputError(f"the size, {len(data)} bytes, is not a whole number of words")
    return (ctypes.c_uint32 * (len(data) // _WORD)).from_buffer_copy(data)


def strings(texts: Iterable[str]) -> ctypes.Array[ctypes.c_char_p]:
    if isinstance(texts, (str, bytes)):
        raise TypeError(f"expected a list of strings, such as [{texts!r}]")
    encoded = [str.encode(text) for text in texts]
    for text in encoded:
        if b"\0" in text:
            raise errors.InvalidOptionsError(f"{text!r} holds a null character")
    return (ctypes.c_char_p * len(encoded))(*encoded)


def read(result: int | None, depth: int, unchanged: str = "left unchanged") -> bytes:
    """Warnings are blamed on the frame that lies `depth` above the caller."""
    status = library.satura_result_status(result)
    message = library.satura_result_message(result).decode(errors="replace")
    if status in _FAILURES:
        raise _FAILURES[status](message)
    for index in itertools.count():
        text = library.satura_result_warning(result, index)
        if text is None:
            break
        warnings.warn(text.decode(errors="replace"), errors.OptimizerWarning, stacklevel=depth + 2)
    if status == _UNCHANGED:
        warnings.warn(f"{unchanged}: {message}", errors.UnchangedWarning, stacklevel=depth + 2)
    size = _WORD * library.satura_result_word_count(result)
    return ctypes.string_at(library.satura_result_words(result), size)


def take(result: int | None) -> bytes:
    """Reads a result for a public function, and destroys it."""
    try:
        return read(result, depth=2)
    finally:
        library.satura_result_destroy(result)
