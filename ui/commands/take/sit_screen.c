/* The full-screen session: what each key does. */
#include "ui/commands/take/interfaces.h"

#include "itembank/questions/option_set.h"
#include "ui/commands/take/labels.h"
#include "ui/commands/take/screens.h"
#include "ui/screens/wording.h"

enum { TICK_MS = 250, IDLE_MS = 1000, LATE_KEYS_MS = 500 };

static void turn_to(ui_desk *desk, ui_page page)
{
    desk->page = page;
    desk->is_new = true;
    desk->reading.top = 0;
}

/* Nothing is chosen on a new question, so an Enter that was meant for the last one does no harm. */
static void show_current(ui_desk *desk)
{
    turn_to(desk, desk->view->finished ? UI_RESULT : UI_QUESTION);
    desk->passage.top = desk->question.top = desk->options.top = desk->choice = 0;
    desk->ticked = 0;
    g_clear_pointer(&desk->feedback, g_array_unref);
    desk->feedback = tailor_sitting_feedback(desk->sitting);
    desk->percent = tailor_sitting_percent(desk->sitting);
    g_string_truncate(desk->field.text, 0);
    desk->field.cursor = 0;
    const tailor_prompt *prompt = &desk->view->prompt;
    desk->first_label =
        ui_first_label(prompt, prompt->kind == TAILOR_RATING && prompt->option_count <= 9);
    desk->intent = UI_TO_ANSWER;
    desk->notice = desk->view->timed_out ? UI_TIMED_OUT : NULL;
}

static tailor_status begin(ui_desk *desk, tailor_error *err)
{
    tailor_status status = tailor_sitting_begin(desk->sitting, err);
    show_current(desk);
    if (desk->view->resumed && !desk->notice)
        desk->notice = _("Welcome back. Your earlier answers are saved.");
    return status;
}

static bool owes_feedback(const ui_desk *desk, int number)
{
    const GArray *entries = desk->feedback;
    return strcmp(tailor_settings_text(desk->view->settings, "feedback"), "each") == 0 &&
           entries->len > 0 &&
           g_array_index(entries, tailor_feedback, entries->len - 1).number == number;
}

static tailor_status submit(ui_desk *desk, const tailor_reply *reply, tailor_error *err)
{
    int number = desk->view->prompt.number;
    tailor_status status = tailor_sitting_reply(desk->sitting, reply, err);
    if (!desk->view->finished && desk->view->prompt.number == number)
        return status;
    show_current(desk);
    if (owes_feedback(desk, number))
        turn_to(desk, UI_FEEDBACK);
    return status;
}

static tailor_status go_back(ui_desk *desk, tailor_error *err)
{
    if (!desk->view->can_correct) {
        desk->notice = UI_NO_WAY_BACK;
        return TAILOR_OK;
    }
    tailor_status status = tailor_sitting_correct(desk->sitting, err);
    show_current(desk);
    return status;
}

static tailor_status go_on(ui_desk *desk, tailor_error *err)
{
    turn_to(desk, UI_WELCOME);
    return tailor_sitting_next_section(desk->sitting, err);
}

static const char *objection_to(const ui_desk *desk, const tailor_reply *reply)
{
    const char *objection = tailor_sitting_objection(desk->sitting, reply);
    return objection ? _(objection) : NULL;
}

static tailor_status confirm(ui_desk *desk, ui_intent intent, tailor_error *err)
{
    if (intent == UI_TO_LEAVE)
        return TAILOR_DONE;
    tailor_reply reply = {.code = intent == UI_TO_SKIP ? TAILOR_OMITTED : TAILOR_ANSWERED,
                          .choice = desk->choice,
                          .typed = desk->field.text->str,
                          .choices = desk->ticked};
    desk->notice = objection_to(desk, &reply);
    return desk->notice ? TAILOR_OK : submit(desk, &reply, err);
}

/* A character is an option's label, or part of an option's text being typed out: the "a" of
 * _("Paris") does not choose A. Any other takes the choice away. Returns whether it was either. */
static bool spell(ui_desk *desk, gunichar character)
{
    const tailor_prompt *prompt = &desk->view->prompt;
    GString *typed = desk->field.text;
    gssize before = (gssize)typed->len;
    g_string_append_unichar(typed, character);
    if (!ui_option_begins(prompt, typed->str))
        g_string_erase(typed, 0, before);
    int choice = ui_option_saying(prompt, typed->str);
    if (!choice)
        choice = ui_option_labelled(prompt, desk->first_label, typed->str);
    bool begins = ui_option_begins(prompt, typed->str);
    if (!choice && !begins && character == 'q')
        return false;
    desk->choice = choice;
    if (!choice && !begins)
        desk->notice = _("Press the key shown beside your answer.");
    return true;
}

