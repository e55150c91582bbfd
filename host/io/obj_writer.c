#include "io/obj_writer.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/array.h"
#include "base/file.h"
#include "base/text.h"
#include "io/number.h"
#include "io/path_pattern.h"
#include "model/sheet.h"

/* The `vt` and `f` lines of a cloth, which are the same in every frame unless a cloth tears. */
typedef struct Surface {
    BaizeMesh *torn; /* the cloth in this frame, if it can tear */
    char *text;
    size_t size;
} Surface;

struct ObjWriter {
    /* Only the file's cloths. Their surfaces wait for the first frame, so that a grid too large for
     * the disk is refused before it costs anything. */
    BaizeScene *scene;
    uint32_t first_cloth; /* in the whole scene */
    bool can_tear;
    ARRAY(Surface) surfaces;
    TextList names;
    uint64_t bytes;
};

/* The mean count of digits in the numbers 1 to `count`. */
static double mean_digits(double count)
{
    double digits = 0;
    for (uint64_t power = 1; (double)power <= count; power *= 10) {
        digits += count - (double)power + 1;
    }
    return count > 0 ? digits / count : 0;
}

static uint64_t estimate_bytes(const BaizeScene *scene)
{
    const double number = 11.5; /* " -0.12345678", give or take a sign and a digit */
    double vertices = baize_scene_vertex_count(scene);
    double uvs = 0;
    double faces = 0;
    double corners = 0;
    double uv_corners = 0;
    for (uint32_t i = 0; i < baize_scene_cloth_count(scene); ++i) {
        const BaizeClothDef *cloth = baize_scene_cloth(scene, i);
        const BaizeMeshDef *mesh = cloth->mesh != NULL ? baize_mesh_def(cloth->mesh) : NULL;
        double cells = (cloth->grid_particles[0] - 1.0) * (cloth->grid_particles[1] - 1.0);
        double own_corners = mesh != NULL ? mesh->face_starts[mesh->face_count] : 4 * cells;
        double own_uvs = mesh != NULL ? mesh->uv_count : baize_scene_cloth_vertex_count(scene, i);
        faces += mesh != NULL ? mesh->face_count : cells;
        corners += own_corners;
        uvs += own_uvs;
        uv_corners += own_uvs > 0 ? own_corners : 0;
    }
    return (uint64_t)(16.0 * baize_scene_cloth_count(scene) + vertices * (2 + 3 * number) +
                      uvs * (3 + 2 * (number - 1)) + 2 * faces +
                      corners * (1 + mean_digits(vertices)) + uv_corners * (1 + mean_digits(uvs)));
}

static BaizeStatus keep_cloth(ObjWriter *writer, const BaizeClothDef *cloth, BaizeError *error)
{
    TRY(baize_scene_add_cloth(writer->scene, cloth, error));
    writer->can_tear = writer->can_tear || cloth_tears(cloth);
    char *name = path_safe_name(cloth->name);
    BaizeStatus status =
        name != NULL ? text_list_add(&writer->names, error, "%s", name) : FAIL_MEMORY(error);
    free(name);
    return status;
}

BaizeStatus obj_writer_create(const BaizeScene *scene, uint32_t first, uint32_t count,
                              ObjWriter **writer, BaizeError *error)
{
    ObjWriter *made = calloc(1, sizeof *made);
    if (made == NULL) {
        return FAIL_MEMORY(error);
    }
    BaizeStatus status = baize_scene_create(NULL, &made->scene, error);
    for (uint32_t i = 0; i < count && status == BAIZE_OK; ++i) {
        status = keep_cloth(made, baize_scene_cloth(scene, first + i), error);
    }
    if (status != BAIZE_OK) {
        obj_writer_destroy(made);
        return status;
    }
    made->first_cloth = first;
    made->bytes = estimate_bytes(made->scene);
    *writer = made;
    return BAIZE_OK;
}

static void free_surfaces(ObjWriter *writer)
{
    for (size_t i = 0; i < writer->surfaces.count; ++i) {
        free(writer->surfaces.items[i].text);
        baize_mesh_destroy(writer->surfaces.items[i].torn);
    }
    writer->surfaces.count = 0;
}

void obj_writer_destroy(ObjWriter *writer)
{
    if (writer == NULL) {
        return;
    }
    free_surfaces(writer);
    free(writer->surfaces.items);
    text_list_free(&writer->names);
    baize_scene_destroy(writer->scene);
    free(writer);
}

uint64_t obj_writer_bytes(const ObjWriter *writer)
{
    return writer->bytes;
}

static void put_numbers(FILE *out, const char *keyword, const float *values, int count)
{
    char line[4 + 3 * (1 + NUMBER_TEXT_MAX)];
    char *end = line;
    while (*keyword != '\0') {
        *end++ = *keyword++;
    }
    for (int i = 0; i < count; ++i) {
        *end++ = ' ';
        end = number_put_float(end, values[i]);
    }
    *end++ = '\n';
    (void)fwrite_unlocked(line, 1, (size_t)(end - line), out);
}

