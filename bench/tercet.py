"""Just enough of a binding to time the C ABI. Sets of vectors are arrays with one vector a row."""

import ctypes
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from abi import CONSTANTS, Stream, call, samples

Array = NDArray[np.float64]
Rows = NDArray[Any] | Stream


class Handle:
    """Owns what `tercet_<maker>(*arguments, &out)` returns."""

    kind: ClassVar[str]

    def __init__(self, maker: str, *arguments: Any) -> None:
        self._as_parameter_ = ctypes.c_void_p()
        call(maker, *arguments, self._as_parameter_)

    def __del__(self) -> None:
        self.call("free")

    def call(self, name: str, *arguments: Any) -> Any:
        return call(f"{self.kind}_{name}", self, *arguments)

    def array(self, name: str, *shape: int) -> Array:
        out = np.empty(shape)
        self.call(name, out, out.size)
        return out

    @property
    def dim(self) -> int:
        return int(self.call("dim"))

    def real(self, name: str) -> float:
        """Any diagnostic that is a number or a flag."""
        value = ctypes.c_double()
        self.call("get_real", name, value)
        return value.value

    def text(self, name: str) -> str:
        value = ctypes.c_void_p()
        self.call("get_text", name, value)
        return ctypes.string_at(value).decode()

    def save(self) -> "Bytes":
        return Bytes(f"{self.kind}_save", self)

    @classmethod
    def load(cls, saved: "Bytes") -> Self:
        return cls(f"{cls.kind}_load", saved.call("data"), saved.call("size"))


class Bytes(Handle):
    kind = "bytes"


class Options(Handle):
    kind = "options"

    def __init__(self, start: "Mixture | None" = None, **settings: float | str) -> None:
        super().__init__("options_new")
        for name, value in settings.items():
            self.call("set_text" if isinstance(value, str) else "set_real", name, value)
        if start is not None:
            self.call("set_start_mixture", start)


class Tensor(Handle):
    kind = "tensor"

    @classmethod
    def from_dense(cls, entries: Array) -> Self:
        return cls("tensor_from_dense", np.ascontiguousarray(entries), len(entries))

    @classmethod
    def from_components(cls, components: Array) -> Self:
        rank, dim = components.shape
        return cls("tensor_from_components", np.ascontiguousarray(components), dim, rank)

    def dense(self) -> Array:
        return self.array("to_dense", self.dim, self.dim, self.dim)


class Decomposition(Handle):
    kind = "decomposition"

    @property
    def rank(self) -> int:
        return int(self.call("rank"))

    @property
    def components(self) -> Array:
        return self.array("components", self.rank, self.dim)


class Mixture(Handle):
    kind = "mixture"

    @classmethod
    def new(cls, weights: Array, means: Array, covariance: Array) -> Self:
        arrays = map(np.ascontiguousarray, (weights, means, covariance))
        return cls("mixture_new", *arrays, means.shape[1], len(means))

    @property
    def count(self) -> int:
        return int(self.call("count"))

    @property
    def weights(self) -> Array:
        return self.array("weights", self.count)

    @property
    def means(self) -> Array:
        return self.array("means", self.count, self.dim)

    @property
    def covariance(self) -> Array:
        return self.array("covariance", self.dim, self.dim)

    @property
    def weight_errors(self) -> Array:
        return self.array("weight_errors", self.count)

    @property
    def mean_errors(self) -> Array:
        return self.array("mean_errors", self.count, self.dim)

    @property
    def covariance_errors(self) -> Array:
        return self.array("covariance_errors", self.dim, self.dim)

    def with_errors(self, rows: Rows, **options: Any) -> "Mixture":
        return Mixture("mixture_estimate_errors", self, samples(rows), Options(**options))

    def reordered(self, reference: Array) -> "Mixture":
        count, dim = reference.shape
        return Mixture("mixture_reorder", self, np.ascontiguousarray(reference), dim, count)

    def labels(self, rows: NDArray[Any], **options: Any) -> NDArray[np.int32]:
        out = np.empty(len(rows), np.int32)
        self.call("labels", samples(rows), Options(**options), out, out.size)
        return out

    def posteriors(self, rows: NDArray[Any], **options: Any) -> Array:
        out, order = np.empty((len(rows), self.call("classes"))), CONSTANTS["ROW_MAJOR"]
        self.call("posteriors", samples(rows), Options(**options), order, out, out.size)
        return out

    def log_densities(self, rows: NDArray[Any], **options: Any) -> Array:
        out = np.empty(len(rows))
        self.call("log_densities", samples(rows), Options(**options), out, out.size)
        return out


def third_cumulant(rows: Rows, weights: Array | None = None, **options: Any) -> Tensor:
    return Tensor("third_cumulant", samples(rows, weights), Options(**options))


def decompose(tensor: Tensor, rank: int, **options: Any) -> Decomposition:
    return Decomposition("decompose", tensor, rank, Options(**options))


def deconvolve(rows: Rows, count: int, weights: Array | None = None, **options: Any) -> Mixture:
    return Mixture("deconvolve", samples(rows, weights), count, Options(**options))


def fit_gaussian(rows: Rows, count: int, weights: Array | None = None, **options: Any) -> Mixture:
    return Mixture("fit_gaussian", samples(rows, weights), count, Options(**options))
