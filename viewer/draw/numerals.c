#include "draw/numerals.h"

#include <stb_truetype.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "gl/programs.h"

/* Made by cmake/embed_asset.cmake. */
extern const unsigned char asset_font[];

/* In texels. */
enum {
    CELL = 128,
    SIDE = 4 * CELL,
    DIGIT_HEIGHT = 64,
    WEIGHT = 4, /* that strokes are widened by */
};

/* Draws a digit in a cell, centred on `column`. */
static void draw_digit(unsigned char *cell, const stbtt_fontinfo *font, int digit, float narrowing,
                       int column)
{
    int bottom = 0;
    int top = 1;
    stbtt_GetCodepointBox(font, '0', NULL, &bottom, NULL, &top);
    float scale = DIGIT_HEIGHT / (float)(top - bottom);
    int width = 0;
    int height = 0;
    unsigned char *glyph = stbtt_GetCodepointBitmap(font, narrowing * scale, scale, digit, &width,
                                                    &height, NULL, NULL);
    int left = column - (width + WEIGHT) / 2;
    int upper = (CELL - height - WEIGHT) / 2;
    for (int i = 0; glyph && i < width * height; ++i) {
        for (int shift = 0; shift < WEIGHT * WEIGHT; ++shift) {
            int x = left + i % width + shift % WEIGHT;
            int y = upper + i / width + shift / WEIGHT;
            if (x >= 0 && x < CELL && y >= 0 && y < CELL && cell[y * SIDE + x] < glyph[i]) {
                cell[y * SIDE + x] = glyph[i];
            }
        }
    }
    stbtt_FreeBitmap(glyph, NULL);
}

BaizeStatus numerals_create(GLuint *texture, BaizeError *error)
{
    stbtt_fontinfo font;
    if (!stbtt_InitFont(&font, asset_font, 0)) {
        return FAIL(error, BAIZE_BAD_FILE, "the font that is built in is not TrueType");
    }
    unsigned char *texels = calloc(SIDE, SIDE);
    if (!texels) {
        return FAIL_MEMORY(error);
    }
    for (int number = 1; number < 16; ++number) {
        unsigned char *cell = texels + CELL * (number / 4 * SIDE + number % 4);
        if (number < 10) {
            draw_digit(cell, &font, '0' + number, 1, CELL / 2);
        } else {
            draw_digit(cell, &font, '1', 0.8F, CELL / 2 - 23);
            draw_digit(cell, &font, '0' + number - 10, 0.8F, CELL / 2 + 21);
        }
        /* A line under these two tells them apart. */
        for (int row = 104; (number == 6 || number == 9) && row < 111; ++row) {
            memset(&cell[row * SIDE + CELL / 2 - 20], 255, 40);
        }
    }
    glGenTextures(1, texture);
    programs_bind_texture(UNIT_IMAGE, GL_TEXTURE_2D, *texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, SIDE, SIDE, 0, GL_RED, GL_UNSIGNED_BYTE, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 6); /* beyond which cells would mix */
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    free(texels);
    return BAIZE_OK;
}
