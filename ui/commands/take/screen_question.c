/* The question screen. The text and the options scroll apart, so that both stay in sight. */
#include "ui/commands/take/screens.h"

#include "ui/report/text.h"
#include "ui/screens/wording.h"

enum {
    STATUS_ROW = 2,
    FIRST_ROW = 4,
    FOOT_ROWS = 3, /* a gap, the notice and the keys */
    SHORTEST_METER = 6,
    LONGEST_METER = 24,
    WIDEST_FIELD = 48,
    TALLEST_TRAIL = 16,
    LAST_MINUTE_MS = 60000,
    LAST_SECONDS_MS = 10000,
};

static char option_key(const ui_desk *desk, int choice)
{
    return (char)(desk->first_label + choice - 1);
}

static int draw_clock(int row, int end, const char *label, int64_t left, int64_t urgent)
{
    if (left == TAILOR_NO_DEADLINE)
        return 0;
    g_autofree char *time = ui_clock_text(left);
    int width = ui_put_right(row, end, left <= urgent ? UI_ROLE_WARNING : UI_ROLE_PLAIN, time);
    return width + ui_put_right(row, end - width, UI_ROLE_MUTED, label);
}

int ui_draw_clocks(const tailor_sitting *sitting, int row, int end)
{
    bool roomy = COLS >= 76;
    int width = draw_clock(row, end, roomy ? "  Time left " : " ",
                           tailor_sitting_test_time(sitting), LAST_MINUTE_MS);
    return width + draw_clock(row, end - width, roomy ? "  This question " : " ",
                              tailor_sitting_question_time(sitting), LAST_SECONDS_MS);
}

static void draw_status(const ui_desk *desk, ui_margins margins)
{
    const tailor_view *view = desk->view;
    g_autofree char *title = ui_question_title(view);
    int room =
        margins.width - ui_draw_clocks(desk->sitting, STATUS_ROW, margins.left + margins.width);
    int used = ui_screen_put(STATUS_ROW, margins.left, room, UI_ROLE_HEADING, title) + 2;
    if (room - used >= SHORTEST_METER)
        ui_put_meter(STATUS_ROW, margins.left + used, MIN(room - used, LONGEST_METER),
                     UI_ROLE_ACCENT, (double)(view->prompt.number - 1) / view->most_questions);
}

/* Sets the first line of the chosen option, and the one after its last. */
static void lay_out_options(ui_desk *desk, int width, int *first, int *end)
{
    const tailor_prompt *prompt = &desk->view->prompt;
    ui_pane_reset(&desk->options, width);
    for (int choice = 1; choice <= prompt->option_count; choice++) {
        bool chosen = choice == desk->choice;
        g_autofree char *label =
            g_strdup_printf(" %s %c  ", chosen ? ui_glyph("●", "(*)") : ui_glyph("○", "( )"),
                            option_key(desk, choice));
        if (chosen)
            *first = ui_pane_length(&desk->options);
        ui_pane_wording(&desk->options, chosen ? UI_ROLE_SELECTED : UI_ROLE_ACCENT, label,
                        chosen ? UI_ROLE_SELECTED : UI_ROLE_PLAIN, prompt->options[choice - 1],
                        prompt->markdown & TAILOR_PART_OPTIONS);
        if (chosen)
            *end = ui_pane_length(&desk->options);
    }
}

static const char *notice_for(const ui_desk *desk)
{
    if (desk->intent == UI_TO_SKIP)
        return "Skip this question? Enter skips it; any other key goes back.";
    if (desk->intent == UI_TO_LEAVE && !desk->view->saved)
        return "Leave the test? Enter leaves; any other key goes back.";
    if (desk->intent == UI_TO_LEAVE)
        return desk->view->test_seconds > 0 || desk->view->question_seconds > 0
                   ? "Leave for now? The clock runs on. Enter leaves; any other key goes back."
                   : "Leave for now? Enter leaves; any other key goes back.";
    return desk->notice;
}

