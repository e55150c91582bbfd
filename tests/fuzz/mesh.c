/* The OBJ or the PLY reader, as INPUT's extension says. What it accepts must be a sound mesh. */
#include "input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    put_file(INPUT, "wb", data, size);
    BaizeMesh *mesh = NULL;
    BaizeError error = {0};
    if (is_accepted(baize_mesh_load(INPUT, &mesh, &error), &error)) {
        BaizeMesh *copy = NULL;
        expect(baize_mesh_create(baize_mesh_def(mesh), &copy, NULL) == BAIZE_OK);
        BaizeMeshSurvey survey = BAIZE_MESH_SURVEY_INIT;
        (void)is_accepted(baize_mesh_survey(mesh, &survey, &error), &error);
        baize_mesh_destroy(copy);
    }
    baize_mesh_destroy(mesh);
    return 0;
}
