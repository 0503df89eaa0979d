#include "itembank/session/course.h"

#include "itembank/banks/sections.h"
#include "itembank/session/exposure.h"
#include "itembank/session/marking.h"
#include "itembank/session/outcome.h"
#include "itembank/session/pilots.h"
#include "itembank/session/rescore.h"
#include "itembank/session/room.h"

tailor_status exam_course_init(exam_course *course, tailor_exam *exam, int64_t bank,
                               const tailor_settings *settings, tailor_error *err)
{
    *course = (exam_course){.exam = exam,
                            .pilots = g_array_new(FALSE, FALSE, sizeof(exam_pilot)),
                            .trail = g_array_new(FALSE, FALSE, sizeof(tailor_scaled))};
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
    g_clear_pointer(&course->places, g_hash_table_unref);
    exam_form_clear(&course->form);
}

static double option(const exam_course *course, const char *name)
{
    return tailor_settings_number(tailor_design_settings(course->form.design), name);
}

/* Whether the test has come to a step for the first time. Pilots keep it at one for longer. */
static bool reach_step(exam_course *course)
{
    size_t reached = tailor_test_length(course->test) + 1;
    bool first_time = course->steps_reached != reached;
    course->steps_reached = reached;
    return first_time;
}

static void recall_room(exam_course *course)
{
    if (reach_step(course))
        exam_room_recall(course->exam, course->session, &course->form, course->test);
}

static tailor_status choose(exam_course *course, tailor_error *err)
{
    if (course->live && reach_step(course))
        return exam_room_next(course->exam, course->session, &course->form, course->test,
                              &course->item, err);
    recall_room(course);
    return tailor_test_next(course->test, &course->item, err);
}

static tailor_status advance(exam_course *course, tailor_error *err)
{
    tailor_status status = choose(course, err);
    if (status == TAILOR_DONE)
        course->item = TAILOR_NO_ITEM;
    else if (status != TAILOR_OK)
        return status;
    course->position++;
    int64_t version =
        exam_pilots_take_due(course->pilots, course->test,
                             course->current ? course->current->question.labels.passage : NULL);
    if (!version && status == TAILOR_OK)
        version = g_array_index(course->form.scored, exam_entry, course->item).version;
    course->current = version ? exam_version_get(course->exam, version) : NULL;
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

static void avoid_seen_items(exam_course *course, const tailor_session *session,
                             GHashTable *avoided)
{
    sqlite3_stmt *row =
        db_query(course->exam, "SELECT item FROM avoided WHERE session = ?", db_int(session->id));
    while (db_row(course->exam, row))
        g_hash_table_add(avoided, GSIZE_TO_POINTER(sqlite3_column_int64(row, 0)));
    const GArray *scored = course->form.scored;
    for (guint i = 0; g_hash_table_size(avoided) > 0 && i < scored->len; i++)
        if (g_hash_table_contains(avoided,
                                  GSIZE_TO_POINTER(g_array_index(scored, exam_entry, i).item)))
            tailor_test_avoid(course->test, i);
}

static tailor_status reset(exam_course *course, const tailor_session *session, tailor_error *err)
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
    avoid_seen_items(course, session, avoided);
    exam_pilots_plan(course->pilots, &course->form, session, avoided);
    g_array_set_size(course->trail, 0);
    course->session = session->id;
    course->steps_reached = 0;
    course->position = 0;
    course->current = NULL;
    return TAILOR_OK;
}

tailor_status exam_course_start(exam_course *course, const tailor_session *session,
                                tailor_error *err)
{
    tailor_status status = reset(course, session, err);
    return status == TAILOR_OK ? advance(course, err) : status;
}

static void extend_trail(exam_course *course)
{
    tailor_profile profile;
    tailor_test_profile(course->test, &profile);
    tailor_interval interval = tailor_test_interval(course->test, 0);
    tailor_scaled step = {.theta = profile.theta[0],
                          .se = tailor_profile_se(&profile, 0),
                          .score = profile.theta[0],
                          .low = interval.low,
                          .high = interval.high,
                          .shown = profile.theta[0]};
    g_array_append_val(course->trail, step);
}

static tailor_status take_answer(exam_course *course, int category, tailor_error *err)
{
    if (course->current->question.pilot)
        return TAILOR_OK;
    tailor_status status = tailor_test_respond(course->test, course->item, category, err);
    if (status == TAILOR_OK && course->keeps_trail)
        extend_trail(course);
    return status;
}

tailor_status exam_course_respond(exam_course *course, int category, tailor_error *err)
{
    tailor_status status = take_answer(course, category, err);
    return status == TAILOR_OK ? advance(course, err) : status;
}

