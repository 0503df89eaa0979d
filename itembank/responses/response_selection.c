/* Which columns of a wide file are items. A bank or a key file knows its own. Otherwise only a
 * heading tells, so the sure cases are left out and the likely ones are put to the user. */
#include "itembank/responses/response_columns.h"
#include "itembank/text/words.h"

/* Left out unless the bank has such an item, or `items` names it in full. */
#define ABOUT_PERSON                                                                               \
    "group|firstname|lastname|surname|email|age|sex|gender|class|school|date|timestamp|session|"   \
    "attempt|status|row|index|total|totalscore|rawscore|remarks|remark|comments|comment|notes|"    \
    "note|emailaddress|username|zscore|tscore|sumscore|idnumber|startedon|timetaken|startdate|"    \
    "enddate|starttime|completiontime|recordeddate|ipaddress|collectorid|recipientlastname|"       \
    "recipientfirstname|recipientemail|externalreference|locationlatitude|locationlongitude|"      \
    "distributionchannel|userlanguage"
/* The same in an export, which these headings give away; elsewhere they might be items. */
#define EXPORT_MARKS "startdate|startedon|timetaken|recordeddate"
#define ABOUT_ATTEMPT "progress|duration|finished|state|started|completed|institution|department"
#define LIKELY_ABOUT_PERSON                                                                        \
    "education|educ|edu|country|cnt|nationality|ethnicity|race|language|region|income|major|"      \
    "grade|year|cohort|wave|site|form|version|booklet|book|treat|treatment|condition|arm|male|"    \
    "female|ses|score|sum|mean|theta|ability|time|duration|agegroup|ageyears"
#define COUNTS "freq|frequency|count|counts|n|obs|observed"

static bool key_in(const char *key, const char *words)
{
    return tailor_word_in(key, strlen(key), words);
}

static bool is_weight_heading(const char *key)
{
    return key_in(key, COUNTS "|wt|wts|pweight") || g_str_has_suffix(key, "wgt") ||
           key_in(key,
                  "weight|weights|samplingweight|sampleweight|surveyweight|caseweight|wfstuwt");
}

bool tailor_response_is_count_heading(const char *key)
{
    return key_in(key, COUNTS);
}

static bool is_id_heading(const char *key)
{
    return g_str_has_suffix(key, "id") || g_str_has_prefix(key, "idstud") ||
           key_in(key, "case|caseno|casenumber|no|nr|number|serial|code|pupil|patient");
}

static bool is_about_person(const tailor_table *table, int column, bool is_export)
{
    const char *key = table->keys[column];
    return key_in(key, TAILOR_PERSON_HEADINGS "|" ABOUT_PERSON) ||
           (is_export && (key_in(key, ABOUT_ATTEMPT) || g_str_has_prefix(key, "customdata") ||
                          g_ascii_strncasecmp(table->headings[column], "grade/", 6) == 0));
}

static bool is_named_in_full(const tailor_response_items *items, const char *heading)
{
    for (char **name = items->chosen; *name; name++)
        if (!strpbrk(*name, "*?") && tailor_response_name_matches(*name, heading))
            return true;
    return false;
}

static bool is_wanted(const tailor_table *table, tailor_response_items *items, int column,
                      bool is_export)
{
    g_autofree char *name = tailor_response_column_name(table, items, column, NULL);
    if (is_named_in_full(items, name))
        return true;
    if (tailor_holds_row_names(table, column) || !tailor_response_is_chosen(items, name))
        return false;
    return !is_about_person(table, column, is_export) || tailor_response_items_know(items, name);
}

static tailor_status check_patterns(const tailor_table *table, tailor_response_items *items,
                                    const tailor_response_columns *columns, tailor_error *err)
{
    for (char **pattern = items->chosen; *pattern; pattern++) {
        bool found = false;
        for (int column = 0; column < table->columns && !found; column++) {
            g_autofree char *name = tailor_response_column_name(table, items, column, NULL);
            found = column != columns->id && tailor_response_name_matches(*pattern, name);
        }
        if (found)
            continue;
        g_autofree char *headings = tailor_table_list_headings(table);
        return tailor_table_fail(table, TAILOR_NO_COLUMN, err,
                                 "`items` has '%.60s', which fits no column; the columns are %s",
                                 *pattern, headings);
    }
    return TAILOR_OK;
}

