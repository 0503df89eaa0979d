#include "itembank/exam/versions.h"

#include "itembank/banks/design_file.h"

static const char *const LINKS[] = {[TAILOR_LOGIT] = "logit", [TAILOR_PROBIT] = "probit"};
static const char *const KINDS[] = {[TAILOR_KIND_UNSTATED] = "",
                                    [TAILOR_KIND_ACHIEVEMENT] = "achievement",
                                    [TAILOR_KIND_RATING] = "rating"};

int64_t exam_now(void)
{
    return g_get_real_time() / 1000;
}

bool tailor_question_is_worded(const tailor_question *question)
{
    return question->text && (question->option_count > 0 || question->accepted);
}

bool exam_question_is_keyed(const tailor_question *question)
{
    return question->key > 0 || question->accepted;
}

int exam_question_categories(const tailor_question *question)
{
    if (exam_question_is_keyed(question) && !tailor_question_is_nominal(question))
        return 2;
    return question->option_count > 0 ? question->option_count : question->item.categories;
}

/* Takes the first free option with this text, or with NULL any, and returns its number or 0. */
static int take_option(const tailor_question *question, const char *text, bool *taken)
{
    for (int i = 0; i < question->option_count; i++) {
        if (!taken[i] && (!text || strcmp(text, question->options[i]) == 0)) {
            taken[i] = true;
            return i + 1;
        }
    }
    return 0;
}

bool exam_match_options(const tailor_question *old, const tailor_question *later,
                        int choices[TAILOR_MAX_OPTIONS])
{
    bool taken[TAILOR_MAX_OPTIONS] = {0};
    bool same = old->option_count == later->option_count;
    memset(choices, 0, TAILOR_MAX_OPTIONS * sizeof *choices);
    for (int i = 0; i < old->option_count; i++)
        choices[i] = take_option(later, old->options[i], taken);
    for (int i = 0; i < old->option_count; i++) {
        if (!choices[i]) {
            same = false;
            choices[i] = take_option(later, NULL, taken);
        }
    }
    return same;
}

/* Ids are all different, so looking for an equal text to share would only cost time. */
static const char *keep_id(tailor_exam *exam, const char *id)
{
    return g_string_chunk_insert(exam->texts, id ? id : "");
}

void exam_version_parameters(tailor_exam *exam, sqlite3_stmt *row, tailor_labels *labels,
                             tailor_item *item)
{
    *labels = (tailor_labels){.id = keep_id(exam, db_column_text(row, 0)),
                              .area = db_column_kept(exam, row, 1),
                              .passage = db_column_kept(exam, row, 2),
                              .enemies = db_column_kept(exam, row, 3),
                              .attributes = db_column_kept(exam, row, 11)};
    const char *models[TAILOR_MODELS];
    for (int model = 0; model < TAILOR_MODELS; model++)
        models[model] = tailor_model_properties_of((tailor_model)model)->name;
    *item =
        (tailor_item){.model = (tailor_model)db_column_word(exam, row, 4, models, TAILOR_MODELS),
                      .link = (tailor_link)db_column_word(exam, row, 5, LINKS, G_N_ELEMENTS(LINKS)),
                      .lower = db_column_real(row, 6),
                      .upper = db_column_real(row, 7)};
    db_column_numbers(row, 8, item->slopes, TAILOR_MAX_DIMENSIONS);
    item->categories = 1 + db_column_numbers(row, 9, item->intercepts, TAILOR_MAX_CATEGORIES - 1);
    if (tailor_model_properties_of(item->model)->unordered) {
        int steps = (item->categories - 1) / 2;
        item->categories = steps + 1;
        for (int k = 0; k < steps; k++) {
            item->scoring[k] = item->intercepts[steps + k];
            item->intercepts[steps + k] = 0;
        }
    }
    db_column_numbers(row, 10, item->uncertainty, TAILOR_UNCERTAINTIES);
}

static void read_options(tailor_exam *exam, exam_version *version)
{
    tailor_question *question = &version->question;
    sqlite3_stmt *row = db_query(exam, "SELECT text FROM options WHERE version = ? ORDER BY number",
                                 db_int(version->id));
    while (question->option_count < TAILOR_MAX_OPTIONS && db_row(exam, row))
        version->options[question->option_count++] = db_column_kept(exam, row, 0);
    question->options = question->option_count > 0 ? version->options : NULL;
    row = db_query(exam, "SELECT text FROM feedback WHERE version = ? ORDER BY number",
                   db_int(version->id));
    while (question->feedback_count < TAILOR_MAX_OPTIONS && db_row(exam, row))
        version->feedback[question->feedback_count++] = db_column_kept(exam, row, 0);
    question->feedback = question->feedback_count > 0 ? version->feedback : NULL;
}

