/* cmocka, and assertions for functions that report through fw_error. */
#pragma once

#include "core/error.h"
#include "core/text.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name([[maybe_unused]] void **state)

/* These two expect an fw_error named `error` in scope. */
#define assert_succeeds(call)                                                                      \
    do {                                                                                           \
        if (!(call)) {                                                                             \
            fail_msg("%s", error.message);                                                         \
            __builtin_abort();                                                                     \
        }                                                                                          \
    } while (0)

#define assert_fails_with(call, words)                                                             \
    do {                                                                                           \
        assert_false(call);                                                                        \
        if (!strstr(error.message, words)) {                                                       \
            fail_msg("\"%s\" lacks \"%s\"", error.message, words);                                 \
        }                                                                                          \
    } while (0)

static inline void assert_text_equal(fw_text actual, const char *expected)
{
    if (!fw_text_is(actual, expected)) {
        fail_msg("\"%.*s\" is not \"%s\"", (int)actual.size, actual.data, expected);
    }
}
