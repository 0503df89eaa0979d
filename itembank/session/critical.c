#include "itembank/session/critical.h"

#include "itembank/banks/sections.h"
#include "itembank/session/sessions.h"

/* Sets the bit of each critical option. False if the list names one that is not there. */
static bool read_critical(const tailor_question *question, uint32_t *options)
{
    *options = 0;
    g_autofree char *list = tailor_item_attribute(&question->labels, "critical");
    g_auto(GStrv) pieces = g_strsplit(list ? list : "", "|", -1);
    for (char **piece = pieces; *piece; piece++) {
        char *text = g_strstrip(*piece);
        int first = tailor_question_option_spelt(question, text), last = 0;
        if (first == 0 && g_str_has_suffix(text, "+")) {
            text[strlen(text) - 1] = '\0';
            first = tailor_question_option_spelt(question, g_strchomp(text));
            last = question->option_count;
        }
        if (first == 0 && *text)
            first = tailor_question_option_at(question, text);
        if (first <= 0)
            return false;
        for (int option = first; option <= MAX(first, last); option++)
            *options |= UINT32_C(1) << option;
    }
    return true;
}

tailor_status tailor_questions_check_critical(const tailor_questions *questions, tailor_error *err)
{
    for (size_t i = 0; i < tailor_questions_count(questions); i++) {
        const tailor_question *question = tailor_questions_at(questions, i);
        uint32_t options;
        if (read_critical(question, &options))
            continue;
        g_autofree char *list = tailor_item_attribute(&question->labels, "critical");
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "item '%.60s': critical is '%.60s', but must name its options, as "
                           "Often|Always, or as Often+ for that and all later ones; leave it blank "
                           "if no answer is critical",
                           question->labels.id, list);
    }
    return TAILOR_OK;
}

size_t tailor_questions_critical_count(const tailor_questions *questions)
{
    size_t count = 0;
    for (size_t i = 0; i < tailor_questions_count(questions); i++) {
        uint32_t options;
        count += read_critical(tailor_questions_at(questions, i), &options) && options != 0;
    }
    return count;
}

bool tailor_question_is_critical(const tailor_question *question, int choice)
{
    uint32_t options;
    return choice > 0 && read_critical(question, &options) && (options >> choice & 1U);
}

tailor_status tailor_exam_alerts(tailor_exam *exam, GArray *alerts, tailor_error *err)
{
    g_array_set_size(alerts, 0);
    db_read(exam);
    sqlite3_stmt *row = db_query(
        exam, "SELECT session, version, choice, answered_at, NOT EXISTS (SELECT 1 FROM answers"
              " WHERE session = c.session AND version = c.version AND choice = c.choice)"
              " FROM critical_answers AS c ORDER BY answered_at DESC, session DESC");
    while (db_row(exam, row)) {
        tailor_alert alert = {.question =
                                  &exam_version_get(exam, sqlite3_column_int64(row, 1))->question,
                              .choice = sqlite3_column_int(row, 2),
                              .answered_at = db_column_time(row, 3),
                              .withdrawn = sqlite3_column_int(row, 4)};
        exam_session_get(exam, sqlite3_column_int64(row, 0), &alert.session);
        if (alert.choice >= 1 && alert.choice <= alert.question->option_count)
            g_array_append_val(alerts, alert);
        else
            db_damaged(exam, "a critical answer is no option of its question");
    }
    return db_end(exam, TAILOR_OK, err);
}
