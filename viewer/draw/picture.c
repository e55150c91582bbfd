#include "draw/picture.h"

int picture_side_width(const Picture *picture)
{
    int width = picture->size.width / (picture->exhibit->side_count == 2 ? 2 : 1);
    return width > 0 ? width : 1;
}

float picture_aspect(const Picture *picture)
{
    return (float)picture_side_width(picture) / (float)picture->size.height;
}

uint64_t picture_aim_revision(const Picture *picture)
{
    return picture->aim ? picture->aim->revision : 0;
}

/* A table is seen from higher up and towards its head, unless that would hide its nets. */
Camera home_of(const Exhibit *exhibit, float aspect)
{
    vec2s usual = {{30, 22}};
    if (exhibit->table) {
        usual = (vec2s){{-20, exhibit->table->def.pockets == BAIZE_POCKETS_NETS ? 24 : 36}};
    }
    return camera_home(&exhibit->camera, &exhibit->bounds, usual, aspect);
}

Camera picture_home(const Picture *picture)
{
    const Exhibit *exhibit = picture->exhibit;
    Camera camera = home_of(exhibit, picture_aspect(picture));
    /* A scene's own camera was placed for the whole width. */
    camera.distance *= exhibit->side_count > 1 && exhibit->camera.has_position ? 1.6F : 1;
    return camera;
}
