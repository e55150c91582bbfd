#include "motion/trajectory.h"

#include <stdlib.h>

#include "base/maths.h"
#include "model/model.h"

double ticks_of(double seconds, double rate)
{
    double ticks = seconds * rate;
    return fabs(ticks - round(ticks)) < 1e-12 * ticks ? round(ticks) : ticks;
}

static void set_pair(Real pair[2], double value)
{
    split_coordinate(value, &pair[0], &pair[1]);
}

static void set_term(Piece *piece, int k, Vec3 term)
{
    set_pair(piece->terms[k][0], term.x);
    set_pair(piece->terms[k][1], term.y);
    set_pair(piece->terms[k][2], term.z);
}

static Piece piece_of_rest(double start, Vec3 position)
{
    Piece piece = {.base = {0, 0, 0, 1}};
    set_pair(piece.start, start);
    set_term(&piece, 0, position);
    return piece;
}

Piece piece_of_cubic(Spell spell, Vec3 x0, Vec3 dx0, Vec3 x1, Vec3 dx1)
{
    Piece piece = piece_of_rest(spell.begin, x0);
    Vec3 way = sub(x1, x0);
    set_pair(piece.rate, spell.end > spell.begin ? 1 / (spell.end - spell.begin) : 0);
    piece.timing[0][0] = 1;
    set_term(&piece, 1, dx0);
    set_term(&piece, 2, sub(add_scaled(scale(way, 3), dx0, -2), dx1));
    set_term(&piece, 3, add_scaled(add(dx0, dx1), way, -2));
    return piece;
}

/* Stands where a cubic is at s = 0, or at s = 1. */
static Piece piece_at_end(const Piece *cubic, double start, int s)
{
    double position[3] = {0};
    for (int k = 0; k < (s == 0 ? 1 : 4); ++k) {
        for (int axis = 0; axis < 3; ++axis) {
            position[axis] += cubic->terms[k][axis][0] + cubic->terms[k][axis][1];
        }
    }
    Piece piece = piece_of_rest(start, spread3(position));
    memcpy(piece.base, cubic->base, sizeof piece.base);
    return piece;
}

BaizeStatus track_append(Track *track, Piece piece, double end, BaizeError *error)
{
    if (track->count == 0) {
        TRY(ARRAY_PUSH(*track, piece_at_end(&piece, 0, 0), error));
    } else if (ARRAY_LAST(*track).start[0] == piece.start[0] &&
               ARRAY_LAST(*track).start[1] == piece.start[1]) {
        --track->count;
    }
    TRY(ARRAY_PUSH(*track, piece, error));
    return ARRAY_PUSH(*track, piece_at_end(&piece, end, 1), error);
}

static BaizeStatus add_hermite(Course *course, const BaizeHermiteDef *def, BaizeError *error)
{
    Spell spell = {ticks_of(def->begin, course->rate), ticks_of(def->end, course->rate)};
    Piece piece = piece_of_cubic(spell, spread3(def->x0), spread3(def->dx0), spread3(def->x1),
                                 spread3(def->dx1));
    set_pair(piece.timing[0], def->sx0[1]);
    set_pair(piece.timing[1], 3 - 2 * def->sx0[1] - def->sx1[1]);
    set_pair(piece.timing[2], def->sx0[1] + def->sx1[1] - 2);
    TRY(track_append(&course->tracks[TRACK_POSITION], piece, spell.end, error));
    return ARRAY_PUSH(course->spells, spell, error);
}

void course_start_spring(Course *course, double now, Vec3 position, Vec3 move)
{
    const BaizePathSpringDef *def = &course->spring;
    double begin = ticks_of(def->begin, course->rate);
    double rate = 2 * M_PI * def->frequency / course->rate;
    Piece *pieces = course->tracks[TRACK_POSITION].items;
    pieces[0] = piece_of_rest(0, position);
    pieces[1] = piece_of_rest(fmax(begin, now), spread3(def->target));
    if (rate > 0) {
        pieces[1].is_spring = 1;
        set_pair(pieces[1].rate, rate);
        set_pair(pieces[1].timing[0], 2 * def->damping_ratio);
        set_term(&pieces[1], 1, sub(position, spread3(def->target)));
        set_term(&pieces[1], 2, scale(move, begin > now ? 0 : 1 / rate));
    }
}

static BaizeStatus add_spring(Course *course, const BaizePathSpringDef *def, BaizeError *error)
{
    course->has_spring = true;
    course->spring = *def;
    TRY(ARRAY_GROW(course->tracks[TRACK_POSITION], 2, error));
    course_start_spring(course, 0, zero3(), zero3());
    return ARRAY_PUSH(course->spells, ((Spell){ticks_of(def->begin, course->rate), HUGE_VAL}),
                      error);
}

