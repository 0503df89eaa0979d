#include "blueprint/columns.h"

#include "tailor/numbers.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

double tailor_value_number(const char *text)
{
    if (!*text || text[strspn(text, "0123456789+-.eE")])
        return NAN;
    char *end;
    double number = tailor_strtod(text, &end);
    return !*end && isfinite(number) ? number : NAN;
}

int tailor_value_compare(const tailor_value *one, const tailor_value *other, bool exact_case)
{
    if (!isnan(one->number) && !isnan(other->number))
        return (one->number > other->number) - (one->number < other->number);
    int order = strcasecmp(one->text, other->text);
    return order || !exact_case ? order : strcmp(one->text, other->text);
}

bool tailor_name_is_one_of(const char *name, const char *names)
{
    for (char word[32]; *names; names += *names == '|') {
        int length = (int)strcspn(names, "|");
        (void)snprintf(word, sizeof word, "%.*s", length, names);
        if (tailor_attribute_names_match(name, word))
            return true;
        names += length;
    }
    return false;
}

/* Reads one column's cell of each item in turn. */
typedef struct {
    const tailor_bank *bank;
    const char *name;
    char *scratch; /* has room for any item's attributes, or a number */
} cell_reader;

enum { NUMBER_SIZE = 32 };

/* Each gives NULL where the item has no such column, and "" where its value is missing. */
typedef const char *cell_source(const cell_reader *reader, tailor_item_id item);

static char *copy_attributes(const cell_reader *reader, tailor_item_id item)
{
    const char *text = reader->bank->labels[item].attributes;
    return text ? memcpy(reader->scratch, text, strlen(text) + 1) : NULL;
}

static const char *attribute_cell(const cell_reader *reader, tailor_item_id item)
{
    char *cursor = copy_attributes(reader, item);
    for (tailor_attribute entry; tailor_attributes_next(&cursor, &entry);)
        if (tailor_attribute_names_match(entry.name, reader->name))
            return entry.value;
    return NULL;
}

static const char *id_cell(const cell_reader *reader, tailor_item_id item)
{
    return reader->bank->labels[item].id;
}

static const char *area_cell(const cell_reader *reader, tailor_item_id item)
{
    return reader->bank->labels[item].area;
}

static const char *passage_cell(const cell_reader *reader, tailor_item_id item)
{
    return reader->bank->labels[item].passage;
}

/* Twelve digits undo the rounding in a difficulty that is kept as an intercept. */
static const char *parameter_cell(const cell_reader *reader, double value)
{
    if (reader->bank->dimensions > 1)
        return NULL;
    tailor_format(reader->scratch, NUMBER_SIZE, "%.12g", value);
    return isfinite(value) ? reader->scratch : "";
}

static const char *slope_cell(const cell_reader *reader, tailor_item_id item)
{
    return parameter_cell(reader, reader->bank->items[item].slopes[0] / reader->bank->scale);
}

static const char *difficulty_cell(const cell_reader *reader, tailor_item_id item)
{
    const tailor_item *own = &reader->bank->items[item];
    double sum = 0;
    for (int k = 0; k + 1 < own->categories; k++)
        sum += tailor_item_threshold(own, k);
    return parameter_cell(reader, sum / (own->categories - 1));
}

/* In the order in which they are tried. */
static const struct {
    const char *names; /* NULL for any */
    cell_source *cell;
    bool is_name; /* so that 007 is not 7 */
} SOURCES[] = {
    {NULL, attribute_cell, false},
    {TAILOR_ID_HEADINGS, id_cell, true},
    {TAILOR_AREA_HEADINGS, area_cell, false},
    {TAILOR_PASSAGE_HEADINGS, passage_cell, true},
    {"a|discrimination|slope", slope_cell, false},
    {"b|difficulty", difficulty_cell, false},
};

static char *new_scratch(const tailor_bank *bank)
{
    size_t longest = NUMBER_SIZE;
    for (size_t i = 0; i < bank->count; i++) {
        size_t length = bank->labels[i].attributes ? strlen(bank->labels[i].attributes) : 0;
        longest = length > longest ? length : longest;
    }
    return malloc(longest + 1);
}

