#include "stage/trails.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "stage/palette.h"

#define TRAIL_SECONDS 10.0
#define TRAIL_WIDTH 1.8F /* points */
/* The cosine of the least turn that starts a new stroke: one degree. */
#define STRAIGHT 0.99985F
/* In radii. A stroke's width is right only if its ends are about as far from the eye. */
#define LONGEST_STROKE 3.0F

enum {
    /* When full, the oldest quarter is dropped. The rest still covers the history plus one trail.
     */
    SEGMENT_LIMIT = 160000
};

static uint32_t trailed_count(const BaizeWorld *world)
{
    uint32_t count = baize_world_info(world)->ball_count;
    return count < TRAILED_BALLS ? count : TRAILED_BALLS;
}

static BaizeStatus read_trailed(BaizeWorld *world, BaizeBallState *trailed, BaizeError *error)
{
    uint32_t count = baize_world_info(world)->ball_count;
    BaizeBallState *all = calloc((size_t)count + 1, sizeof *all);
    if (!all) {
        return FAIL_MEMORY(error);
    }
    BaizeStatus status = baize_world_read_balls(world, all, count, error);
    memcpy(trailed, all, trailed_count(world) * sizeof *all);
    free(all);
    return status;
}

BaizeStatus trails_begin_frame(Trails *trails, BaizeWorld *world, BaizeError *error)
{
    if (!trails->segments) {
        trails->segments = malloc(SEGMENT_LIMIT * sizeof *trails->segments);
    }
    if (!trails->segments) {
        return FAIL_MEMORY(error);
    }
    if (!trails->has_starts) {
        TRY(read_trailed(world, trails->starts, error));
    }
    trails->has_starts = true;
    return BAIZE_OK;
}

static void add_segment(Trails *trails, TrailSegment segment)
{
    if (trails->count == SEGMENT_LIMIT) {
        trails->count -= SEGMENT_LIMIT / 4;
        memmove(trails->segments, trails->segments + SEGMENT_LIMIT / 4,
                trails->count * sizeof segment);
    }
    trails->segments[trails->count++] = segment;
}

/* Working state while one frame's events are turned into segments. */
typedef struct FrameTrace {
    Trails *trails;
    const BaizeScene *scene;
    uint32_t frame;
    BaizeBallState ends[TRAILED_BALLS];
    vec3s reached[TRAILED_BALLS];
    bool is_out[TRAILED_BALLS];
} FrameTrace;

static void go_to(FrameTrace *trace, uint32_t ball, vec3s point)
{
    if (!trace->is_out[ball] && glms_vec3_isvalid(point) &&
        !glms_vec3_eqv(point, trace->reached[ball])) {
        add_segment(trace->trails, (TrailSegment){trace->frame, ball, trace->reached[ball], point});
        trace->reached[ball] = point;
    }
}

/* An impact event has the position of only one ball. Extrapolate the other from the frame's start
 * and from its end, and use whichever position touches the first ball. */
static void add_other_ball_impact(FrameTrace *trace, const BaizeEvent *event)
{
    uint32_t other = (uint32_t)event->other;
    float touch = (float)(baize_scene_ball(trace->scene, other)->radius +
                          baize_scene_ball(trace->scene, (uint32_t)event->ball)->radius);
    const BaizeBallState *states[] = {&trace->trails->starts[other], &trace->ends[other]};
    for (uint32_t i = 0; i < 2; ++i) {
        double time = (trace->frame - 1 + i) / baize_scene_def(trace->scene)->fps;
        vec3s position = along(to_vec3(states[i]->position), to_vec3(states[i]->velocity),
                               (float)(event->time - time));
        if (fabsf(glms_vec3_distance(position, to_vec3(event->position)) - touch) < 0.03F * touch) {
            go_to(trace, other, position);
            return;
        }
    }
}

static void follow_event(FrameTrace *trace, const BaizeEvent *event)
{
    if (event->kind == BAIZE_EVENT_STRIKE || event->kind == BAIZE_EVENT_MISCUE) {
        add_segment(trace->trails, (TrailSegment){.frame = trace->frame, .ball = TRAILED_BALLS});
    }
    if (event->ball < 0 || event->ball >= TRAILED_BALLS) {
        return;
    }
    go_to(trace, (uint32_t)event->ball, to_vec3(event->position));
    if (event->kind == BAIZE_EVENT_POCKET || event->kind == BAIZE_EVENT_OFF) {
        trace->is_out[event->ball] = true;
    } else if (event->kind == BAIZE_EVENT_IMPACT && event->other < TRAILED_BALLS) {
        add_other_ball_impact(trace, event);
    }
}