/* A label ticks or unticks its option, and Space the one at the cursor. */
static bool tick(ui_desk *desk, gunichar character)
{
    char typed[8] = {0};
    g_unichar_to_utf8(character, typed);
    int choice = character == ' '
                     ? desk->choice
                     : ui_option_labelled(&desk->view->prompt, desk->first_label, typed);
    if (!choice && character == 'q')
        return false;
    desk->ticked ^= tailor_option_bit(choice);
    if (choice)
        desk->choice = choice;
    else
        desk->notice = _("Press the key shown beside your answer.");
    return true;
}

/* Returns whether the key was one that chooses. */
static bool choose(ui_desk *desk, ui_key key)
{
    int count = desk->view->prompt.option_count;
    bool chooses = true;
    if (key.code == KEY_DOWN)
        desk->choice = MIN(desk->choice + 1, count);
    else if (key.code == KEY_UP)
        desk->choice = desk->choice ? MAX(desk->choice - 1, 1) : count;
    else if (desk->view->prompt.kind == TAILOR_MULTIPLE)
        chooses = g_unichar_isprint(key.character) && tick(desk, key.character);
    else
        chooses = g_unichar_isprint(key.character) && spell(desk, key.character);
    desk->reveal_choice |= chooses && desk->choice;
    return chooses;
}

/* Down goes through the passage, the text and then the options; up, the other way. */
static void scroll_question(ui_desk *desk, ui_key key)
{
    ui_pane *panes[] = {&desk->passage, &desk->question, &desk->options};
    bool down = ui_pane_step(&desk->question, key) > 0;
    for (size_t i = 0; i < G_N_ELEMENTS(panes); i++) {
        ui_pane *pane = panes[down ? i : G_N_ELEMENTS(panes) - 1 - i];
        if (ui_pane_scroll(pane, ui_pane_step(pane, key)))
            return;
    }
}

static bool edits_answer(ui_desk *desk, ui_key key)
{
    if (desk->view->prompt.option_count > 0)
        return choose(desk, key);
    return ui_field_edit(&desk->field, key, TAILOR_LONGEST_ANSWER);
}

/* Pasted text goes into a typed answer, but chooses and confirms nothing. */
static void paste(ui_desk *desk, ui_key key)
{
    if (desk->view->prompt.option_count > 0)
        desk->notice = _("Pasted text chooses nothing.");
    else if (key.character)
        edits_answer(desk,
                     (ui_key){.character = g_unichar_isspace(key.character) ? ' ' : key.character});
}

static tailor_status on_question(ui_desk *desk, ui_key key, tailor_error *err)
{
    ui_intent intent = key.retracts_escape ? UI_TO_ANSWER : desk->intent;
    desk->intent = UI_TO_ANSWER;
    desk->notice = NULL;
    if (key.pasted) {
        paste(desk, key);
        return TAILOR_OK;
    }
    if (desk->view->prompt.option_count > 0 && !g_unichar_isprint(key.character))
        g_string_truncate(desk->field.text, 0);
    if (key.character == '\n')
        return confirm(desk, intent, err);
    if (intent != UI_TO_ANSWER)
        return TAILOR_OK;
    if (key.code == KEY_LEFT && desk->view->questionnaire)
        return go_back(desk, err);
    if (key.code == KEY_F(1) || (key.character == '?' && desk->view->prompt.kind != TAILOR_TEXT)) {
        turn_to(desk, UI_HELP);
    } else if (key.character == '\t') {
        desk->notice = objection_to(desk, &(tailor_reply){.code = TAILOR_OMITTED});
        desk->intent = desk->notice ? UI_TO_ANSWER : UI_TO_SKIP;
    } else if (edits_answer(desk, key)) {
        return TAILOR_OK;
    } else if (key.character == UI_ESCAPE || key.character == 'q') {
        desk->intent = UI_TO_LEAVE;
    } else {
        scroll_question(desk, key);
    }
    return TAILOR_OK;
}

static void leave_feedback(ui_desk *desk, ui_key key)
{
    if (key.character == '\n' || key.character == UI_ESCAPE)
        turn_to(desk, desk->view->finished ? UI_RESULT : UI_QUESTION);
}

