/* Records for inner friction: see kernels/cloth/inner_friction.cl. */
#pragma once

/* A task: a connected part of a cloth, about a hand's width across. */
typedef struct Cluster {
    int scene;
    int parity; /* It acts in frames whose number has this bit parity. */
    int first;  /* in cluster_slots */
    int count;
} Cluster;

typedef struct ClusterReals {
    Real per_size;     /* 1/m */
    Real inverse_mass; /* of a typical particle */
    Real slowing;      /* m/s taken from its speed of deformation in a frame */
    Real max_fraction; /* the largest fraction of that speed that may be taken */
} ClusterReals;

/* Particles are summed in this many partial sums on every machine, so that the order is fixed. */
#define CLUSTER_PARTIAL_SUMS 32
#define CLUSTER_MOMENTS 17
