/* The routes from a kernel to OpenGL, and the choice between them. Nothing here calls OpenGL. */
#pragma once

#include "baize/display.h"

enum {
    ROUTE_COUNT = BAIZE_SHARING_GL + 1,
    /* A BaizeSharing, or this for the fastest that passes its self-test. */
    SHARING_AUTO = ROUTE_COUNT
};

/* By BaizeSharing, then "auto", then NULL. */
extern const char *const SHARING_NAMES[];

/* What trying a route showed. */
typedef struct RouteTrial {
    double ms;         /* to hand over one frame's vertices */
    char refusal[200]; /* why the route cannot be used; empty if it can */
} RouteTrial;

/* The trials are by BaizeSharing, and the copy route must have worked. */
BaizeSharing routes_fastest(const RouteTrial trials[ROUTE_COUNT]);

/* Follows the chosen route's name: "; timed mapped 0.210 ms, copy 0.480 ms; not gl, because..." */
typedef struct RoutesText {
    char text[512];
} RoutesText;
RoutesText routes_describe(const RouteTrial trials[ROUTE_COUNT]);
