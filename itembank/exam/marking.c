#include "itembank/exam/marking.h"

static const char *const CODES[] = {[TAILOR_PENDING] = "pending",
                                    [TAILOR_ANSWERED] = "answered",
                                    [TAILOR_OMITTED] = "omitted",
                                    [TAILOR_TIMED_OUT] = "timed_out",
                                    [TAILOR_UNREACHED] = "unreached"};

const char *tailor_answer_code_name(tailor_answer_code code)
{
    return CODES[code];
}

static int mark_answer(const tailor_question *question, int choice, const char *typed)
{
    /* An item that is only parameters is put by a host program, which reports its category. */
    if (question->option_count == 0 && !exam_question_is_keyed(question))
        return choice >= 1 && choice <= question->item.categories ? choice - 1 : TAILOR_UNSCORED;
    return tailor_question_score(question, choice, typed ? typed : "");
}

int exam_mark(const tailor_question *question, const tailor_reply *reply,
              const tailor_settings *settings)
{
    if (reply->code == TAILOR_ANSWERED)
        return mark_answer(question, reply->choice, reply->typed);
    bool omission = reply->code == TAILOR_OMITTED || reply->code == TAILOR_TIMED_OUT;
    bool has_wrong = exam_question_is_keyed(question) ||
                     (question->option_count == 0 && question->item.categories == 2);
    bool counts = strcmp(tailor_settings_text(settings, "omitted"), "wrong") == 0;
    return omission && has_wrong && counts ? 0 : TAILOR_UNSCORED;
}

sqlite3_stmt *exam_answers_query(tailor_exam *exam, int64_t session)
{
    return db_query(
        exam,
        "SELECT version, code, choice, typed, category, shown_at, answered_at, theta, se"
        " FROM answers WHERE session = ? ORDER BY position",
        db_int(session));
}

void exam_answer_read(tailor_exam *exam, sqlite3_stmt *row, exam_answer *out)
{
    *out = (exam_answer){.version = exam_version_get(exam, sqlite3_column_int64(row, 0)),
                         .reply = {.code = (tailor_answer_code)db_column_word(exam, row, 1, CODES,
                                                                              G_N_ELEMENTS(CODES)),
                                   .choice = sqlite3_column_int(row, 2),
                                   .typed = db_column_text(row, 3)},
                         .category = db_column_int_or(row, 4, TAILOR_UNSCORED),
                         .shown_at = db_column_time(row, 5),
                         .answered_at = db_column_time(row, 6),
                         .theta = db_column_real(row, 7),
                         .se = db_column_real(row, 8)};
}

void exam_remarker_init(exam_remarker *remarker, tailor_exam *exam, bool reworded)
{
    *remarker = (exam_remarker){.exam = exam,
                                .reworded = reworded,
                                .keys = g_hash_table_new(NULL, NULL),
                                .refused = g_hash_table_new(g_str_hash, g_str_equal)};
}

void exam_remarker_clear(exam_remarker *remarker)
{
    g_hash_table_unref(remarker->keys);
    g_hash_table_unref(remarker->refused);
}

static void refuse(exam_remarker *remarker, const tailor_question *question)
{
    g_hash_table_add(remarker->refused, (gpointer)question->labels.id);
}

static bool same_key(const tailor_question *one, const tailor_question *other)
{
    return one->key == other->key && one->reversed == other->reversed &&
           g_strcmp0(one->accepted, other->accepted) == 0;
}

/* A new key for new wording says nothing about answers to the old wording. */
static const tailor_question *newest_key(exam_remarker *remarker, const exam_version *shown)
{
    const tailor_question *old = &shown->question;
    sqlite3_stmt *row =
        db_query(remarker->exam,
                 "SELECT id FROM versions WHERE item = ? AND number > ? ORDER BY number DESC",
                 db_int(shown->item), db_int(shown->number));
    while (db_row(remarker->exam, row)) {
        const tailor_question *later =
            &exam_version_get(remarker->exam, sqlite3_column_int64(row, 0))->question;
        bool same_kind = !later->accepted == !old->accepted && !later->key == !old->key &&
                         exam_question_categories(later) == exam_question_categories(old);
        if (same_kind && (remarker->reworded || g_strcmp0(later->text, old->text) == 0))
            return later;
        if (!same_key(later, old))
            refuse(remarker, old);
    }
    return old;
}

/* The chosen option is followed by its text, since options may have been put in another order. */
static int corresponding_choice(exam_remarker *remarker, const tailor_question *old,
                                const tailor_question *later, int choice)
{
    if (choice < 1 || choice > old->option_count)
        return choice;
    const char *chosen = old->options[choice - 1];
    if (choice <= later->option_count && strcmp(chosen, later->options[choice - 1]) == 0)
        return choice;
    for (int i = 0; i < later->option_count; i++)
        if (strcmp(chosen, later->options[i]) == 0)
            return i + 1;
    if (remarker->reworded)
        return choice;
    if (!same_key(later, old))
        refuse(remarker, old);
    return 0;
}

int exam_remark(exam_remarker *remarker, const exam_answer *answer)
{
    if (answer->reply.code != TAILOR_ANSWERED)
        return answer->category;
    const tailor_question *old = &answer->version->question;
    const tailor_question *later = g_hash_table_lookup(remarker->keys, answer->version);
    if (!later) {
        later = newest_key(remarker, answer->version);
        g_hash_table_insert(remarker->keys, (gpointer)answer->version, (gpointer)later);
    }
    if (later == old)
        return answer->category;
    int choice = corresponding_choice(remarker, old, later, answer->reply.choice);
    int category = mark_answer(later, choice, answer->reply.typed);
    return category == TAILOR_UNSCORED ? answer->category : category;
}