/* Every item's cell, each ended by a zero byte. *out is NULL if no item has the column. */
static bool read_cells(const cell_reader *reader, cell_source *cell, char **out)
{
    size_t size;
    FILE *stream = open_memstream(out, &size);
    if (!stream)
        return false;
    bool found = false, written = true;
    for (tailor_item_id item = 0; item < reader->bank->count; item++) {
        const char *text = cell(reader, item);
        found |= text != NULL;
        written &= fputs(text ? text : "", stream) != EOF && fputc('\0', stream) != EOF;
    }
    written &= fclose(stream) == 0;
    if (!found || !written) {
        free(*out);
        *out = NULL;
    }
    return written;
}

typedef struct {
    tailor_value value;
    uint32_t item;
} placed_value;

static int compare_placed(const void *left, const void *right)
{
    const placed_value *one = left, *other = right;
    int order = tailor_value_compare(&one->value, &other->value, true);
    return order ? order : (one->item > other->item) - (one->item < other->item);
}

static bool number_values(tailor_column *column, size_t items)
{
    placed_value *cells = calloc(items, sizeof *cells);
    column->values = calloc(items, sizeof *column->values);
    column->value_of = calloc(items, sizeof *column->value_of);
    if (!cells || !column->values || !column->value_of) {
        free(cells);
        return false;
    }
    size_t count = 0;
    const char *text = column->text;
    for (uint32_t item = 0; item < items; item++, text += strlen(text) + 1) {
        column->value_of[item] = TAILOR_MISSING_VALUE;
        if (!*text)
            continue;
        cells[count] = (placed_value){{text, tailor_value_number(text)}, item};
        column->numeric &= !isnan(cells[count++].value.number);
    }
    for (size_t i = 0; !column->numeric && i < count; i++)
        cells[i].value.number = NAN;
    qsort(cells, count, sizeof *cells, compare_placed);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || tailor_value_compare(&cells[i - 1].value, &cells[i].value, true) != 0)
            column->values[column->value_count++] = cells[i].value;
        column->value_of[cells[i].item] = (uint32_t)column->value_count - 1;
    }
    free(cells);
    return true;
}

/* *out is NULL if there is no such column. */
static tailor_status item_column(const tailor_bank *bank, const char *name, tailor_column **out,
                                 tailor_error *err)
{
    cell_reader reader = {bank, name, new_scratch(bank)};
    tailor_column *column = calloc(1, sizeof *column);
    bool allocated = reader.scratch && column && (column->name = strdup(name));
    for (size_t i = 0; allocated && !column->text && i < sizeof SOURCES / sizeof *SOURCES; i++) {
        if (SOURCES[i].names && !tailor_name_is_one_of(name, SOURCES[i].names))
            continue;
        allocated = read_cells(&reader, SOURCES[i].cell, &column->text);
        column->numeric = !SOURCES[i].is_name;
    }
    free(reader.scratch);
    allocated = allocated && (!column->text || number_values(column, bank->count));
    *out = allocated && column->text ? column : NULL;
    if (!*out)
        tailor_column_free(column);
    return allocated ? TAILOR_OK : tailor_out_of_memory(err);
}

/* Gives each passage the value on which its items agree. */
static tailor_status narrow_to_passages(const tailor_columns *table, tailor_column *column,
                                        tailor_error *err)
{
    const tailor_sets *passages = table->passages;
    uint32_t *value_of = calloc(passages->count + 1, sizeof *value_of);
    if (!value_of)
        return tailor_out_of_memory(err);
    for (size_t passage = 0; passage < passages->count; passage++) {
        value_of[passage] = TAILOR_MISSING_VALUE;
        for (uint32_t i = passages->starts[passage]; i < passages->starts[passage + 1]; i++) {
            uint32_t item = passages->members[i], own = column->value_of[item];
            uint32_t known = value_of[passage];
            if (known == TAILOR_MISSING_VALUE || known == own)
                value_of[passage] = own;
            else if (own != TAILOR_MISSING_VALUE) {
                free(value_of);
                return tailor_fail(err, TAILOR_ERR_DESIGN,
                                   "%.60s differs within a passage: item %.60s has '%.60s' and "
                                   "another '%.60s'; give the passages' table with `attributes`",
                                   column->name, table->bank->labels[item].id,
                                   column->values[own].text, column->values[known].text);
            }
        }
    }
    free(column->value_of);
    column->value_of = value_of;
    return TAILOR_OK;
}

