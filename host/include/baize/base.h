/* Version, status codes and errors.
 *
 * Structs that a caller fills (`...Def`) start with `size`, which their BAIZE_..._INIT macro sets.
 * Later releases only append fields, and use the defaults for those that a smaller struct lacks.
 * Structs that the library returns by const pointer grow in the same way. */
#ifndef BAIZE_BASE_H
#define BAIZE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BAIZE_VERSION "0.2.0"

#if defined(__GNUC__)
#define BAIZE_API __attribute__((visibility("default")))
#else
#define BAIZE_API
#endif

#ifdef __cplusplus
#define BAIZE_BEGIN_C extern "C" {
#define BAIZE_END_C }
#else
#define BAIZE_BEGIN_C
#define BAIZE_END_C
#endif

BAIZE_BEGIN_C

typedef enum BaizeStatus {
    BAIZE_OK = 0,
    BAIZE_INVALID_ARGUMENT = 1, /* A value is out of range, or a call is out of order. */
    BAIZE_BAD_FILE = 2,         /* An input file is missing, unreadable or malformed. */
    BAIZE_WRITE_FAILED = 3,     /* An output cannot be written, or will not fit the disk. */
    BAIZE_NO_DEVICE = 4,        /* The device asked for does not exist. */
    BAIZE_DEVICE_FAILED = 5,    /* The driver refused a call or a program. */
    BAIZE_OUT_OF_MEMORY = 6,    /* On the host or on the device. */
    BAIZE_NOT_FINITE = 7,       /* The simulation produced NaN or infinity, or flew apart. */
} BaizeStatus;

typedef struct BaizeError {
    BaizeStatus status;
    /* The scene key at fault, relative to the object being added ("material.density"), or "". */
    char key[124];
    /* What is wrong and what to do about it. Starts with "FILE:LINE: " where there is one. */
    char message[1920];
} BaizeError;

/* The version of the library in use; BAIZE_VERSION is that of the headers. */
BAIZE_API const char *baize_version(void);

BAIZE_END_C

#endif
