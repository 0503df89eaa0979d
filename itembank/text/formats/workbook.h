/* What the parts of the workbook reader share. */
#ifndef TAILOR_TEXT_WORKBOOK_H
#define TAILOR_TEXT_WORKBOOK_H

#include "itembank/text/formats/cell_format.h"
#include "itembank/text/formats/formats.h"
#include "itembank/text/xml.h"

typedef struct {
    tailor_conversion *conversion;
    tailor_zip *zip;
    bool from_1904;
    GArray *formats; /* a tailor_cell_format for each style */
    GString *texts;  /* of all cells, each with a final NUL */
    GArray *shared;  /* each shared string's offset in texts, as a size_t */
} tailor_workbook;

/* Gathers a string from the events inside its element. */
typedef struct {
    GString *text;
    bool collecting, phonetic;
    char script; /* '^' or '_' in a raised or lowered run */
    size_t run_start;
} tailor_rich_text;

void tailor_rich_text_open(tailor_rich_text *rich, const tailor_xml_tag *tag);
void tailor_rich_text_close(tailor_rich_text *rich, const char *name);
/* The handler of text, for a context that starts with a tailor_rich_text. */
void tailor_rich_text_add(void *rich, const char *text, size_t length);
/* Moves the text into the workbook's texts, and returns its offset. */
size_t tailor_rich_text_keep(tailor_rich_text *rich, tailor_workbook *book);

/* The whole number in an attribute, or the fallback. */
guint64 tailor_workbook_number(const tailor_xml_tag *tag, const char *name, guint64 fallback);
bool tailor_workbook_flag(const tailor_xml_tag *tag, const char *name);

tailor_status tailor_worksheet_is_empty(tailor_workbook *book, const char *member, bool *out,
                                        tailor_error *err);
tailor_status tailor_worksheet_convert(tailor_workbook *book, const char *member,
                                       tailor_error *err);

#endif
