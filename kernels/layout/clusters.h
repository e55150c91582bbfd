/* Records: see ../layout.h. Inner friction, which ../cloth/inner_friction.cl explains. */
#pragma once

/* A task: a connected piece of a cloth, about a hand across. */
typedef struct Cluster {
    int scene;
    int parity; /* It acts in the frames whose numbers have this parity of bits. */
    int first;  /* in cluster_slots */
    int count;
} Cluster;

typedef struct ClusterReals {
    Real per_size;     /* 1/m */
    Real inverse_mass; /* of a usual particle */
    Real slowing;      /* m/s: what a frame takes from the speed at which it deforms, */
    Real max_share;    /* but no more than this share */
} ClusterReals;

/* Its particles are dealt out to so many strands, on any machine, so that sums keep their order. */
#define CLUSTER_STRANDS 32
#define CLUSTER_MOMENTS 17
