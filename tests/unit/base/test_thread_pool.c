/* The threads that share a loop. */
#include "support/io_checks.h"

#include "base/pool.h"

#define MAX_TASKS 67

typedef struct Tally {
    uint32_t threads;
    int runs[MAX_TASKS]; /* not atomic: a loop's end must make every task's writes visible */
    bool strange_thread;
} Tally;

static void count_run(void *context, int task, uint32_t thread)
{
    Tally *tally = context;
    ++tally->runs[task];
    if (thread >= tally->threads) {
        tally->strange_thread = true;
    }
}

static void every_task_runs_once_in_every_loop(void **state)
{
    (void)state;
    const uint32_t thread_counts[] = {1, 2, 5, 33};
    for (size_t i = 0; i < COUNT_OF(thread_counts); ++i) {
        Pool *pool = NULL;
        assert_succeeds(pool_create(thread_counts[i], &pool, &error));
        for (int loop = 0; loop < 20000; ++loop) {
            Tally tally = {.threads = thread_counts[i]};
            int count = loop * 7 % MAX_TASKS;
            if (loop % 5000 == 0) {
                usleep(20000); /* Long enough for the threads to go to sleep. */
            }
            pool_run(pool, count, count_run, &tally);
            for (int task = 0; task < MAX_TASKS; ++task) {
                assert_int_equal(tally.runs[task], task < count);
            }
            assert_false(tally.strange_thread);
        }
        pool_destroy(pool);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_task_runs_once_in_every_loop)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
