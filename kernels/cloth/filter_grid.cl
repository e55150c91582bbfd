/* The Chebyshev filter (chebyshev.h) on a grid. A lane takes the four particles of one block in a
 * span. Their neighbours are in that lane or an adjacent one, so nothing is gathered.
 *
 * In the GPU shape a task is a run of spans, and each round is a launch. The CPU shape uses time
 * skewing: a task takes a band of rows through all rounds, each one row behind the last, so that
 * the rows stay in cache. A round needs both neighbouring rows from the round before, so the band
 * narrows like a trapezoid, and a second launch fills the gaps between bands. */
#include "kernels/cloth/chebyshev.h"

/* Each spring's offset in columns and in rows, and its index in FilterReals. */
#define SPRING_COLUMNS(spring) ((spring) == 1 ? 0 : (spring) == 3 ? -1 : 1)
#define SPRING_ROWS(spring) ((spring) > 0)
#define SPRING_KIND(spring) ((spring) < 2 ? (spring) : 2)

/* Some lanes of a span. */
typedef struct SpanLanes {
    int span; /* counted from the first empty one */
    int lane;
    int row;
    int block; /* in the row, counting the ring */
    int count; /* of the lanes that have blocks, if that is under LANES */
} SpanLanes;

INLINE SpanLanes lanes_at(ClothInts cloth, int first_span, int index)
{
    int spans = ROW_SPANS(cloth.columns);
    int span = first_span + index / MAX_LANES;
    int block = span % spans * MAX_LANES + index % MAX_LANES + 1;
    SpanLanes lanes = {span + spans + 1, index % MAX_LANES, span / spans, block,
                       GRID_BLOCKS(cloth.columns) - 1 - block};
    return lanes;
}

/* `column` may be one outside the block. `down` is a row offset. */
INLINE int slot_at(ClothInts cloth, SpanLanes lanes, int column, int down)
{
    return cloth.first_slot +
           ((lanes.row + down + BLOCK) * BLOCK + (column + BLOCK) % BLOCK) *
               GRID_BLOCKS(cloth.columns) +
           lanes.block + (column + BLOCK) / BLOCK - 1;
}

INLINE size_t span_offset(SpanLanes lanes, int fields)
{
    return (size_t)lanes.span * SPAN_REALS(fields) + (size_t)lanes.lane;
}

/* Past a row's end this reads the next row's start, which is harmless: no spring leads there. */
INLINE Lane span_field(GLOBAL const Real *span, SpanLanes lanes, int fields, int column, int field)
{
    int side = (column + BLOCK) / BLOCK - 1;
    GLOBAL const Real *own = span + ((column + BLOCK) % BLOCK * fields + field) * MAX_LANES;
    GLOBAL const Real *beyond = own + side * (SPAN_REALS(fields) - MAX_LANES + 1);
    if (side == 0) {
        return load(own);
    }
#if defined(SIMD) && LANES == 16
    (void)lanes;
    __m512i near = (__m512i)load(own);
    __m512i far = (__m512i)load(beyond + side * (MAX_LANES - 1));
    return from_bits(
        (Bits)(side > 0 ? _mm512_alignr_epi32(far, near, 1) : _mm512_alignr_epi32(near, far, 15)));
#else
    return vselect(lane_indices() == (Real)((side > 0 ? MAX_LANES - 1 : 0) - lanes.lane),
                   load(beyond), load(own + side));
#endif
}

INLINE Vec3 span_vector(GLOBAL const Real *span, SpanLanes lanes, int fields, int column, int field)
{
    return vec3(span_field(span, lanes, fields, column, field),
                span_field(span, lanes, fields, column, field + 1),
                span_field(span, lanes, fields, column, field + 2));
}

INLINE Lane half_if_there(const Buffers *buffers, int slot)
{
    return or_zero(load(buffers->inverse_mass + slot) >= 0, splat(REAL(0.5)));
}

