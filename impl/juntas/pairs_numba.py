"""The inner loops of `grouped`, compiled."""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from impl.juntas.bits import LINE, Words
from impl.juntas.grouped import STRIP, Span
from impl.juntas.jit import aligned_words, compiled
from impl.juntas.problem import Integers
from impl.juntas.values import Codes

_ROWS = 7 * 64  # Rows at a time in `pair_margins`.

# The two innermost steps spell out their vectors. Left to itself the compiler uses only half the width of AVX-512,
# and spends longer on entering a short loop than on running it.


def _pointer(context: Any, builder: Any, kind: Any, array: Any, indices: list[Any], to: Any) -> Any:
    fields = context.make_array(kind)(context, builder, array)
    return builder.bitcast(cgutils.get_item_pointer(context, builder, kind, fields, indices), to.as_pointer())


def _repeated(builder: Any, item: Any, count: int) -> Any:
    index = ir.IntType(32)
    first = builder.insert_element(ir.VectorType(item.type, count)(None), item, index(0))
    return builder.shuffle_vector(first, first, ir.VectorType(index, count)(None))


def _lower_mark(_typing: Any, table: Any, rows: Any, column: Any, value: Any, out: Any, word: Any, j: Any) -> Any:
    """Bit b of out[word, j + t] says whether table[rows[word, b], column + t] is `value`, for each t below STRIP."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        table, rows, column, value, out, word, j = arguments
        octets, words = (ir.VectorType(ir.IntType(bits), STRIP) for bits in (8, 64))
        wanted, total = _repeated(builder, value, STRIP), words(None)
        for first in range(0, 64, 8):
            octet = octets(None)
            for bit in range(8):
                row = builder.load(
                    _pointer(context, builder, signature.args[1], rows, [word, j.type(first + bit)], j.type)
                )
                codes = builder.load(
                    _pointer(context, builder, signature.args[0], table, [row, column], octets), align=1
                )
                marked = builder.add(octet, octets(1 << bit))
                octet = builder.select(builder.icmp_unsigned("==", codes, wanted), marked, octet)
            total = builder.or_(total, builder.shl(builder.zext(octet, words), words(first)))
        builder.store(total, _pointer(context, builder, signature.args[4], out, [word, j], words), align=8)

    return numba.void(table, rows, column, value, out, word, j), emit


def _lower_add_line(_typing: Any, words: Any, right: Any, weight: Any, sums: Any, i: Any, j: Any) -> Any:
    """sums[i, j + t] += weight * popcount(words[w] & right[w, j + t]), over the seven w, for each t below LINE.

    Adding the seven place by place first leaves three popcounts.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        words, right, weight, sums, i, j = arguments
        line = ir.VectorType(ir.IntType(64), LINE)
        count = cgutils.get_or_insert_function(builder.module, ir.FunctionType(line, [line]), f"llvm.ctpop.v{LINE}i64")

        def overlap(w: int) -> Any:
            others = builder.load(_pointer(context, builder, signature.args[1], right, [j.type(w), j], line), align=8)
            return builder.and_(_repeated(builder, builder.extract_value(words, w), LINE), others)

        def add(a: Any, b: Any, c: Any) -> tuple[Any, Any]:
            odd = builder.xor(a, b)
            return builder.xor(odd, c), builder.or_(builder.and_(a, b), builder.and_(odd, c))

        ones, p = add(overlap(0), overlap(1), overlap(2))
        ones, q = add(ones, overlap(3), overlap(4))
        ones, r = add(ones, overlap(5), overlap(6))
        twos, total = add(p, q, r)
        total = builder.call(count, [total])
        for digit in (twos, ones):
            total = builder.add(builder.add(total, total), builder.call(count, [digit]))
        total = builder.mul(total, _repeated(builder, weight, LINE))
        target = _pointer(context, builder, signature.args[3], sums, [i, j], line)
        builder.store(builder.add(builder.load(target, align=8), total), target, align=8)

    return numba.void(words, right, weight, sums, i, j), emit


_mark, _add_line = intrinsic(_lower_mark), intrinsic(_lower_add_line)


@compiled
def _indicators(table: Codes, rows: Integers, count: int, span: Span, out: Words) -> None:
    """Column 0 marks the first `count` rows, and then come the columns that mark each value but 0.

    A strip may run past the span. What it writes there is written over by the next value, or never read.
    """
    width = span.stop - span.start
    for word in range(7):
        filled = min(count - 64 * word, 64)
        out[word, 0] = ~np.uint64(0) >> np.uint64(64 - filled) if filled > 0 else np.uint64(0)
        for value in range(1, span.arity):
            for j in range(0, width, STRIP):
                _mark(table, rows, span.start + j, np.uint8(value), out, word, 1 + (value - 1) * width + j)


@compiled
def _add_overlaps(left: Words, right: Words, weight: int, sums: Integers) -> None:
    for i in range(len(sums)):
        words = left[0, i], left[1, i], left[2, i], left[3, i], left[4, i], left[5, i], left[6, i]
        for j in range(0, sums.shape[1], LINE):
            _add_line(words, right, weight, sums, i, j)


@compiled
def pair_margins(table: Codes, rows: Integers, signed: Integers, left: Span, right: Span) -> Integers:
    """Popcounts over each run of rows with one signed weight. The value 0 gets what the other values leave."""
    height, width = left.stop - left.start, right.stop - right.start
    shape = 1 + (left.arity - 1) * height, ((right.arity - 1) * width // LINE + 1) * LINE
    firsts, lasts = aligned_words((7, shape[0] + STRIP)), aligned_words((7, shape[1] + STRIP))
    sums = aligned_words(shape).view(np.int64)
    run, start = np.empty(_ROWS, dtype=np.int64), 0
    while start < len(rows):
        weight, count = signed[rows[start]], 0
        while count < min(_ROWS, len(rows) - start) and signed[rows[start + count]] == weight:
            run[count] = rows[start + count]
            count += 1
        run[count:] = len(signed)  # A row of zeros.
        _indicators(table, run.reshape(7, 64), count, left, firsts)
        _indicators(table, run.reshape(7, 64), count, right, lasts)
        _add_overlaps(firsts, lasts, weight, sums)
        start += count
    return _cells(sums, np.empty((left.arity, right.arity, height, width), dtype=np.int64))


@compiled
def _cells(sums: Integers, out: Integers) -> Integers:
    left_arity, right_arity, height, width = out.shape
    for i in range(height):
        for u in range(left_arity):
            row = 1 + (u - 1) * height + i if u else 0
            for j in range(width):
                out[u, 0, i, j] = sums[row, 0]
            for v in range(1, right_arity):
                offset = np.uint64(1 + (v - 1) * width)
                for j in range(np.uint64(width)):
                    out[u, v, i, j] = sums[row, offset + j]
                    out[u, 0, i, j] -= sums[row, offset + j]
        for u in range(1, left_arity):
            for v in range(right_arity):
                for j in range(width):
                    out[0, v, i, j] -= out[u, v, i, j]
    return out


@compiled
def take_out(margins: Integers, rest: Integers, gains: Integers) -> None:
    group, others, totals = margins.reshape(-1, gains.size), rest.reshape(-1, gains.size), gains.reshape(-1)
    for cell in range(len(group)):
        for pair in range(len(totals)):
            totals[pair] += abs(group[cell, pair])
        for pair in range(len(totals)):
            others[cell, pair] -= group[cell, pair]
