/* A program that embeds the library may have set a locale with a decimal comma. */
#include <locale.h>

#include "support/worlds.h"

#define SCENE "drag: 0.5\ncloths: [{mesh: a.obj, scale: 0.25, material: {density: 0.125}}]"

/* All that the library reads and says of numbers, as one text. */
static char *write_everything(void)
{
    write_text("a.obj", "v 0 0 0\nv 1.5 0 0\nv 0 0.25 1\nvt 0.5 0.5\nf 1/1 2/1 3/1\n");
    BaizeScene *scene = scene_from(SCENE);
    char *parts[4] = {NULL};
    const char *paths[] = {"%d.obj", "a.usda"};
    for (size_t i = 0; i < COUNT_OF(paths); ++i) {
        BaizeWriterDef def = BAIZE_WRITER_DEF_INIT;
        def.path = paths[i];
        BaizeWriter *writer = NULL;
        const float xyz[9] = {0.5F, 1e-7F, 2.25F};
        assert_succeeds(baize_writer_create(scene, &def, &writer, &error));
        assert_succeeds(baize_writer_write(writer, 0, xyz, &error));
        assert_succeeds(baize_writer_close(writer, &error));
        parts[i] = read_whole(i == 0 ? "0.obj" : "a.usda");
    }
    const char *override = "drag=-0.75";
    assert_succeeds(baize_scene_resolve("scene.yaml", &override, 1, &parts[2], &error));
    BaizeScene *refused = NULL;
    assert_int_not_equal(baize_scene_load("scene.yaml", &override, 1, &refused, &error), BAIZE_OK);
    assert_contains(error.message, "is -0.75");
    require(asprintf(&parts[3], "%s%s%s%s", parts[0], parts[1], parts[2], error.message) > 0,
            "out of memory");
    for (size_t i = 0; i < 3; ++i) {
        free(parts[i]);
    }
    baize_scene_destroy(scene);
    return parts[3];
}

static void a_decimal_comma_changes_nothing_and_stays_the_callers(void **state)
{
    (void)state;
    if (setlocale(LC_NUMERIC, "de_DE.UTF-8") == NULL) {
        require(getenv("BAIZE_REQUIRE_TOOLS") == NULL, "the locale de_DE.UTF-8 is not installed");
        skip();
    }
    char *german = write_everything();
    assert_string_equal(localeconv()->decimal_point, ",");
    (void)setlocale(LC_NUMERIC, "C");
    char *plain = write_everything();
    assert_string_equal(german, plain);
    free(german);
    free(plain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_decimal_comma_changes_nothing_and_stays_the_callers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
