/* Reading .npy files that other programs saved. */
#include "support/io_checks.h"

#define HEADER(type, shape) "{'descr': '" type "', 'fortran_order': False, 'shape': " shape ", }\n"

static BaizeStatus open_npy(int version, const char *header, const void *data, size_t size,
                            BaizeReader **reader)
{
    unsigned char bytes[256] = {0x93, 'N', 'U', 'M', 'P', 'Y', (unsigned char)version};
    bytes[8] = (unsigned char)strlen(header);
    unsigned char *end = mempcpy(bytes + (version == 1 ? 10 : 12), header, bytes[8]);
    end = mempcpy(end, data, size);
    write_bytes("a.npy", bytes, (size_t)(end - bytes));
    return baize_reader_open("a.npy", reader, &error);
}

static void assert_last_frame(BaizeReader *reader, uint32_t count, float x, float y, float z)
{
    float xyz[3] = {0};
    assert_int_equal(baize_reader_frame_count(reader), count);
    assert_succeeds(baize_reader_read(reader, count - 1, xyz, &error));
    assert_vector(xyz, x, y, z);
    assert_refused(baize_reader_read(reader, count, xyz, &error), BAIZE_INVALID_ARGUMENT,
                   "no frame");
    baize_reader_close(reader);
}

static void both_precisions_and_byte_orders_are_read(void **state)
{
    (void)state;
    BaizeReader *reader = NULL;
    const double wide[] = {0, 0, 0, 0.1, -2, 3};
    assert_succeeds(open_npy(2, HEADER("<f8", "(2, 1, 3)"), wide, sizeof wide, &reader));
    assert_last_frame(reader, 2, 0.1F, -2, 3);
    const unsigned char big[] = {0x3F, 0x80, 0, 0, 0xC0, 0, 0, 0, 0x40, 0x40, 0, 0};
    assert_succeeds(open_npy(1, "{\"shape\":(1,1,3,),\"fortran_order\":False,\"descr\":\">f4\"}",
                             big, sizeof big, &reader));
    assert_last_frame(reader, 1, 1, -2, 3);
}

static void part_of_a_frame_after_the_last_is_ignored(void **state)
{
    (void)state;
    BaizeReader *reader = NULL;
    const float data[] = {1, 2, 3, 4};
    assert_succeeds(open_npy(1, HEADER("<f4", "(1, 1, 3)"), data, sizeof data, &reader));
    assert_last_frame(reader, 1, 1, 2, 3);
}

static void other_files_are_refused_with_the_reason(void **state)
{
    (void)state;
    const char *const faults[][2] = {
        {HEADER("<i4", "(1, 1, 3)"), "its type is '<i4'"},
        {HEADER("<f4", "(2, 3)"), "its shape is (2, 3)"},
        {HEADER("<f4", "(1, 1, 3, 2)"), "its shape is (1, 1, 3, 2)"},
        {HEADER("<f4", "(1, 4294967297, 3)"), "its shape is"},
        {HEADER("<f4", "(3, 1, 3)"), "says 3 frames, and it holds 2"},
        {"{'descr': '<f4', 'fortran_order': True, 'shape': (2, 1, 3)}", "not in C order"},
    };
    const float data[6] = {0};
    BaizeReader *reader = NULL;
    for (size_t i = 0; i < COUNT_OF(faults); ++i) {
        assert_refused(open_npy(1, faults[i][0], data, sizeof data, &reader), BAIZE_BAD_FILE,
                       faults[i][1]);
        assert_null(reader);
    }
    write_text("a.npy", "frame,time,ball\n");
    assert_refused(baize_reader_open("a.npy", &reader, &error), BAIZE_BAD_FILE, "not a .npy file");
    assert_refused(baize_reader_open("b.npy", &reader, &error), BAIZE_BAD_FILE, "b.npy: cannot");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(both_precisions_and_byte_orders_are_read),
        scratch_test(part_of_a_frame_after_the_last_is_ignored),
        scratch_test(other_files_are_refused_with_the_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