/* Each spring is evaluated from both ends, and stored by the first. */
INLINE void linearize_column(const Buffers *buffers, Work work, int cloth, SpanLanes lanes,
                             int column)
{
    ClothInts ints = buffers->cloth_ints[cloth];
    const FilterReals filter = buffers->filter_reals[cloth];
    int slot = slot_at(ints, lanes, column, 0);
    Vec3 position = load3(buffers->position + slot, work.stride);
    Vec3 move = load3(buffers->move + slot, work.stride);
    Mask exists = (load(buffers->inverse_mass + slot) >= 0) & (lane_indices() < (Real)lanes.count);
    /* A spring along the cloth's edge has half the stiffness, as its ends have half the mass. */
    const Lane weights[3] = {half_if_there(buffers, slot_at(ints, lanes, column, -1)) +
                                 half_if_there(buffers, slot_at(ints, lanes, column, 1)),
                             half_if_there(buffers, slot_at(ints, lanes, column - 1, 0)) +
                                 half_if_there(buffers, slot_at(ints, lanes, column + 1, 0)),
                             splat(1)};
    GLOBAL Real *springs = buffers->linear_springs + buffers->filter_ints[cloth].first_spring +
                           span_offset(lanes, SPRINGS_FIELDS) + column * SPRINGS_FIELDS * MAX_LANES;
    Vec3 force = zero3();
    UNROLL
    for (int k = 0; k < 2 * GRID_SPRINGS; ++k) {
        int s = k / 2;
        int side = k % 2 == 0 ? 1 : -1;
        int end = slot_at(ints, lanes, column + side * SPRING_COLUMNS(s), side * SPRING_ROWS(s));
        Lane weight =
            or_zero(exists & (load(buffers->inverse_mass + end) >= 0), weights[SPRING_KIND(s)]);
        Vec3 span = sub(load3(buffers->position + end, work.stride), position);
        Lane squared = square(span);
        Lane reciprocal = vrsqrt(squared);
        SpringState state = {
            span, sub(load3(buffers->move + end, work.stride), move),
            weight * filter.axial[SPRING_KIND(s)], weight * filter.isotropic[SPRING_KIND(s)],
            vabs(vfma(squared * reciprocal, splat(filter.per_cell[SPRING_KIND(s)]), splat(-1)))};
        LinearSpring spring = linear_spring(state, reciprocal, &force);
        if (side > 0) {
            store_spring(springs + s * SPRING_FIELDS * MAX_LANES, pack_spring(spring));
        }
    }
    store_spring(iterate_array(buffers, cloth, ITERATE_SOURCE) +
                     span_offset(lanes, ITERATE_FIELDS) + column * ITERATE_FIELDS * MAX_LANES,
                 filter_source(buffers, work, ints.scene, slot, lanes.count, force));
}

INLINE void linearize_spans(const Buffers *buffers, Work work, Chunk spans)
{
    FOR_LANES (i, spans.count * MAX_LANES) {
        SpanLanes lanes = lanes_at(buffers->cloth_ints[spans.cloth], spans.first, i);
        for (int column = 0; column < BLOCK && lanes.count > 0; ++column) {
            linearize_column(buffers, work, spans.cloth, lanes, column);
        }
    }
}

/* The linear springs' force on a particle. `spans` is the number of spans in a row. */
INLINE Vec3 grid_springs_on(GLOBAL const Real *current, GLOBAL const Real *springs, SpanLanes lanes,
                            ptrdiff_t spans, int column, Vec3 own)
{
    Vec3 forces[2] = {zero3(), zero3()};
    UNROLL
    for (int k = 0; k < 2 * GRID_SPRINGS; ++k) {
        int s = k / 2;
        int side = k % 2 == 0 ? 1 : -1;
        int end = column + side * SPRING_COLUMNS(s);
        ptrdiff_t down = side * SPRING_ROWS(s) * spans;
        GLOBAL const Real *owner = springs + (side > 0 ? 0 : down * SPAN_REALS(SPRINGS_FIELDS));
        int at = side > 0 ? column : end;
        forces[k % 2] = add_spring_force(
            forces[k % 2],
            span_vector(owner, lanes, SPRINGS_FIELDS, at, s * SPRING_FIELDS + SPRING_AXIS),
            span_field(owner, lanes, SPRINGS_FIELDS, at, s * SPRING_FIELDS + SPRING_ISOTROPIC),
            sub(span_vector(current + down * SPAN_REALS(ITERATE_FIELDS), lanes, ITERATE_FIELDS, end,
                            0),
                own));
    }
    return add(forces[0], forces[1]);
}

