/* What the host and the kernels agree on: the lists of buffers and kernels. The buffers' records
 * are in layout/, by subject.
 *
 * The includer defines Real. A record holds only Reals or only integers, so that the host can build
 * it in double and narrow it for a float back end without knowing its fields.
 *
 * Kernels measure time in substeps: a velocity is kept as a `move`, the metres covered in one. */
#pragma once

/* A particle's place in the buffers is its slot. Per-particle vectors are three planes, x, y and z,
 * `stride` slots apart. Slots that hold no particle have this inverse mass; a pin has 0. */
#define EMPTY_SLOT (-1e30f)

/* Lists are padded to this, so that every lane count can run off their ends. */
#define MAX_LANES 16

#include "kernels/layout/adaptive.h"
#include "kernels/layout/balls.h"
#include "kernels/layout/buckling.h"
#include "kernels/layout/chebyshev.h"
#include "kernels/layout/cloth.h"
#include "kernels/layout/clusters.h"
#include "kernels/layout/constraints.h"
#include "kernels/layout/contact.h"
#include "kernels/layout/display.h"
#include "kernels/layout/mesh_colliders.h"
#include "kernels/layout/scene.h"

/* A task is one work-group's job. A chunk is a run of one cloth's slots, or of its triangles. For
 * balls, it is a run of those of the scene in `cloth`; or if that is -1, a run of scenes. */
typedef struct Chunk {
    int cloth;
    int first;
    int count;
} Chunk;

/* X(name, record, REALS or WORDS, life). Kernels never write what is FIXED. STATE lasts from one
 * substep to the next, and SCRATCH does not. TOPOLOGY is state only in a world that can tear.
 * Between substeps, the host may write what it keeps its own record of: see
 * host/sim/state/host_state.h. */
