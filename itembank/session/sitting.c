/* One transaction stores an answer together with the question that follows it, or with the score.
 * So a session is always waiting at a stored question, or finished. */
#include "itembank/session/sitting.h"

#include "itembank/questions/markdown.h"
#include "itembank/questions/option_set.h"
#include "itembank/roster/admission.h"
#include "itembank/session/correction.h"
#include "itembank/session/critical.h"
#include "itembank/session/exposure.h"
#include "itembank/session/feedback.h"
#include "itembank/session/marking.h"
#include "itembank/session/outcome.h"
#include "itembank/session/pilots.h"
#include "itembank/session/plan.h"
#include "itembank/session/prompt.h"

/* An answer adds no more than this to its item's total time, lest one absence swamp the mean. */
enum { LONGEST_COUNTED_MS = 300000 };

struct tailor_sitting {
    tailor_exam *exam;
    tailor_sitting_request request;
    tailor_session session;            /* its id is 0 until a new one begins */
    tailor_settings *section_settings; /* of a new session, if it is a section */
    exam_course course;
    exam_prompt prompt;
    int64_t shown_at;
    tailor_view view;
};

static double seconds_until(int64_t deadline, int64_t start)
{
    return deadline == TAILOR_NO_DEADLINE ? 0 : (double)(deadline - start) / 1000;
}

/* A switch whose third word, auto, means this. */
static bool switch_or(const tailor_settings *settings, const char *name, bool usual)
{
    const char *word = tailor_settings_text(settings, name);
    return strcmp(word, "auto") == 0 ? usual : strcmp(word, "yes") == 0;
}

static void describe_section(tailor_sitting *sitting)
{
    const tailor_session *session = &sitting->session;
    tailor_view *view = &sitting->view;
    const char *own_title = tailor_settings_text(session->settings, "title");
    view->visit = session->visit;
    view->section = session->section;
    view->title =
        session->section ? tailor_settings_text(sitting->request.settings, "title") : own_title;
    view->section_title =
        strcmp(own_title, view->title) != 0 && *own_title ? own_title : session->section;
    view->section_number = session->section ? exam_section_number(sitting->exam, session) : 1;
    view->section_count = view->section_number + session->sections_left;
    view->questionnaire = exam_form_is_questionnaire(sitting->exam, &sitting->course.form);
    view->shows_result = switch_or(session->settings, "show-result", !view->questionnaire);
}

static void describe_test(tailor_sitting *sitting)
{
    const tailor_session *session = &sitting->session;
    const exam_form *form = &sitting->course.form;
    tailor_view *view = &sitting->view;
    view->examinee = session->examinee;
    view->settings = session->settings;
    view->saved = !sitting->exam->in_memory;
    view->resumed = session->id != 0;
    size_t longest = tailor_design_longest(form->design);
    view->fixed_length = tailor_design_shortest(form->design) == longest;
    view->most_questions = (int)longest + (int)exam_pilots_count(form, session);
    view->test_seconds = seconds_until(exam_session_deadline(session), session->started_at);
    view->question_seconds = seconds_until(exam_question_deadline(session, 0), 0);
}

/* Brings the view up to date with the file and the course. */
static void refresh(tailor_sitting *sitting)
{
    tailor_view *view = &sitting->view;
    const exam_course *course = &sitting->course;
    exam_session_get(sitting->exam, sitting->session.id, &sitting->session);
    view->trail = (void *)course->trail->data;
    view->trail_length = course->trail->len;
    view->finished = sitting->session.status == TAILOR_FINISHED;
    view->stop_reason = sitting->session.stop_reason;
    view->paused = sitting->session.paused_at != 0;
    view->more_sections = exam_sitting_is_unfinished(&sitting->session) &&
                          !tailor_settings_is_set(sitting->request.settings, "section");
    /* A score that has been seen must not be bargained with. */
    view->can_correct = view->questionnaire && !view->paused &&
                        !(view->finished && view->shows_result) &&
                        exam_correctable_position(sitting->exam, &sitting->session) > 0;
    if (view->finished) {
        exam_outcome_get(sitting->exam, sitting->session.id,
                         exam_outcome_latest(sitting->exam, sitting->session.id), &view->outcome);
    } else if (course->current) {
        exam_prompt_make(&sitting->session, &course->current->question, course->position,
                         &sitting->prompt);
        view->prompt = sitting->prompt.shown;
    }
}

