#include "ui/commands/take/lines.h"

#include "ui/screens/keyboard.h"
#include "ui/screens/language.h"
#include "ui/screens/wording.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

enum { LONGEST_LINE = 1 << 16, LONGEST_WAIT_MS = 1000, PAUSE_POLL_MS = 250 };

typedef enum { LINE, NO_LINE_YET, END_OF_INPUT, OVERLONG } arrival;

/* stdio would hide buffered lines from poll, which the time limits need. */
static arrival read_line(GString *pending, int64_t wait_ms, char **out)
{
    char *end = memchr(pending->str, '\n', pending->len);
    if (end) {
        *out = g_strndup(pending->str, (gsize)(end - pending->str));
        g_string_erase(pending, 0, end - pending->str + 1);
        return LINE;
    }
    if (pending->len > LONGEST_LINE)
        return OVERLONG;
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    if (poll(&input, 1, (int)MIN(wait_ms, LONGEST_WAIT_MS)) <= 0)
        return NO_LINE_YET;
    char block[4096];
    ssize_t size = read(STDIN_FILENO, block, sizeof block);
    if (size > 0)
        g_string_append_len(pending, block, size);
    else if (size == 0 && pending->len > 0)
        g_string_append_c(pending, '\n');
    else if (size == 0 || (errno != EINTR && errno != EAGAIN))
        return END_OF_INPUT;
    return NO_LINE_YET;
}

static tailor_status next_line(GString *pending, int64_t wait_ms, char **out, tailor_error *err)
{
    /* A question that could not be written must not take an answer. */
    if (fflush(stdout) != 0 || ferror(stdout))
        return tailor_fail(err, TAILOR_ERR_IO, "the output was closed. %s", UI_SAVED);
    if (ui_keyboard_suspension_due())
        return TAILOR_DONE;
    switch (read_line(pending, wait_ms, out)) {
    case END_OF_INPUT:
        return tailor_fail(err, TAILOR_ERR_IO, "the input ended before the test did. %s", UI_SAVED);
    case OVERLONG:
        return tailor_fail(err, TAILOR_ERR_DATA, "a line of input is longer than %d bytes. %s",
                           LONGEST_LINE, UI_SAVED);
    default:
        return TAILOR_OK;
    }
}

static void drop_early(const ui_dialogue *dialogue, GString *pending)
{
    if (!dialogue->attended)
        return;
    g_string_truncate(pending, 0);
    ui_keyboard_drop_early_lines();
}

/* Waits for a line, whatever it says, or until the time of a sitting, if one is given, is up. */
static tailor_status await_any_line(const tailor_sitting *timed, GString *pending,
                                    tailor_error *err)
{
    g_autofree char *line = NULL;
    tailor_status status = TAILOR_OK;
    int64_t left = TAILOR_NO_DEADLINE;
    while (status == TAILOR_OK && !line && (!timed || (left = tailor_sitting_test_time(timed)) > 0))
        status = next_line(pending, left, &line, err);
    /* It may hold a late answer to a query. */
    if (line)
        ui_keyboard_clean_line(line);
    return status;
}

/* A question takes a line even when its time has run out: if the next one came unasked, a late
 * answer would be taken for that one's. */
static tailor_status let_lapse(const ui_dialogue *dialogue, tailor_sitting *sitting,
                               GString *pending, tailor_error *err)
{
    tailor_status status = TAILOR_OK;
    if (tailor_sitting_test_time(sitting) > 0) {
        dialogue->lapse(tailor_sitting_view(sitting));
        status = await_any_line(sitting, pending, err);
    }
    return status == TAILOR_OK ? tailor_sitting_reply(sitting, NULL, err) : status;
}

/* No question is asked during a pause. A script's lines wait, and a person's are dropped. */
static tailor_status sit_out_pause(const ui_dialogue *dialogue, tailor_sitting *sitting,
                                   GString *pending, tailor_error *err)
{
    const tailor_view *view = tailor_sitting_view(sitting);
    tailor_status status = TAILOR_OK;
    if (dialogue->attended)
        ui_write_lines(_("The test is paused, and so is your clock. Please wait."), stdout);
    while (status == TAILOR_OK && view->paused) {
        g_autofree char *line = NULL;
        if (dialogue->attended)
            status = next_line(pending, PAUSE_POLL_MS, &line, err);
        else
            g_usleep(PAUSE_POLL_MS * G_TIME_SPAN_MILLISECOND);
        if (status == TAILOR_OK)
            status = tailor_sitting_refresh(sitting, err);
    }
    return status;
}

static int64_t time_left(const tailor_sitting *sitting)
{
    if (tailor_sitting_view(sitting)->paused)
        return TAILOR_NO_DEADLINE;
    return MIN(tailor_sitting_test_time(sitting), tailor_sitting_question_time(sitting));
}

/* An administrator may have added time, or paused or ended the session. */
static tailor_status keep_up(tailor_sitting *sitting, tailor_error *err)
{
    int64_t before = tailor_sitting_test_time(sitting);
    tailor_status status = tailor_sitting_refresh(sitting, err);
    int64_t left = tailor_sitting_test_time(sitting);
    if (status == TAILOR_OK && left > before && left != TAILOR_NO_DEADLINE &&
        !tailor_sitting_view(sitting)->paused) {
        g_autofree char *duration = ui_duration_text(left);
        printf(_("You have been given more time. Time left: %s.\n"), duration);
    }
    return status;
}

