/* flexMIRT's -prm file has no header. An item's row is
 *
 *     1, label, group, factors, model, categories, parameters
 *
 * where model 1 (3PL) has logit(g), the intercept and the slopes, and model 2 (graded) has the
 * intercepts and the slopes. A row that starts with 0 describes a group's abilities. */
#include "itembank/banks/bank_reader.h"
#include "itembank/text/words.h"

#include <math.h>

enum { KIND, LABEL, GROUP, FACTORS, MODEL, CATEGORIES, PARAMETERS };
enum { THREE_PARAMETER = 1, GRADED = 2 };

bool tailor_is_flexmirt_report(const tailor_source *source)
{
    return strncmp(source->data + source->start, "flexMIRT", strlen("flexMIRT")) == 0;
}

tailor_status tailor_refuse_flexmirt_report(tailor_bank_reader *reader, tailor_source *source,
                                            tailor_error *err)
{
    (void)reader;
    return tailor_fail(err, TAILOR_ERR_DATA,
                       "%s is flexMIRT's printed report, whose figures are rounded; give its "
                       "parameter file, which ends in -prm.txt (SavePRM = Yes)",
                       source->name);
}

bool tailor_is_flexmirt(const tailor_table *table)
{
    if (table->columns < PARAMETERS + 2 || strcmp(table->headings[KIND], "1") != 0)
        return false;
    for (int column = GROUP; column < PARAMETERS; column++) {
        const char *text = table->headings[column];
        if (text[0] < '1' || text[strspn(text, "0123456789")])
            return false;
    }
    return strpbrk(table->headings[PARAMETERS], ".,") || !g_ascii_isdigit(*table->headings[LABEL]);
}

static tailor_status read_count(tailor_table *table, int column, const char *what, int lowest,
                                int highest, int *out, tailor_error *err)
{
    double value = 0;
    tailor_status status = tailor_table_number(table, column, &value, err);
    if (status != TAILOR_OK)
        return status;
    if (value < lowest || value > highest || value != floor(value))
        return tailor_table_fail(table, column, err, "%s must be from %d to %d, not %g", what,
                                 lowest, highest, value);
    *out = (int)value;
    return TAILOR_OK;
}

static tailor_status read_parameters(tailor_table *table, bool guesses, int dimensions,
                                     tailor_item *item, tailor_error *err)
{
    int column = PARAMETERS;
    tailor_status status = TAILOR_OK;
    if (guesses) {
        double logit = 0;
        status = tailor_table_number(table, column++, &logit, err);
        item->lower = 1 / (1 + exp(-logit));
    }
    for (int k = 0; status == TAILOR_OK && k + 1 < item->categories; k++)
        status = tailor_table_number(table, column++, &item->intercepts[k], err);
    for (int m = 0; status == TAILOR_OK && m < dimensions; m++)
        status = tailor_table_number(table, column++, &item->slopes[m], err);
    if (status == TAILOR_OK && table->row.count > (size_t)column)
        return tailor_table_fail(table, column, err, "the model has no place for this parameter");
    item->model = item->categories > 2 ? TAILOR_GRADED : TAILOR_BINARY;
    tailor_item_align(item, dimensions);
    return status;
}

static tailor_status read_item(tailor_bank_reader *reader, tailor_table *table, tailor_error *err)
{
    tailor_question part = {.labels.id = tailor_table_text(table, LABEL), .item.upper = 1};
    if (!*part.labels.id)
        return tailor_table_fail(table, LABEL, err, "the item has no label; give it one");
    if (strcmp(tailor_table_text(table, GROUP), table->headings[GROUP]) != 0)
        return tailor_table_fail(table, GROUP, err,
                                 "the file has items of several groups; keep one group's rows");
    int model = 0;
    int dimensions = 0;
    tailor_status status = read_count(table, MODEL, "the model", 1, 9, &model, err);
    if (status == TAILOR_OK && model > GRADED)
        return tailor_table_fail(table, MODEL, err,
                                 "flexMIRT's model %d (nominal, or partial credit in its nominal "
                                 "form) is not supported; for a GPCM, write a table of "
                                 "id,model,a,b1,b2,...",
                                 model);
    if (status == TAILOR_OK)
        status =
            read_count(table, FACTORS, "the factors", 1, TAILOR_MAX_DIMENSIONS, &dimensions, err);
    if (status == TAILOR_OK)
        status =
            read_count(table, CATEGORIES, "the categories", 2,
                       model == GRADED ? TAILOR_MAX_CATEGORIES : 2, &part.item.categories, err);
    if (status == TAILOR_OK)
        status = read_parameters(table, model == THREE_PARAMETER, dimensions, &part.item, err);
    if (status != TAILOR_OK)
        return status;
    return tailor_bank_reader_add(reader, &part, dimensions, table->line, err);
}

/* A group's row is 0, label, group, factors, the kind of prior, then the mean and the variance,
 * which under an empirical histogram come after its points and range. */
static tailor_status read_group(tailor_bank_reader *reader, tailor_table *table, tailor_error *err)
{
    enum { PRIOR = 4, NORMAL_MEAN = 5, HISTOGRAM_MEAN = 7 };
    if (strcmp(tailor_table_text(table, GROUP), table->headings[GROUP]) != 0 ||
        strcmp(tailor_table_text(table, FACTORS), "1") != 0)
        return TAILOR_OK;
    int histogram = 0;
    double mean = 0, variance = 1;
    tailor_status status = read_count(table, PRIOR, "the kind of prior", 0, 1, &histogram, err);
    int column = histogram ? HISTOGRAM_MEAN : NORMAL_MEAN;
    if (status == TAILOR_OK)
        status = tailor_table_number(table, column, &mean, err);
    if (status == TAILOR_OK)
        status = tailor_table_number(table, column + 1, &variance, err);
    if (status != TAILOR_OK || (mean == 0 && variance == 1))
        return status;
    status = tailor_bank_reader_state_population(reader, mean, sqrt(variance), err);
    if (status != TAILOR_OK)
        tailor_table_locate(table, column, err);
    return status;
}

tailor_status tailor_read_flexmirt(tailor_bank_reader *reader, tailor_table *table,
                                   tailor_error *err)
{
    tailor_table_drop_header(table);
    size_t items = 0;
    tailor_status status;
    while ((status = tailor_table_next(table, err)) == TAILOR_OK) {
        int kind = 0;
        status = read_count(table, KIND, "the kind of row", 0, 1, &kind, err);
        if (status == TAILOR_OK)
            status = kind == 1 ? read_item(reader, table, err) : read_group(reader, table, err);
        if (status != TAILOR_OK)
            return status;
        items += (size_t)kind;
    }
    if (status != TAILOR_DONE)
        return status;
    tailor_read_note(reader->options, "%s: %zu items from flexMIRT", table->source->name, items);
    return TAILOR_OK;
}
