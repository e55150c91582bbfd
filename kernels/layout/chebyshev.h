/* Records for the Chebyshev filter: see kernels/cloth/chebyshev.h. */
#pragma once

/* One term of the recurrence, with A = h^2 K / m:
 *     y[j + 1] = current y[j] + previous y[j - 1] + source a - stiffness A y[j]
 * y[0] is zero and y[1] is a multiple of a, so the first round reads a in place of both. */
typedef struct ChebyshevRound {
    Real current;
    Real previous;
    Real source;
    Real stiffness;
    Real reaction; /* the weight of this round's forces in the reaction on pins */
} ChebyshevRound;

/* The arrays of `iterates`. A mesh has them as records, by slot. */
enum {
    ITERATE_SOURCE, /* a, with the inverse mass */
    ITERATE_EVEN,   /* y after even rounds */
    ITERATE_ODD,
    ITERATE_ARRAYS
};
#define ITERATE_FIELDS 4

/* A linearised spring, whose stiffness matrix is  axis axis^T + isotropic I. */
enum {
    SPRING_AXIS = 0,
    SPRING_ISOTROPIC = 3,
    SPRING_FIELDS = 4
};

/* A grid's slot has the springs to the right, down, down right and down left. */
#define GRID_SPRINGS 4
#define SPRINGS_FIELDS (GRID_SPRINGS * SPRING_FIELDS)

/* A grid keeps its iterates and springs in spans: the particles of one row in MAX_LANES blocks. A
 * span has, for each column of a block, each field in turn. So all that a round reads is at fixed
 * offsets from three places. There is an empty row of spans before the first and after the last,
 * and one more span at each end. */
#define ROW_SPANS(columns) ((GRID_BLOCKS(columns) - 2 + MAX_LANES - 1) / MAX_LANES)
#define GRID_SPANS(columns, rows) (ROW_SPANS(columns) * ((rows) + 2) + 2)
#define SPAN_REALS(fields) (BLOCK * (fields)*MAX_LANES)

/* A mesh's springs are in ELLPACK form. MAX_LANES slots share a range of rows, and each row has one
 * half-edge from each slot. A padding half-edge points back to its own slot. */
typedef struct EdgeRows {
    int first;
    int end;
} EdgeRows;

/* The fields of a row of edge_stiffness. */
enum {
    EDGE_AXIAL,     /* k h^2, where h is a tick */
    EDGE_ISOTROPIC, /* the same, acting in every direction */
    EDGE_BEGIN,     /* the cloth's age in ticks from which it acts */
    EDGE_FIELDS
};

/* Per cloth. */
typedef struct FilterInts {
    int first_spring;  /* where its Reals start in linear_springs */
    int first_iterate; /* the same in each array of `iterates`; for a mesh, that of slot 0 */
    int iterate_reals; /* the length of each array, for the whole world */
    int first_row;     /* of a mesh's half-edges */
} FilterInts;

/* Per cloth; used only by grids. */
typedef struct FilterReals {
    Real axial[3]; /* k h^2 of its springs along a row, along a column, and across a cell */
    Real isotropic[3];
    Real per_cell[3]; /* 1 / their rest lengths */
} FilterReals;