static tailor_status prepare_resumed(tailor_sitting *sitting, tailor_error *err)
{
    tailor_exam *exam = sitting->exam;
    const tailor_session *session = &sitting->session;
    tailor_status status = exam_course_for(&sitting->course, exam, session, err);
    sitting->course.keeps_trail = sitting->request.wants_trail;
    if (status == TAILOR_OK && session->status == TAILOR_OPEN)
        status = exam_course_restore(&sitting->course, session, err);
    if (status != TAILOR_OK)
        /* The cause could give away a key. */
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "%s: the record of '%s' is damaged; `tailor verify` says where, and "
                           "`tailor exam close --abandon` allows a new start",
                           exam->path, session->examinee);
    sqlite3_stmt *row =
        db_query(exam, "SELECT shown_at FROM answers WHERE session = ? AND position = ?",
                 db_int(session->id), db_int(sitting->course.position));
    sitting->shown_at = db_row(exam, row) ? db_column_time(row, 0) : 0;
    describe_section(sitting);
    refresh(sitting);
    return TAILOR_OK;
}

static tailor_status prepare_new(tailor_sitting *sitting, tailor_error *err)
{
    tailor_exam *exam = sitting->exam;
    tailor_allowances allowances;
    exam_allowances_get(exam, sitting->request.examinee, &allowances);
    tailor_status status = exam_plan_next(exam, &sitting->request, allowances.extra_attempts,
                                          &sitting->session, &sitting->section_settings, err);
    if (status != TAILOR_OK)
        return status;
    status = exam_course_init(&sitting->course, exam, exam->bank, sitting->session.settings, err);
    sitting->course.keeps_trail = sitting->request.wants_trail;
    const tailor_design *design = sitting->course.form.design;
    if (design && tailor_design_needs_gates(design))
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "this design's exposure parameters must be derived first: store it with "
                           "`tailor exam design %s OPTIONS`, then take the test without them",
                           exam->path);
    sitting->session.extra_time = allowances.extra_time;
    sitting->session.rules = EXAM_RULES;
    sitting->session.hosted = !sitting->request.needs_wording;
    if (status == TAILOR_OK)
        status = exam_admit(exam, &sitting->session, err);
    if (status == TAILOR_OK)
        describe_section(sitting);
    return status;
}

/* The id of an item that this sitting might have to show and cannot, or NULL. */
static const char *unworded_item(const tailor_sitting *sitting)
{
    const exam_course *course = &sitting->course;
    if (course->form.unworded || !course->current)
        return course->form.unworded;
    const tailor_question *question = &course->current->question;
    for (guint i = 0; i < course->pilots->len && tailor_question_is_worded(question); i++) {
        int64_t version = g_array_index(course->pilots, exam_pilot, i).entry.version;
        question = &exam_version_get(sitting->exam, version)->question;
    }
    return tailor_question_is_worded(question) ? NULL : question->labels.id;
}

static tailor_status prepare(tailor_sitting *sitting, tailor_error *err)
{
    tailor_sitting_request *request = &sitting->request;
    const char *visit;
    bool goes_on = false;
    tailor_status status = exam_plan_visit(sitting->exam, request, &visit, err);
    request->visit = visit;
    if (status == TAILOR_OK &&
        exam_session_latest(sitting->exam, request->examinee, &sitting->session))
        status = exam_plan_resumes(request, &sitting->session, &goes_on, err);
    if (status == TAILOR_OK)
        status = goes_on ? prepare_resumed(sitting, err) : prepare_new(sitting, err);
    if (status != TAILOR_OK)
        return status;
    const char *unworded = sitting->request.needs_wording ? unworded_item(sitting) : NULL;
    if (unworded)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "%s: item '%s' has no text or no options to show; import its wording, "
                           "or let a host program put the questions with --ui json",
                           sitting->exam->path, unworded);
    sitting->course.live = true;
    describe_test(sitting);
    return TAILOR_OK;
}

