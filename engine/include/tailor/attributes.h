/* An item's attributes are whatever else its bank knows of it, for a blueprint to ask about. They
 * are one text, tailor_labels.attributes, of NAME=VALUE entries that commas separate:
 *
 *   level=3,type=essay,note=,passage.genre=poem
 *
 * %XX stands for the byte with that hexadecimal code. An empty value is missing. Every item of a
 * passage carries the passage's attributes, with "passage." before their names. */
#ifndef TAILOR_ATTRIBUTES_H
#define TAILOR_ATTRIBUTES_H

#include "tailor/bank.h"

TAILOR_BEGIN_DECLS

#define TAILOR_PASSAGE_PREFIX "passage."

/* Headings that mean an item's id, area and passage, separated by bars, the likeliest first. */
#define TAILOR_ID_HEADINGS                                                                         \
    "id|itemid|questionid|item|itemname|name|label|itemcode|itemno|itemnumber"
#define TAILOR_AREA_HEADINGS "area|contentarea|content|group|domain|topic|strand|subscale|category"
#define TAILOR_PASSAGE_HEADINGS "passage|passageid|testlet|stimulus|stid"

typedef struct {
    const char *name, *value;
} tailor_attribute;

/* Cuts the next entry off a text that the caller lets it change; false when none is left. */
bool tailor_attributes_next(char **cursor, tailor_attribute *out);
/* The text of these entries, which the caller frees with free. NULL when out of memory. */
char *tailor_attributes_text(const tailor_attribute *entries, size_t count);
/* Whether two names are one: letter case, spaces and punctuation do not count. */
bool tailor_attribute_names_match(const char *one, const char *other);

/* One attribute across a bank. */
typedef struct tailor_column tailor_column;

#define TAILOR_MISSING_VALUE UINT32_MAX

/* Besides its attributes, every item has the columns id, area and passage and, in a bank of one
 * dimension, a and b: its slope as published, and its mean difficulty. */
tailor_status tailor_column_new(const tailor_bank *bank, const char *name, tailor_column **out,
                                tailor_error *err);
void tailor_column_free(tailor_column *column);
/* The different values are numbered from 0 in rising order: as numbers if all are, else as text. */
size_t tailor_column_value_count(const tailor_column *column);
const char *tailor_column_value(const tailor_column *column, uint32_t number);
/* The number of this item's value, or TAILOR_MISSING_VALUE. */
uint32_t tailor_column_value_of(const tailor_column *column, tailor_item_id item);

TAILOR_END_DECLS

#endif
