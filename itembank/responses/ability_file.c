#include "itembank/responses/ability_file.h"

#include "itembank/responses/response_columns.h"
#include "itembank/text/table_rows.h"
#include "tailor/item.h"

#include <math.h>

#define THETA "theta|truetheta|true_theta|ability|trueability"

enum { LARGEST_ABILITY = 100 };

typedef struct {
    tailor_abilities abilities; /* first, so that its address is the whole's */
    GStringChunk *texts;
} owned_abilities;

typedef struct {
    tailor_table *table;
    int id, prior_mean, prior_sd;
    int dimensions, theta[TAILOR_MAX_DIMENSIONS];
    GArray *thetas, *means, *sds;
    GPtrArray *ids;
    GStringChunk *texts;
} ability_reader;

static int find_trait(const tailor_table *table, int number)
{
    char names[64];
    g_snprintf(names, sizeof names, "truetheta%d|theta%d|ability%d|f%d", number, number, number,
               number);
    return tailor_table_find(table, names);
}

static tailor_status find_columns(ability_reader *reader, tailor_error *err)
{
    tailor_table *table = reader->table;
    reader->id = tailor_person_column(table);
    reader->prior_mean = tailor_table_find(table, "priormean");
    reader->prior_sd = tailor_table_find(table, "priorsd");
    for (int column; (column = find_trait(table, reader->dimensions + 1)) != TAILOR_NO_COLUMN;) {
        if (reader->dimensions == TAILOR_MAX_DIMENSIONS)
            return tailor_table_fail(table, column, err, "the limit is %d dimensions",
                                     TAILOR_MAX_DIMENSIONS);
        reader->theta[reader->dimensions++] = column;
    }
    if (reader->dimensions > 0)
        return TAILOR_OK;
    reader->dimensions = 1;
    /* A simulation's examinees.csv has both the truth and the estimate; R calls a vector x. */
    reader->theta[0] = tailor_table_find(table, "truetheta|trueability|theta|ability|x");
    if (reader->theta[0] == reader->id)
        reader->id = TAILOR_NO_COLUMN;
    if (reader->theta[0] != TAILOR_NO_COLUMN)
        return TAILOR_OK;
    if (table->columns == 1 && strspn(table->headings[0], "+-.0123456789eE") > 0 &&
        strpbrk(table->headings[0], "0123456789")) {
        reader->theta[0] = 0;
        reader->id = TAILOR_NO_COLUMN;
        tailor_table_drop_header(table);
        return TAILOR_OK;
    }
    g_autofree char *headings = tailor_table_list_headings(table);
    return tailor_table_fail(
        table, TAILOR_NO_COLUMN, err,
        "there is no column 'theta', nor theta1, theta2, ...; the columns are %s", headings);
}

static tailor_status read_ability(tailor_table *table, int column, double *out, tailor_error *err)
{
    tailor_status status = tailor_table_number(table, column, out, err);
    if (status == TAILOR_OK && fabs(*out) > LARGEST_ABILITY)
        return tailor_table_fail(table, column, err,
                                 "%g is not on the theta scale; convert scaled scores first", *out);
    return status;
}

static tailor_status read_prior(ability_reader *reader, tailor_error *err)
{
    tailor_table *table = reader->table;
    bool has_mean = !tailor_table_is_missing(table, reader->prior_mean);
    double mean = 0;
    double sd = has_mean ? 1 : 0;
    tailor_status status =
        has_mean ? read_ability(table, reader->prior_mean, &mean, err) : TAILOR_OK;
    if (status == TAILOR_OK && !tailor_table_is_missing(table, reader->prior_sd)) {
        status = read_ability(table, reader->prior_sd, &sd, err);
        if (status == TAILOR_OK && sd <= 0)
            return tailor_table_fail(table, reader->prior_sd, err, "an SD must be above 0, not %g",
                                     sd);
    }
    g_array_append_val(reader->means, mean);
    g_array_append_val(reader->sds, sd);
    return status;
}

