/* Has the compiler check a function's arguments against its printf format. */
#pragma once

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
