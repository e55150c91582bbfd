/* An attachment: a pin, or the path of a collider or a ball. It drives its members from the time
 * that it attaches to them until it lets go. */
#pragma once

#include "baize/control.h"
#include "motion/trajectory.h"

/* A slot, a collider or a ball that a driver has. */
typedef struct Member {
    int index;
    bool is_active;      /* Another pin may have taken it since. */
    double inverse_mass; /* when it is free */
    Vec3 arm;            /* from the pivot, before the path turns it */
} Member;

/* A pin, or the path of a collider or a ball. Its times are in its scene's ticks. */
typedef struct Attachment {
    BaizeDriven kind;
    uint32_t index; /* among the world's things of that kind */
    int scene;
    BaizePinDef pin; /* without its pointers */
    char name[64];
    Interval life;
    Trajectory trajectory;
    bool is_from_scene; /* as the scene gave it, and not a caller */
    bool has_selected;
    bool had_path; /* It has had a path, so the device places its members. */
    bool is_attached;
    uint64_t
        priority; /* The highest gets a vertex that several have; 0 until it first takes hold. */
    Vec3 start_pivot;       /* the pivot, as it took hold */
    Vec3 pivot_offset;      /* from the members' middle to there */
    Vec3 origin;            /* what the path's positions are added to */
    Quaternion orientation; /* of a collider, before the path turns it */
    ARRAY(Member) members;
    ARRAY(uint32_t) vertices; /* of the world */
} Attachment;

// NOLINTBEGIN(bugprone-macro-parentheses): declares the member
#define FOR_MEMBERS(member, attachment)                                                            \
    for (Member *member = (attachment)->members.items;                                             \
         member != NULL && member < (attachment)->members.items + (attachment)->members.count;     \
         ++member)
// NOLINTEND(bugprone-macro-parentheses)

/* The copy needs freeing also after a failure. */
BaizeStatus attachment_copy(const Attachment *from, Attachment *to, BaizeError *error);
void attachment_free(Attachment *attachment);
/* Converts its times from one count of ticks a frame to another. */
void attachment_retime(Attachment *attachment, uint32_t from, uint32_t to);
/* Whether it should hold from `now` on. Lowers *next to the time when that changes. */
bool attachment_is_due(const Attachment *attachment, double now, double *next);
/* Whether it attaches or lets go in a frame, or within a tick of one. */
bool attaches_or_detaches(const Attachment *attachment, Interval frame);
/* Whether it does that, or moves. */
bool attachment_is_busy(const Attachment *attachment, Interval frame);
/* The motion of its pivot, in world space. */
Motion attachment_motion(const Attachment *attachment, double now);
/* Fits the path to a pivot with this position and move, and to members whose arms hold their
 * positions. What is attached from the very start is put on its path instead. */
void attachment_anchor(Attachment *attachment, Vec3 pivot, Vec3 move, double now, bool from_start);
/* Takes ownership of the trajectory, and follows it from where the attachment is now. */
void attachment_change_trajectory(Attachment *attachment, Trajectory trajectory, double now);
