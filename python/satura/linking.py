"""Optimizes the stages of one graphics pipeline together."""

from __future__ import annotations

import ctypes
import enum
from collections.abc import Iterable
from typing import NamedTuple

from . import _marshal
from ._library import Stage, Varying, library


class Fate(enum.Enum):
    KEPT = 0
    UNUSED = 1
    CONSTANT = 2
    REPEATED = 3


class VaryingChange(NamedTuple):
    """Neighbouring components of one output. The stages go by their positions among the arguments."""

    name: str
    writer: int
    reader: int
    location: int
    component: int
    component_count: int
    new_location: int
    new_component: int
    fate: Fate


class Linked(NamedTuple):
    modules: list[bytes]
    varyings: list[VaryingChange]


def _change(varying: Varying) -> VaryingChange:
    numbers = {number: getattr(varying, number) for number in Varying.NUMBERS}
    return VaryingChange(name=varying.name.decode(errors="replace"), fate=Fate(varying.fate), **numbers)


def link(modules: Iterable[_marshal.Module], flags: Iterable[str] = ("-O",)) -> Linked:
    """Takes the stages in any order, and keeps that order. They then work only with each other."""
    words, texts = [_marshal.words(module) for module in modules], _marshal.strings(flags)
    stages = (Stage * len(words))(*(Stage(ctypes.addressof(each), len(each), None) for each in words))
    handle = library.satura_link(stages, len(stages), texts, len(texts))
    try:
        _marshal.read(
            library.satura_linked_result(handle), depth=1, unchanged="each stage is optimized alone"
        )
        linked = Linked([], [])
        for index in range(len(stages)):
            linked.modules.append(_marshal.read(library.satura_linked_stage(handle, index), depth=1))
        while varying := library.satura_linked_varying(handle, len(linked.varyings)):
            linked.varyings.append(_change(varying.contents))
        return linked
    finally:
        library.satura_linked_destroy(handle)
