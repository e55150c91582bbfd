#include "window/progressive.h"

#include "base/system.h"

#define SLOW_MS 40.0
/* With a draft as quick as this, a slow fine picture was a hiccup. */
#define QUICK_DRAFT_MS 4.0
#define FIRST_BAND (1.0 / 16)
/* Bands are whole tiles of Mesa's software renderer, which leaves a faint seam anywhere else. */
#define STRIP_ROWS 64

static bool is_current(const Progressive *progressive, const Picture *picture)
{
    const DrawOptions *draw_options = picture->draw_options;
    const Camera *camera = picture->camera;
    return progressive->revision == picture->draw_data->revision &&
           progressive->aim_revision == picture_aim_revision(picture) &&
           progressive->zoom == picture->zoom && progressive->size.width == picture->size.width &&
           progressive->size.height == picture->size.height &&
           progressive->draw_options.color_by == draw_options->color_by &&
           progressive->draw_options.range == draw_options->range &&
           progressive->draw_options.overlays == draw_options->overlays &&
           glms_vec3_eqv(progressive->camera.target, camera->target) &&
           progressive->camera.distance == camera->distance &&
           progressive->camera.yaw == camera->yaw && progressive->camera.pitch == camera->pitch &&
           progressive->camera.fov == camera->fov;
}

static void start_over(Progressive *progressive, const Picture *picture)
{
    bool was_empty = progressive->revision == 0; /* Its times say nothing of the next picture's. */
    *progressive = (Progressive){.draw_options = *picture->draw_options,
                                 .camera = *picture->camera,
                                 .size = picture->size,
                                 .zoom = picture->zoom,
                                 .revision = picture->draw_data->revision,
                                 .aim_revision = picture_aim_revision(picture),
                                 .draft_ms = was_empty ? 0 : progressive->draft_ms,
                                 .fine_ms = was_empty ? 0 : progressive->fine_ms,
                                 .band_fraction = FIRST_BAND};
}

bool progressive_is_fine(const Progressive *progressive)
{
    return progressive->fine_rows == progressive->size.height;
}

static bool is_slow(const Progressive *progressive)
{
    double fine_ms = progressive->fine_ms > 0 ? progressive->fine_ms : 3 * progressive->draft_ms;
    bool is_quick = (fine_ms > 0 && fine_ms < SLOW_MS) ||
                    (progressive->draft_ms > 0 && progressive->draft_ms < QUICK_DRAFT_MS);
    return !is_quick;
}

static BaizeStatus draw_timed(Renderer *renderer, const Picture *picture, Band band, double *ms,
                              BaizeError *error)
{
    double start_ms = system_ms();
    TRY(renderer_draw_band(renderer, picture, band, error));
    glFinish();
    *ms = system_ms() - start_ms;
    return BAIZE_OK;
}

static BaizeStatus refine(Progressive *progressive, Renderer *renderer, const Picture *picture,
                          bool at_once, BaizeError *error)
{
    int left = progressive->size.height - progressive->fine_rows;
    double strips = ceil(progressive->band_fraction * progressive->size.height / STRIP_ROWS);
    int rows = at_once ? left : (int)fmin(strips * STRIP_ROWS, left);
    double ms = 0;
    TRY(draw_timed(renderer, picture, (Band){progressive->fine_rows, rows, false}, &ms, error));
    progressive->fine_rows += rows;
    progressive->fine_ms_so_far += ms;
    /* Every band takes all the triangles, so none can be much quicker than a draft. */
    double wanted_ms = fmax(SLOW_MS, 1.5 * progressive->draft_ms);
    progressive->band_fraction =
        fmax(FIRST_BAND, progressive->band_fraction * fmin(wanted_ms / ms, 2));
    if (progressive_is_fine(progressive)) {
        progressive->fine_ms = progressive->fine_ms_so_far;
        progressive->draft_ms = at_once ? 0 : progressive->draft_ms;
    }
    return BAIZE_OK;
}

BaizeStatus progressive_draw(Progressive *progressive, Renderer *renderer, const Picture *picture,
                             Urgency urgency, bool *shows, BaizeError *error)
{
    bool is_new = !is_current(progressive, picture);
    if (is_new) {
        start_over(progressive, picture);
    }
    bool was_fine = progressive_is_fine(progressive);
    bool at_once = urgency == URGENCY_FINE_NOW || !is_slow(progressive);
    if (is_new && !at_once) {
        Band whole = {0, progressive->size.height, true};
        TRY(draw_timed(renderer, picture, whole, &progressive->draft_ms, error));
    } else if (!was_fine && (at_once || urgency == URGENCY_STILL)) {
        TRY(refine(progressive, renderer, picture, at_once, error));
    }
    *shows = *shows || is_new || progressive_is_fine(progressive) != was_fine;
    if (*shows) {
        renderer_show(renderer, !progressive_is_fine(progressive));
    }
    return BAIZE_OK;
}
