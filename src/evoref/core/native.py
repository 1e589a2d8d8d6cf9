"""The intrinsics that turn addresses into records, arrays and calls.

Nothing here is checked, and it uses private parts of Numba (tested with 0.68). Only `core` may
pass addresses; algorithms and problems see arrays.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import llvmlite.binding
import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.np.arrayobj import populate_array

intrinsic: Any = extending.intrinsic  # its stubs count the typing context as an argument
_helperlib = import_module("numba._helperlib")

VECTOR = types.float64[::1]
MATRIX = types.float64[:, ::1]
FORMULA = types.float64(VECTOR, VECTOR, VECTOR)
_DOUBLE = np.dtype(np.float64).num


def address_of(array: np.ndarray) -> int:
    return array.__array_interface__["data"][0]


def record_reader(record: Any) -> Any:
    """An intrinsic that gives the record of this type at an address."""

    def read(typing: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.inttoptr(args[0], context.get_value_type(record))

        return record(types.intp), generate

    return intrinsic(read)


@intrinsic
def array_at(typing: Any, address: Any, shape: Any, like: Any) -> Any:
    """The C-ordered array of this shape at an address, with elements of the type of `like`."""
    result = types.Array(types.unliteral(like), len(shape), "C")

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        element = context.get_data_type(result.dtype)
        sizes = cgutils.unpack_tuple(builder, args[1])
        strides = [context.get_constant(types.intp, context.get_abi_sizeof(element))]
        for size in reversed(sizes[1:]):
            strides.insert(0, builder.mul(strides[0], size))
        array = context.make_array(result)(context, builder)
        data = builder.inttoptr(args[0], element.as_pointer())
        populate_array(array, data, sizes, strides, itemsize=strides[-1], meminfo=None)
        return array._getvalue()

    return result(types.intp, types.UniTuple(types.intp, len(shape)), like), generate


def _bit_cast(source: Any, target: Any) -> Any:
    def cast(typing: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.bitcast(args[0], context.get_value_type(target))

        return target(source), generate

    return intrinsic(cast)


bits_of = _bit_cast(types.float64, types.int64)
float_of = _bit_cast(types.int64, types.float64)


@intrinsic
def call_formula(typing: Any, address: Any, z: Any, data: Any, constraints: Any) -> Any:
    """Call a compiled `FORMULA` by Numba's own convention, so that its exceptions propagate."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        convention, shape = context.call_conv, (FORMULA.return_type, FORMULA.args)
        function = builder.inttoptr(args[0], convention.get_function_type(*shape).as_pointer())
        status, value = convention.call_function(builder, function, *shape, args[1:])
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return value

    return types.float64(types.intp, *FORMULA.args), generate


@intrinsic
def call_python(typing: Any, function: Any, argument: Any) -> Any:
    """Call the Python object at an address, with one argument or, for 0, with none.

    It takes over the reference to the argument and gives a new one to the result. An exception
    leaves the compiled code as it is, type and traceback included.
    """

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        python = context.get_python_api(builder)
        callee, given = (builder.inttoptr(address, python.pyobj) for address in args)
        result = python.call_function_objargs(callee, [given])
        python.decref(given)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, result)):
            context.call_conv.return_exc(builder)
        return builder.ptrtoint(result, cgutils.intp_t)

    return types.intp(types.intp, types.intp), generate


@intrinsic
def new_ndarray(typing: Any, size: Any) -> Any:
    """A new reference to a NumPy vector of doubles, and the address of its unset elements."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        integer, pointer = ir.IntType(32), cgutils.voidptr_t
        shape = builder.bitcast(cgutils.alloca_once_value(builder, args[0]), pointer)
        given = [integer(1), shape, pointer(None), pointer(None), integer(_DOUBLE), integer(8)]
        create = ir.FunctionType(pointer, [value.type for value in given])
        function = cgutils.get_or_insert_function(builder.module, create, "numba_ndarray_new")
        array = builder.call(function, given)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, array)):
            context.call_conv.return_exc(builder)
        field = cgutils.pointer_add(  # `data` follows the object's header, in NumPy's stable ABI
            builder, array, object.__basicsize__, cgutils.intp_t.as_pointer()
        )
        pair = [builder.ptrtoint(array, cgutils.intp_t), builder.load(field)]
        return context.make_tuple(builder, signature.return_type, pair)

    return types.UniTuple(types.intp, 2)(types.intp), generate


@intrinsic
def is_float(typing: Any, address: Any) -> Any:
    """Whether the Python object at an address is a float; `numpy.float64` is one."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        python = context.get_python_api(builder)
        test = ir.FunctionType(ir.IntType(32), [python.pyobj] * 2)
        function = cgutils.get_or_insert_function(builder.module, test, "PyObject_IsInstance")
        value = builder.inttoptr(args[0], python.pyobj)
        answer = builder.call(function, [value, python.get_c_object("PyFloat_Type")])
        return builder.icmp_signed("==", answer, answer.type(1))

    return types.boolean(types.intp), generate


@intrinsic
def take_float(typing: Any, address: Any) -> Any:
    """The value of the Python float at an address, whose reference it gives up."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        python = context.get_python_api(builder)
        number = builder.inttoptr(args[0], python.pyobj)
        value = python.float_as_double(number)
        python.decref(number)
        return value

    return types.float64(types.intp), generate


def fortran(library: str, name: str) -> Any:
    """SciPy's BLAS or LAPACK routine as an intrinsic. It takes one tuple of the arguments.

    Numbers, and letters as `ord("N")`, are passed by reference. It returns the last integer,
    which is LAPACK's `info`.
    """
    symbol = f"evoref_{name}"
    llvmlite.binding.add_symbol(
        symbol, extending.get_cython_function_address(f"scipy.linalg.cython_{library}", name)
    )

    def routine(typing: Any, arguments: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            pointers, info = [], None
            for kind, value in zip(arguments, cgutils.unpack_tuple(builder, args[0]), strict=True):
                if isinstance(kind, types.Array):
                    pointer = context.make_array(kind)(context, builder, value).data
                elif isinstance(kind, types.Integer):
                    narrow = context.cast(builder, value, kind, types.int32)
                    pointer = info = cgutils.alloca_once_value(builder, narrow)
                else:
                    pointer = cgutils.alloca_once_value(builder, value)
                pointers.append(builder.bitcast(pointer, cgutils.voidptr_t))
            shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t] * len(pointers))
            builder.call(cgutils.get_or_insert_function(builder.module, shape, symbol), pointers)
            return builder.load(info)

        return types.int32(arguments), generate

    return intrinsic(routine)


@contextmanager
def numba_generators_seeded(seed: int) -> Iterator[None]:
    """Seed the `random` and `numpy.random` that a user's compiled code sees, then restore them."""
    generators = (_helperlib.rnd_get_py_state_ptr(), _helperlib.rnd_get_np_state_ptr())
    saved = [_helperlib.rnd_get_state(generator) for generator in generators]
    for generator in generators:
        _helperlib.rnd_seed(generator, seed)
    try:
        yield
    finally:
        for generator, state in zip(generators, saved, strict=True):
            _helperlib.rnd_set_state(generator, state)
