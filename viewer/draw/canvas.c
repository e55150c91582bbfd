#include "draw/canvas.h"

#include <math.h>
#include <stb_truetype.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

/* Made by cmake/embed_asset.cmake. */
extern const unsigned char asset_font[];

#define FONT_POINTS 13.0F
#define BASELINE 13.5F

enum {
    FIRST_GLYPH = 0x20,
    GLYPH_COUNT = 0x460 - FIRST_GLYPH,
    ATLAS_EMS = 40, /* along a side */
    BATCH = 1024,
};

/* The inputs of canvas.vert. */
typedef struct Quad {
    float corners[4];
    float glyph_corners[4];
    float color[4];
    float rounding;
} Quad;

struct Canvas {
    GLuint array;
    GLuint buffer;
    GLuint atlas;
    int atlas_size;
    int font_pixels; /* that the atlas was made for */
    stbtt_packedchar glyphs[GLYPH_COUNT];
    Size size;
    float zoom;
    Quad quads[BATCH];
    int quad_count;
};

BaizeStatus canvas_create(Canvas **canvas, BaizeError *error)
{
    Canvas *made = *canvas = calloc(1, sizeof **canvas);
    if (!made) {
        return FAIL_MEMORY(error);
    }
    made->array = context_new_array();
    made->buffer = context_new_buffer(GL_ARRAY_BUFFER, NULL, 0);
    programs_bind_floats(0, 4, sizeof(Quad), offsetof(Quad, corners), 1);
    programs_bind_floats(1, 4, sizeof(Quad), offsetof(Quad, glyph_corners), 1);
    programs_bind_floats(2, 4, sizeof(Quad), offsetof(Quad, color), 1);
    programs_bind_floats(3, 1, sizeof(Quad), offsetof(Quad, rounding), 1);
    glGenTextures(1, &made->atlas);
    return BAIZE_OK;
}

void canvas_destroy(Canvas *canvas)
{
    free(canvas); /* Its OpenGL objects go with the context. */
}

/* Glyphs are drawn at the size they are shown at, which keeps them sharp. */
static BaizeStatus make_atlas(Canvas *canvas, int font_pixels, BaizeError *error)
{
    int size = ATLAS_EMS * (font_pixels + 2);
    unsigned char *pixels = malloc((size_t)size * (size_t)size);
    stbtt_pack_context packer;
    if (!pixels || !stbtt_PackBegin(&packer, pixels, size, size, 0, 1, NULL)) {
        free(pixels);
        return FAIL_MEMORY(error);
    }
    int fits = stbtt_PackFontRange(&packer, asset_font, 0, STBTT_POINT_SIZE((float)font_pixels),
                                   FIRST_GLYPH, GLYPH_COUNT, canvas->glyphs);
    stbtt_PackEnd(&packer);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, size, size, 0, GL_RED, GL_UNSIGNED_BYTE, pixels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    free(pixels);
    canvas->atlas_size = size;
    canvas->font_pixels = font_pixels;
    return fits ? BAIZE_OK : FAIL(error, BAIZE_OUT_OF_MEMORY, "the font does not fit its atlas");
}

BaizeStatus canvas_begin(Canvas *canvas, Programs *programs, Size size, float zoom,
                         BaizeError *error)
{
    canvas->size = size;
    canvas->zoom = zoom;
    programs_use(programs, PROGRAM_CANVAS);
    glUniform2f(programs_uniform(programs, "size"), (float)size.width, (float)size.height);
    programs_bind_texture(UNIT_IMAGE, GL_TEXTURE_2D, canvas->atlas);
    glBindVertexArray(canvas->array);
    glViewport(0, 0, size.width, size.height);
    glEnable(GL_BLEND);
    int font_pixels = (int)lroundf(FONT_POINTS * zoom);
    return font_pixels == canvas->font_pixels ? BAIZE_OK : make_atlas(canvas, font_pixels, error);
}

