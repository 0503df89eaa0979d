/* Design options by name. One table describes them, and yields the command line's flags, the
 * design file's keys, their validation, the help and the manual's reference. */
#ifndef TAILOR_SETTINGS_H
#define TAILOR_SETTINGS_H

#include "tailor/error.h"

#include <stddef.h>

TAILOR_BEGIN_DECLS

typedef enum {
    TAILOR_OPTION_NUMBER,
    TAILOR_OPTION_INTEGER,
    TAILOR_OPTION_CHOICE,
    TAILOR_OPTION_SWITCH, /* yes or no */
    TAILOR_OPTION_LIST,   /* comma-separated; checked against the bank by tailor_design_new */
    TAILOR_OPTION_TEXT,
} tailor_option_kind;

typedef struct {
    const char *name;
    const char *group; /* Scoring, Selection, Stopping, Pass or fail, Exposure, Content, Delivery */
    tailor_option_kind kind;
    const char *fallback;    /* the default, as text; "" for none */
    const char *placeholder; /* how help shows the value; a choice's words, separated by bars */
    double lowest, highest;  /* of a number or an integer */
    const char *help;
} tailor_option;

/* The table, with each group's options together. */
const tailor_option *tailor_options(size_t *count);
/* NULL if there is none. Letter case is ignored, and '_' matches '-'. */
const tailor_option *tailor_option_find(const char *name);

typedef struct tailor_settings tailor_settings;

/* Every option at its default. NULL when out of memory. */
tailor_settings *tailor_settings_new(void);
tailor_settings *tailor_settings_copy(const tailor_settings *settings);
void tailor_settings_free(tailor_settings *settings);

/* Checks the one value; tailor_design_new checks them together. "" restores the default.
 * Numbers have a decimal point in every locale. */
tailor_status tailor_settings_set(tailor_settings *settings, const char *name, const char *value,
                                  tailor_error *err);
tailor_status tailor_settings_set_number(tailor_settings *settings, const char *name, double value,
                                         tailor_error *err);

/* For a name that no option has, these give false, NULL and NAN. */
bool tailor_settings_is_set(const tailor_settings *settings, const char *name);
/* The value or the default, in the form that tailor_settings_set accepts. */
const char *tailor_settings_text(const tailor_settings *settings, const char *name);
/* A number, 1 or 0 for a switch, or a choice's position; NAN where there is no value. A bound
 * that is not set has no text, and its number follows the prior. */
double tailor_settings_number(const tailor_settings *settings, const char *name);

/* Whether all sections must have the same value of it. */
bool tailor_option_is_shared(const tailor_option *option);
/* A design with sections can give each options of its own, which win over the others there. This
 * sets one as tailor_settings_set does; a NULL section is the whole design. */
tailor_status tailor_settings_set_in(tailor_settings *settings, const char *section,
                                     const char *name, const char *value, tailor_error *err);
/* The own options, and the name, of each section that has any; NULL past the last. */
const tailor_settings *tailor_settings_section_at(const tailor_settings *settings, size_t index,
                                                  const char **name);
/* The design of one section, with the option section set. NULL when out of memory. */
tailor_settings *tailor_settings_for_section(const tailor_settings *settings, const char *section);

TAILOR_END_DECLS

#endif