static tailor_status read_person(ability_reader *reader, tailor_error *err)
{
    tailor_table *table = reader->table;
    if (table->headerless && table->row.count > 1)
        return tailor_table_fail(table, 1, err, "several columns need a header");
    for (int m = 0; m < reader->dimensions; m++) {
        double theta = 0;
        tailor_status status = read_ability(table, reader->theta[m], &theta, err);
        if (status != TAILOR_OK)
            return status;
        g_array_append_val(reader->thetas, theta);
    }
    if (reader->id != TAILOR_NO_COLUMN) {
        tailor_status status = tailor_person_keep_id(table, reader->id, reader->ids->len + 1,
                                                     reader->texts, reader->ids, err);
        if (status != TAILOR_OK)
            return status;
    }
    bool has_priors =
        reader->prior_mean != TAILOR_NO_COLUMN || reader->prior_sd != TAILOR_NO_COLUMN;
    return has_priors ? read_prior(reader, err) : TAILOR_OK;
}

static tailor_status read_people(tailor_table *table, owned_abilities *out, tailor_error *err)
{
    ability_reader reader = {
        .table = table,
        .thetas = g_array_new(false, false, sizeof(double)),
        .means = g_array_new(false, false, sizeof(double)),
        .sds = g_array_new(false, false, sizeof(double)),
        .ids = g_ptr_array_new(),
        .texts = out->texts,
    };
    tailor_abilities *abilities = &out->abilities;
    tailor_status status = find_columns(&reader, err);
    while (status == TAILOR_OK && (status = tailor_table_next(table, err)) == TAILOR_OK) {
        status = read_person(&reader, err);
        abilities->count++;
    }
    /* An array to which nothing was added gives NULL. */
    abilities->dimensions = reader.dimensions;
    abilities->theta = (double *)g_array_free(reader.thetas, false);
    abilities->prior_mean = (double *)g_array_free(reader.means, false);
    abilities->prior_sd = (double *)g_array_free(reader.sds, false);
    abilities->ids = (const char **)g_ptr_array_free(reader.ids, false);
    if (status == TAILOR_DONE && abilities->count == 0)
        return tailor_fail(err, TAILOR_ERR_DATA, "%s has a header but no abilities",
                           table->source->name);
    return status == TAILOR_DONE ? TAILOR_OK : status;
}

tailor_status tailor_abilities_read(const char *path, const tailor_read_options *options,
                                    tailor_abilities **out, tailor_error *err)
{
    *out = NULL;
    tailor_source *source;
    g_autoptr(tailor_table) table = NULL;
    /* The missing codes are those of answers, and 0 or 1 is a good ability. */
    tailor_status status = tailor_source_open(path, options, TAILOR_MAX_TABLE_FILE, &source, err);
    if (status == TAILOR_OK)
        status = tailor_table_from_source(source, NULL, THETA, &table, err);
    if (status != TAILOR_OK)
        return status;
    owned_abilities *owned = g_new0(owned_abilities, 1);
    owned->texts = g_string_chunk_new(1 << 16);
    status = read_people(table, owned, err);
    if (status != TAILOR_OK) {
        tailor_abilities_free(&owned->abilities);
        return status;
    }
    *out = &owned->abilities;
    g_autofree char *dialect = tailor_table_describe(table);
    tailor_read_note(options, "%s: %zu abilities%s, %s", table->source->name, (*out)->count,
                     (*out)->prior_sd ? " with their own priors" : "", dialect);
    return TAILOR_OK;
}

void tailor_abilities_free(tailor_abilities *abilities)
{
    if (!abilities)
        return;
    g_free(abilities->theta);
    g_free((void *)abilities->ids);
    g_free(abilities->prior_mean);
    g_free(abilities->prior_sd);
    g_string_chunk_free(((owned_abilities *)abilities)->texts);
    g_free(abilities);
}