static tailor_status take_line(const ui_dialogue *dialogue, tailor_sitting *sitting,
                               GString *pending, tailor_error *err)
{
    g_autofree char *line = NULL;
    tailor_status status = next_line(pending, time_left(sitting), &line, err);
    if (!line)
        return status == TAILOR_OK && dialogue->attended && !pending->len ? keep_up(sitting, err)
                                                                          : status;
    if (dialogue->attended)
        ui_keyboard_clean_line(line);
    for (;;) {
        g_autofree char *heard = g_strdup(line);
        status = dialogue->hear(sitting, g_strstrip(heard), err);
        const tailor_view *view = tailor_sitting_view(sitting);
        if (status != TAILOR_OK || !view->paused)
            return status;
        if (dialogue->hold) {
            dialogue->hold();
            return TAILOR_OK;
        }
        status = sit_out_pause(dialogue, sitting, pending, err);
        if (status != TAILOR_OK || view->finished)
            return status;
    }
}

static tailor_status await_reply(const ui_dialogue *dialogue, tailor_sitting *sitting,
                                 GString *pending, tailor_error *err)
{
    const tailor_view *view = tailor_sitting_view(sitting);
    int number = view->prompt.number;
    tailor_status status = TAILOR_OK;
    while (status == TAILOR_OK && !view->finished && view->prompt.number == number) {
        if (view->paused && dialogue->attended)
            break;
        if (view->paused || time_left(sitting) == 0)
            status = tailor_sitting_refresh(sitting, err);
        if (status != TAILOR_OK || view->finished)
            break;
        if (time_left(sitting) == 0)
            return let_lapse(dialogue, sitting, pending, err);
        status = take_line(dialogue, sitting, pending, err);
    }
    return status;
}

static tailor_status begin(const ui_dialogue *dialogue, tailor_sitting *sitting, GString *pending,
                           tailor_error *err)
{
    const tailor_view *view = tailor_sitting_view(sitting);
    tailor_status status = TAILOR_OK;
    if (dialogue->greet)
        dialogue->greet(view);
    if (dialogue->attended && !view->resumed) {
        drop_early(dialogue, pending);
        puts(_("Press Enter to begin."));
        status = await_any_line(NULL, pending, err);
    }
    return status == TAILOR_OK ? tailor_sitting_begin(sitting, err) : status;
}

/* The answer that ended a questionnaire can be corrected like any other. */
static tailor_status offer_correction(tailor_sitting *sitting, GString *pending, tailor_error *err)
{
    puts(_("Press Enter, or type /back to change your last answer."));
    g_autofree char *line = NULL;
    tailor_status status = TAILOR_OK;
    while (status == TAILOR_OK && !line)
        status = next_line(pending, TAILOR_NO_DEADLINE, &line, err);
    if (!line)
        return tailor_sitting_view(sitting)->more_sections ? status : TAILOR_OK;
    ui_keyboard_clean_line(line);
    g_strstrip(line);
    bool back = g_ascii_strcasecmp(line + (*line == '/'), "back") == 0;
    return back ? tailor_sitting_correct(sitting, err) : TAILOR_OK;
}

static tailor_status conclude(const ui_dialogue *dialogue, tailor_sitting *sitting,
                              GString *pending, tailor_error *err)
{
    tailor_status status = dialogue->conclude(sitting, err);
    /* The shell would get the rest of a paste. */
    drop_early(dialogue, pending);
    if (status != TAILOR_OK || fflush(stdout) != 0)
        return status == TAILOR_OK ? TAILOR_DONE : status;
    tailor_sitting_told(sitting);
    bool offers = dialogue->attended && tailor_sitting_view(sitting)->can_correct;
    return offers ? offer_correction(sitting, pending, err) : TAILOR_OK;
}

static tailor_status put_questions(const ui_dialogue *dialogue, tailor_sitting *sitting,
                                   bool show_estimate, GString *pending, tailor_error *err)
{
    const tailor_view *view = tailor_sitting_view(sitting);
    tailor_status status = TAILOR_OK;
    while (status == TAILOR_OK && !view->finished) {
        if (view->paused) {
            status = sit_out_pause(dialogue, sitting, pending, err);
            continue;
        }
        dialogue->ask(sitting, show_estimate);
        drop_early(dialogue, pending);
        if (dialogue->request)
            dialogue->request(&view->prompt);
        status = await_reply(dialogue, sitting, pending, err);
    }
    return status == TAILOR_OK ? conclude(dialogue, sitting, pending, err) : status;
}

tailor_status ui_dialogue_run(const ui_dialogue *dialogue, tailor_sitting *sitting,
                              bool show_estimate, tailor_error *err)
{
    const tailor_view *view = tailor_sitting_view(sitting);
    g_autoptr(GString) pending = g_string_new(NULL);
    tailor_status status = begin(dialogue, sitting, pending, err);
    while (status == TAILOR_OK) {
        status = put_questions(dialogue, sitting, show_estimate, pending, err);
        if (status != TAILOR_OK || !view->finished)
            continue;
        if (!view->more_sections)
            break;
        status = tailor_sitting_next_section(sitting, err);
        if (status == TAILOR_OK)
            status = begin(dialogue, sitting, pending, err);
    }
    return status;
}
