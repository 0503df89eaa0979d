/* The screens that are only read: the welcome, the help and the result. */
#include "ui/commands/take/screens.h"

#include "ui/report/text.h"
#include "ui/screens/language.h"
#include "ui/screens/wording.h"

#include <math.h>

enum {
    FEWEST_ROWS_WITH_GAPS = 16,
    FEWEST_COLUMNS = 30,
    FEWEST_ROWS = 12,
    WIDEST_TEXT = 92,
    KEY_WIDTH = 14,
};

bool ui_window_is_short(void)
{
    return LINES < FEWEST_ROWS_WITH_GAPS;
}

static int first_row(void)
{
    return ui_window_is_short() ? 1 : 2;
}

bool ui_desk_fits(void)
{
    return COLS >= FEWEST_COLUMNS && LINES >= FEWEST_ROWS;
}

/* It hides the question, or a pause would be time to think. */
static void draw_pause(ui_margins margins)
{
    ui_pane pane = {0};
    ui_pane_reset(&pane, margins.width);
    ui_pane_text(&pane, UI_ROLE_HEADING, _("Paused"));
    ui_pane_text(&pane, UI_ROLE_PLAIN, "");
    ui_pane_text(&pane, UI_ROLE_PLAIN, _("The test is paused, and so is your clock. Please wait."));
    ui_pane_draw(&pane, first_row(), margins.left, LINES - 2 * first_row());
    ui_pane_clear(&pane);
    ui_put_bar(LINES - 1, _("Esc leave"), "");
    curs_set(0);
}

void ui_desk_draw(ui_desk *desk)
{
    static void (*const PAGES[])(ui_desk *, ui_margins) = {[UI_WELCOME] = ui_draw_welcome,
                                                           [UI_QUESTION] = ui_draw_question,
                                                           [UI_HELP] = ui_draw_help,
                                                           [UI_FEEDBACK] = ui_draw_feedback,
                                                           [UI_RESULT] = ui_draw_result};
    erase();
    curs_set(ui_desk_fits() && desk->page == UI_QUESTION && desk->view->prompt.option_count == 0);
    if (!ui_desk_fits()) {
        ui_screen_put(0, 0, COLS, UI_ROLE_WARNING, _("Enlarge the window"));
        return;
    }
    g_autofree char *section = desk->page == UI_WELCOME ? NULL : ui_section_title(desk->view);
    bool names_item = !desk->view->saved && desk->page == UI_QUESTION;
    ui_put_bar(0, section ? section : ui_test_title(desk->view),
               names_item ? desk->view->prompt.id : desk->view->examinee);
    int width = MIN(COLS - 4, WIDEST_TEXT);
    ui_margins margins = {(COLS - width) / 2, width};
    if (desk->view->paused)
        draw_pause(margins);
    else
        PAGES[desk->page](desk, margins);
}

static void begin_page(ui_pane *pane, ui_margins margins, const char *heading)
{
    ui_pane_reset(pane, margins.width);
    ui_pane_text(pane, UI_ROLE_HEADING, heading);
    ui_pane_text(pane, UI_ROLE_PLAIN, "");
}

static void end_page(ui_pane *pane, ui_margins margins, const char *keys)
{
    ui_pane_draw(pane, first_row(), margins.left, LINES - 2 * first_row());
    g_autofree char *more = g_strdup_printf(_("%s more"), ui_glyph("↑↓", _("arrows")));
    bool has_room = ui_text_width(keys) + ui_text_width(more) + 6 <= COLS;
    ui_put_bar(LINES - 1, keys, ui_pane_overflows(pane) && has_room ? more : "");
}

static void add_instructions(ui_pane *pane, const tailor_view *view)
{
    if (tailor_settings_is_set(view->settings, "instructions")) {
        ui_pane_text(pane, UI_ROLE_PLAIN, tailor_settings_text(view->settings, "instructions"));
        ui_pane_text(pane, UI_ROLE_PLAIN, "");
    }
    g_autoptr(GPtrArray) rules = ui_briefing(view);
    for (guint i = 0; i < rules->len; i++)
        ui_pane_add(pane, UI_ROLE_ACCENT, ui_glyph(" • ", " * "), UI_ROLE_PLAIN, rules->pdata[i]);
}

static void add_key(ui_pane *pane, const char *key, const char *effect)
{
    g_autofree char *label =
        g_strdup_printf(" %s%*s", key, MAX(1, KEY_WIDTH - 1 - ui_text_width(key)), "");
    ui_pane_add(pane, UI_ROLE_ACCENT, label, UI_ROLE_PLAIN, effect);
}

static void add_keys(ui_pane *pane, const tailor_view *view)
{
    add_key(pane, _("Up, Down"), _("choose an option, as does the key shown beside it"));
    if (view->prompt.kind == TAILOR_MULTIPLE)
        add_key(pane, _("Space"), _("tick or untick an option, where several may apply"));
    add_key(pane, _("Enter"), _("confirm your choice, or what you have typed"));
    if (tailor_settings_number(view->settings, "allow-skip") > 0)
        add_key(pane, _("Tab"), _("skip the question"));
    if (view->questionnaire)
        add_key(pane, _("Left"), _("go back and change your last answer"));
    add_key(pane, _("PgUp, PgDn"), _("scroll a long question"));
    add_key(pane, _("F1 or ?"), _("show this help"));
    add_key(pane, _("Esc"), view->saved ? _("leave, to go on later") : _("leave"));
}