static bool is_candidate(const tailor_table *table, const tailor_response_columns *columns,
                         int column)
{
    return columns->items[column] == TAILOR_NO_ITEM && *table->headings[column];
}

/* The span of the headings with a number, such as q1 to q20, if most items have one. */
static void find_series(const tailor_table *table, const tailor_response_columns *columns,
                        int *first, int *last)
{
    int numbered = 0, all = 0;
    *first = *last = 0;
    for (int column = 0; column < table->columns; column++) {
        all += is_candidate(table, columns, column);
        if (!is_candidate(table, columns, column) || !strpbrk(table->keys[column], "0123456789"))
            continue;
        *first = numbered++ ? *first : column;
        *last = column;
    }
    if (numbered < 4 || 3 * numbered < 2 * all) {
        *first = 0;
        *last = table->columns;
    }
}

/* Dropping these two would lose what they say, so their advice is never `ignore`. */
static tailor_status ask_about_role(const tailor_table *table,
                                    const tailor_response_columns *columns, int column,
                                    bool may_be_id, tailor_error *err)
{
    const char *heading = table->headings[column];
    bool lettered = column > 0 && strcmp(table->keys[column - 1], "m") == 0; /* ..., L, M, N */
    if (columns->weight == TAILOR_NO_COLUMN && !lettered && is_weight_heading(table->keys[column]))
        return tailor_table_fail(table, column, err,
                                 "this looks like counts or weights of people; give `weights = "
                                 "%.60s` if so, or else name the item columns in `items`",
                                 heading);
    if (may_be_id && !columns->has_own_ids && is_id_heading(table->keys[column]))
        return tailor_table_fail(table, column, err,
                                 "this looks like the people's ids; give `id = %.60s` if so, or "
                                 "else name the item columns in `items`",
                                 heading);
    return TAILOR_OK;
}

static tailor_status ask_about_others(const tailor_table *table, tailor_response_items *items,
                                      const tailor_response_columns *columns, tailor_error *err)
{
    int first, last, count = 0, seen = 0;
    find_series(table, columns, &first, &last);
    g_autoptr(GString) list = g_string_new(items->options->ignore);
    size_t given = list->len;
    for (int column = 0; column < table->columns; column++) {
        if (!is_candidate(table, columns, column))
            continue;
        g_autofree char *name = tailor_response_column_name(table, items, column, NULL);
        bool outside = column < first || column > last, leads = seen++ == 0;
        if (tailor_response_items_know(items, name))
            continue;
        tailor_status status = ask_about_role(table, columns, column, outside || leads, err);
        if (status != TAILOR_OK)
            return status;
        if (!outside && !key_in(table->keys[column], LIKELY_ABOUT_PERSON))
            continue;
        g_string_append_printf(list, "%s%s", list->len ? "," : "", table->headings[column]);
        count++;
    }
    /* Against a bank, such a column is refused as an item that it does not have. */
    if (count == 0 || items->questions)
        return TAILOR_OK;
    return tailor_table_fail(
        table, TAILOR_NO_COLUMN, err,
        "%.200s %s to be about the person, and no item; give `ignore = %.300s` "
        "if so (`group` takes a column of groups), or else name the item "
        "columns in `items`",
        list->str + given + (given > 0), count == 1 ? "seems" : "seem", list->str);
}

tailor_status tailor_response_select(const tailor_table *table, tailor_response_items *items,
                                     tailor_response_columns *out, tailor_error *err)
{
    bool is_export = tailor_table_find(table, EXPORT_MARKS) != TAILOR_NO_COLUMN;
    for (int column = 0; column < table->columns; column++) {
        bool used = column == out->id || column == out->group || column == out->weight;
        bool other = !used && !table->headerless && !is_wanted(table, items, column, is_export);
        if (other && *table->keys[column])
            tailor_mention(items->left_out, table->headings[column]);
        out->items[column] = used || other ? TAILOR_SKIPPED_ITEM : TAILOR_NO_ITEM;
    }
    if (table->headerless)
        return TAILOR_OK;
    for (char **name = items->ignored; *name; name++) {
        int column = tailor_table_find_typed(table, *name);
        if (column != TAILOR_NO_COLUMN)
            out->items[column] = TAILOR_SKIPPED_ITEM;
    }
    if (*items->chosen)
        return check_patterns(table, items, out, err);
    bool by_position = items->questions && tailor_read_option_is(items->options->layout, "ordered");
    return by_position ? TAILOR_OK : ask_about_others(table, items, out, err);
}
