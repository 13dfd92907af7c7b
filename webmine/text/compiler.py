"""The numba side of `jit`: imported when the first kernel is compiled."""

# mypy: disable-error-code="arg-type, call-arg, call-overload"
# numba's stubs know neither its `_nrt` option nor that an intrinsic is called without its first argument.

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic, overload, register_jitable

from webmine.text import jit

_INLINED = {"_nrt": False, "forceinline": True}
_BYTE_POINTER, _INT32, _INT64 = ir.IntType(8).as_pointer(), ir.IntType(32), ir.IntType(64)


def compile_kernel(function: Callable[..., Any], helpers: list[Callable[..., Any]]) -> Callable[..., Any]:
    for helper in helpers:
        register_jitable(**_INLINED)(helper)
    return njit(cache=True, nogil=True, _nrt=False)(function)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.gep(array.data, [context.cast(builder, arguments[1], signature.args[1], types.intp)])


@intrinsic
def _prefetch(typing: Any, array: Any, at: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [_BYTE_POINTER, _INT32, _INT32, _INT32])
        function = builder.module.declare_intrinsic("llvm.prefetch", [_BYTE_POINTER], kind)
        address = builder.bitcast(_address(context, builder, signature, arguments), _BYTE_POINTER)
        builder.call(function, [address, _INT32(0), _INT32(3), _INT32(1)])  # to read, to keep, data

    return types.void(array, at), generate


@intrinsic
def _load(typing: Any, data: Any, at: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = builder.bitcast(_address(context, builder, signature, arguments), _INT64.as_pointer())
        return builder.load(address, align=1)

    return types.int64(data, at), generate


@intrinsic
def _wrapping_product(typing: Any, number: Any, factor: Any) -> Any:
    return types.int64(types.int64, types.int64), lambda context, builder, signature, arguments: builder.mul(*arguments)


@overload(jit.times, jit_options=_INLINED, strict=False)
def _compiled_times(number: Any, factor: Any) -> Any:
    return lambda number, factor: _wrapping_product(number, factor) & jit.HASH_MASK


@overload(jit.prefetch, jit_options=_INLINED, strict=False)
def _compiled_prefetch(array: Any, at: Any) -> Any:
    return lambda array, at: _prefetch(array, at)


@overload(jit.read_bytes, jit_options=_INLINED, strict=False)
def _compiled_read_bytes(data: Any, at: Any, size: Any) -> Any:
    def read_bytes(data, at, size):  # type: ignore[no-untyped-def]
        if 0 <= at <= len(data) - 8:
            return _load(data, at) & (1 << 8 * size) - 1
        number = 0
        for place in range(min(size, len(data) - at) if at >= 0 else 0):
            number |= (data[at + place] & 255) << 8 * place
        return number

    return read_bytes
