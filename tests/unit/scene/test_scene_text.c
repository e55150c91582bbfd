/* Scenes from text in memory, with assets in place of files. */
#include "support/io_checks.h"

static const char text[] = "cloths: [{mesh: patch.obj}]\n"
                           "colliders: [{mesh: patch.obj, cache: {file: '%d.obj', fps: 5}}]\n";
static const float frames[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 2, 1, 0, 2, 0, 1, 2};

static void write_files(void)
{
    write_text("in/scene.yaml", text);
    write_text("in/patch.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write_text("in/0.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write_text("in/1.obj", "v 0 0 2\nv 1 0 2\nv 0 1 2\nf 1 2 3\n");
}

static void text_means_what_its_file_does(void **state)
{
    (void)state;
    write_files();
    const char *overrides[] = {"fps=24"};
    BaizeScene *loaded = NULL;
    assert_succeeds(baize_scene_load("in/scene.yaml", overrides, 1, &loaded, &error));

    BaizeSceneTextDef def = BAIZE_SCENE_TEXT_DEF_INIT;
    def.text = text;
    def.folder = "in";
    def.overrides = overrides;
    def.override_count = 1;
    BaizeScene *parsed = NULL;
    assert_succeeds(baize_scene_parse(&def, &parsed, &error));
    assert_true(baize_scene_hash(parsed) == baize_scene_hash(loaded));
    assert_string_equal(baize_scene_input(parsed, 0), "in/patch.obj");
    baize_scene_destroy(parsed);

    BaizeMesh *mesh = NULL;
    assert_succeeds(baize_mesh_load("in/patch.obj", &mesh, &error));
    BaizeAssetDef assets[] = {
        {.size = sizeof *assets, .name = "patch.obj", .mesh = mesh},
        {sizeof *assets, "%d.obj", .positions = frames, .frame_count = 2, .vertex_count = 3}};
    def.folder = NULL;
    def.assets = assets;
    def.asset_count = 2;
    assert_succeeds(baize_scene_parse(&def, &parsed, &error));
    assert_true(baize_scene_hash(parsed) == baize_scene_hash(loaded));
    assert_null(baize_scene_input(parsed, 0));
    baize_scene_destroy(parsed);

    assets[1].vertex_count = 2;
    assert_refused(baize_scene_parse(&def, &parsed, &error), BAIZE_BAD_FILE, "colliders.0.cache");
    def.text = "cloths: [{mesh: '%d.obj'}]";
    assert_refused(baize_scene_parse(&def, &parsed, &error), BAIZE_BAD_FILE, "must be a mesh");
    assets[0].mesh = NULL;
    assert_refused(baize_scene_parse(&def, &parsed, &error), BAIZE_INVALID_ARGUMENT, "asset 0");
    assert_null(parsed);
    baize_mesh_destroy(mesh);
    baize_scene_destroy(loaded);
}

static void errors_give_a_line_only_if_the_text_has_a_name(void **state)
{
    (void)state;
    BaizeSceneTextDef def = BAIZE_SCENE_TEXT_DEF_INIT;
    BaizeScene *scene = NULL;
    assert_refused(baize_scene_parse(&def, &scene, &error), BAIZE_INVALID_ARGUMENT, "text is NULL");
    def.text = "frames: 1\nfps: fast\n";
    assert_int_equal(baize_scene_parse(&def, &scene, &error), BAIZE_BAD_FILE);
    assert_string_equal(error.message, "fps must be a number, but is 'fast'");
    assert_string_equal(error.key, "fps");
    def.name = "generated";
    assert_refused(baize_scene_parse(&def, &scene, &error), BAIZE_BAD_FILE, "generated:2: fps");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(text_means_what_its_file_does),
        scratch_test(errors_give_a_line_only_if_the_text_has_a_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