tailor_item_id exam_course_item(exam_course *course, const exam_version *version)
{
    if (!course->places) {
        const GArray *scored = course->form.scored;
        course->places = g_hash_table_new(NULL, NULL);
        for (guint i = 0; i < scored->len; i++)
            g_hash_table_insert(course->places,
                                GSIZE_TO_POINTER(g_array_index(scored, exam_entry, i).version),
                                GUINT_TO_POINTER(i + 1));
    }
    guint place =
        GPOINTER_TO_UINT(g_hash_table_lookup(course->places, GSIZE_TO_POINTER(version->id)));
    return place ? place - 1 : TAILOR_NO_ITEM;
}

tailor_status exam_course_give(exam_course *course, const exam_version *version, tailor_error *err)
{
    course->current = version;
    if (version->question.pilot) {
        exam_pilots_take_given(course->pilots, version->id);
        return TAILOR_OK;
    }
    recall_room(course);
    course->item = exam_course_item(course, version);
    return tailor_test_give(course->test, course->item, err);
}

tailor_status exam_course_restore(exam_course *course, const tailor_session *session,
                                  tailor_error *err)
{
    tailor_status status = reset(course, session, err);
    sqlite3_stmt *row = exam_answers_query(course->exam, session->id);
    bool waiting = false;
    while (status == TAILOR_OK && db_row(course->exam, row)) {
        exam_answer answer;
        exam_answer_read(course->exam, row, &answer);
        course->position++;
        status = waiting ? tailor_fail(err, TAILOR_ERR_DATA, "the one before it has no answer")
                         : exam_course_give(course, answer.version, err);
        waiting = answer.reply.code == TAILOR_PENDING || answer.reply.code == TAILOR_UNREACHED;
        if (status == TAILOR_OK && !waiting)
            status = take_answer(course, answer.category, err);
        if (status != TAILOR_OK)
            tailor_error_locate(err, "question %d", course->position);
    }
    if (status != TAILOR_OK)
        return status;
    if (!waiting && session->status == TAILOR_OPEN)
        return tailor_fail(err, TAILOR_ERR_DATA, "the session is open, but at no question");
    if (waiting && !course->current->question.pilot)
        return TAILOR_OK;
    /* The record does not say whether the test had another scored question to give. */
    recall_room(course);
    status = tailor_test_next(course->test, &course->item, err);
    return status == TAILOR_DONE ? TAILOR_OK : status;
}

static void name_traits(const exam_course *course, tailor_outcome *outcome)
{
    g_auto(GStrv) names =
        tailor_option_names(tailor_design_settings(course->form.design), "trait-names");
    for (int trait = 0; outcome->dimensions > 1 && trait < outcome->dimensions && names[trait];
         trait++)
        outcome->trait_names[trait] =
            g_string_chunk_insert_const(course->exam->texts, names[trait]);
}

const char *exam_course_end(exam_course *course, const char *forced_reason, tailor_outcome *out)
{
    tailor_test *test = course->test;
    bool forced = course->item != TAILOR_NO_ITEM;
    if (forced)
        tailor_test_time_out(test);
    *out = exam_outcome_make(course->form.bank, test);
    name_traits(course, out);
    double fewest = MIN(option(course, "min-items"), option(course, "max-items"));
    /* A bank that runs out is not the examinee's doing. */
    fewest = forced ? MAX(1, fewest) : MIN(fewest, (double)tailor_test_length(test));
    if (out->length < fewest)
        exam_outcome_mark_too_short(out);
    return forced ? forced_reason : tailor_stop_name(tailor_test_stop_reason(test));
}

bool exam_course_foresee(exam_course *course, tailor_exam *exam, const tailor_session *session,
                         tailor_outcome *out)
{
    tailor_error unused;
    if (exam_course_for(course, exam, session, &unused) != TAILOR_OK ||
        exam_course_restore(course, session, &unused) != TAILOR_OK)
        return false;
    exam_course_end(course, EXAM_CLOSED, out);
    /* The names must outlast the course's bank. */
    for (int trait = 0; trait < out->dimensions; trait++)
        if (out->trait_names[trait])
            out->trait_names[trait] =
                g_string_chunk_insert_const(exam->texts, out->trait_names[trait]);
    return true;
}

void exam_course_finish(exam_course *course, const tailor_session *session,
                        const char *forced_reason)
{
    tailor_outcome outcome;
    const char *reason = exam_course_end(course, forced_reason, &outcome);
    exam_session_end(course->exam, session, TAILOR_FINISHED, reason);
    exam_outcome_add(course->exam, session->id, 0, NULL, &outcome);
    exam_rescore_latecomer(course->exam, session);
}
