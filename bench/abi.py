"""libtercet through ctypes, with the prototypes read from tercet.h so that they cannot drift."""

import ctypes
import os
import re
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
RELEASE = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release"
HEADER = re.sub(r"/\*.*?\*/", "", (ROOT / "include/tercet.h").read_text(), flags=re.S)
CONSTANTS = {name: int(value) for name, value in re.findall(r"#define TERCET_(\w+) (\d+)", HEADER)}

SCALARS = {
    "void": None,
    "double": ctypes.c_double,
    "int32_t": ctypes.c_int32,
    "int64_t": ctypes.c_int64,
    "tercet_status": ctypes.c_int32,
}
ELEMENTS = {"float64": "F64", "float32": "F32", "int16": "I16", "int32": "I32"}


class TercetError(Exception):
    """A call that returned a status other than TERCET_OK."""


class Samples(ctypes.Structure):
    _fields_ = [
        ("data", ctypes.c_void_p),
        ("weights", ctypes.c_void_p),
        *((name, ctypes.c_int64) for name in ("rows", "cols", "row_stride", "col_stride")),
        ("type", ctypes.c_int32),
        ("flags", ctypes.c_int32),
    ]


NextBlock = ctypes.CFUNCTYPE(
    ctypes.c_int32, ctypes.c_void_p, ctypes.c_int64, ctypes.POINTER(Samples)
)


class Stream(ctypes.Structure):
    """The rows of `blocks`. They are described beforehand, to keep Python's time out of a pass."""

    _fields_ = [("context", ctypes.c_void_p), ("next", NextBlock)]

    def __init__(self, blocks: list[NDArray[Any]]) -> None:
        views = [samples(block) for block in blocks]

        def supply(_: int, index: int, out: Any) -> int:
            if index == len(views):
                return CONSTANTS["STREAM_END"]
            out[0] = views[index]
            return CONSTANTS["STREAM_BLOCK"]

        super().__init__(None, NextBlock(supply))
        self.blocks, self.columns = blocks, blocks[0].shape[1]


def samples(rows: NDArray[Any] | Stream, weights: NDArray[np.float64] | None = None) -> Samples:
    """A view of `rows`, which the caller keeps alive."""
    if isinstance(rows, Stream):
        return Samples(ctypes.addressof(rows), cols=rows.columns, type=CONSTANTS["STREAM"])
    strides = (stride // rows.itemsize for stride in rows.strides)
    address = None if weights is None else weights.ctypes.data
    element = CONSTANTS[ELEMENTS[rows.dtype.name]]
    return Samples(rows.ctypes.data, address, *rows.shape, *strides, element)


@cache
def function(name: str) -> tuple[Any, bool]:
    """The typed function tercet_`name`, and whether it returns a status."""
    found = re.search(rf"(\w+)\s*(\*?)\s*tercet_{name}\(([^)]*)\)", HEADER)
    if found is None:
        raise LookupError(f"tercet.h does not declare tercet_{name}")
    result, pointer, parameters = found.groups()
    typed = getattr(ctypes.CDLL(str(RELEASE / "libtercet.so")), f"tercet_{name}")
    typed.restype = ctypes.c_void_p if pointer else SCALARS[result]
    typed.argtypes = [
        ctypes.c_void_p if "*" in parameter else SCALARS[parameter.split()[0]]
        for parameter in parameters.split(",")
        if parameter.strip() != "void"
    ]
    return typed, result == "tercet_status"


def call(name: str, *arguments: Any) -> Any:
    """Calls tercet_`name`. Arrays, structures and ctypes numbers are passed by address."""
    typed, has_status = function(name)
    result = typed(*map(_argument, arguments))
    if has_status and result != CONSTANTS["OK"]:
        raise TercetError(ctypes.string_at(call("last_error")).decode())
    return result


def _argument(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.ctypes.data
    if isinstance(value, ctypes.Structure | ctypes.c_void_p | ctypes.c_double | ctypes.c_int64):
        return ctypes.byref(value)
    return value.encode() if isinstance(value, str) else value