INLINE void filter_spans(const Buffers *buffers, Work work, Chunk chunk)
{
    const Round round = round_of(buffers, work, chunk.cloth);
    const ClothInts cloth = buffers->cloth_ints[chunk.cloth];
    bool measures = measures_forces(buffers, round.scene);
    GLOBAL const Real *springs =
        buffers->linear_springs + buffers->filter_ints[chunk.cloth].first_spring;
    FOR_LANES (i, chunk.count * MAX_LANES) {
        SpanLanes lanes = lanes_at(cloth, chunk.first, i);
        size_t span = span_offset(lanes, ITERATE_FIELDS);
        if (lanes.count <= 0) {
            continue;
        }
        UNROLL
        for (int column = 0; column < BLOCK; ++column) {
            size_t at = span + (size_t)(column * ITERATE_FIELDS * MAX_LANES);
            Vec3 y = load3(round.current + at, MAX_LANES);
            Vec3 force =
                grid_springs_on(round.current + span, springs + span_offset(lanes, SPRINGS_FIELDS),
                                lanes, ROW_SPANS(cloth.columns), column, y);
            Record source = record(load3(round.source + at, MAX_LANES),
                                   load(round.source + at + 3 * MAX_LANES));
            y = next_iterate(&round, source, y, load3(round.previous + at, MAX_LANES), force);
            if (round.is_last) {
                end_filter(buffers, work, slot_at(cloth, lanes, column, 0), lanes.count, source.w,
                           y);
            } else {
                store3(round.result + at, MAX_LANES, y);
            }
            if (measures) {
                add_reactions(buffers, work.stride, round.scene, slot_at(cloth, lanes, column, 0),
                              lanes.count, scale(force, splat(round.terms.reaction)));
            }
        }
    }
}

KERNEL(linearize_grid)
{
    Chunk chunk = buffers->chunks[work.task];
    if (has_round(buffers, work, chunk.cloth)) {
        linearize_spans(buffers, work, chunk);
    }
}

/* Stage 0 linearises; the others are the rounds. A band of no rows is the gap at row `first`. */
INLINE void filter_band(const Buffers *buffers, Work work, Chunk band)
{
    ClothInts cloth = buffers->cloth_ints[band.cloth];
    int rounds = buffers->scene_ints[cloth.scene].rounds;
    int end = band.first + band.count;
    int side = band.count > 0 ? 1 : -1;
    for (int front = band.first; front < end + 2 * rounds; ++front) {
        for (int stage = 0; stage <= rounds; ++stage) {
            int row = front - stage;
            if (row < band.first + (band.first > 0 ? side * stage : 0) ||
                row >= end - (end < cloth.rows ? side * stage : 0)) {
                continue;
            }
            Chunk spans = {band.cloth, row * ROW_SPANS(cloth.columns), ROW_SPANS(cloth.columns)};
            work.round = stage - 1;
            if (stage == 0) {
                linearize_spans(buffers, work, spans);
            } else {
                filter_spans(buffers, work, spans);
            }
        }
    }
}

KERNEL(filter_grid)
{
    Chunk chunk = buffers->chunks[work.task];
    if (!has_round(buffers, work, chunk.cloth)) {
        return;
    }
    if (GPU_SHAPE) {
        filter_spans(buffers, work, chunk);
    } else {
        filter_band(buffers, work, chunk);
    }
}