#define BUFFERS(X)                                                                                 \
    X(position, Real, REALS, STATE)                                                                \
    X(low, Real, REALS, STATE)       /* what rounding left out of position */                      \
    X(move, Real, REALS, STATE)      /* over the last substep */                                   \
    X(next, Real, REALS, STATE)      /* the move being worked out */                               \
    X(push, Real, REALS, STATE)      /* what balls add to it */                                    \
    X(clearance, Real, REALS, STATE) /* no ball is nearer to touching than this */                 \
    X(pinches, Real, REALS, STATE)                                                                 \
    X(backing, Real, REALS, STATE)                                                                 \
    X(balls, Ball, REALS, STATE)                                                                   \
    X(ball_sums, BallSums, WORDS, STATE)                                                           \
    X(ball_contacts, BallContact, REALS, STATE)                                                    \
    X(ball_systems, BallSystemState, WORDS, STATE) /* per scene */                                 \
    X(ball_travel, unsigned, WORDS, STATE) /* per scene: bounds its balls' last and next steps */  \
    X(not_finite, unsigned, WORDS, STATE)  /* per scene */                                         \
    X(triangle_state, Real, REALS, STATE)                                                          \
    X(tear_counts, unsigned, WORDS, STATE) /* per cloth */                                         \
    X(joint_states, JointState, REALS, STATE)                                                      \
    X(stitch_states, StitchState, REALS, STATE)                                                    \
    X(contact_history, Real, REALS, STATE)                                                         \
    X(multipliers, unsigned, WORDS, STATE)                                                         \
    X(sleep_state, Real, REALS, STATE)                                                             \
    X(block_motions, BlockMotion, REALS, SCRATCH) /* per sleep block */                            \
    X(cloth_strains, ClothStrain, WORDS, SCRATCH)                                                  \
    X(sample_lengths, Real, REALS, SCRATCH)                                                        \
    X(before, Real, REALS, SCRATCH) /* as the substep began */                                     \
    X(traces, Real, REALS, SCRATCH)                                                                \
    X(packs, Real, REALS, SCRATCH)                                                                 \
    X(impulse_sums, ImpulseSum, WORDS, SCRATCH)                                                    \
    X(impact_zones, ImpactZone, WORDS, SCRATCH)                                                    \
    X(nodes, Real, REALS, SCRATCH)                                                                 \
    X(candidate_caches, CandidateCache, REALS, SCRATCH)                                            \
    X(patch_lists, PatchList, WORDS, SCRATCH)                                                      \
    X(contact_pairs, ContactPair, WORDS, SCRATCH)                                                  \
    X(pair_reals, PairReals, REALS, SCRATCH)                                                       \
    X(pair_gaps, Real, REALS, SCRATCH)                                                             \
    X(contact_slots, int, WORDS, SCRATCH)                                                          \
    X(contact_reals, Real, REALS, SCRATCH)                                                         \
    X(pair_capacity, PairCapacity, WORDS, SCRATCH)                                                 \
    X(contact_flags, ContactFlags, WORDS, SCRATCH)                                                 \
    X(colliders, Collider, REALS, SCRATCH)                                                         \
    X(kinematic_targets, KinematicTarget, REALS, SCRATCH)                                          \
    X(ball_work, BallWork, REALS, SCRATCH)                                                         \
    X(ball_sweeps, BallSweep, REALS, SCRATCH)                                                      \
    X(ball_grids, BallGrid, WORDS, SCRATCH) /* per scene */                                        \
    X(push_sums, PushSums, WORDS, SCRATCH)                                                         \
    X(ball_links, BallLinks, WORDS, SCRATCH)                                                       \
    X(grid_entries, GridEntry, REALS, SCRATCH)                                                     \
    X(grid_entry_links, GridEntryLinks, WORDS, SCRATCH)                                            \
    X(cell_heads, int, WORDS, SCRATCH)                                                             \
    X(neighbours, int, WORDS, SCRATCH)                                                             \
    X(events, Event, REALS, SCRATCH)                                                               \
    X(event_count, EventCount, WORDS, SCRATCH)                                                     \
    X(force_sums, ForceSum, WORDS, SCRATCH) /* colliders, then pins */                             \
    X(vertex_records, Real, REALS, SCRATCH)                                                        \
    X(face_records, Real, REALS, SCRATCH)   /* per triangle: its normal and its fade */            \
    X(corner_records, Real, REALS, SCRATCH) /* a force, and how stressed the triangle is */        \
    X(iterates, Real, REALS, SCRATCH)                                                              \
    X(linear_springs, Real, REALS, SCRATCH)                                                        \
    X(triangle_work, Real, REALS, SCRATCH)                                                         \
    X(tears, Tear, REALS, SCRATCH) /* per slot */                                                  \
    X(triangle_links, int, WORDS, TOPOLOGY)                                                        \
    X(corners, Corner, WORDS, TOPOLOGY)                                                            \
    X(patch_slots, int, WORDS, TOPOLOGY)                                                           \
    X(inverse_mass, Real, REALS, TOPOLOGY)                                                         \
    X(scene_ints, SceneInts, WORDS, FIXED)                                                         \
    X(scene_reals, SceneReals, REALS, FIXED)                                                       \
    X(cloth_ints, ClothInts, WORDS, FIXED)                                                         \
    X(cloth_reals, ClothReals, REALS, FIXED)                                                       \
    X(fabrics, Fabric, REALS, FIXED) /* per cloth */                                               \
    X(triangle_rest, Real, REALS, FIXED)                                                           \
    X(filter_ints, FilterInts, WORDS, FIXED)                                                       \
    X(filter_reals, FilterReals, REALS, FIXED)                                                     \
    X(chebyshev_rounds, ChebyshevRound, REALS, FIXED)                                              \
    X(edge_rows, EdgeRows, WORDS, FIXED)   /* per MAX_LANES slots */                               \
    X(corner_rows, EdgeRows, WORDS, FIXED) /* likewise, in corner_places */                        \
    X(corner_places, int, WORDS, FIXED)    /* in corner_records */                                 \
    X(edge_ends, int, WORDS, FIXED)        /* 4 times a slot */                                    \
    X(edge_stiffness, Real, REALS, FIXED)                                                          \
    X(clusters, Cluster, WORDS, FIXED)                                                             \
    X(cluster_reals, ClusterReals, REALS, FIXED)                                                   \
    X(cluster_slots, int, WORDS, FIXED)                                                            \
    X(gusts, Gust, REALS, FIXED)                                                                   \
    X(gust_clocks, GustClock, WORDS, FIXED)                                                        \
    X(tether_slots, int, WORDS, FIXED) /* per slot: its pin's */                                   \
    X(tether_lengths, Real, REALS, FIXED)                                                          \
    X(imperfections, Imperfection, WORDS, FIXED)                                                   \
    X(imperfection_reals, ImperfectionReals, REALS, FIXED)                                         \
    X(attachment_tasks, AttachmentTask, WORDS, FIXED)                                              \
    X(attachment_reals, AttachmentReals, REALS, FIXED)                                             \
    X(segments, Segment, REALS, FIXED)                                                             \
    X(target_indices, int, WORDS, FIXED)    /* a slot, a collider or a ball */                     \
    X(force_sum_indices, int, WORDS, FIXED) /* per slot: its pin's or mesh collider's ForceSum */  \
    X(pose_tasks, PoseTask, WORDS, FIXED)                                                          \
    X(pose_clocks, PoseClock, REALS, FIXED)                                                        \
    X(posed_points, Real, REALS, FIXED)                                                            \
    X(posed_slots, int, WORDS, FIXED)                                                              \
    X(spring_joints, SpringJoint, WORDS, FIXED)                                                    \
    X(joint_reals, JointReals, REALS, FIXED)                                                       \
    X(islands, Island, WORDS, FIXED)                                                               \
    X(stitches, Stitch, WORDS, FIXED)                                                              \
    X(stitch_reals, StitchReals, REALS, FIXED)                                                     \
    X(seam_tasks, SeamTask, WORDS, FIXED)                                                          \
    X(bvhs, Bvh, WORDS, FIXED) /* per scene */                                                     \
    X(bvh_reals, BvhReals, REALS, FIXED)                                                           \
    X(patches, Patch, WORDS, FIXED)                                                                \
    X(patch_reals, PatchReals, REALS, FIXED)                                                       \
    X(patch_shapes, PatchShape, WORDS, FIXED)                                                      \
    X(seam_places, Real, REALS, FIXED) /* per slot: x, y, z and a kind of SEAM_ */                 \
    X(joined_patches, int, WORDS, FIXED)                                                           \
    X(leaf_patches, int, WORDS, FIXED)                                                             \
    X(rest_proximity, Real, REALS,                                                                 \
      FIXED) /* per slot: x, y, z at the start, and the way to a seam */                           \
    X(corner_patch_slots, int, WORDS, FIXED)       /* in patch_slots, if it can tear; or -1 */     \
    X(depenetrations, Depenetration, REALS, FIXED) /* per cloth */                                 \
    X(ball_bodies, BallBody, REALS, FIXED)                                                         \
    X(tables, Table, REALS, FIXED)                                                                 \
    X(shots, Shot, WORDS, FIXED)                                                                   \
    X(cues, Cue, REALS, FIXED) /* per shot */                                                      \
    X(chunks, Chunk, WORDS, FIXED)                                                                 \
    X(windows, Window, WORDS, FIXED)                                                               \
    X(tiles, Tile, WORDS, FIXED)                                                                   \
    X(tile_slots, int, WORDS, FIXED)                                                               \
    X(colours, Colour, WORDS, FIXED)                                                               \
    X(spring_a, unsigned short, WORDS, FIXED) /* ends: 4 times a place in the tile */              \
    X(spring_b, unsigned short, WORDS, FIXED)                                                      \
    X(spring_rest, Real, REALS, FIXED)                                                             \
    X(spring_stiffness, Real, REALS, FIXED)                                                        \
    X(spring_damping, Real, REALS, FIXED)                                                          \
    X(reach, Real, REALS, FIXED)                /* bounds the edges at a particle */               \
    X(corner_ranges, CornerRange, WORDS, FIXED) /* per slot */                                     \
    X(corner_edges, CornerEdges, REALS, FIXED)                                                     \
    X(sleep_blocks, SleepBlock, WORDS, FIXED) /* all, and then those that sleep */                 \
    X(strain_samples, StrainSample, WORDS, FIXED)                                                  \
    X(strain_edges, StrainEdge, WORDS, FIXED)                                                      \
    X(strain_scales, Real, REALS, FIXED) /* 1 / their rest lengths */                              \
    X(shown_details, DetailReals, REALS, FIXED)                                                    \
    X(shown, Shown, WORDS, FIXED)                                                                  \
    X(grabbed, Grabbed, WORDS, FIXED)                                                              \
    X(grabbed_targets, Real, REALS, FIXED)  /* x, y, z for each */                                 \
    X(drawn, DisplayVertex, WORDS, SCRATCH) /* stands in for the viewer's own */

