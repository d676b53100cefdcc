"""A kernel as plain Python, which gives the compiled answer to the last bit.

Python and numba disagree on a few operations, and a game would soon magnify one bit. So a kernel's
source is run with those replaced. `tests/test_plain.py` compares the two, call by call.
"""

import ast
import copy
import gc
import math
import threading
from collections.abc import Callable
from functools import cache
from types import CodeType, FunctionType, SimpleNamespace
from typing import Any

import numpy as np

Function = Callable[..., Any]

SOURCES: dict[str, bytes] = {}  # by file name, as imported: an upgrade may since have replaced it
_parsing = threading.Lock()
_ZERO = np.int64(0)  # adding it is the quickest way to make an int64
_NOT_WHOLE = np.int64(np.iinfo(np.int64).min)  # what the processor makes of nan as an integer


def run(function: Function, *arguments: Any) -> Any:
    """Integers wrap at 64 bits, and the answer is in Python's own numbers."""
    with np.errstate(all="ignore"):
        answer = _twin(function)(*(np.int64(a) if type(a) is int else a for a in arguments))
    return _in_python(answer)


def _in_python(answer: Any) -> Any:
    if type(answer) is tuple:
        return tuple(map(_in_python, answer))
    if isinstance(answer, tuple):
        return type(answer)(*map(_in_python, answer))
    return answer.item() if isinstance(answer, np.number | np.bool_) else answer


@cache
def _twin(function: Function) -> Function:
    """The function with its operators replaced, among the twins of the kernels that it calls."""
    file = function.__code__.co_filename
    definition = _Operators().visit(_parse(_definitions(file)[function.__name__]))
    module = compile(definition, file, "exec")
    code = next(
        each
        for each in module.co_consts
        if isinstance(each, CodeType) and each.co_name == function.__name__
    )
    names = function.__globals__ | _STAND_INS
    for name in {node.id for node in ast.walk(definition) if isinstance(node, ast.Name)}:
        if callee := getattr(names.get(name), "py_func", None):
            names[name] = _twin(callee)
    return FunctionType(code, names, argdefs=function.__defaults__)


@cache
def _definitions(file: str) -> dict[str, bytes]:
    """Each function's source, on its own lines for the sake of tracebacks."""
    lines = SOURCES[file].splitlines(keepends=True)
    return {
        each.name: b"".join([b"\n" * (each.lineno - 1), *lines[each.lineno - 1 : each.end_lineno]])
        for each in _parse(SOURCES[file]).body
        if isinstance(each, ast.FunctionDef)
    }


def _parse(source: bytes) -> ast.Module:
    """Python 3.11 fails if a collection lets another thread parse meanwhile (its issue 106905)."""
    with _parsing:
        collecting = gc.isenabled()
        gc.disable()
        try:
            return ast.parse(source)
        finally:
            if collecting:
                gc.enable()


class _Operators(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if not isinstance(node.op, ast.Div | ast.Pow):
            return node
        name = ast.copy_location(ast.Name(f"_{type(node.op).__name__}", ast.Load()), node)
        return ast.copy_location(ast.Call(name, [node.left, node.right], []), node)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        if not isinstance(node.op, ast.Div | ast.Pow):
            return self.generic_visit(node)  # type: ignore[return-value]
        before = copy.copy(node.target)
        before.ctx = ast.Load()
        value = self.visit(ast.copy_location(ast.BinOp(before, node.op, node.value), node))
        return ast.copy_location(ast.Assign([node.target], value), node)


def _divide(top: Any, bottom: Any) -> Any:
    """Python refuses to divide by zero, and numpy divides complex numbers by a reciprocal."""
    try:
        return complex(top) / complex(bottom) if isinstance(top, complex) else top / bottom
    except ZeroDivisionError:
        return np.divide(top, bottom)


def _power(base: Any, exponent: Any) -> Any:
    """numba multiplies, and the C library's `pow` rounds one square in a thousand otherwise."""
    if exponent == 2:
        return base * base
    if not isinstance(exponent, int | np.integer):
        return np.float64(base) ** exponent
    if exponent < 0:
        return _divide(1.0, _power(base, -exponent))
    if exponent == 0:
        return type(base)(1)
    # The squares are multiplied in from the smallest up, as numba has it.
    top = 1 << int(exponent).bit_length() - 1
    square = base if top == 1 else _power(_power(base, top // 2), 2)
    return square if top == exponent else _power(base, exponent - top) * square


def _whole(rounding: Function) -> Function:
    def whole(number: Any) -> Any:
        try:
            return _ZERO + rounding(number)
        except (ValueError, OverflowError):
            return _NOT_WHOLE

    return whole


def _total(function: Function) -> Function:
    """Outside its domain it gives nan or inf, where `math` raises."""

    def total(number: float) -> Any:
        try:
            return function(number)
        except (ValueError, OverflowError):
            return getattr(np, function.__name__)(number)

    return total


_PARTIAL = (math.sqrt, math.log, math.exp, math.sin, math.cos, math.tan, math.asin, math.acos)
_MATH = vars(math) | {each.__name__: _total(each) for each in _PARTIAL}
_MATH |= {"floor": _whole(math.floor), "ceil": _whole(math.ceil), "hypot": np.hypot}
_STAND_INS = {"_Div": _divide, "_Pow": _power, "int": _whole(int), "math": SimpleNamespace(**_MATH)}