void canvas_end(Canvas *canvas)
{
    glBindBuffer(GL_ARRAY_BUFFER, canvas->buffer);
    glBufferData(GL_ARRAY_BUFFER, canvas->quad_count * (GLsizeiptr)sizeof(Quad), canvas->quads,
                 GL_STREAM_DRAW);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, canvas->quad_count);
    canvas->quad_count = 0;
}

static void add_quad(Canvas *canvas, Quad quad, Rgba rgba)
{
    if (canvas->quad_count == BATCH) {
        canvas_end(canvas);
    }
    for (int i = 0; i < 4; ++i) {
        quad.color[i] = (float)(rgba >> (24 - 8 * i) & 255) / 255;
    }
    canvas->quads[canvas->quad_count++] = quad;
}

Box canvas_bounds(const Canvas *canvas)
{
    return (Box){0, 0, (float)canvas->size.width / canvas->zoom,
                 (float)canvas->size.height / canvas->zoom};
}

void canvas_box(Canvas *canvas, Box box, float rounding, Rgba rgba)
{
    float zoom = canvas->zoom;
    Quad quad = {.corners = {roundf(zoom * box.x), roundf(zoom * box.y),
                             roundf(zoom * (box.x + box.width)),
                             roundf(zoom * (box.y + box.height))},
                 .rounding = zoom * rounding};
    add_quad(canvas, quad, rgba);
}

void canvas_disc(Canvas *canvas, float x, float y, float diameter, Rgba rgba)
{
    canvas_box(canvas, (Box){x - diameter / 2, y - diameter / 2, diameter, diameter}, diameter / 2,
               rgba);
}

Rgba canvas_rgba(const float rgb[3])
{
    Rgba rgba = 0;
    for (int i = 0; i < 3; ++i) {
        rgba = (rgba | (Rgba)lroundf(255 * rgb[i])) << 8;
    }
    return rgba | 0xFF;
}

/* Advances past one UTF-8 character, and returns its glyph index. */
static int next_glyph(const char **text)
{
    const unsigned char *bytes = (const unsigned char *)*text;
    int length = 1;
    while (bytes[0] >= 0x80 && (bytes[length] & 0xC0) == 0x80) {
        ++length;
    }
    *text += length;
    int code = bytes[0] < 0x80 ? bytes[0] : '?';
    if ((bytes[0] & 0xE0) == 0xC0 && length == 2) {
        code = (bytes[0] & 0x1F) << 6 | (bytes[1] & 0x3F);
    }
    return (code >= FIRST_GLYPH && code < FIRST_GLYPH + GLYPH_COUNT ? code : '?') - FIRST_GLYPH;
}

void canvas_text(Canvas *canvas, float x, float y, const char *text, Rgba rgba)
{
    float pen_x = roundf(canvas->zoom * x);
    float pen_y = roundf(canvas->zoom * (y + BASELINE));
    while (*text) {
        stbtt_aligned_quad at;
        stbtt_GetPackedQuad(canvas->glyphs, canvas->atlas_size, canvas->atlas_size,
                            next_glyph(&text), &pen_x, &pen_y, &at, 1);
        add_quad(canvas,
                 (Quad){.corners = {at.x0, at.y0, at.x1, at.y1},
                        .glyph_corners = {at.s0, at.t0, at.s1, at.t1},
                        .rounding = -1},
                 rgba);
    }
}

float canvas_text_width(const Canvas *canvas, const char *text)
{
    float pixels = 0;
    while (*text) {
        pixels += canvas->glyphs[next_glyph(&text)].xadvance;
    }
    return pixels / canvas->zoom;
}

size_t canvas_line_length(const Canvas *canvas, const char *text, float width)
{
    float width_left = width * canvas->zoom;
    const char *space = NULL;
    const char *end = text;
    while (*end && *end != '\n') {
        const char *start = end;
        space = *start == ' ' && start > text ? start : space;
        width_left -= canvas->glyphs[next_glyph(&end)].xadvance;
        if (width_left < 0 && start > text) {
            return (size_t)((space ? space : start) - text);
        }
    }
    return (size_t)(end - text);
}