static tailor_status on_key(ui_desk *desk, ui_key key, tailor_error *err)
{
    if (desk->view->paused)
        return key.character == UI_ESCAPE ? TAILOR_DONE : TAILOR_OK;
    if (desk->page == UI_QUESTION)
        return on_question(desk, key, err);
    /* An Enter that is still held down must neither start the clock nor close the result. */
    if (key.pasted || (key.character == '\n' && ui_keyboard_is_held()))
        return TAILOR_OK;
    int step = ui_pane_step(&desk->reading, key);
    if (step != 0)
        ui_pane_scroll(&desk->reading, step);
    else if (desk->page == UI_HELP)
        turn_to(desk, UI_QUESTION);
    else if (desk->page == UI_FEEDBACK)
        leave_feedback(desk, key);
    else if (desk->page == UI_WELCOME && key.character == '\n')
        return begin(desk, err);
    else if (desk->page == UI_RESULT && key.code == KEY_LEFT)
        return go_back(desk, err);
    else if (desk->page == UI_RESULT && key.character == '\n' && desk->view->more_sections)
        return go_on(desk, err);
    else if (key.character == '\n' || key.character == 'q' || key.character == UI_ESCAPE)
        return TAILOR_DONE;
    return TAILOR_OK;
}

static int64_t time_left(const ui_desk *desk)
{
    if (desk->view->paused || desk->page == UI_WELCOME || desk->view->finished)
        return TAILOR_NO_DEADLINE;
    return MIN(tailor_sitting_test_time(desk->sitting),
               tailor_sitting_question_time(desk->sitting));
}

/* An administrator may have added time, or paused or ended the session. */
static tailor_status keep_up(ui_desk *desk, tailor_error *err)
{
    int64_t now = g_get_monotonic_time();
    if (desk->page == UI_WELCOME || desk->view->finished ||
        now - desk->refreshed_at < G_USEC_PER_SEC / 2)
        return TAILOR_OK;
    desk->refreshed_at = now;
    bool was_paused = desk->view->paused;
    tailor_status status = tailor_sitting_refresh(desk->sitting, err);
    desk->is_new |= was_paused && !desk->view->paused;
    if (status == TAILOR_OK && desk->view->finished)
        show_current(desk);
    return status;
}

static void present(ui_desk *desk, bool after_time_out)
{
    ui_desk_draw(desk);
    if (!desk->is_new)
        return;
    desk->is_new = false;
    /* Keys that come just too late were meant for the question that has gone. */
    ui_screen_show_new(after_time_out ? LATE_KEYS_MS : 0);
    if (desk->page == UI_RESULT)
        tailor_sitting_told(desk->sitting);
}

static tailor_status await_key(ui_desk *desk, tailor_error *err)
{
    int64_t left = time_left(desk);
    ui_key key;
    tailor_status status =
        ui_read_key(left == TAILOR_NO_DEADLINE ? IDLE_MS : (int)MIN(left, TICK_MS), &key, err);
    if (status != TAILOR_OK || ui_keyboard_suspension_due())
        return status == TAILOR_OK ? TAILOR_DONE : status;
    if (key.code == KEY_RESIZE) {
        desk->reveal_choice |= desk->choice > 0;
        return TAILOR_OK;
    }
    if (key.character || key.code || key.retracts_escape)
        return ui_desk_fits() ? on_key(desk, key, err) : TAILOR_OK;
    return TAILOR_OK;
}

static tailor_status run(ui_desk *desk, tailor_error *err)
{
    turn_to(desk, UI_WELCOME);
    tailor_status status = desk->view->resumed ? begin(desk, err) : TAILOR_OK;
    while (status == TAILOR_OK) {
        bool timed_out = time_left(desk) == 0;
        if (timed_out)
            status = submit(desk, NULL, err);
        if (status != TAILOR_OK)
            break;
        present(desk, timed_out);
        status = await_key(desk, err);
        if (status == TAILOR_OK)
            status = keep_up(desk, err);
    }
    return status;
}

tailor_status ui_sit_screen(tailor_sitting *sitting, bool show_estimate, tailor_error *err)
{
    if (!tailor_sitting_all_wording(sitting, ui_screen_can_show))
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "this test has characters that the terminal's locale lacks; use a UTF-8 "
                           "terminal, and set LC_ALL=C.UTF-8");
    tailor_status status = ui_screen_open(err);
    if (status != TAILOR_OK) {
        tailor_error_locate(err, "the full screen is unavailable, but --ui plain works anywhere");
        return status;
    }
    ui_desk desk = {.sitting = sitting,
                    .view = tailor_sitting_view(sitting),
                    .show_estimate = show_estimate,
                    .field = {.text = g_string_new(NULL)}};
    status = run(&desk, err);
    ui_screen_close();
    ui_pane_clear(&desk.reading);
    g_clear_pointer(&desk.feedback, g_array_unref);
    ui_pane_clear(&desk.passage);
    ui_pane_clear(&desk.question);
    ui_pane_clear(&desk.options);
    g_string_free(desk.field.text, TRUE);
    return status;
}