static int compare_spells(const void *first, const void *second)
{
    double a = ((const Spell *)first)->begin;
    double b = ((const Spell *)second)->begin;
    return (a > b) - (a < b);
}

static void merge_spells(Course *course)
{
    Spell *spells = course->spells.items;
    qsort(spells, course->spells.count, sizeof *spells, compare_spells);
    size_t last = 0;
    for (size_t i = 1; i < course->spells.count; ++i) {
        if (spells[i].begin > spells[last].end) {
            spells[++last] = spells[i];
        }
        spells[last].end = fmax(spells[last].end, spells[i].end);
    }
    course->spells.count = last + 1;
}

BaizeStatus course_create(const BaizePathDef *path, double rate, Course *course, BaizeError *error)
{
    *course = (Course){.rate = rate};
    if (path == NULL) {
        return BAIZE_OK;
    }
    for (uint32_t i = 0; i < path->hermite_count; ++i) {
        TRY(add_hermite(course, &path->hermite[i], error));
    }
    TRY(path->key_count > 0 ? course_add_keys(course, path, error) : BAIZE_OK);
    TRY(path->spring != NULL ? add_spring(course, path->spring, error) : BAIZE_OK);
    for (uint32_t i = 0; i < path->turn_count; ++i) {
        TRY(course_add_turn(course, &path->turns[i], error));
    }
    if (path->outside == BAIZE_OUTSIDE_FREE && course->spells.count > 0) {
        merge_spells(course);
    } else {
        course->spells.count = 0;
    }
    course->is_absolute =
        path->mode == BAIZE_PATH_ABSOLUTE && course->tracks[TRACK_POSITION].count > 0;
    course->gathers = course->is_absolute && path->hermite_count > 0 && !path->has_pivot &&
                      course->tracks[TRACK_ROTATION].count == 0;
    course->has_pivot = path->has_pivot;
    course->pivot = spread3(path->pivot);
    return BAIZE_OK;
}

BaizeStatus course_copy(const Course *from, Course *to, BaizeError *error)
{
    *to = *from;
    memset(to->tracks, 0, sizeof to->tracks);
    memset(&to->spells, 0, sizeof to->spells);
    for (int track = 0; track < TRACK_COUNT; ++track) {
        TRY(ARRAY_APPEND(to->tracks[track], from->tracks[track], error));
    }
    return ARRAY_APPEND(to->spells, from->spells, error);
}

void course_free(Course *course)
{
    for (int track = 0; track < TRACK_COUNT; ++track) {
        free(course->tracks[track].items);
    }
    free(course->spells.items);
    *course = (Course){0};
}

Motion course_motion(const Course *course, double now)
{
    Motion motions[TRACK_COUNT];
    for (int track = 0; track < TRACK_COUNT; ++track) {
        Tracks tracks = {0};
        tracks.count[track] = (int)course->tracks[track].count;
        motions[track] = motion_at(course->tracks[track].items, tracks, wide_of(now));
    }
    Motion motion = motions[TRACK_ROTATION];
    motion.at =
        point(add(motions[TRACK_POSITION].at.high, motions[TRACK_POSITION].at.low), zero3());
    motion.move = motions[TRACK_POSITION].move;
    return motion;
}

Motion motion_carrying(Motion motion, Vec3 origin, Vec3 arm)
{
    arm = rotated(motion.orientation, arm);
    motion.at.high = add(add(origin, motion.at.high), arm);
    motion.move = add(motion.move, cross3(motion.spin, arm));
    return motion;
}

BaizePose pose_of(Motion motion, double rate)
{
    BaizePose pose;
    vector_put(pose.position, motion.at.high);
    vector_put(pose.velocity, scale(motion.move, rate));
    vector_put(pose.spin, scale(motion.spin, rate));
    quaternion_put(pose.orientation, motion.orientation);
    return pose;
}

Vec3 course_first_origin(Course *course, Vec3 pivot)
{
    Vec3 origin = course->is_absolute ? zero3() : pivot;
    if (course->has_spring) {
        course_start_spring(course, 0, sub(pivot, origin), zero3());
    }
    return origin;
}

Quaternion quaternion_about(Vec3 axis, double degrees)
{
    double sine = 0;
    double cosine = 0;
    sin_cos_degrees(degrees / 2, &sine, &cosine);
    return quaternion(scale(axis, sine), cosine);
}
