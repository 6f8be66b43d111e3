"""Skip-gram's inner step in explicit vector instructions, which numba's own vectoriser does not reach.

One step trains a window's context rows against a tile of six target rows. The Python loops here
run at compile time and unroll it, so that the tile's sums stay in registers.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import binding, ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic

TILE = 6
# A context's gradients take this many floats: the tile, rounded up to a power of two.
SLOTS = 8
# The spare slot that holds a context's squared length.
_NORM = TILE
_FEATURES = config.CPU_FEATURES if config.CPU_FEATURES is not None else binding.get_host_cpu_features().flatten()
_WIDE = "+avx512f" in _FEATURES
_LANES = 16 if _WIDE else 8
# AVX-512 has the 32 registers to work on two rows, or on two stretches of a row, at once.
_PAIR = 2 if _WIDE else 1
# Rows are padded to a multiple of this many floats.
STRIDE = 32

_FLOAT, _INDEX, _INT = ir.FloatType(), ir.IntType(64), ir.IntType(32)
_FAST = ("fast",)


def _constant(value: float) -> Any:
    return ir.VectorType(_FLOAT, _LANES)([float(value)] * _LANES)


class _Emitter:
    """Vector arithmetic on an LLVM builder."""

    def __init__(self, builder: Any) -> None:
        self.builder = builder

    def at(self, pointer: Any, offset: Any) -> Any:
        return self.builder.gep(pointer, [_INDEX(offset) if isinstance(offset, int) else offset])

    def scalar(self, pointer: Any, offset: Any) -> Any:
        return self.builder.load(self.at(pointer, offset))

    def _vector_at(self, pointer: Any, offset: Any, lanes: int) -> Any:
        return self.builder.bitcast(self.at(pointer, offset), ir.VectorType(_FLOAT, lanes).as_pointer())

    def load(self, pointer: Any, offset: Any = 0, lanes: int = _LANES) -> Any:
        return self.builder.load(self._vector_at(pointer, offset, lanes), align=4)

    def store(self, value: Any, pointer: Any, offset: Any = 0) -> None:
        self.builder.store(value, self._vector_at(pointer, offset, value.type.count), align=4)

    def shuffle(self, first: Any, second: Any, lanes: list[int]) -> Any:
        return self.builder.shuffle_vector(first, second, ir.VectorType(_INT, len(lanes))(lanes))

    def pick(self, vector: Any, lanes: list[int]) -> Any:
        return self.shuffle(vector, vector, lanes)

    def times(self, first: Any, second: Any) -> Any:
        return self.builder.fmul(first, second, flags=_FAST)

    def sigmoid(self, scores: Any) -> Any:
        """Through a Padé approximant of tanh, which is within 0.001 of it everywhere."""
        half = self.times(scores, _constant(0.5))
        for relation, bound in ((">", _constant(3.6)), ("<", _constant(-3.6))):
            half = self.builder.select(self.builder.fcmp_ordered(relation, half, bound), bound, half)
        square = self.times(half, half)
        above = self.add_product(_constant(945), square, self.add(_constant(105), square))
        below = self.add_product(_constant(945), square, self.add_product(_constant(420), square, _constant(15)))
        return self.add_product(_constant(0.5), _constant(0.5), self.builder.fdiv(self.times(half, above), below))

    def spread(self, value: Any) -> Any:
        single = self.builder.insert_element(ir.VectorType(_FLOAT, 1)(None), value, _INT(0))
        return self.pick(single, [0] * _LANES)

    def add(self, first: Any, second: Any) -> Any:
        return self.builder.fadd(first, second, flags=_FAST)

    def add_product(self, total: Any, first: Any, second: Any) -> Any:
        # Only `contract`: reassociation would split the fused multiply-adds apart.
        return self.builder.fadd(total, self.builder.fmul(first, second, flags=("contract",)), flags=("contract",))

    def registers(self, values: list[Any]) -> list[Any]:
        return [cgutils.alloca_once_value(self.builder, value) for value in values]

    def accumulate(self, slot: Any, first: Any, second: Any) -> None:
        self.builder.store(self.add_product(self.builder.load(slot), first, second), slot)

    def totals(self, vectors: list[Any]) -> Any:
        """One vector whose lane i is the sum of vectors[i], by folding pairs into each other."""
        span = _LANES
        while span > 1:
            span //= 2
            low = [lane for lane in range(2 * _LANES) if lane // span % 2 == 0]
            high = [lane + span for lane in low]
            pairs = zip(vectors[::2], vectors[1::2], strict=True)
            vectors = [self.add(self.shuffle(a, b, low), self.shuffle(a, b, high)) for a, b in pairs]
        return vectors[0]

    @contextmanager
    def loop(self, stop: Any, step: int) -> Iterator[Any]:
        with cgutils.for_range_slice(self.builder, _INDEX(0), stop, _INDEX(step)) as (index, _):
            yield index


def _pointers(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    return [
        context.make_array(kind)(context, builder, value).data if isinstance(kind, types.Array) else value
        for kind, value in zip(signature.args, arguments, strict=True)
    ]


@intrinsic
def tile_gradients(
    _: Any,
    inputs: Any,
    contexts: Any,
    count: Any,
    outputs: Any,
    targets: Any,
    width: Any,
    terms: Any,
    repeats: Any,
    out: Any,
) -> Any:
    """out[SLOTS × c + t] = rate[t] × (label[t] − sigmoid(context c · target t)), for repeats[c] steps.

    Rows go by their offsets, and `terms` has SLOTS rates, then SLOTS labels. It may read one
    context past `count`, which must be a valid row.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        inputs, contexts, count, outputs, targets, width, terms, repeats, out = _pointers(
            context, builder, signature, arguments
        )
        code, lanes = _Emitter(builder), range(_LANES)
        tile = [code.at(outputs, code.scalar(targets, slot)) for slot in range(TILE)]
        rates, labels = (
            code.pick(code.load(terms, start, SLOTS), [lane % SLOTS for lane in lanes]) for start in (0, SLOTS)
        )
        with code.loop(count, _PAIR) as first:
            rows = [code.at(inputs, code.scalar(code.at(contexts, first), member)) for member in range(_PAIR)]
            sums = [code.registers([_constant(0)] * SLOTS) for _ in rows]
            with code.loop(width, _LANES) as column:
                values = [code.load(row, column) for row in rows]
                for slot, target in enumerate(tile):
                    other = code.load(target, column)
                    for value, row_sums in zip(values, sums, strict=True):
                        code.accumulate(row_sums[slot], value, other)
                for value, row_sums in zip(values, sums, strict=True):
                    code.accumulate(row_sums[_NORM], value, value)
            scores = code.totals([builder.load(slot) for row_sums in sums for slot in row_sums])
            code.store(scores, out, builder.mul(first, _INDEX(SLOTS)))
        with code.loop(count, _PAIR) as first:
            place = builder.mul(first, _INDEX(SLOTS))
            scores = code.load(out, place)
            times = code.pick(code.load(repeats, first, _PAIR), [lane // SLOTS for lane in lanes])
            single = code.times(rates, builder.fsub(labels, code.sigmoid(scores)))
            # Repeats trained one by one would ease off as the score moved. Without that brake, long
            # vectors overshoot, and a warm start diverges within a few dozen snapshots.
            norms = code.pick(scores, [lane // SLOTS * SLOTS + _NORM for lane in lanes])
            size = builder.select(builder.fcmp_ordered("<", single, _constant(0)), builder.fneg(single), single)
            brake = code.add_product(_constant(1), code.times(size, norms), code.add(times, _constant(-1)))
            code.store(builder.fdiv(code.times(single, times), brake), out, place)

    return types.void(inputs, contexts, types.int64, outputs, targets, types.int64, terms, repeats, out), emit


@intrinsic
def update_tile(
    _: Any, inputs: Any, contexts: Any, count: Any, outputs: Any, targets: Any, width: Any, gradients: Any
) -> Any:
    """Move each context by its gradients times the targets, and each target by the converse.

    A context sees the targets as the contexts before it left them, as in gensim. That small term
    draws the nodes of a window together; without it, link scores fall by about 0.04.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        inputs, contexts, count, outputs, targets, width, gradients = _pointers(context, builder, signature, arguments)
        code = _Emitter(builder)
        stretches = [member * _LANES for member in range(_PAIR)]
        tile = [code.at(outputs, code.scalar(targets, slot)) for slot in range(TILE)]
        with code.loop(width, _PAIR * _LANES) as column:
            places = [code.at(target, column) for target in tile]
            spots = [(place, stretch) for place in places for stretch in stretches]
            held = code.registers([code.load(*spot) for spot in spots])
            with code.loop(count, 1) as member:
                row = code.at(code.at(inputs, column), code.scalar(contexts, member))
                own = code.at(gradients, builder.mul(member, _INDEX(SLOTS)))
                values = [code.load(row, stretch) for stretch in stretches]
                moved = values[:]
                for slot in range(TILE):
                    gradient = code.spread(code.scalar(own, slot))
                    for part, value in enumerate(values):
                        target = held[slot * _PAIR + part]
                        moved[part] = code.add_product(moved[part], gradient, builder.load(target))
                        code.accumulate(target, gradient, value)
                for value, stretch in zip(moved, stretches, strict=True):
                    code.store(value, row, stretch)
            # Adding the moves to memory keeps both when a target was drawn twice.
            moves = [
                builder.fsub(builder.load(target), code.load(*spot)) for target, spot in zip(held, spots, strict=True)
            ]
            for move, spot in zip(moves, spots, strict=True):
                code.store(code.add(code.load(*spot), move), *spot)

    return types.void(inputs, contexts, types.int64, outputs, targets, types.int64, gradients), emit


@intrinsic
def prefetch(_: Any, array: Any, offset: Any) -> Any:
    """Ask for the cache line of array[offset], to be written soon."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(
            _Emitter(builder).at(*_pointers(context, builder, signature, arguments)), cgutils.voidptr_t
        )
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, _INT(0), _INT(3), _INT(1)])

    return types.void(array, types.int64), emit
