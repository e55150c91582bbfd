#include "draw/picture.h"

int picture_side_width(const Picture *picture)
{
    int width = picture->size.width / (picture->draw_data->side_count == 2 ? 2 : 1);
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
Camera default_camera(const DrawData *draw_data, float aspect)
{
    vec2s usual = {{30, 22}};
    if (draw_data->table) {
        usual = (vec2s){{-20, draw_data->table->def.pockets == BAIZE_POCKETS_NETS ? 24 : 36}};
    }
    return camera_home(&draw_data->camera, &draw_data->bounds, usual, aspect);
}

Camera picture_home(const Picture *picture)
{
    const DrawData *draw_data = picture->draw_data;
    Camera camera = default_camera(draw_data, picture_aspect(picture));
    /* A scene's own camera was placed for the whole width. */
    camera.distance *= draw_data->side_count > 1 && draw_data->camera.has_position ? 1.6F : 1;
    return camera;
}
