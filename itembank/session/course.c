#include "itembank/session/course.h"

#include "itembank/session/exposure.h"
#include "itembank/session/marking.h"
#include "itembank/session/outcome.h"
#include "itembank/session/rescore.h"
#include "tailor/inspect.h"
#include "tailor/random.h"

typedef struct {
    int64_t version;
    bool seen;
    uint64_t order; /* first a random rank, then how many scored questions go before it */
} pilot;

tailor_status exam_course_init(exam_course *course, tailor_exam *exam, int64_t bank,
                               const tailor_settings *settings, tailor_error *err)
{
    *course = (exam_course){.exam = exam,
                            .pilots = g_array_new(FALSE, FALSE, sizeof(pilot)),
                            .trail = g_array_new(FALSE, FALSE, sizeof(tailor_estimate))};
    tailor_status status = exam_form_load(exam, bank, settings, &course->form, err);
    return status == TAILOR_OK ? tailor_test_new(course->form.design, &course->test, err) : status;
}

tailor_status exam_course_for(exam_course *course, tailor_exam *exam, const tailor_session *session,
                              tailor_error *err)
{
    if (course->test && course->design == session->design)
        return TAILOR_OK;
    exam_course_clear(course);
    tailor_status status = exam_course_init(course, exam, exam_design_bank(exam, session->design),
                                            session->settings, err);
    course->design = session->design;
    return status;
}

void exam_course_clear(exam_course *course)
{
    g_clear_pointer(&course->test, tailor_test_free);
    g_clear_pointer(&course->exposure, tailor_exposure_free);
    g_clear_pointer(&course->pilots, g_array_unref);
    g_clear_pointer(&course->trail, g_array_unref);
    exam_form_clear(&course->form);
}

static double option(const exam_course *course, const char *name)
{
    return tailor_settings_number(tailor_design_settings(course->form.design), name);
}

static int by_preference(const void *left, const void *right)
{
    const pilot *one = left, *other = right;
    if (one->seen != other->seen)
        return one->seen - other->seen;
    return (one->order > other->order) - (one->order < other->order);
}

static int by_falling_order(const void *left, const void *right)
{
    const pilot *one = left, *other = right;
    return (one->order < other->order) - (one->order > other->order);
}

/* Pilots are spread over the part of the test that everybody takes. */
static void plan_pilots(exam_course *course, const tailor_session *session, GHashTable *avoided)
{
    const GArray *pool = course->form.pilots;
    guint wanted = MIN(pool->len, (guint)option(course, "pilot-items"));
    tailor_stream stream = tailor_stream_for(session->seed, session->stream, TAILOR_RANDOM_PILOT);
    g_array_set_size(course->pilots, 0);
    for (guint i = 0; wanted > 0 && i < pool->len; i++) {
        exam_entry entry = g_array_index(pool, exam_entry, i);
        pilot candidate = {entry.version,
                           g_hash_table_contains(avoided, GSIZE_TO_POINTER(entry.item)),
                           tailor_random_bits(stream, i)};
        g_array_append_val(course->pilots, candidate);
    }
    g_array_sort(course->pilots, by_preference);
    g_array_set_size(course->pilots, wanted);

    double span = (double)tailor_design_shortest(course->form.design);
    for (guint i = 0; i < wanted; i++)
        g_array_index(course->pilots, pilot, i).order =
            (uint64_t)(span * tailor_random_uniform(stream, pool->len + i));
    g_array_sort(course->pilots, by_falling_order);
}

static tailor_status advance(exam_course *course, tailor_error *err)
{
    tailor_status status = tailor_test_next(course->test, &course->item, err);
    if (status == TAILOR_DONE)
        course->item = TAILOR_NO_ITEM;
    else if (status != TAILOR_OK)
        return status;
    course->position++;
    course->current = NULL;
    GArray *pilots = course->pilots;
    if (pilots->len > 0) {
        pilot next = g_array_index(pilots, pilot, pilots->len - 1);
        if (status == TAILOR_DONE || (next.order <= tailor_test_length(course->test) &&
                                      !tailor_test_continues_passage(course->test))) {
            course->current = exam_version_get(course->exam, next.version);
            g_array_set_size(pilots, pilots->len - 1);
        }
    }
    if (!course->current && status == TAILOR_OK)
        course->current = exam_version_get(
            course->exam, g_array_index(course->form.scored, exam_entry, course->item).version);
    return TAILOR_OK;
}

static tailor_status load_gates(exam_course *course, int64_t gates, tailor_error *err)
{
    if (gates == 0 || gates == course->gates)
        return TAILOR_OK;
    tailor_status status = TAILOR_OK;
    if (!course->exposure)
        status = tailor_exposure_new(course->form.design, &course->exposure, err);
    if (status == TAILOR_OK) {
        exam_gates_get(course->exam, gates, course->exposure);
        course->gates = gates;
    }
    return status;
}

