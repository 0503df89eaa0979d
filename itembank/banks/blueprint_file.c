/* A blueprint as a table, under TestDesign's headings or plain ones. */
#include "tailor/blueprint_file.h"

#include "itembank/banks/attributes.h"
#include "itembank/text/csv.h"
#include "itembank/text/table_rows.h"
#include "itembank/text/words.h"
#include "tailor/blueprint.h"

#include <math.h>

enum { ID, TYPE, WHAT, LOWER, UPPER, CONDITION, EXACT, SWITCH, ROLES };

static const char *const HEADINGS[ROLES] = {
    [ID] = "constraintid|id|ruleid|name|constraint|label",
    [TYPE] = "type|rule|kind",
    [WHAT] = "what|of|unit",
    [LOWER] = "lb|min|minimum|lower|lowerbound|atleast|fewest",
    [UPPER] = "ub|max|maximum|upper|upperbound|atmost|most",
    [CONDITION] = "condition|where",
    [EXACT] = "exactly|count",
    [SWITCH] = "onoff|on|enabled|active",
};

typedef struct {
    tailor_table *table;
    int of[ROLES];
    GString *text;
    size_t rules, off;
} blueprint_reader;

/* A bound or a switch under a mistyped heading would be lost without a word. */
static tailor_status check_headings(const blueprint_reader *reader, tailor_error *err)
{
    static const char REMARKS[] = "|x|note|notes|comment|comments|description|remarks|weight";
    const tailor_table *table = reader->table;
    for (int column = 0; column < table->columns; column++) {
        const char *key = table->keys[column];
        bool known = tailor_word_in(key, strlen(key), REMARKS);
        for (int role = 0; role < ROLES; role++)
            known |= reader->of[role] == column;
        if (!known)
            return tailor_table_fail(table, column, err,
                                     "a blueprint has one each of the columns id, type, what, "
                                     "condition, min, max, exactly and on; head remarks 'note'");
    }
    if (reader->of[CONDITION] != TAILOR_NO_COLUMN)
        return TAILOR_OK;
    return tailor_table_fail(table, TAILOR_NO_COLUMN, err,
                             "a blueprint needs a column 'condition'");
}

static tailor_status read_switch(blueprint_reader *reader, bool *on, tailor_error *err)
{
    int column = reader->of[SWITCH];
    const char *text = tailor_table_text(reader->table, column);
    *on = !tailor_word_in(text, strlen(text), "off|no|false|0");
    if (!*on || tailor_table_is_missing(reader->table, column) ||
        tailor_word_in(text, strlen(text), "on|yes|true|1"))
        return TAILOR_OK;
    return tailor_table_fail(reader->table, column, err, "write on or off, not '%.60s'", text);
}

static tailor_status read_bound(blueprint_reader *reader, int role, double *out, tailor_error *err)
{
    int column = reader->of[role];
    const char *text = tailor_table_text(reader->table, column);
    *out = NAN;
    if (tailor_table_is_missing(reader->table, column) ||
        tailor_word_in(text, strlen(text), role == LOWER ? "-inf" : "inf"))
        return TAILOR_OK;
    if (tailor_table_may_group_thousands(reader->table, text))
        return tailor_table_fail(
            reader->table, column, err,
            "'%s' may be thousands or a decimal; leave out the mark, or add a 0 to the decimals",
            text);
    return tailor_table_number(reader->table, column, out, err);
}

static tailor_status read_bounds(blueprint_reader *reader, tailor_blueprint_rule *rule,
                                 tailor_error *err)
{
    double exact = NAN;
    tailor_status status = read_bound(reader, LOWER, &rule->lower, err);
    if (status == TAILOR_OK)
        status = read_bound(reader, UPPER, &rule->upper, err);
    if (status == TAILOR_OK)
        status = read_bound(reader, EXACT, &exact, err);
    if (status != TAILOR_OK || isnan(exact))
        return status;
    if (!isnan(rule->lower) || !isnan(rule->upper))
        return tailor_table_fail(reader->table, reader->of[EXACT], err,
                                 "give an exact number or a range, not both");
    rule->lower = rule->upper = exact;
    return TAILOR_OK;
}

static const char *cell(blueprint_reader *reader, int role)
{
    const char *text = tailor_table_label(reader->table, reader->of[role]);
    return text ? text : "";
}

static tailor_status read_rule(blueprint_reader *reader, tailor_error *err)
{
    bool on = true;
    tailor_status status = read_switch(reader, &on, err);
    reader->off += !on;
    if (status != TAILOR_OK || !on)
        return status;
    if (++reader->rules > TAILOR_MAX_RULES)
        return tailor_table_fail(reader->table, TAILOR_NO_COLUMN, err,
                                 "a blueprint may have %d rows at the most", TAILOR_MAX_RULES);
    char number[24];
    g_snprintf(number, sizeof number, "%zu", reader->table->line);
    tailor_blueprint_rule rule = {.id = *cell(reader, ID) ? cell(reader, ID) : number,
                                  .type = cell(reader, TYPE),
                                  .what = cell(reader, WHAT),
                                  .condition = cell(reader, CONDITION)};
    status = read_bounds(reader, &rule, err);
    if (status != TAILOR_OK)
        return status;
    g_autofree char *line = NULL;
    if (tailor_blueprint_line(&rule, &line, err) != TAILOR_OK) {
        tailor_table_locate(reader->table, TAILOR_NO_COLUMN, err);
        return TAILOR_ERR_DATA;
    }
    g_string_append_printf(reader->text, "%s%s", reader->text->len ? "\n" : "", line);
    return TAILOR_OK;
}

tailor_status tailor_blueprint_file_read(const char *path, const tailor_read_options *options,
                                         tailor_settings *settings, tailor_error *err)
{
    /* The user's missing codes are the bank's: here 9 is a bound. */
    tailor_read_options own = {.encoding = options ? options->encoding : NULL};
    g_autoptr(tailor_table) table = NULL;
    tailor_status status = tailor_table_open(path, &own, &table, err);
    if (status != TAILOR_OK)
        return status;
    table->keeps_totals = true;
    g_autoptr(GString) text = g_string_new(NULL);
    blueprint_reader reader = {.table = table, .text = text};
    for (int role = 0; role < ROLES; role++)
        reader.of[role] = tailor_table_find(table, HEADINGS[role]);
    status = check_headings(&reader, err);
    while (status == TAILOR_OK && (status = tailor_table_next(table, err)) == TAILOR_OK)
        status = read_rule(&reader, err);
    if (status != TAILOR_DONE)
        return status;
    if (reader.rules == 0)
        return tailor_fail(err, TAILOR_ERR_DATA, "%s has no rule that is on", table->source->name);
    g_autofree char *off = g_strdup_printf(", and %zu switched off", reader.off);
    tailor_read_note(options, "%s: a blueprint of %zu row%s%s", table->source->name, reader.rules,
                     reader.rules == 1 ? "" : "s", reader.off ? off : "");
    return tailor_settings_set(settings, "blueprint", text->str, err);
}

char *tailor_blueprint_file_text(const tailor_settings *settings)
{
    if (!tailor_settings_is_set(settings, "blueprint"))
        return NULL;
    GString *out = g_string_new("id,type,what,min,max,condition\n");
    g_auto(GStrv) lines = g_strsplit(tailor_settings_text(settings, "blueprint"), "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, "|", CONDITION + 1);
        for (char **field = fields; *field; field++) {
            tailor_csv_text(out, g_strstrip(*field));
            g_string_append_c(out, field[1] ? ',' : '\n');
        }
    }
    return g_string_free(out, FALSE);
}