const exam_version *exam_version_get(tailor_exam *exam, int64_t id)
{
    static const exam_version BLANK = {.question.labels.id = ""};
    exam_version *version = g_hash_table_lookup(exam->questions, GSIZE_TO_POINTER(id));
    if (version)
        return version;
    sqlite3_stmt *row =
        db_query(exam,
                 "SELECT " EXAM_PARAMETERS ", item, number, pilot, text, key,"
                 " accepted, reversed, kind, shuffle, lowest_code, difficulty_rating,"
                 " answer_match, passage_text, explanation, markdown"
                 " FROM versions JOIN items ON items.id = item"
                 " JOIN wordings ON version = versions.id WHERE versions.id = ?",
                 db_int(id));
    if (!db_row(exam, row)) {
        db_damaged(exam, "an item version is missing");
        return &BLANK;
    }
    version = g_new0(exam_version, 1);
    tailor_question *question = &version->question;
    exam_version_parameters(exam, row, &question->labels, &question->item);
    version->id = id;
    version->item = sqlite3_column_int64(row, 12);
    version->number = sqlite3_column_int(row, 13);
    question->pilot = sqlite3_column_int(row, 14);
    question->text = db_column_kept(exam, row, 15);
    question->key = sqlite3_column_int(row, 16);
    question->accepted = db_column_kept(exam, row, 17);
    question->reversed = sqlite3_column_int(row, 18);
    question->kind =
        (tailor_question_kind)db_column_word(exam, row, 19, KINDS, G_N_ELEMENTS(KINDS));
    if (sqlite3_column_type(row, 20) != SQLITE_NULL)
        question->shuffle = sqlite3_column_int(row, 20) ? TAILOR_SHUFFLE_YES : TAILOR_SHUFFLE_NO;
    question->coding = (tailor_item_coding){sqlite3_column_type(row, 21) != SQLITE_NULL,
                                            sqlite3_column_int(row, 21)};
    question->difficulty_rating = sqlite3_column_int(row, 22);
    question->match =
        (tailor_match)db_column_word(exam, row, 23, tailor_match_names, TAILOR_MATCHES);
    question->passage_text = db_column_kept(exam, row, 24);
    question->explanation = db_column_kept(exam, row, 25);
    question->markdown = (unsigned)sqlite3_column_int(row, 26);
    read_options(exam, version);
    if (exam->status != TAILOR_OK) {
        g_free(version);
        return &BLANK;
    }
    g_hash_table_insert(exam->questions, GSIZE_TO_POINTER(id), version);
    return version;
}

/* A nominal item's scoring follows its intercepts. */
static char *intercepts_text(const tailor_item *item)
{
    _Static_assert(2 * TAILOR_MAX_NOMINAL_CATEGORIES <= TAILOR_MAX_CATEGORIES,
                   "both are read as one list");
    double numbers[TAILOR_MAX_CATEGORIES - 1];
    int count = item->categories - 1;
    memcpy(numbers, item->intercepts, sizeof numbers);
    for (int k = 0; tailor_model_properties_of(item->model)->unordered && k + 1 < item->categories;
         k++)
        numbers[count++] = item->scoring[k];
    return db_numbers_text(numbers, count);
}

static int64_t add_parameters(tailor_exam *exam, const tailor_question *question, int dimensions)
{
    const tailor_labels *labels = &question->labels;
    const tailor_item *item = &question->item;
    int64_t id = db_integer(exam, "SELECT id FROM items WHERE name = ?", db_text(labels->id));
    if (!id)
        id = db_insert(exam, "INSERT INTO items (name) VALUES (?)", db_text(labels->id));
    int64_t earlier =
        db_integer(exam, "SELECT max(number) FROM versions WHERE item = ?", db_int(id));
    g_autofree char *slopes = db_numbers_text(item->slopes, dimensions);
    g_autofree char *intercepts = intercepts_text(item);
    g_autofree char *uncertainty = tailor_item_is_uncertain(item)
                                       ? db_numbers_text(item->uncertainty, TAILOR_UNCERTAINTIES)
                                       : NULL;
    return db_insert(exam,
                     "INSERT INTO versions (item, number, pilot, worded, area, passage, enemies,"
                     " model, link, lower, upper, slopes, intercepts, uncertainty, attributes)"
                     " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                     db_int(id), db_int(earlier + 1), db_int(question->pilot),
                     db_int(tailor_question_is_worded(question)), db_text(labels->area),
                     db_text(labels->passage), db_text(labels->enemies),
                     db_text(tailor_model_properties_of(item->model)->name),
                     db_text(LINKS[item->link]), db_real(item->lower), db_real(item->upper),
                     db_text(slopes), db_text(intercepts), db_text(uncertainty),
                     db_text(labels->attributes));
}