static tailor_status passage_column(const tailor_columns *table, const char *name,
                                    tailor_column **out, tailor_error *err)
{
    char own[256];
    (void)snprintf(own, sizeof own, TAILOR_PASSAGE_PREFIX "%s", name);
    tailor_status status = item_column(table->bank, own, out, err);
    const char *shared = tailor_attribute_names_match(name, "id") ? "passage" : name;
    if (status == TAILOR_OK && !*out)
        status = item_column(table->bank, shared, out, err);
    if (status != TAILOR_OK || !*out)
        return status;
    free((*out)->name);
    (*out)->name = strdup(name);
    return (*out)->name ? narrow_to_passages(table, *out, err) : tailor_out_of_memory(err);
}

tailor_status tailor_columns_look_up(tailor_columns *table, const char *name,
                                     const tailor_column **out, tailor_error *err)
{
    for (*out = table->columns; *out; *out = (*out)->next)
        if (tailor_attribute_names_match((*out)->name, name))
            return TAILOR_OK;
    tailor_column *column = NULL;
    tailor_status status = table->passages ? passage_column(table, name, &column, err)
                                           : item_column(table->bank, name, &column, err);
    if (status != TAILOR_OK || !column) {
        tailor_column_free(column);
        return status;
    }
    column->next = table->columns;
    *out = table->columns = column;
    return TAILOR_OK;
}

static tailor_status refuse_unknown(const tailor_bank *bank, const char *name, tailor_error *err)
{
    tailor_item_id item = 0;
    while (item + 1 < bank->count && !bank->labels[item].attributes)
        item++;
    const tailor_labels *labels = &bank->labels[item];
    char known[400];
    (void)snprintf(known, sizeof known, "id%s%s", labels->area ? ", area" : "",
                   labels->passage ? ", passage" : "");
    char *text = labels->attributes ? strdup(labels->attributes) : NULL, *cursor = text;
    for (tailor_attribute entry; tailor_attributes_next(&cursor, &entry);) {
        size_t used = strlen(known);
        (void)snprintf(known + used, sizeof known - used, ", %s", entry.name);
    }
    free(text);
    return tailor_fail(err, TAILOR_ERR_DESIGN,
                       "there is no column '%.60s'; the bank has %s, and `attributes` joins more",
                       name, known);
}

tailor_status tailor_columns_find(tailor_columns *table, const char *name,
                                  const tailor_column **out, tailor_error *err)
{
    tailor_status status = tailor_columns_look_up(table, name, out, err);
    if (status != TAILOR_OK || *out)
        return status;
    refuse_unknown(table->bank, name, err);
    return TAILOR_ERR_DESIGN;
}

void tailor_columns_clear(tailor_columns *table)
{
    while (table->columns) {
        tailor_column *column = table->columns;
        table->columns = column->next;
        tailor_column_free(column);
    }
}

tailor_status tailor_column_need_numbers(const tailor_column *column, tailor_error *err)
{
    if (column->numeric)
        return TAILOR_OK;
    size_t value = 0;
    while (value + 1 < column->value_count &&
           !isnan(tailor_value_number(column->values[value].text)))
        value++;
    return tailor_fail(err, TAILOR_ERR_DESIGN, "%.60s holds text such as '%.60s', not numbers",
                       column->name, column->values[value].text);
}

tailor_status tailor_column_new(const tailor_bank *bank, const char *name, tailor_column **out,
                                tailor_error *err)
{
    *out = NULL;
    if (!bank || !name)
        return tailor_fail(err, TAILOR_ERR_DATA, "the bank or the name is NULL");
    tailor_status status = item_column(bank, name, out, err);
    return status == TAILOR_OK && !*out ? refuse_unknown(bank, name, err) : status;
}

void tailor_column_free(tailor_column *column)
{
    if (!column)
        return;
    free(column->name);
    free(column->values);
    free(column->value_of);
    free(column->text);
    free(column);
}

size_t tailor_column_value_count(const tailor_column *column)
{
    return column->value_count;
}

const char *tailor_column_value(const tailor_column *column, uint32_t number)
{
    return number < column->value_count ? column->values[number].text : NULL;
}

uint32_t tailor_column_value_of(const tailor_column *column, tailor_item_id item)
{
    return column->value_of[item];
}
