/* The layout of a character per answer. */
#ifndef TAILOR_RESPONSES_RESPONSE_FIXED_H
#define TAILOR_RESPONSES_RESPONSE_FIXED_H

#include "itembank/text/source.h"

typedef struct {
    GString *text; /* NULL for any other layout. Free it after the source, also on failure. */
    bool has_ids;
} tailor_fixed_text;

/* If the source is in this layout, replaces it with one of the same answers as a table. */
tailor_status tailor_fixed_rewrite(tailor_source **source, const tailor_read_options *options,
                                   tailor_fixed_text *out, tailor_error *err);

#endif