tailor_status tailor_sitting_open(tailor_exam *exam, const tailor_sitting_request *request,
                                  tailor_sitting **out, tailor_error *err)
{
    *out = NULL;
    const char *name;
    tailor_status status = exam_examinee_name(exam, request->examinee, &name, err);
    if (status == TAILOR_OK)
        status = exam_examinee_lock(exam, name, err);
    if (status != TAILOR_OK)
        return status;
    tailor_sitting *sitting = g_new0(tailor_sitting, 1);
    sitting->exam = exam;
    sitting->request = *request;
    sitting->request.examinee = name;
    db_read(exam);
    status = db_end(exam, prepare(sitting, err), err);
    if (status != TAILOR_OK)
        g_clear_pointer(&sitting, tailor_sitting_close);
    *out = sitting;
    return status;
}

void tailor_sitting_close(tailor_sitting *sitting)
{
    if (!sitting)
        return;
    exam_examinee_unlock(sitting->exam, sitting->request.examinee);
    exam_course_clear(&sitting->course);
    tailor_settings_free(sitting->section_settings);
    g_free(sitting);
}

const tailor_view *tailor_sitting_view(const tailor_sitting *sitting)
{
    return &sitting->view;
}

static int64_t add_session(const tailor_sitting *sitting)
{
    tailor_exam *exam = sitting->exam;
    const tailor_sitting_request *request = &sitting->request;
    const tailor_session *planned = &sitting->session;
    int64_t seed = (int64_t)request->seed, stream = request->row - 1;
    if (!request->seeded)
        sqlite3_randomness(sizeof seed, &seed);
    if (stream < 0)
        stream =
            request->seeded
                ? db_integer(exam, "SELECT count(*) FROM sessions WHERE seed = ? AND section IS ?",
                             db_int(seed), db_text(planned->section))
                : 0;
    int64_t examinee = exam_examinee_row(exam, request->examinee);
    int64_t design = exam_design_row(exam, planned->settings);
    int64_t id = db_insert(
        exam,
        "INSERT INTO sessions (examinee, attempt, design, seed, stream, prior_mean, prior_sd,"
        " extra_time, status, started_at, rules, hosted, section, sections_left, visit, part)"
        " SELECT id, ?8, ?2, ?3, ?4, prior_mean, prior_sd, extra_time, 'open', ?5, ?6, ?7, ?9, ?10,"
        " ?11, (SELECT count(*) + 1 FROM sessions WHERE examinee = ?1 AND attempt = ?8)"
        " FROM examinees WHERE id = ?1",
        db_int(examinee), db_int(design), db_int(seed), db_int(stream), db_int(exam_now()),
        db_int(EXAM_RULES), db_int(!request->needs_wording), db_int(planned->attempt),
        db_text(planned->section), db_int(planned->sections_left), db_text(planned->visit));
    bool repeats = switch_or(planned->settings, "repeat-items", sitting->view.questionnaire);
    db_run(exam,
           "INSERT INTO avoided (session, item) SELECT ?1, item FROM sessions"
           " JOIN answers ON session = sessions.id JOIN versions ON versions.id = version"
           " WHERE examinee = ?2 AND NOT ?3 UNION SELECT ?1, id FROM items WHERE dropped",
           db_int(id), db_int(examinee), db_int(repeats));
    return id;
}

/* Stores the question at which the course has arrived, or the end. */
static void store_next(tailor_sitting *sitting)
{
    const exam_version *version = sitting->course.current;
    if (!version) {
        exam_course_finish(&sitting->course, &sitting->session, NULL);
        return;
    }
    sitting->shown_at = MAX(sitting->shown_at, exam_session_now(&sitting->session));
    db_run(sitting->exam,
           "INSERT INTO answers (session, position, version, code, shown_at)"
           " VALUES (?, ?, ?, 'pending', ?)",
           db_int(sitting->session.id), db_int(sitting->course.position), db_int(version->id),
           db_int(sitting->shown_at));
    db_run(sitting->exam, "UPDATE items SET shown = shown + 1 WHERE id = ?", db_int(version->item));
}

