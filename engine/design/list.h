/* Reads an option's comma-separated list of entries, each NAME or NAME=VALUE. In a name, %XX stands
 * for the byte with that hexadecimal code, so that any id can be written. */
#ifndef TAILOR_DESIGN_LIST_H
#define TAILOR_DESIGN_LIST_H

#include "design/design.h"

#include <stdio.h>

typedef struct {
    char *name, *value; /* trimmed; value is NULL without an equals sign */
} tailor_entry;

typedef struct {
    const char *option;
    size_t count;
    tailor_entry *entries;
    char *text;
} tailor_list;

/* Hands the option's list, if it has any entries, to read. A message from read gets the option's
 * name in front. */
typedef tailor_status tailor_list_reader(void *context, tailor_list *list, tailor_error *err);
tailor_status tailor_list_read(const tailor_settings *settings, const char *option,
                               tailor_list_reader *read, void *context, tailor_error *err);

/* Cuts the next trimmed, non-empty piece off *cursor; NULL when none is left. */
char *tailor_list_piece(char **cursor, const char *separators);
/* Decodes in place. */
char *tailor_list_unescape(char *name);
/* Encodes what a list or a design file would misread. False if the stream fails. */
bool tailor_list_write_name(const char *name, FILE *out);

tailor_status tailor_list_number(const char *text, double lowest, double highest, double *out,
                                 tailor_error *err);
tailor_status tailor_list_item(const tailor_bank *bank, char *name, tailor_item_id *out,
                               tailor_error *err);
/* A list of numbers in rising order, at most capacity of them. */
tailor_status tailor_list_rising(const tailor_list *list, double lowest, double highest,
                                 size_t capacity, double *out, tailor_error *err);
/* The area that an entry AREA=NUMBER names. */
tailor_status tailor_list_area(tailor_content_rules *content, tailor_entry *entry,
                               tailor_area **out, tailor_error *err);

#endif