static void draw_foot(const ui_desk *desk, ui_margins margins)
{
    const tailor_prompt *prompt = &desk->view->prompt;
    const char *notice = notice_for(desk);
    g_autofree char *confirm =
        desk->choice ? g_strdup_printf("Press Enter to confirm %c.", option_key(desk, desk->choice))
                     : NULL;
    bool overflows = ui_pane_overflows(&desk->question) || ui_pane_overflows(&desk->options);
    if (notice)
        ui_screen_put(LINES - 2, margins.left, margins.width, UI_ROLE_WARNING, notice);
    else if (confirm)
        ui_screen_put(LINES - 2, margins.left, margins.width, UI_ROLE_ACCENT, confirm);
    else if (overflows)
        ui_screen_put(LINES - 2, margins.left, margins.width, UI_ROLE_ACCENT,
                      "There is more to read: use PgDn and PgUp.");

    g_autoptr(GString) keys = g_string_new(NULL);
    if (prompt->option_count > 0)
        g_string_printf(keys, "%c-%c or %s choose   ", option_key(desk, 1),
                        option_key(desk, prompt->option_count), ui_glyph("↑↓", "arrows"));
    g_string_append(keys, "Enter confirm   ");
    if (tailor_settings_number(desk->view->settings, "allow-skip") > 0)
        g_string_append(keys, "Tab skip   ");
    if (desk->view->can_correct)
        g_string_append(keys, "Left back   ");
    g_string_append(keys, "Esc leave");
    ui_put_bar(LINES - 1, keys->str, prompt->kind == TAILOR_TEXT ? "F1 help" : "? help");
}

/* Leaves the terminal's cursor in the field. */
static void draw_field(const ui_desk *desk, ui_margins margins, int row)
{
    const char *label = desk->view->prompt.kind == TAILOR_NUMBER ? "Number: " : "Answer: ";
    int used = ui_screen_put(row, margins.left, margins.width, UI_ROLE_ACCENT, label);
    move(row, ui_field_draw(&desk->field, row, margins.left + used,
                            MIN(margins.width - used, WIDEST_FIELD)));
}

void ui_draw_question(ui_desk *desk, ui_margins margins)
{
    const tailor_prompt *prompt = &desk->view->prompt;
    draw_status(desk, margins);
    ui_pane_reset(&desk->question, margins.width);
    if (prompt->passage) {
        ui_pane_wording(&desk->question, UI_ROLE_PLAIN, NULL, UI_ROLE_PLAIN, prompt->passage,
                        prompt->markdown & TAILOR_PART_PASSAGE);
        ui_pane_text(&desk->question, UI_ROLE_PLAIN, "");
    }
    ui_pane_wording(&desk->question, UI_ROLE_PLAIN, NULL, UI_ROLE_PLAIN, prompt->text,
                    prompt->markdown & TAILOR_PART_TEXT);
    int first = 0, end = 0;
    lay_out_options(desk, margins.width, &first, &end);
    int text_lines = ui_pane_length(&desk->question);
    int answer_lines = MAX(1, ui_pane_length(&desk->options));

    int room = LINES - FIRST_ROW - FOOT_ROWS - 1;
    if (desk->show_estimate) {
        /* The trail takes only what the question leaves. */
        int height = CLAMP(room - text_lines - answer_lines - 1, 1, TALLEST_TRAIL);
        ui_draw_trail(desk->view, margins, LINES - FOOT_ROWS - height, height);
        room -= height + 1;
    }
    int answer_height = MIN(answer_lines, MAX(room / 2, room - text_lines));
    int text_height = MIN(text_lines, room - answer_height);
    int answer_row = FIRST_ROW + text_height + 1;
    if (desk->reveal_choice)
        desk->options.top = MIN(first, MAX(desk->options.top, end - answer_height));
    desk->reveal_choice = false;
    ui_pane_draw(&desk->question, FIRST_ROW, margins.left, text_height);
    ui_pane_draw(&desk->options, answer_row, margins.left, answer_height);
    draw_foot(desk, margins);
    if (prompt->option_count == 0)
        draw_field(desk, margins, answer_row);
}