void ui_draw_welcome(ui_desk *desk, ui_margins margins)
{
    ui_pane *pane = &desk->reading;
    g_autofree char *section = ui_section_title(desk->view);
    begin_page(pane, margins, section ? section : _("Before you begin"));
    add_instructions(pane, desk->view);
    if (desk->view->section_number == 1) {
        ui_pane_text(pane, UI_ROLE_PLAIN, "");
        add_keys(pane, desk->view);
    }
    ui_pane_text(pane, UI_ROLE_PLAIN, "");
    ui_pane_text(pane, UI_ROLE_HEADING, _("Press Enter when you are ready."));
    end_page(pane, margins, _("Enter begin   Esc leave"));
}

void ui_draw_help(ui_desk *desk, ui_margins margins)
{
    ui_pane *pane = &desk->reading;
    begin_page(pane, margins, _("Help"));
    add_keys(pane, desk->view);
    ui_pane_text(pane, UI_ROLE_PLAIN, "");
    add_instructions(pane, desk->view);
    end_page(pane, margins,
             COLS < 60 ? _("Any other key goes back")
                       : _("Any other key goes back to the question"));
    if (pane->top == 0)
        ui_draw_clocks(desk->sitting, first_row(), margins.left + margins.width);
}

static void add_score(ui_pane *pane, const tailor_view *view)
{
    g_autofree char *decision = ui_decision_text(view);
    if (decision) {
        g_autofree char *capitals = g_utf8_strup(decision, -1);
        ui_pane_add(pane, UI_ROLE_PLAIN, _("Result: "),
                    view->outcome.decision > 0 ? UI_ROLE_GOOD : UI_ROLE_WARNING, capitals);
        ui_pane_text(pane, UI_ROLE_PLAIN, "");
    }
    for (int trait = 0; trait < view->outcome.dimensions; trait++) {
        tailor_scaled score = tailor_outcome_score(&view->outcome, view->settings, trait);
        if (isnan(score.score))
            continue;
        int decimals = tailor_scale_decimals(view->settings);
        g_autofree char *label = ui_score_label(&view->outcome, view->settings, trait);
        g_autofree char *interval = ui_interval_text(score, decimals);
        g_autofree char *text = ui_score_text(&view->outcome, view->settings, trait);
        g_autofree char *headline = g_strdup_printf("%s %s   ", label, text);
        if (ui_text_width(headline) + ui_text_width(interval) <= pane->width) {
            ui_pane_add(pane, UI_ROLE_HEADING, headline, UI_ROLE_PLAIN, interval);
        } else {
            ui_pane_text(pane, UI_ROLE_HEADING, headline);
            ui_pane_text(pane, UI_ROLE_PLAIN, interval);
        }
        g_autofree char *gauge = ui_gauge_text(view, view->settings, score, pane->width);
        ui_pane_text(pane, UI_ROLE_ACCENT, gauge);
        ui_pane_text(pane, UI_ROLE_PLAIN, "");
    }
}

static void add_feedback(ui_pane *pane, const GArray *entries, guint index)
{
    const tailor_feedback *entry = &g_array_index(entries, tailor_feedback, index);
    g_autofree char *title = ui_feedback_title(entry);
    ui_pane_text(pane, entry->right ? UI_ROLE_GOOD : UI_ROLE_WARNING, title);
    g_autoptr(GPtrArray) remarks = ui_feedback_remarks(entry);
    for (guint i = 0; i < remarks->len; i++)
        ui_pane_text(pane, i == 0 ? UI_ROLE_HEADING : UI_ROLE_PLAIN, remarks->pdata[i]);
}

void ui_draw_feedback(ui_desk *desk, ui_margins margins)
{
    ui_pane *pane = &desk->reading;
    ui_pane_reset(pane, margins.width);
    add_feedback(pane, desk->feedback, desk->feedback->len - 1);
    end_page(pane, margins, _("Enter go on"));
    if (pane->top == 0 && !desk->view->finished)
        ui_draw_clocks(desk->sitting, first_row(), margins.left + margins.width);
}

void ui_draw_result(ui_desk *desk, ui_margins margins)
{
    ui_pane *pane = &desk->reading;
    begin_page(pane, margins, ui_ending_title(desk->view));
    if (ui_shows_score(desk->view))
        add_score(pane, desk->view);
    g_autoptr(GPtrArray) remarks = ui_closing_remarks(desk->view, desk->percent);
    for (guint i = 0; i < remarks->len; i++)
        ui_pane_text(pane, UI_ROLE_PLAIN, remarks->pdata[i]);
    for (guint i = 0; i < desk->feedback->len; i++) {
        ui_pane_text(pane, UI_ROLE_PLAIN, "");
        add_feedback(pane, desk->feedback, i);
    }
    g_autofree char *keys =
        g_strjoin("   ", desk->view->more_sections ? _("Enter go on") : _("Enter close"),
                  desk->view->can_correct ? _("Left change last answer") : NULL, NULL);
    end_page(pane, margins, keys);
    int row = first_row() + ui_pane_length(pane) + 1, spare = LINES - 2 - row;
    if (desk->show_estimate && desk->view->trail_length > 0 && spare > 0)
        ui_draw_trail(desk->view, margins, row, spare);
}
