"""An optimizer for SPIR-V shaders. Every call releases the GIL, and is safe on parallel threads."""

from __future__ import annotations

import ctypes
import weakref
from collections.abc import Iterable, Mapping
from typing import NoReturn

from . import _marshal
from ._library import library
from ._marshal import Module
from .errors import (
    Error,
    InternalError,
    InvalidInputError,
    InvalidOptionsError,
    OptimizerWarning,
    UnchangedWarning,
)
from .linking import Fate, Linked, VaryingChange, link

__all__ = [
    "Error",
    "Fate",
    "InternalError",
    "InvalidInputError",
    "InvalidOptionsError",
    "Linked",
    "OptimizerWarning",
    "PreparedModule",
    "UnchangedWarning",
    "VaryingChange",
    "link",
    "optimize",
]
__version__: str = library.satura_version().decode()


def optimize(module: Module, flags: Iterable[str] = ("-O",)) -> bytes:
    """The flags are those of satura-opt, except those that name files or print."""
    words, texts = _marshal.words(module), _marshal.strings(flags)
    return _marshal.take(library.satura_optimize(words, len(words), texts, len(texts)))


class PreparedModule:
    """A module that is optimized once, and then specialized many times.

    `module` holds it before any constant has a value.
    """

    def __init__(self, module: Module, flags: Iterable[str] = ("-O",)) -> None:
        words, texts = _marshal.words(module), _marshal.strings(flags)
        self._handle = library.satura_prepare(words, len(words), texts, len(texts))
        finalizer = weakref.finalize(self, library.satura_prepared_destroy, self._handle)
        finalizer.atexit = False  # type: ignore[misc]  # The stubs take this property for a slot.
        self.module = _marshal.read(library.satura_prepared_result(self._handle), depth=1)

    def specialize(self, values: Mapping[int, bool | int | float]) -> bytes:
        """The constants with these SpecIds become plain ones. The others stay as they are."""
        for constant in values:
            if not 0 <= constant < 1 << 32:
                raise InvalidOptionsError(f"{constant} is not the id of a specialization constant")
        ids = (ctypes.c_uint32 * len(values))(*values)
        texts = _marshal.strings(str(value).lower() for value in values.values())
        return _marshal.take(library.satura_specialize_text(self._handle, ids, texts, len(ids)))

    def __reduce__(self) -> NoReturn:
        raise TypeError("a PreparedModule cannot be copied or pickled: prepare its `module` again")