tailor_status tailor_sitting_begin(tailor_sitting *sitting, tailor_error *err)
{
    if (sitting->view.finished)
        return TAILOR_OK;
    if (sitting->view.resumed)
        return tailor_sitting_reply(sitting, NULL, err);
    tailor_exam *exam = sitting->exam;
    db_write(exam);
    /* The examinee may have lingered over the instructions. */
    tailor_status status = exam_admit(exam, &sitting->session, err);
    if (status != TAILOR_OK)
        return db_end(exam, status, err);
    int64_t id = add_session(sitting);
    exam_schedule_session(exam, &sitting->session, id);
    status = exam_exposure_admit(exam, id, &sitting->course.form, err);
    exam_session_get(exam, id, &sitting->session);
    exam_session_set_clock(exam, &sitting->session, sitting->session.started_at);
    if (status == TAILOR_OK)
        status = exam_course_start(&sitting->course, &sitting->session, err);
    if (status == TAILOR_OK)
        store_next(sitting);
    refresh(sitting);
    return db_end(exam, status, err);
}

static tailor_status refuse_abandoned(const tailor_session *session, tailor_error *err)
{
    return session->status == TAILOR_ABANDONED
               ? tailor_fail(err, TAILOR_ERR_DATA, "an administrator has abandoned this session")
               : TAILOR_OK;
}

/* A copy put over the file can have another session under this one's id. */
static void check_question(const tailor_sitting *sitting)
{
    const exam_course *course = &sitting->course;
    if (course->current &&
        !db_integer(sitting->exam,
                    "SELECT 1 FROM answers WHERE session = ? AND position = ? AND version = ?"
                    " AND shown_at = ? AND code IN ('pending', 'unreached')",
                    db_int(sitting->session.id), db_int(course->position),
                    db_int(course->current->id), db_int(sitting->shown_at)))
        db_fail(sitting->exam, "the file is no longer at this question, so no answer to it was "
                               "stored; run the same command again");
}

tailor_status tailor_sitting_refresh(tailor_sitting *sitting, tailor_error *err)
{
    if (sitting->session.id == 0 || sitting->view.finished)
        return TAILOR_OK;
    db_read(sitting->exam);
    check_question(sitting);
    refresh(sitting);
    return db_end(sitting->exam, refuse_abandoned(&sitting->session, err), err);
}

bool tailor_sitting_all_wording(const tailor_sitting *sitting, bool (*holds)(const char *text))
{
    tailor_exam *exam = sitting->exam;
    db_read(exam);
    int64_t bank =
        sitting->session.id ? exam_design_bank(exam, sitting->session.design) : exam->bank;
    sqlite3_stmt *row = db_query(
        exam,
        "WITH shown AS (SELECT version, text, coalesce(passage_text, passage) AS passage, markdown"
        " FROM bank_items JOIN wordings USING (version) JOIN versions ON id = version"
        " WHERE bank = ?1) SELECT text, markdown & ?2 FROM shown"
        " UNION ALL SELECT DISTINCT passage, markdown & ?3 FROM shown"
        " UNION ALL SELECT options.text, markdown & ?4 FROM shown JOIN options USING (version)",
        db_int(bank), db_int(TAILOR_PART_TEXT), db_int(TAILOR_PART_PASSAGE),
        db_int(TAILOR_PART_OPTIONS));
    bool all = true;
    while (all && db_row(exam, row)) {
        g_autofree char *text =
            tailor_wording_bare(db_column_text(row, 0), sqlite3_column_int(row, 1));
        all = !text || holds(text);
    }
    /* A file that cannot be read is reported by the next call that needs it. */
    db_end(exam, TAILOR_OK, NULL);
    return all;
}

static int64_t now(const tailor_sitting *sitting)
{
    return MAX(sitting->shown_at, exam_session_now(&sitting->session));
}

