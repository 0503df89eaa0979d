/* The question screen. The passage, the text and the options scroll apart, so that all stay in
 * sight. */
#include "ui/commands/take/screens.h"

#include "itembank/questions/option_set.h"
#include "ui/report/text.h"
#include "ui/screens/bidi.h"
#include "ui/screens/wording.h"

enum {
    FEWEST_COLUMNS_SIDE_BY_SIDE = 100,
    WIDEST_PAIR = 180,
    GUTTER = 5,
    FEWEST_ROWS_FOR_SPACING = 36,
    MOST_NOTICE_ROWS = 3,
    SHORTEST_METER = 6,
    LONGEST_METER = 24,
    WIDEST_FIELD = 48,
    TALLEST_TRAIL = 16,
    LAST_MINUTE_MS = 60000,
    LAST_SECONDS_MS = 10000,
};

typedef struct {
    int top, height;
} band;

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
    int width = draw_clock(row, end, roomy ? _("  Time left ") : " ",
                           tailor_sitting_test_time(sitting), LAST_MINUTE_MS);
    return width + draw_clock(row, end - width, roomy ? _("  This question ") : " ",
                              tailor_sitting_question_time(sitting), LAST_SECONDS_MS);
}

static void draw_status(const ui_desk *desk, ui_margins margins, int row)
{
    const tailor_view *view = desk->view;
    g_autofree char *title = ui_question_title(view);
    int room = margins.width - ui_draw_clocks(desk->sitting, row, margins.left + margins.width);
    int used = ui_screen_put(row, margins.left, room, UI_ROLE_HEADING, title) + 2;
    if (room - used >= SHORTEST_METER)
        ui_put_meter(row, margins.left + used, MIN(room - used, LONGEST_METER), UI_ROLE_ACCENT,
                     (double)(view->prompt.number - 1) / view->most_questions);
}

static const char *option_mark(const ui_desk *desk, int choice)
{
    if (desk->view->prompt.kind == TAILOR_MULTIPLE)
        return desk->ticked & tailor_option_bit(choice) ? "[x]" : "[ ]";
    return choice == desk->choice ? ui_glyph("●", "(*)") : ui_glyph("○", "( )");
}

/* Returns the lines of the chosen option. */
static band lay_out_options(ui_desk *desk, int width, bool spaced)
{
    const tailor_prompt *prompt = &desk->view->prompt;
    band lines = {0};
    ui_pane_reset(&desk->options, width);
    for (int choice = 1; choice <= prompt->option_count; choice++) {
        if (spaced && choice > 1)
            ui_pane_text(&desk->options, UI_ROLE_PLAIN, "");
        bool chosen = choice == desk->choice;
        g_autofree char *label =
            g_strdup_printf(" %s %c  ", option_mark(desk, choice), option_key(desk, choice));
        int first = ui_pane_length(&desk->options);
        ui_pane_wording(&desk->options, chosen ? UI_ROLE_SELECTED : UI_ROLE_ACCENT, label,
                        chosen ? UI_ROLE_SELECTED : UI_ROLE_PLAIN, prompt->options[choice - 1],
                        prompt->markdown & TAILOR_PART_OPTIONS);
        if (chosen)
            lines = (band){first, ui_pane_length(&desk->options) - first};
    }
    return lines;
}

static void lay_out_texts(ui_desk *desk, int width)
{
    const tailor_prompt *prompt = &desk->view->prompt;
    ui_pane_reset(&desk->passage, width);
    if (prompt->passage)
        ui_pane_wording(&desk->passage, UI_ROLE_PLAIN, NULL, UI_ROLE_PLAIN, prompt->passage,
                        prompt->markdown & TAILOR_PART_PASSAGE);
    ui_pane_reset(&desk->question, width);
    ui_pane_wording(&desk->question, UI_ROLE_PLAIN, NULL, UI_ROLE_PLAIN, prompt->text,
                    prompt->markdown & TAILOR_PART_TEXT);
    if (prompt->kind == TAILOR_MULTIPLE)
        ui_pane_text(&desk->question, UI_ROLE_ACCENT, _("Choose all that apply."));
}

