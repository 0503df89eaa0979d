/* Reads a class list, under the headings that school and course systems give its columns. */
#include "itembank/roster/people.h"
#include "itembank/text/table_rows.h"

#include <math.h>

enum { MOST_PEOPLE = 100000, LONGEST_TEXT = 200 };
/* Below this many percent, extra time was surely written as a factor or a fraction. */
enum { LEAST_EXTRA_TIME = 4, MOST_EXTRA_TIME = 1000, MOST_ATTEMPTS = 100000 };

enum { ID, NAME, GIVEN_NAME, FAMILY_NAME, GROUP, EXTRA_TIME, EXTRA_ATTEMPTS, COLUMN_COUNT };

static const char *const HEADINGS[COLUMN_COUNT] = {
    [ID] = ("examinee|studentid|studentnumber|candidatenumber|participantid|id|idnumber|userid|"
            "username|login|email|emailaddress"),
    [NAME] = "name|fullname|studentname|student",
    [GIVEN_NAME] = "firstname|givenname|forename|first",
    [FAMILY_NAME] = "lastname|familyname|surname|last",
    [GROUP] = "group|groups|class|section|period|cohort|site",
    [EXTRA_TIME] = "extratime|extratimepercent",
    [EXTRA_ATTEMPTS] = "extraattempts",
};

typedef struct {
    tailor_exam *exam;
    tailor_table *table;
    int columns[COLUMN_COUNT];
    GHashTable *seen; /* folded ids */
} class_list;

static const char *cell(const class_list *list, int field)
{
    return tailor_table_text(list->table, list->columns[field]);
}

static const char *kept(const class_list *list, const char *text)
{
    return *text ? g_string_chunk_insert_const(list->exam->texts, text) : NULL;
}

static const char *full_name(const class_list *list)
{
    if (*cell(list, NAME))
        return kept(list, cell(list, NAME));
    g_autofree char *given = g_strdup(cell(list, GIVEN_NAME));
    g_autofree char *name = g_strconcat(given, " ", cell(list, FAMILY_NAME), NULL);
    return kept(list, g_strstrip(name));
}

/* NAN for an empty cell. */
static tailor_status read_allowance(const class_list *list, int field, double *out,
                                    tailor_error *err)
{
    int column = list->columns[field];
    *out = NAN;
    if (column == TAILOR_NO_COLUMN || tailor_table_is_missing(list->table, column))
        return TAILOR_OK;
    const char *text = cell(list, field);
    char *end;
    double number = g_ascii_strtod(text, &end);
    bool is_time = field == EXTRA_TIME, marked = is_time && strcmp(end + (*end == ' '), "%") == 0;
    bool is_number = marked || tailor_table_number(list->table, column, &number, NULL) == TAILOR_OK;
    bool fits = is_time ? number == 0 || (number >= LEAST_EXTRA_TIME && number <= MOST_EXTRA_TIME)
                        : number >= 0 && number <= MOST_ATTEMPTS && number == floor(number);
    if (!is_number || !fits)
        return tailor_table_fail(list->table, column, err, "'%.40s' is not %s", text,
                                 is_time
                                     ? "a percentage of extra time; write 50 for time and a half"
                                     : "a number of attempts");
    *out = number;
    return TAILOR_OK;
}

static tailor_status read_row(const class_list *list, tailor_enrollee *out, tailor_error *err)
{
    *out = (tailor_enrollee){.name = full_name(list), .group = kept(list, cell(list, GROUP))};
    int column = list->columns[ID];
    const char *id = column != TAILOR_NO_COLUMN ? cell(list, ID) : out->name;
    if (exam_examinee_name(list->exam, id ? id : "", &out->id, err) != TAILOR_OK) {
        tailor_table_locate(list->table, column, err);
        return TAILOR_ERR_DATA;
    }
    if (!g_hash_table_add(list->seen, exam_examinee_folded(out->id)))
        return tailor_table_fail(list->table, column, err,
                                 "'%s' is on an earlier row too; each person needs an id of their "
                                 "own, in a column named id",
                                 out->id);
    if (g_hash_table_size(list->seen) > MOST_PEOPLE)
        return tailor_table_fail(list->table, TAILOR_NO_COLUMN, err,
                                 "a class list can have at most %d people", MOST_PEOPLE);
    if ((out->name && g_utf8_strlen(out->name, -1) > LONGEST_TEXT) ||
        (out->group && g_utf8_strlen(out->group, -1) > LONGEST_TEXT))
        return tailor_table_fail(list->table, TAILOR_NO_COLUMN, err,
                                 "a name or group can have at most %d characters", LONGEST_TEXT);
    tailor_status status = read_allowance(list, EXTRA_TIME, &out->extra_time, err);
    return status == TAILOR_OK ? read_allowance(list, EXTRA_ATTEMPTS, &out->extra_attempts, err)
                               : status;
}

static tailor_status find_columns(class_list *list, const char *path, tailor_error *err)
{
    int *columns = list->columns;
    for (int field = 0; field < COLUMN_COUNT; field++)
        columns[field] = tailor_table_find(list->table, HEADINGS[field]);
    if (MAX(MAX(columns[ID], columns[NAME]), columns[FAMILY_NAME]) != TAILOR_NO_COLUMN)
        return TAILOR_OK;
    g_autofree char *headings = tailor_table_list_headings(list->table);
    return tailor_fail(err, TAILOR_ERR_DATA,
                       "%s: a class list needs a column named id or name, but its headings are %s",
                       path, headings);
}

tailor_status tailor_roster_read(tailor_exam *exam, const char *path, GArray *people,
                                 tailor_error *err)
{
    g_autoptr(tailor_table) table = NULL;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    /* Below a lone heading, the spaces and commas in names separate nothing. */
    g_autofree char *lone =
        g_strconcat(HEADINGS[ID], "|", HEADINGS[NAME], "|full name|student name", NULL);
    tailor_source *source;
    tailor_status status = tailor_source_open(path, NULL, TAILOR_MAX_TABLE_FILE, &source, err);
    if (status == TAILOR_OK)
        status = tailor_table_from_source(source, NULL, lone, &table, err);
    class_list list = {.exam = exam, .table = table, .seen = seen};
    if (status == TAILOR_OK)
        status = find_columns(&list, path, err);
    while (status == TAILOR_OK && (status = tailor_table_next(table, err)) == TAILOR_OK) {
        tailor_enrollee person;
        status = read_row(&list, &person, err);
        g_array_append_val(people, person);
    }
    if (status == TAILOR_DONE && people->len == 0)
        return tailor_fail(err, TAILOR_ERR_DATA, "%s: nobody is listed below the headings", path);
    return status == TAILOR_DONE ? TAILOR_OK : status;
}
