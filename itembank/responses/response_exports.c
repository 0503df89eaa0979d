/* What survey tools and Moodle add to a table of answers. */
#include "itembank/responses/response_columns.h"
#include "itembank/text/words.h"

char *tailor_response_column_name(const tailor_table *table, tailor_response_items *items,
                                  int column, double *full_mark)
{
    /* Moodle heads a question's marks "Q. 1 /2.00". */
    const char *heading = table->headings[column];
    const char *slash = g_strrstr(heading, " /");
    double mark = 0;
    bool is_marked = slash && strpbrk(slash, ".,") &&
                     tailor_parse_number(slash + 2, strlen(slash + 2), &mark) && mark > 0;
    if (full_mark)
        *full_mark = is_marked ? mark : 0;
    if (!is_marked || tailor_response_items_know(items, heading))
        return g_strdup(heading);
    return g_strndup(heading, (size_t)(slash - heading));
}

void tailor_response_join_headers(tailor_table *table, int id)
{
    if (id == TAILOR_NO_COLUMN || tailor_table_find(table, "collectorid") == TAILOR_NO_COLUMN)
        return;
    g_auto(GStrv) parts = tailor_table_subheadings(table);
    g_autofree char *question = NULL;
    for (int column = 0; column < table->columns && !*parts[id]; column++) {
        if (*table->headings[column]) {
            g_free(question);
            question = g_strdup(table->headings[column]);
        }
        const char *part = parts[column];
        if (question && *part &&
            !tailor_word_in(part, strlen(part), "Response|Open-Ended Response"))
            tailor_table_set_heading(table, column, g_strdup_printf("%s - %s", question, part));
    }
}

bool tailor_response_may_be_exam_matrix(const tailor_table *table,
                                        const tailor_response_items *items,
                                        const tailor_response_columns *columns)
{
    if (!items->questions || items->raw || table->source->converted_from ||
        table->dialect.separator != ',' || strcmp(table->headings[0], "id") != 0)
        return false;
    return columns->is_long
               ? table->columns == 3 && strcmp(table->headings[columns->answer], "resp") == 0
               : columns->item_count == items->items->len;
}

/* Qualtrics has a row of wording and a row of JSON; SurveyMonkey has a row of options. */
static bool is_further_header(tailor_table *table, const tailor_response_columns *columns)
{
    bool lacks_id = columns->has_own_ids && !tailor_table_cell(table, columns->id);
    for (int column = 0; column < table->columns; column++) {
        if (tailor_table_is_faulty(table, column))
            continue;
        const char *text = tailor_table_text(table, column);
        if (g_str_has_prefix(text, "{\"ImportId\""))
            return true;
        if (columns->items[column] != TAILOR_SKIPPED_ITEM)
            continue;
        g_autofree char *key = tailor_heading_key(text);
        if (strcmp(key, table->keys[column]) == 0 &&
            (strcmp(key, "startdate") == 0 || strcmp(key, "responseid") == 0))
            return true;
    }
    return lacks_id && tailor_table_find(table, "collectorid") != TAILOR_NO_COLUMN;
}

/* Moodle's averages belong to nobody, and never started. */
static bool is_averages(tailor_table *table, const tailor_response_columns *columns)
{
    const char *label = tailor_table_cell_text(table, table->row.cells);
    if (tailor_word_in(label, strlen(label), "overall average|group average"))
        return true;
    if (columns->id == TAILOR_NO_COLUMN || tailor_table_cell(table, columns->id))
        return false;
    int started = tailor_table_find(table, "startedon|started");
    return started != TAILOR_NO_COLUMN && !tailor_table_cell(table, started);
}

bool tailor_response_is_extra_row(tailor_table *table, const tailor_response_columns *columns,
                                  size_t people_before)
{
    if (table->headerless)
        return false;
    if (people_before == 0 && is_further_header(table, columns))
        return true;
    return columns->has_marks && is_averages(table, columns);
}