int64_t exam_version_add(tailor_exam *exam, const tailor_question *question, int dimensions)
{
    int64_t version = add_parameters(exam, question, dimensions);
    db_run(exam,
           "INSERT INTO wordings (version, text, key, accepted, reversed, kind, shuffle,"
           " lowest_code, difficulty_rating, answer_match, passage_text, explanation, markdown)"
           " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
           db_int(version), db_text(question->text), db_int_unless(question->key, 0),
           db_text(question->accepted), db_int(question->reversed), db_text(KINDS[question->kind]),
           db_int_unless(question->shuffle ? question->shuffle == TAILOR_SHUFFLE_YES : -1, -1),
           db_int_unless(question->coding.known ? question->coding.lowest : INT_MIN, INT_MIN),
           db_int_unless(question->difficulty_rating, 0),
           db_text(tailor_match_names[question->match]), db_text(question->passage_text),
           db_text(question->explanation), db_int(question->markdown));
    for (int i = 0; i < question->feedback_count; i++)
        db_run(exam, "INSERT INTO feedback (version, number, text) VALUES (?, ?, ?)",
               db_int(version), db_int(i + 1), db_text(question->feedback[i]));
    for (int i = 0; i < question->option_count; i++)
        db_run(exam, "INSERT INTO options (version, number, text) VALUES (?, ?, ?)",
               db_int(version), db_int(i + 1), db_text(question->options[i]));
    return version;
}

GPtrArray *exam_bank_versions(tailor_exam *exam, int64_t bank)
{
    GPtrArray *versions = g_ptr_array_new();
    sqlite3_stmt *row = db_query(
        exam, "SELECT version FROM bank_items WHERE bank = ? ORDER BY position", db_int(bank));
    while (db_row(exam, row))
        g_ptr_array_add(versions, (gpointer)exam_version_get(exam, sqlite3_column_int64(row, 0)));
    return versions;
}

int exam_bank_dimensions(tailor_exam *exam, int64_t bank)
{
    int64_t dimensions =
        db_integer(exam, "SELECT dimensions FROM banks WHERE id = ?", db_int(bank));
    if (dimensions >= 1 && dimensions <= TAILOR_MAX_DIMENSIONS)
        return (int)dimensions;
    db_damaged(exam, "a bank is missing");
    return 1;
}

static void parse_design(tailor_exam *exam, sqlite3_stmt *row, tailor_settings *settings)
{
    const char *text = db_row(exam, row) ? db_column_text(row, 0) : NULL;
    tailor_error cause = {"a design is missing"};
    if (!text || tailor_design_file_parse("stored design", text, settings, &cause) != TAILOR_OK)
        db_damaged(exam, cause.message);
}

void exam_design_named(tailor_exam *exam, int64_t design, tailor_settings *settings)
{
    parse_design(exam, db_query(exam, "SELECT settings FROM designs WHERE id = ?", db_int(design)),
                 settings);
}

const tailor_settings *exam_design_settings(tailor_exam *exam, int64_t design)
{
    tailor_settings *settings = g_hash_table_lookup(exam->designs, GSIZE_TO_POINTER(design));
    if (settings)
        return settings;
    settings = tailor_settings_new();
    if (!settings)
        g_error("out of memory");
    g_hash_table_insert(exam->designs, GSIZE_TO_POINTER(design), settings);
    parse_design(
        exam,
        db_query(exam, "SELECT '[design]\n' || defaults FROM designs WHERE id = ?", db_int(design)),
        settings);
    /* A default that still holds stays unnamed, since naming an option can mean more than its
     * value: max-exposure alone asks for a method. */
    size_t count;
    const tailor_option *options = tailor_options(&count);
    for (const tailor_option *option = options; option < options + count; option++)
        if (strcmp(tailor_settings_text(settings, option->name), option->fallback) == 0)
            tailor_settings_set(settings, option->name, "", NULL);
    exam_design_named(exam, design, settings);
    return settings;
}

static char *defaults_text(void)
{
    GString *text = g_string_new(NULL);
    size_t count;
    const tailor_option *options = tailor_options(&count);
    for (const tailor_option *option = options; option < options + count; option++)
        if (*option->fallback)
            g_string_append_printf(text, "%s = %s\n", option->name, option->fallback);
    return g_string_free(text, FALSE);
}

char *exam_settings_text(const tailor_settings *settings)
{
    GString *text = g_string_new(NULL);
    tailor_design_file_write(settings, text);
    return g_string_free(text, FALSE);
}

int64_t exam_design_add(tailor_exam *exam, const char *text, bool stored)
{
    g_autofree char *defaults = defaults_text();
    return db_insert(exam,
                     "INSERT INTO designs (bank, created_at, stored, settings, defaults)"
                     " VALUES (?, ?, ?, ?, ?)",
                     db_int(exam->bank), db_int(exam_now()), db_int(stored), db_text(text),
                     db_text(defaults));
}

int64_t exam_design_row(tailor_exam *exam, const tailor_settings *settings)
{
    g_autofree char *text = exam_settings_text(settings), *defaults = defaults_text();
    int64_t id = db_integer(
        exam, "SELECT max(id) FROM designs WHERE bank = ? AND settings = ? AND defaults = ?",
        db_int(exam->bank), db_text(text), db_text(defaults));
    return id ? id : exam_design_add(exam, text, false);
}