static const char *notice_for(const ui_desk *desk)
{
    if (desk->intent == UI_TO_SKIP)
        return _("Skip this question? Enter skips it; any other key goes back.");
    if (desk->intent == UI_TO_LEAVE && !desk->view->saved)
        return _("Leave the test? Enter leaves; any other key goes back.");
    if (desk->intent == UI_TO_LEAVE)
        return desk->view->test_seconds > 0 || desk->view->question_seconds > 0
                   ? _("Leave for now? The clock runs on. Enter leaves; any other key goes back.")
                   : _("Leave for now? Enter leaves; any other key goes back.");
    return desk->notice;
}

static char *hint_for(const ui_desk *desk)
{
    if (desk->ticked)
        return g_strdup(_("Press Enter to confirm those ticked."));
    if (desk->choice && desk->view->prompt.kind != TAILOR_MULTIPLE)
        return g_strdup_printf(_("Press Enter to confirm %c."), option_key(desk, desk->choice));
    if (!ui_pane_overflows(&desk->passage) && !ui_pane_overflows(&desk->question) &&
        !ui_pane_overflows(&desk->options))
        return NULL;
    return g_strdup(COLS < 60 ? _("More: PgDn and PgUp")
                              : _("There is more to read: use PgDn and PgUp."));
}

/* One that needs several rows covers the foot of the question until the next key. */
static void draw_notice(const ui_desk *desk, ui_margins margins)
{
    const char *notice = notice_for(desk);
    g_autofree char *hint = hint_for(desk);
    if (!notice) {
        ui_screen_put(LINES - 2, margins.left, margins.width, UI_ROLE_ACCENT, hint);
        return;
    }
    g_auto(GStrv) lines = ui_text_wrap(notice, margins.width);
    int count = MIN((int)g_strv_length(lines), MOST_NOTICE_ROWS);
    for (int i = 0, row = LINES - 1 - count; i < count; i++, row++) {
        move(row, 0);
        clrtoeol();
        ui_screen_put(row, margins.left, margins.width, UI_ROLE_WARNING, lines[i]);
    }
}

/* Where they do not all fit, the least needed go first; the help has them all. */
static void draw_keys(const ui_desk *desk)
{
    enum { CHOOSE, TICK, CONFIRM, SKIP, BACK, LEAVE, KEYS };
    static const int LEAST_NEEDED[] = {CHOOSE, LEAVE, TICK, CONFIRM, SKIP};
    const tailor_prompt *prompt = &desk->view->prompt;
    g_autofree char *choose =
        g_strdup_printf(_("%c-%c or %s choose"), option_key(desk, 1),
                        option_key(desk, prompt->option_count), ui_glyph("↑↓", _("arrows")));
    const char *keys[KEYS] = {
        [CHOOSE] = prompt->option_count > 0 ? choose : NULL,
        [TICK] = prompt->kind == TAILOR_MULTIPLE ? _("Space tick") : NULL,
        [CONFIRM] = _("Enter confirm"),
        [SKIP] =
            tailor_settings_number(desk->view->settings, "allow-skip") > 0 ? _("Tab skip") : NULL,
        [BACK] = desk->view->can_correct ? _("Left back") : NULL,
        [LEAVE] = _("Esc leave")};
    const char *help = prompt->kind == TAILOR_TEXT ? _("F1 help") : _("? help");
    g_autoptr(GString) bar = g_string_new(NULL);
    for (size_t dropped = 0;; keys[LEAST_NEEDED[dropped++]] = NULL) {
        g_string_truncate(bar, 0);
        for (int i = 0; i < KEYS; i++)
            if (keys[i])
                g_string_append_printf(bar, "%s%s", bar->len ? "   " : "", keys[i]);
        if (ui_text_width(bar->str) + ui_text_width(help) + 6 <= COLS ||
            dropped == G_N_ELEMENTS(LEAST_NEEDED))
            break;
    }
    ui_put_bar(LINES - 1, bar->str, help);
}

/* Leaves the terminal's cursor in the field. */
static void draw_field(const ui_desk *desk, ui_margins margins, int row)
{
    const char *label = desk->view->prompt.kind == TAILOR_NUMBER ? _("Number: ") : _("Answer: ");
    int used = ui_screen_put(row, margins.left, margins.width, UI_ROLE_ACCENT, label);
    move(row, ui_field_draw(&desk->field, row, margins.left + used,
                            MIN(margins.width - used, WIDEST_FIELD)));
}

/* Between the parts, unless the window is short. */
static int gap(void)
{
    return !ui_window_is_short();
}

