#include "window/progressive.h"

#include "base/system.h"

#define SLOW_MS 40.0
/* With a draft as quick as this, a slow fine picture was a hiccup. */
#define QUICK_DRAFT_MS 4.0
#define FIRST_BAND (1.0 / 16)
/* Bands are whole tiles of Mesa's software renderer, which leaves a faint seam anywhere else. */
#define STRIP_ROWS 64

static bool holds(const Easel *easel, const Picture *picture)
{
    const Look *look = picture->look;
    const Camera *camera = picture->camera;
    return easel->revision == picture->exhibit->revision &&
           easel->aim_revision == picture_aim_revision(picture) && easel->zoom == picture->zoom &&
           easel->size.width == picture->size.width && easel->size.height == picture->size.height &&
           easel->look.color_by == look->color_by && easel->look.range == look->range &&
           easel->look.overlays == look->overlays &&
           glms_vec3_eqv(easel->camera.target, camera->target) &&
           easel->camera.distance == camera->distance && easel->camera.yaw == camera->yaw &&
           easel->camera.pitch == camera->pitch && easel->camera.fov == camera->fov;
}

static void start_over(Easel *easel, const Picture *picture)
{
    bool was_empty = easel->revision == 0; /* Its times say nothing of the next picture's. */
    *easel = (Easel){.look = *picture->look,
                     .camera = *picture->camera,
                     .size = picture->size,
                     .zoom = picture->zoom,
                     .revision = picture->exhibit->revision,
                     .aim_revision = picture_aim_revision(picture),
                     .draft_ms = was_empty ? 0 : easel->draft_ms,
                     .fine_ms = was_empty ? 0 : easel->fine_ms,
                     .band_share = FIRST_BAND};
}

bool easel_is_fine(const Easel *easel)
{
    return easel->fine_rows == easel->size.height;
}

static bool is_slow(const Easel *easel)
{
    double fine_ms = easel->fine_ms > 0 ? easel->fine_ms : 3 * easel->draft_ms;
    bool is_quick = (fine_ms > 0 && fine_ms < SLOW_MS) ||
                    (easel->draft_ms > 0 && easel->draft_ms < QUICK_DRAFT_MS);
    return !is_quick;
}

static BaizeStatus draw_timed(Painter *painter, const Picture *picture, Band band, double *ms,
                              BaizeError *error)
{
    double start_ms = system_ms();
    TRY(painter_draw_band(painter, picture, band, error));
    glFinish();
    *ms = system_ms() - start_ms;
    return BAIZE_OK;
}

static BaizeStatus refine(Easel *easel, Painter *painter, const Picture *picture, bool at_once,
                          BaizeError *error)
{
    int left = easel->size.height - easel->fine_rows;
    double strips = ceil(easel->band_share * easel->size.height / STRIP_ROWS);
    int rows = at_once ? left : (int)fmin(strips * STRIP_ROWS, left);
    double ms = 0;
    TRY(draw_timed(painter, picture, (Band){easel->fine_rows, rows, false}, &ms, error));
    easel->fine_rows += rows;
    easel->fine_ms_so_far += ms;
    /* Every band takes all the triangles, so none can be much quicker than a draft. */
    double wanted_ms = fmax(SLOW_MS, 1.5 * easel->draft_ms);
    easel->band_share = fmax(FIRST_BAND, easel->band_share * fmin(wanted_ms / ms, 2));
    if (easel_is_fine(easel)) {
        easel->fine_ms = easel->fine_ms_so_far;
        easel->draft_ms = at_once ? 0 : easel->draft_ms;
    }
    return BAIZE_OK;
}

BaizeStatus easel_work(Easel *easel, Painter *painter, const Picture *picture, Urgency urgency,
                       bool *shows, BaizeError *error)
{
    bool is_new = !holds(easel, picture);
    if (is_new) {
        start_over(easel, picture);
    }
    bool was_fine = easel_is_fine(easel);
    bool at_once = urgency == URGENCY_FINE_NOW || !is_slow(easel);
    if (is_new && !at_once) {
        Band whole = {0, easel->size.height, true};
        TRY(draw_timed(painter, picture, whole, &easel->draft_ms, error));
    } else if (!was_fine && (at_once || urgency == URGENCY_STILL)) {
        TRY(refine(easel, painter, picture, at_once, error));
    }
    *shows = *shows || is_new || easel_is_fine(easel) != was_fine;
    if (*shows) {
        painter_show(painter, !easel_is_fine(easel));
    }
    return BAIZE_OK;
}