tailor_status exam_course_start(exam_course *course, const tailor_session *session,
                                tailor_error *err)
{
    tailor_status status = load_gates(course, session->gates, err);
    if (status != TAILOR_OK)
        return status;
    tailor_test_reset(course->test,
                      &(tailor_examinee){.seed = session->seed,
                                         .index = session->stream,
                                         .prior_mean = session->prior_mean,
                                         .prior_sd = session->prior_sd,
                                         .gates = session->gates ? course->exposure->gates : NULL});
    g_autoptr(GHashTable) avoided = g_hash_table_new(NULL, NULL);
    sqlite3_stmt *row =
        db_query(course->exam, "SELECT item FROM avoided WHERE session = ?", db_int(session->id));
    while (db_row(course->exam, row))
        g_hash_table_add(avoided, GSIZE_TO_POINTER(sqlite3_column_int64(row, 0)));
    const GArray *scored = course->form.scored;
    for (guint i = 0; g_hash_table_size(avoided) > 0 && i < scored->len; i++)
        if (g_hash_table_contains(avoided,
                                  GSIZE_TO_POINTER(g_array_index(scored, exam_entry, i).item)))
            tailor_test_avoid(course->test, i);
    plan_pilots(course, session, avoided);
    g_array_set_size(course->trail, 0);
    course->position = 0;
    return advance(course, err);
}

tailor_status exam_course_respond(exam_course *course, int category, tailor_error *err)
{
    if (!course->current->question.pilot) {
        tailor_status status = tailor_test_respond(course->test, course->item, category, err);
        if (status != TAILOR_OK)
            return status;
        tailor_estimate estimate = tailor_test_estimate(course->test);
        g_array_append_val(course->trail, estimate);
    }
    return advance(course, err);
}

static tailor_status replay_answer(exam_course *course, const tailor_session *session,
                                   const exam_answer *answer, tailor_error *err)
{
    const exam_version *stored = answer->version, *current = course->current;
    const char *id = stored->question.labels.id;
    if (!current)
        return tailor_fail(err, TAILOR_ERR_DATA, "the record has '%s', but the test had ended", id);
    if (stored != current)
        return tailor_fail(
            err, TAILOR_ERR_DATA,
            "the record has '%s' (version %d), but the engine gives '%s' (version %d)", id,
            stored->number, current->question.labels.id, current->number);
    int category = exam_mark(&stored->question, &answer->reply, session->settings);
    if (category != answer->category)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "the record scores '%s' as %d, but its key gives %d", id,
                           answer->category, category);
    if (answer->reply.code == TAILOR_PENDING || answer->reply.code == TAILOR_UNREACHED)
        return TAILOR_OK;
    tailor_status status = exam_course_respond(course, category, err);
    tailor_estimate estimate = tailor_test_estimate(course->test);
    if (status == TAILOR_OK && !(exam_same_number(estimate.theta, answer->theta) &&
                                 exam_same_number(estimate.se, answer->se)))
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "the record has theta %.6f (SE %.6f), but the engine gives %.6f (%.6f)",
                           answer->theta, answer->se, estimate.theta, estimate.se);
    return status;
}

tailor_status exam_course_replay(exam_course *course, const tailor_session *session,
                                 tailor_error *err)
{
    tailor_status status = exam_course_start(course, session, err);
    sqlite3_stmt *row = exam_answers_query(course->exam, session->id);
    int rows = 0;
    while (status == TAILOR_OK && db_row(course->exam, row)) {
        exam_answer answer;
        exam_answer_read(course->exam, row, &answer);
        rows++;
        status = replay_answer(course, session, &answer, err);
        if (status != TAILOR_OK)
            tailor_error_locate(err, "question %d", rows);
    }
    if (status == TAILOR_OK && rows != course->position - !course->current)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "the record has %d questions, but the engine is at question %d", rows,
                           course->position);
    return status;
}

const char *exam_course_end(exam_course *course, const char *forced_reason, tailor_outcome *out)
{
    tailor_test *test = course->test;
    bool forced = course->item != TAILOR_NO_ITEM;
    if (forced)
        tailor_test_time_out(test);
    tailor_profile profile;
    tailor_test_profile(test, &profile);
    *out = exam_outcome_make(course->form.bank, tailor_test_answers(test), tailor_test_length(test),
                             tailor_test_estimate(test), &profile, tailor_test_decision(test));
    double fewest = MIN(option(course, "min-items"), option(course, "max-items"));
    /* A bank that runs out is not the examinee's doing. */
    fewest = forced ? MAX(1, fewest) : MIN(fewest, (double)tailor_test_length(test));
    if (out->length < fewest)
        exam_outcome_mark_too_short(out);
    return forced ? forced_reason : tailor_stop_name(tailor_test_stop_reason(test));
}

tailor_status exam_course_finish(exam_course *course, const tailor_session *session,
                                 const char *forced_reason, tailor_error *err)
{
    tailor_outcome outcome;
    const char *reason = exam_course_end(course, forced_reason, &outcome);
    exam_session_end(course->exam, session, TAILOR_FINISHED, reason);
    exam_outcome_add(course->exam, session->id, 0, NULL, &outcome);
    tailor_status status = exam_rescore_latecomer(course->exam, session, err);
    if (status != TAILOR_OK)
        return status;
    return exam_exposure_record(course->exam, session->design, course->form.design, course->test,
                                err);
}