/* X(name, program). A program is a file in programs/, compiled on its own. */
#define CLOTH_KERNELS(X)                                                                           \
    X(predict, cloth)                                                                              \
    X(grid_springs, cloth)                                                                         \
    X(mesh_springs, cloth)                                                                         \
    X(grid_project, cloth)                                                                         \
    X(mesh_project, cloth)                                                                         \
    X(tether, cloth)                                                                               \
    X(collide_and_advance, cloth)
#define GRID_FABRIC_KERNELS(X) X(grid_fabric, grid_fabric)
#define MESH_FABRIC_KERNELS(X)                                                                     \
    X(start_mesh_fabric, mesh_fabric)                                                              \
    X(shape_triangles, mesh_fabric)                                                                \
    X(bend_triangles, mesh_fabric) X(triangle_forces, mesh_fabric) X(gather_forces, mesh_fabric)
#define FILTER_KERNELS(X)                                                                          \
    X(linearize_grid, filter)                                                                      \
    X(linearize_mesh, filter) X(filter_grid, filter) X(filter_mesh, filter)
#define FRAME_KERNELS(X) X(seed_buckling, frame) X(inner_friction, frame)
#define TEAR_KERNELS(X) X(find_tears, tear) X(choose_tears, tear) X(split_particles, tear)
#define BALL_TRIANGLE_KERNELS(X)                                                                   \
    X(clear_ball_grid, ball_triangle)                                                              \
    X(fill_ball_grid, ball_triangle)                                                               \
    X(find_ball_contacts, ball_triangle)                                                           \
    X(solve_ball_contacts, ball_triangle) X(push_cloth, ball_triangle)