/* `vertex_base` and `uv_base` are the file's numbers for the mesh's first vertex and UV. */
static void put_face(FILE *out, const BaizeMeshDef *mesh, uint32_t face, uint64_t vertex_base,
                     uint64_t uv_base)
{
    uint32_t begin = mesh->face_starts[face];
    uint32_t end = mesh->face_starts[face + 1];
    /* OBJ gives a UV to all the corners of a face or to none. */
    bool has_uvs = mesh->corner_uvs != NULL;
    for (uint32_t corner = begin; corner < end && has_uvs; ++corner) {
        has_uvs = mesh->corner_uvs[corner] != BAIZE_NO_UV;
    }
    (void)fputc_unlocked('f', out);
    for (uint32_t corner = begin; corner < end; ++corner) {
        char word[2 + 2 * NUMBER_TEXT_MAX] = " ";
        char *stop = number_put_integer(word + 1, vertex_base + mesh->corners[corner]);
        if (has_uvs) {
            *stop++ = '/';
            stop = number_put_integer(stop, uv_base + mesh->corner_uvs[corner]);
        }
        (void)fwrite_unlocked(word, 1, (size_t)(stop - word), out);
    }
    (void)fputc_unlocked('\n', out);
}

static BaizeStatus print_surface(const BaizeMeshDef *mesh, uint64_t vertex_base, uint64_t uv_base,
                                 Surface *surface, BaizeError *error)
{
    FILE *out = open_memstream(&surface->text, &surface->size);
    if (out == NULL) {
        return FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < mesh->uv_count; ++i) {
        put_numbers(out, "vt", (float[]){(float)mesh->uvs[2 * i], (float)mesh->uvs[2 * i + 1]}, 2);
    }
    for (uint32_t face = 0; face < mesh->face_count; ++face) {
        put_face(out, mesh, face, vertex_base, uv_base);
    }
    bool failed = ferror(out) != 0;
    return fclose(out) != 0 || failed || surface->text == NULL ? FAIL_MEMORY(error) : BAIZE_OK;
}

static BaizeStatus print_surfaces(ObjWriter *writer, BaizeWorld *world, BaizeError *error)
{
    free_surfaces(writer);
    TRY(ARRAY_GROW(writer->surfaces, writer->names.count, error));
    uint64_t vertex_base = 1;
    uint64_t uv_base = 1;
    BaizeStatus status = BAIZE_OK;
    for (uint32_t i = 0; i < writer->names.count && status == BAIZE_OK; ++i) {
        Surface *surface = &writer->surfaces.items[i];
        BaizeMesh *whole = NULL;
        if (world != NULL) {
            status =
                baize_world_read_torn_mesh(world, writer->first_cloth + i, &surface->torn, error);
        }
        if (status == BAIZE_OK && surface->torn == NULL) {
            status = baize_scene_cloth_mesh(writer->scene, i, &whole, error);
        }
        if (status == BAIZE_OK) {
            const BaizeMeshDef *mesh = baize_mesh_def(whole != NULL ? whole : surface->torn);
            status = print_surface(mesh, vertex_base, uv_base, surface, error);
            vertex_base += mesh->vertex_count;
            uv_base += mesh->uv_count;
        }
        baize_mesh_destroy(whole);
    }
    if (status != BAIZE_OK) {
        free_surfaces(writer);
    }
    return status;
}

/* Returns 0 or an errno value. */
static int write_file(const ObjWriter *writer, const char *path, const float *xyz)
{
    (void)unlink(path); /* A killed run may have left one. */
    FILE *out = fopen(path, "wxe");
    if (out == NULL) {
        return errno;
    }
    char buffer[1 << 16];
    (void)setvbuf(out, buffer, _IOFBF, sizeof buffer);
    for (uint32_t i = 0; i < writer->names.count; ++i) {
        (void)fprintf(out, "o %s\n", writer->names.items[i]);
        size_t v = 0;
        for (; v < baize_scene_cloth_vertex_count(writer->scene, i); ++v, xyz += 3) {
            put_numbers(out, "v", xyz, 3);
        }
        const BaizeMesh *torn = writer->surfaces.items[i].torn;
        for (; torn != NULL && v < baize_mesh_def(torn)->vertex_count; ++v) {
            const double *p = baize_mesh_def(torn)->positions + 3 * v;
            put_numbers(out, "v", (float[]){(float)p[0], (float)p[1], (float)p[2]}, 3);
        }
        (void)fwrite(writer->surfaces.items[i].text, 1, writer->surfaces.items[i].size, out);
    }
    int code = ferror(out) != 0 ? errno : 0;
    return fclose(out) != 0 ? errno : code;
}

BaizeStatus obj_writer_write(ObjWriter *writer, const char *path, const float *xyz,
                             BaizeWorld *world, BaizeError *error)
{
    if (writer->surfaces.count == 0 || writer->can_tear) {
        TRY(print_surfaces(writer, world, error));
    }
    TRY(file_make_folders(path, error));
    char *partial = text_format("%s.part", path);
    if (partial == NULL) {
        return FAIL_MEMORY(error);
    }
    int code = write_file(writer, partial, xyz);
    if (code == 0 && rename(partial, path) != 0) {
        code = errno;
    }
    if (code != 0) {
        (void)unlink(partial);
    }
    free(partial);
    return code == 0 ? BAIZE_OK : file_write_failed(path, code, error);
}
