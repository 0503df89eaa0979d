/* The full-screen session: what each key does. */
#include "ui/commands/take/interfaces.h"

#include "ui/commands/take/screens.h"
#include "ui/screens/wording.h"

enum { TICK_MS = 250, IDLE_MS = 5000, LATE_KEYS_MS = 500 };

static void turn_to(ui_desk *desk, ui_page page)
{
    desk->page = page;
    desk->reading.top = 0;
}

/* Nothing is chosen on a new question, so an Enter that was meant for the last one does no harm. */
static void show_current(ui_desk *desk)
{
    turn_to(desk, desk->view->finished ? UI_RESULT : UI_QUESTION);
    desk->question.top = desk->options.top = desk->choice = 0;
    g_string_truncate(desk->field.text, 0);
    desk->field.cursor = 0;
    desk->intent = UI_TO_ANSWER;
    desk->notice = desk->view->timed_out ? UI_TIMED_OUT : NULL;
}

static tailor_status begin(ui_desk *desk, tailor_error *err)
{
    tailor_status status = tailor_sitting_begin(desk->sitting, err);
    show_current(desk);
    if (desk->view->resumed && !desk->notice)
        desk->notice = "Welcome back. Your earlier answers are saved.";
    return status;
}

static tailor_status submit(ui_desk *desk, const tailor_reply *reply, tailor_error *err)
{
    int number = desk->view->prompt.number;
    tailor_status status = tailor_sitting_reply(desk->sitting, reply, err);
    if (desk->view->finished || desk->view->prompt.number != number)
        show_current(desk);
    return status;
}

static tailor_status confirm(ui_desk *desk, ui_intent intent, tailor_error *err)
{
    if (intent == UI_TO_LEAVE)
        return TAILOR_DONE;
    tailor_reply reply = {.code = intent == UI_TO_SKIP ? TAILOR_OMITTED : TAILOR_ANSWERED,
                          .choice = desk->choice,
                          .typed = desk->field.text->str};
    desk->notice = tailor_sitting_objection(desk->sitting, &reply);
    return desk->notice ? TAILOR_OK : submit(desk, &reply, err);
}

/* Returns whether the key chose an option. */
static bool choose(ui_desk *desk, ui_key key)
{
    int count = desk->view->prompt.option_count, choice = 0;
    gunichar letter = g_unichar_tolower(key.character);
    if (key.code == KEY_DOWN)
        choice = MIN(desk->choice + 1, count);
    else if (key.code == KEY_UP)
        choice = desk->choice ? MAX(desk->choice - 1, 1) : count;
    else if (letter >= 'a' && letter <= 'z')
        choice = (int)(letter - 'a') + 1;
    else if (letter >= '1' && letter <= '9' && count <= 9)
        choice = (int)(letter - '0');
    if (choice < 1 || choice > count)
        return false;
    desk->choice = choice;
    desk->reveal_choice = true;
    return true;
}

/* Down goes through the text and then the options; up, the other way. */
static void scroll_question(ui_desk *desk, ui_key key)
{
    bool down = ui_pane_step(&desk->question, key) > 0;
    ui_pane *first = down ? &desk->question : &desk->options;
    ui_pane *second = down ? &desk->options : &desk->question;
    if (!ui_pane_scroll(first, ui_pane_step(first, key)))
        ui_pane_scroll(second, ui_pane_step(second, key));
}

static bool edits_answer(ui_desk *desk, ui_key key)
{
    if (desk->view->prompt.option_count > 0)
        return choose(desk, key);
    return ui_field_edit(&desk->field, key, TAILOR_LONGEST_ANSWER);
}

static tailor_status on_question(ui_desk *desk, ui_key key, tailor_error *err)
{
    ui_intent intent = desk->intent;
    desk->intent = UI_TO_ANSWER;
    desk->notice = NULL;
    if (key.character == '\n')
        return confirm(desk, intent, err);
    if (intent != UI_TO_ANSWER)
        return TAILOR_OK;
    if (key.code == KEY_F(1) || (key.character == '?' && desk->view->prompt.kind != TAILOR_TEXT)) {
        turn_to(desk, UI_HELP);
    } else if (key.character == '\t') {
        desk->notice =
            tailor_sitting_objection(desk->sitting, &(tailor_reply){.code = TAILOR_OMITTED});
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

static tailor_status on_key(ui_desk *desk, ui_key key, tailor_error *err)
{
    if (desk->page == UI_QUESTION)
        return on_question(desk, key, err);
    int step = ui_pane_step(&desk->reading, key);
    if (step != 0)
        ui_pane_scroll(&desk->reading, step);
    else if (desk->page == UI_HELP)
        turn_to(desk, UI_QUESTION);
    else if (desk->page == UI_WELCOME && key.character == '\n')
        return begin(desk, err);
    else if (key.character == '\n' || key.character == 'q' || key.character == UI_ESCAPE)
        return TAILOR_DONE;
    return TAILOR_OK;
}

static int64_t time_left(const ui_desk *desk)
{
    if (desk->page != UI_QUESTION && desk->page != UI_HELP)
        return TAILOR_NO_DEADLINE;
    return MIN(tailor_sitting_test_time(desk->sitting),
               tailor_sitting_question_time(desk->sitting));
}

/* Keys that come just too late were meant for the question that has gone. */
static tailor_status time_out(ui_desk *desk, tailor_error *err)
{
    tailor_status status = submit(desk, NULL, err);
    if (status == TAILOR_OK) {
        ui_desk_draw(desk);
        refresh();
        napms(LATE_KEYS_MS);
        flushinp();
    }
    return status;
}

static tailor_status run(ui_desk *desk, tailor_error *err)
{
    tailor_status status = desk->view->resumed ? begin(desk, err) : TAILOR_OK;
    bool told = false;
    while (status == TAILOR_OK) {
        int64_t left = time_left(desk);
        if (left == 0) {
            status = time_out(desk, err);
            continue;
        }
        ui_desk_draw(desk);
        if (desk->page == UI_RESULT && !told) {
            /* A second Enter after the last answer must not close the result unseen. */
            flushinp();
            refresh();
            tailor_sitting_told(desk->sitting);
            told = true;
        }
        ui_key key;
        status =
            ui_read_key(left == TAILOR_NO_DEADLINE ? IDLE_MS : (int)MIN(left, TICK_MS), &key, err);
        bool pressed = key.character || (key.code && key.code != KEY_RESIZE);
        if (status == TAILOR_OK && pressed && ui_desk_fits())
            status = on_key(desk, key, err);
        desk->reveal_choice |= key.code == KEY_RESIZE && desk->choice;
    }
    return status;
}

tailor_status ui_sit_screen(tailor_sitting *sitting, bool show_estimate, tailor_error *err)
{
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
    ui_pane_clear(&desk.question);
    ui_pane_clear(&desk.options);
    g_string_free(desk.field.text, TRUE);
    return status;
}
