/* What the unit tests of this folder share. */
#ifndef TESTS_ITEMBANK_CHECKS_H
#define TESTS_ITEMBANK_CHECKS_H

#include "itembank/banks/bank_file.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define TEST(name) static void name(G_GNUC_UNUSED void **state)

static inline void assert_ok(tailor_status status, const tailor_error *err)
{
    if (status != TAILOR_OK)
        fail_msg("%s", err->message);
}

static inline void assert_refused(tailor_status status, const tailor_error *err, const char *words)
{
    assert_int_not_equal(status, TAILOR_OK);
    if (!strstr(err->message, words))
        fail_msg("'%s' lacks '%s'", err->message, words);
}

static inline tailor_questions *parsed(const char *text)
{
    tailor_questions *questions = NULL;
    tailor_error err;
    assert_ok(tailor_questions_parse("bank", text, strlen(text), NULL, &questions, &err), &err);
    return questions;
}

/* The path of a temporary file, which g_autoptr removes. */
typedef char scratch;

static inline scratch *scratch_new(const char *text)
{
    char *path = NULL;
    int descriptor = g_file_open_tmp(NULL, &path, NULL);
    assert_int_equal(write(descriptor, text, strlen(text)), strlen(text));
    close(descriptor);
    return path;
}

static inline void scratch_free(scratch *path)
{
    g_unlink(path);
    g_free(path);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(scratch, scratch_free)

#endif