static int64_t time_until(const tailor_sitting *sitting, int64_t deadline)
{
    return deadline == TAILOR_NO_DEADLINE ? deadline : MAX(0, deadline - now(sitting));
}

int64_t tailor_sitting_test_time(const tailor_sitting *sitting)
{
    return time_until(sitting, exam_session_deadline(&sitting->session));
}

int64_t tailor_sitting_question_time(const tailor_sitting *sitting)
{
    return time_until(sitting, exam_question_deadline(&sitting->session, sitting->shown_at));
}

const char *tailor_sitting_objection(const tailor_sitting *sitting, const tailor_reply *reply)
{
    return exam_prompt_objection(&sitting->view.prompt, sitting->session.settings, reply);
}

static tailor_status store_reply(tailor_sitting *sitting, tailor_reply reply, int64_t moment,
                                 tailor_error *err)
{
    exam_course *course = &sitting->course;
    const exam_version *version = course->current;
    int position = course->position;
    int category = exam_mark(&version->question, &reply, &sitting->session);
    tailor_status status = exam_course_respond(course, category, err);
    if (status != TAILOR_OK)
        return status;
    tailor_estimate estimate = tailor_test_estimate(course->test);
    db_run(sitting->exam,
           "UPDATE answers SET code = ?, answered_at = ?, choice = ?, typed = ?, category = ?,"
           " theta = ?, se = ? WHERE session = ? AND position = ?",
           db_text(tailor_answer_code_name(reply.code)), db_int(moment),
           db_int_unless(reply.choice, 0), db_text(reply.typed),
           db_int_unless(category, TAILOR_UNSCORED), db_real(estimate.theta), db_real(estimate.se),
           db_int(sitting->session.id), db_int(position));
    if (reply.code == TAILOR_ANSWERED)
        db_run(
            sitting->exam,
            "UPDATE items SET answered = answered + 1, answer_time = answer_time + ? WHERE id = ?",
            db_int(CLAMP(moment - sitting->shown_at, 0, LONGEST_COUNTED_MS)),
            db_int(version->item));
    if (tailor_question_is_critical(&version->question, reply.choice))
        db_run(sitting->exam,
               "REPLACE INTO critical_answers (session, version, choice, answered_at)"
               " VALUES (?, ?, ?, ?)",
               db_int(sitting->session.id), db_int(version->id), db_int(reply.choice),
               db_int(moment));
    sitting->view.timed_out = reply.code == TAILOR_TIMED_OUT;
    store_next(sitting);
    return TAILOR_OK;
}

static tailor_reply as_stored(const tailor_sitting *sitting, const tailor_reply *reply)
{
    tailor_reply stored = {.code = reply->code};
    if (reply->code == TAILOR_ANSWERED && sitting->view.prompt.kind == TAILOR_MULTIPLE)
        stored.typed =
            tailor_option_set_text(tailor_option_set_move(reply->choices, sitting->prompt.choices));
    else if (reply->code == TAILOR_ANSWERED && sitting->view.prompt.option_count > 0)
        stored.choice = sitting->prompt.choices[reply->choice - 1];
    else if (reply->code == TAILOR_ANSWERED)
        stored.typed = reply->typed;
    return stored;
}

static tailor_status settle(tailor_sitting *sitting, const tailor_reply *reply, int64_t moment,
                            tailor_error *err)
{
    /* An administrator may have added time, or ended the session. */
    tailor_session *session = &sitting->session;
    exam_session_get(sitting->exam, session->id, session);
    if (session->status != TAILOR_OPEN || !sitting->course.current)
        return refuse_abandoned(session, err);
    if (session->paused_at)
        return TAILOR_OK;
    exam_session_check_clock(sitting->exam, session, sitting->shown_at);
    /* The moment was read from a clock that may have been paused since. */
    moment = MIN(moment, now(sitting));
    int64_t question_deadline = exam_question_deadline(session, sitting->shown_at);
    if (moment >= exam_session_deadline(session)) {
        exam_course_finish(&sitting->course, session, tailor_stop_name(TAILOR_STOP_TIME));
        return TAILOR_OK;
    }
    if (moment >= question_deadline)
        return store_reply(sitting, (tailor_reply){.code = TAILOR_TIMED_OUT}, question_deadline,
                           err);
    return reply ? store_reply(sitting, as_stored(sitting, reply), moment, err) : TAILOR_OK;
}

