/* Files that are not text. A table among them is turned into the CSV that its own program would
 * export, and so passes through the same checks. Any other is refused by its name. */
#ifndef TAILOR_TEXT_FORMATS_H
#define TAILOR_TEXT_FORMATS_H

#include "itembank/text/read_options.h"
#include "itembank/text/zip.h"

/* How many of a file's first bytes tell its format. */
enum { TAILOR_SIGNATURE_BYTES = 256 };

typedef struct {
    const char *name;
    GBytes *bytes;
    const char *sheet; /* may be NULL */
    const tailor_read_options *options;

    /* A reader leaves rows of equal width in csv, or else a package of questions. */
    GString *csv;
    char *description; /* such as "the sheet 'Items'" */
    tailor_zip *package;
} tailor_conversion;

/* Its messages do not name the file. */
typedef tailor_status tailor_format_reader(tailor_conversion *conversion, tailor_error *err);

/* *out is NULL for text. A known format without a reader is an error. */
tailor_status tailor_format_find(const char *name, const char *head, size_t length,
                                 tailor_format_reader **out, tailor_error *err);

tailor_format_reader tailor_read_spss, tailor_read_stata;
tailor_status tailor_read_workbook(tailor_conversion *conversion, tailor_zip *zip,
                                   tailor_error *err);

/* Appends a cell without the blanks around it, quoted only if it must be. Both refuse a table
 * out of proportion to its file. */
tailor_status tailor_conversion_append(tailor_conversion *conversion, const char *text,
                                       size_t length, tailor_error *err);
tailor_status tailor_conversion_reserve(const tailor_conversion *conversion, uint64_t bytes,
                                        tailor_error *err);

#endif