#define BALL_SYSTEM_KERNELS(X)                                                                     \
    X(play_shots, ball_system) X(move_balls, ball_system) X(note_rest, ball_system)
#define BALL_ISLANDS_KERNELS(X)                                                                    \
    X(start_ball_islands, ball_islands)                                                            \
    X(hash_balls, ball_islands)                                                                    \
    X(link_ball_islands, ball_islands) X(gather_ball_islands, ball_islands)
#define DRIVE_KERNELS(X) X(drive, drive) X(solve_soft_pins, drive) X(solve_spring_joints, drive)
#define POSING_KERNELS(X) X(pose_mesh_colliders, posing)
#define SEAM_KERNELS(X) X(sew, seam) X(close_seams, seam)
#define RELAX_KERNELS(X) X(relax_contacts, contact_solve) X(add_relaxations, contact_solve)
#define MEASURE_KERNELS(X) X(measure_jitter, contact_solve) X(measure_squeeze, contact_solve)
#define CONTACT_SOLVE_KERNELS(X)                                                                   \
    X(pack_particles, contact_solve)                                                               \
    X(solve_contacts, contact_solve)                                                               \
    X(apply_impulses, contact_solve) RELAX_KERNELS(X) MEASURE_KERNELS(X)
#define COLLISION_DETECTION_KERNELS(X)                                                             \
    X(trace_particles, collision_detection)                                                        \
    X(fit_patches, collision_detection)                                                            \
    X(fit_tree, collision_detection)                                                               \
    X(find_pairs, collision_detection) X(move_impact_zones, collision_detection)