tailor_status tailor_sitting_reply(tailor_sitting *sitting, const tailor_reply *reply,
                                   tailor_error *err)
{
    const char *objection = reply ? tailor_sitting_objection(sitting, reply) : NULL;
    if (objection)
        return tailor_fail(err, TAILOR_ERR_DATA, "%s", objection);
    /* Before the wait for the file, which is not the examinee's doing. */
    int64_t moment = now(sitting);
    db_write(sitting->exam);
    check_question(sitting);
    tailor_status status = settle(sitting, reply, moment, err);
    refresh(sitting);
    return db_end(sitting->exam, status, err);
}

tailor_status tailor_sitting_correct(tailor_sitting *sitting, tailor_error *err)
{
    if (!sitting->view.can_correct)
        return TAILOR_OK;
    db_write(sitting->exam);
    check_question(sitting);
    refresh(sitting);
    tailor_session *session = &sitting->session;
    tailor_status status = refuse_abandoned(session, err);
    if (sitting->view.can_correct && tailor_sitting_test_time(sitting) > 0) {
        sitting->shown_at = now(sitting);
        sitting->view.timed_out = false;
        status = exam_withdraw_answer(&sitting->course, session,
                                      exam_correctable_position(sitting->exam, session),
                                      sitting->shown_at, err);
        refresh(sitting);
    }
    return db_end(sitting->exam, status, err);
}

tailor_status tailor_sitting_next_section(tailor_sitting *sitting, tailor_error *err)
{
    db_write(sitting->exam);
    db_run(sitting->exam, "UPDATE sessions SET result_due = 0 WHERE id = ?",
           db_int(sitting->session.id));
    exam_session_get(sitting->exam, sitting->session.id, &sitting->session);
    if (!exam_sitting_is_unfinished(&sitting->session))
        return db_end(sitting->exam,
                      tailor_fail(err, TAILOR_ERR_DATA, "an administrator has ended this sitting"),
                      err);
    exam_course_clear(&sitting->course);
    tailor_settings_free(sitting->section_settings);
    *sitting = (tailor_sitting){.exam = sitting->exam, .request = sitting->request};
    return db_end(sitting->exam, prepare(sitting, err), err);
}

tailor_status tailor_sitting_scores(const tailor_sitting *sitting, GArray *scores,
                                    tailor_error *err)
{
    tailor_exam *exam = sitting->exam;
    db_read(exam);
    sqlite3_stmt *row = db_query(
        exam,
        EXAM_SESSIONS " WHERE folded = ? AND attempt = ? AND +status = 'finished' ORDER BY part",
        exam_examinee_key(exam, sitting->request.examinee), db_int(sitting->session.attempt));
    while (db_row(exam, row)) {
        tailor_session session;
        exam_session_read(exam, row, &session);
        tailor_section_score score = {.section = session.section,
                                      .stop_reason = session.stop_reason,
                                      .settings = session.settings};
        exam_outcome_get(exam, session.id, exam_outcome_latest(exam, session.id), &score.outcome);
        g_array_append_val(scores, score);
    }
    return db_end(exam, TAILOR_OK, err);
}

GArray *tailor_sitting_feedback(const tailor_sitting *sitting)
{
    return exam_feedback(sitting->exam, &sitting->session, sitting->course.position);
}

void tailor_sitting_told(tailor_sitting *sitting)
{
    /* If this fails, the result is merely shown once more. */
    db_write(sitting->exam);
    db_run(sitting->exam, "UPDATE sessions SET result_due = 0 WHERE id = ?",
           db_int(sitting->session.id));
    db_end(sitting->exam, TAILOR_OK, NULL);
}
