#include "cli/common/signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/array.h"
#include "base/system.h"

static struct {
    int number;
    const char *name;
    bool ignored;
} stops[] = {{SIGINT, "SIGINT", false}, {SIGTERM, "SIGTERM", false}, {SIGHUP, "SIGHUP", false}};

/* Atomic because any of the back end's threads may take the signal. */
static atomic_int caught;
static atomic_llong caught_at_ms;

/* timeout(1) and job launchers signal both the process and its group. That is one request. */
enum {
    SAME_REQUEST_MS = 500
};

static void on_signal(int number)
{
    long long now_ms = (long long)system_ms();
    long long first_ms = 0;
    if (atomic_compare_exchange_strong(&caught_at_ms, &first_ms, now_ms)) {
        caught = number;
    } else if (now_ms - first_ms > SAME_REQUEST_MS) {
        _exit(STATUS_SIGNAL_BASE + number);
    }
}

void signals_init(void)
{
    for (size_t i = 0; i < COUNT_OF(stops); ++i) {
        struct sigaction inherited;
        stops[i].ignored =
            sigaction(stops[i].number, NULL, &inherited) == 0 && inherited.sa_handler == SIG_IGN;
    }
}

void signals_catch(void)
{
    struct sigaction action = {.sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(stops); ++i) {
        action.sa_handler = stops[i].ignored ? SIG_IGN : on_signal;
        sigaction(stops[i].number, &action, NULL);
    }
    /* A file that passes `ulimit -f` then fails like one on a full disk, with a message. */
    action.sa_handler = SIG_IGN;
    sigaction(SIGXFSZ, &action, NULL);
}

void signals_release(void)
{
    for (size_t i = 0; i < COUNT_OF(stops); ++i) {
        signal(stops[i].number, stops[i].ignored ? SIG_IGN : SIG_DFL);
    }
    if (caught) {
        _exit(STATUS_SIGNAL_BASE + caught);
    }
}

int signals_caught(void)
{
    return caught;
}

const char *signals_caught_name(void)
{
    for (size_t i = 0; i < COUNT_OF(stops); ++i) {
        if (stops[i].number == caught) {
            return stops[i].name;
        }
    }
    return NULL;
}