#define DISPLAY_KERNELS(X) X(solve_mouse_joint, display) X(fill_display, display)
#define STRAIN_KERNELS(X) X(measure_edges, adaptive) X(measure_yarns, adaptive)
#define ADAPTIVE_KERNELS(X)                                                                        \
    X(freeze_blocks, adaptive)                                                                     \
    X(thaw_blocks, adaptive)                                                                       \
    X(measure_block_motion, adaptive) X(sample_strain, adaptive) STRAIN_KERNELS(X)
#define PROBE_KERNELS(X) X(probe_arithmetic, probe) X(probe_bandwidth, probe) X(probe_flops, probe)
#define KERNELS(X)                                                                                 \
    CLOTH_KERNELS(X)                                                                               \
    GRID_FABRIC_KERNELS(X)                                                                         \
    MESH_FABRIC_KERNELS(X)                                                                         \
    FILTER_KERNELS(X)                                                                              \
    FRAME_KERNELS(X)                                                                               \
    TEAR_KERNELS(X)                                                                                \
    BALL_TRIANGLE_KERNELS(X)                                                                       \
    CONTACT_SOLVE_KERNELS(X)                                                                       \
    COLLISION_DETECTION_KERNELS(X)                                                                 \
    POSING_KERNELS(X)                                                                              \
    ADAPTIVE_KERNELS(X)                                                                            \
    BALL_SYSTEM_KERNELS(X)                                                                         \
    BALL_ISLANDS_KERNELS(X) DRIVE_KERNELS(X) SEAM_KERNELS(X) DISPLAY_KERNELS(X) PROBE_KERNELS(X)

/* X(name, whether it runs on lanes) */
#define PROGRAMS(X)                                                                                \
    X(cloth, true)                                                                                 \
    X(grid_fabric, true)                                                                           \
    X(mesh_fabric, true)                                                                           \
    X(filter, true)                                                                                \
    X(posing, true)                                                                                \
    X(contact_solve, true)                                                                         \
    X(collision_detection, true)                                                                   \
    X(frame, false)                                                                                \
    X(tear, false)                                                                                 \
    X(adaptive, false)                                                                             \
    X(ball_triangle, false)                                                                        \
    X(ball_system, false)                                                                          \
    X(ball_islands, false) X(drive, false) X(seam, false) X(display, false) X(probe, true)

/* The planes of `position` in probe_arithmetic. */
enum {
    PROBE_A,
    PROBE_B,
    PROBE_C,
    PROBE_FMA,
    PROBE_DIVIDE,
    PROBE_SQRT,
    PROBE_PRODUCT,
    PROBE_SOLVER,
    PROBE_PLANES
};

/* A task of probe_bandwidth reads and writes this many Reals. One of probe_flops does PROBE_FMAS
 * fused multiply-adds for each of PROBE_WIDTH lanes. */
#define PROBE_RUN 16384
#define PROBE_WIDTH 256
#define PROBE_FMAS 6144

/* What a kernel is told besides the buffers. */
typedef struct Work {
    int task; /* The host gives a launch's first; each work-group gets its own. */
    int stride;
    int frame; /* negative in a preroll, whose last is -1 */
    int substep;
    int round;
} Work;