BaizeStatus trails_end_frame(Trails *trails, BaizeWorld *world, const BaizeScene *scene,
                             BaizeError *error)
{
    FrameTrace trace = {.trails = trails, .scene = scene, .frame = baize_world_info(world)->frame};
    while (trails->count > 0 && trails->segments[trails->count - 1].frame >= trace.frame) {
        --trails->count;
    }
    if (!trails->has_starts) {
        return BAIZE_OK;
    }
    TRY(read_trailed(world, trace.ends, error));
    uint32_t count = trailed_count(world);
    for (uint32_t ball = 0; ball < count; ++ball) {
        trace.reached[ball] = to_vec3(trails->starts[ball].position);
        trace.is_out[ball] = trails->starts[ball].motion == BAIZE_BALL_POCKETED;
    }
    for (uint32_t i = 0; baize_world_event(world, i); ++i) {
        follow_event(&trace, baize_world_event(world, i));
    }
    for (uint32_t ball = 0; ball < count; ++ball) {
        if (trace.ends[ball].motion != BAIZE_BALL_POCKETED) {
            go_to(&trace, ball, to_vec3(trace.ends[ball].position));
        }
    }
    memcpy(trails->starts, trace.ends, sizeof trails->starts);
    return BAIZE_OK;
}

/* The stroke that a ball's trail ends in. */
typedef struct Tip {
    size_t count;    /* of strokes up to it; 0 before the first */
    vec3s direction; /* that it set out in */
} Tip;

static void trace_segment(const TrailSegment *segment, const BaizeScene *scene, Tip *tip,
                          Strokes *strokes)
{
    float radius = (float)baize_scene_ball(scene, segment->ball)->radius;
    /* On a table, a line at the height of the centre would seem to miss what it passes. */
    vec3s drop = {{0, baize_scene_table(scene) ? 0.85F * radius : 0, 0}};
    vec3s from = glms_vec3_sub(segment->from, drop);
    vec3s to = glms_vec3_sub(segment->to, drop);
    vec3s direction = glms_vec3_normalize(glms_vec3_sub(to, from));
    Stroke *last = tip->count > 0 ? &strokes->items[tip->count - 1] : NULL;
    if (last && glms_vec3_eqv(last->to, from) &&
        glms_vec3_dot(direction, tip->direction) > STRAIGHT &&
        glms_vec3_distance(last->from, to) < LONGEST_STROKE * radius) {
        last->to = to;
        return;
    }
    vec3s color = palette_trail(scene, segment->ball);
    int parts = (int)fminf(glms_vec3_distance(from, to) / (LONGEST_STROKE * radius), 7) + 1;
    for (int i = 1; i <= parts; ++i) {
        vec3s end = i == parts ? to : glms_vec3_lerp(from, to, 1 / (float)(parts - i + 1));
        strokes_add(strokes, (Stroke){from, end, color, TRAIL_WIDTH});
        from = end;
    }
    *tip = (Tip){strokes->is_out_of_memory ? 0 : strokes->count, direction};
}

void trails_trace(const Trails *trails, const BaizeScene *scene, uint32_t frame, Strokes *strokes)
{
    const TrailSegment *segments = trails->segments;
    size_t end = trails->count;
    while (end > 0 && segments[end - 1].frame > frame) {
        --end;
    }
    /* Their age is counted from the last motion, so they stay while all is at rest. */
    double frames = TRAIL_SECONDS * baize_scene_def(scene)->fps;
    size_t first = end;
    while (first > 0 && segments[first - 1].ball != TRAILED_BALLS &&
           segments[end - 1].frame - segments[first - 1].frame < frames) {
        --first;
    }
    Tip tips[TRAILED_BALLS] = {0};
    for (size_t i = first; i < end; ++i) {
        trace_segment(&segments[i], scene, &tips[segments[i].ball], strokes);
    }
}

void trails_free(Trails *trails)
{
    free(trails->segments);
}
