#include "draw/png_file.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "cli/common/output/out_file.h"

static BaizeStatus write_pixels(const char *path, Size size, const unsigned char *pixels,
                                BaizeError *error)
{
    OutFile file;
    TRY(out_file_open(&file, path, error));
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)size.width,
                       .height = (png_uint_32)size.height,
                       .format = PNG_FORMAT_RGB};
    /* A negative stride says that the bottom row is first. */
    int written = png_image_write_to_stdio(&image, file.stream, 0, pixels, -3 * size.width, NULL);
    /* If the stream failed, closing it gives the better reason. */
    TRY(out_file_close(&file, error));
    return written ? BAIZE_OK
                   : FAIL(error, BAIZE_WRITE_FAILED, "%s: cannot write: %s", path, image.message);
}

BaizeStatus png_file_write(const char *path, const Target *target, BaizeError *error)
{
    unsigned char *pixels = NULL;
    BaizeStatus status = target_read(target, &pixels, error);
    if (status == BAIZE_OK) {
        status = write_pixels(path, target->size, pixels, error);
    }
    free(pixels);
    return status;
}

/* After the width and height come 8-bit RGB, and then no chunk but sRGB before the pixels. */
bool png_file_is_own(const char *path)
{
    FILE *file = out_file_can_replace(path) ? fopen(path, "rb") : NULL;
    if (!file) {
        return false;
    }
    char head[54] = {0};
    size_t size = fread(head, 1, sizeof head, file);
    fclose(file);
    return size == 0 || (memcmp(head, "\x89PNG", 4) == 0 && memcmp(head + 24, "\x08\x02", 2) == 0 &&
                         memcmp(head + 37, "sRGB", 4) == 0 && memcmp(head + 50, "IDAT", 4) == 0);
}