static int lines_needed(const ui_desk *desk)
{
    return ui_pane_length(&desk->question) + gap() + MAX(1, ui_pane_length(&desk->options));
}

/* The passage gets what the question leaves, and at least a third. Returns the rest. */
static band draw_passage_above(ui_desk *desk, ui_margins margins, band room)
{
    int height = MIN(ui_pane_length(&desk->passage),
                     MAX(room.height / 3, room.height - 1 - lines_needed(desk)));
    ui_pane_draw(&desk->passage, room.top, margins.left, height);
    if (height == 0)
        return room;
    ui_put_repeated(room.top + height, margins.left, margins.width, UI_ROLE_MUTED,
                    ui_glyph("─", "-"));
    return (band){room.top + height + 1, room.height - height - 1};
}

static void draw_passage_beside(ui_desk *desk, int left, int divider, band room)
{
    ui_pane_draw(&desk->passage, room.top, left, room.height);
    for (int i = 0; i < room.height; i++)
        ui_screen_put(room.top + i, divider, 1, UI_ROLE_MUTED, ui_glyph("┊", ":"));
}

/* Returns the row of the first option, or of the field. */
static int draw_text_and_options(ui_desk *desk, ui_margins margins, band room)
{
    int spare = room.height - lines_needed(desk);
    band chosen = lay_out_options(desk, margins.width,
                                  LINES >= FEWEST_ROWS_FOR_SPACING &&
                                      spare >= desk->view->prompt.option_count);
    int rows = room.height - gap(), text_lines = ui_pane_length(&desk->question);
    int answer_height =
        MIN(MAX(1, ui_pane_length(&desk->options)), MAX(rows / 2, rows - text_lines));
    int text_height = MIN(text_lines, rows - answer_height);
    int answer_row = room.top + text_height + gap();
    if (desk->reveal_choice)
        desk->options.top =
            MIN(chosen.top, MAX(desk->options.top, chosen.top + chosen.height - answer_height));
    desk->reveal_choice = false;
    ui_pane_draw(&desk->question, room.top, margins.left, text_height);
    ui_pane_draw(&desk->options, answer_row, margins.left, answer_height);
    return answer_row;
}

static ui_margins centred(int width)
{
    return (ui_margins){(COLS - width) / 2, width};
}

void ui_draw_question(ui_desk *desk, ui_margins margins)
{
    const tailor_prompt *prompt = &desk->view->prompt;
    g_autofree char *text = ui_text_safe(prompt->text);
    bool mirrored = ui_is_right_to_left(text, false);
    desk->passage.right_to_left = desk->question.right_to_left = desk->options.right_to_left =
        mirrored;
    band room = ui_window_is_short() ? (band){2, LINES - 4} : (band){4, LINES - 7};
    bool beside = prompt->passage && COLS >= FEWEST_COLUMNS_SIDE_BY_SIDE;
    if (beside)
        margins = centred(MIN(COLS - 4, WIDEST_PAIR));
    ui_margins own = {margins.left, beside ? (margins.width - GUTTER) / 2 : margins.width};
    lay_out_texts(desk, own.width);
    lay_out_options(desk, own.width, false);
    /* Long lines are better than scrolling. */
    if (!beside && lines_needed(desk) > room.height && margins.width < COLS - 4) {
        own = margins = centred(COLS - 4);
        lay_out_texts(desk, own.width);
        lay_out_options(desk, own.width, false);
    }
    draw_status(desk, margins, room.top / 2);
    if (desk->show_estimate) {
        /* The trail takes only what the question leaves. */
        int wanted = beside
                         ? MAX(lines_needed(desk), ui_pane_length(&desk->passage))
                         : lines_needed(desk) + ui_pane_length(&desk->passage) + !!prompt->passage;
        int height = CLAMP(room.height - wanted - 1, 1, TALLEST_TRAIL);
        ui_draw_trail(desk->view, margins, room.top + room.height - height, height);
        room.height -= height + 1;
    }
    if (beside) {
        int second = margins.left + own.width + GUTTER;
        own.left = mirrored ? margins.left : second;
        draw_passage_beside(desk, mirrored ? second : margins.left, second - 2, room);
    } else {
        room = draw_passage_above(desk, margins, room);
    }
    int answer_row = draw_text_and_options(desk, own, room);
    draw_keys(desk);
    draw_notice(desk, margins);
    if (prompt->option_count == 0)
        draw_field(desk, own, answer_row);
}
