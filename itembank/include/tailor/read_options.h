/* How users' files are to be read. One table of these options yields the command's flags and
 * their help. */
#ifndef TAILOR_READ_OPTIONS_H
#define TAILOR_READ_OPTIONS_H

#include "tailor/error.h"

#include <stdbool.h>
#include <stddef.h>

TAILOR_BEGIN_DECLS

/* Every text is borrowed, and NULL means the default; all zeros is valid. */
typedef struct {
    const char *encoding, *sheet, *missing;
    const char *model, *area_column, *not_parameters, *unsupported, *uncalibrated;
    const char *layout, *coding, *answers, *choices, *key, *reverse, *omissions, *group, *ignore;
    const char *id, *items, *weights, *labels;
    /* The responses may be an exam's answer matrix, so the bank's coding is not assumed. */
    bool may_be_exported;
    bool marks_only; /* the options that a key has marked are not wanted afterwards */

    /* Told how each file was read, a line at a time. The text may quote the file. May be NULL. */
    void (*note)(void *context, const char *text);
    void *note_context;

    /* Paths of tables of items or passages to join to a bank; NULL ends them. */
    const char *const *attributes;
} tailor_read_options;

enum { TAILOR_READS_BANK = 1, TAILOR_READS_RESPONSES = 2 };

typedef struct {
    const char *name;
    unsigned reads;          /* the kinds of file to which it applies */
    size_t offset;           /* of its text in tailor_read_options */
    bool is_choice;          /* of the placeholder's words, which bars separate */
    const char *placeholder; /* how help shows the value */
    const char *help;
} tailor_read_option;

const tailor_read_option *tailor_read_option_table(size_t *count);
/* A bad value is TAILOR_ERR_DESIGN. Every reader calls this too. */
tailor_status tailor_read_options_check(const tailor_read_options *options, tailor_error *err);

TAILOR_END_DECLS

#endif
