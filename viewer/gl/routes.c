#include "gl/routes.h"

#include <stdio.h>
#include <string.h>

const char *const SHARING_NAMES[] = {[BAIZE_SHARING_COPY] = "copy",
                                     [BAIZE_SHARING_MAPPED] = "mapped",
                                     [BAIZE_SHARING_GL] = "gl",
                                     [SHARING_AUTO] = "auto",
                                     NULL};

/* A tie goes to the route that asks less of the drivers. */
BaizeSharing routes_fastest(const RouteTrial trials[ROUTE_COUNT])
{
    int best = BAIZE_SHARING_COPY;
    for (int route = best + 1; route < ROUTE_COUNT; ++route) {
        best = !*trials[route].refusal && trials[route].ms < trials[best].ms ? route : best;
    }
    return (BaizeSharing)best;
}

RoutesText routes_describe(const RouteTrial trials[ROUTE_COUNT])
{
    RoutesText result = {""};
    for (int route = ROUTE_COUNT - 1; route >= 0; --route) {
        size_t used = strlen(result.text);
        if (!*trials[route].refusal) {
            snprintf(result.text + used, sizeof result.text - used, "%s %s %.3f ms",
                     used ? "," : "; timed", SHARING_NAMES[route], trials[route].ms);
        }
    }
    for (int route = ROUTE_COUNT - 1; route >= 0; --route) {
        size_t used = strlen(result.text);
        if (*trials[route].refusal) {
            snprintf(result.text + used, sizeof result.text - used, "; not %s, because %s",
                     SHARING_NAMES[route], trials[route].refusal);
        }
    }
    return result;
}
