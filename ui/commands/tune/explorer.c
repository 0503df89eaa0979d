/* tune --interactive. Every rule is already evaluated, so a key only reads a table and redraws. */
#include "sims/tuning/tune.h"
#include "ui/cli/output.h"
#include "ui/cli/progress.h"
#include "ui/commands/simulate/summary.h"
#include "ui/commands/tune/tuning.h"
#include "ui/report/text.h"
#include "ui/screens/screen.h"

enum { KNOB_SE, KNOB_LENGTH, KNOB_OWN, KNOB_COUNT };
enum { LEAST_COLUMNS = 60, LEAST_ROWS = 20, WORDS_ROW = 6, CHARTS_ROW = 8, IDLE_MS = 1000 };

typedef struct {
    const tailor_design *design;
    const tailor_tuning *tuning;
    const sim_sweep *sweep;
    tailor_rule_place place;
    int knob;
    bool helping;
    char message[2 * sizeof(tailor_error)], saved[sizeof(tailor_error)];
} explorer;

static const sim_family *family_of(const explorer *view)
{
    return &view->sweep->tables[view->place.table].family;
}

static void draw_knob(const explorer *view, int knob, const char *label, double value, double along)
{
    int row = 2 + knob, track = 16, mark = (int)(along * (track - 1) + 0.5);
    g_autofree char *number = value > 0 ? g_strdup_printf("%g", value) : g_strdup("off");
    g_autofree char *text =
        g_strdup_printf("%c %-17s%-8s", view->knob == knob ? '>' : ' ', label, number);
    int column = 1 + ui_screen_put(row, 0, COLS,
                                   view->knob == knob ? UI_ROLE_SELECTED : UI_ROLE_PLAIN, text);
    const char *line = ui_unicode() ? "─" : "-", *handle = ui_unicode() ? "●" : "O";
    for (int i = 0; i < track; i++)
        ui_screen_put(row, column + i, 1, i == mark ? UI_ROLE_ACCENT : UI_ROLE_MUTED,
                      i == mark ? handle : line);
}

static double along(size_t position, size_t count)
{
    return count > 1 ? (double)position / (double)(count - 1) : 0;
}

static void draw_knobs(const explorer *view, const tailor_tuned_rule *rule)
{
    const sim_sweep *sweep = view->sweep;
    const sim_family *family = family_of(view);
    draw_knob(view, KNOB_SE, "SE", rule->se, along(view->place.se, family->se.count));
    draw_knob(
        view, KNOB_LENGTH, "Max items", (double)rule->max_items,
        along(rule->max_items - sweep->lowest_limit, sweep->longest - sweep->lowest_limit + 1));
    g_autofree char *label =
        g_strconcat(rule->kind->label, rule->kind->classifies ? " error" : "", NULL);
    draw_knob(view, KNOB_OWN, label, rule->own, along(view->place.own, family->own.count));
}

static void draw_figures(const explorer *view, const tailor_goal_figures *figures)
{
    const tailor_tuning *tuning = view->tuning;
    const tailor_goal shown[] = {TAILOR_GOAL_MEAN_LENGTH, TAILOR_GOAL_P95_LENGTH,
                                 tuning->precision};
    const int column = 47;
    for (int i = 0; i < (int)G_N_ELEMENTS(shown); i++) {
        const ui_goal *goal = &UI_GOALS[shown[i]];
        double value = figures->of[shown[i]].value * (goal->is_share ? 100 : 1);
        g_autofree char *text = g_strdup_printf("%-16s%.*f%s", goal->label, goal->decimals, value,
                                                goal->is_share ? "%" : "");
        ui_screen_put(2 + i, column, COLS - column, UI_ROLE_HEADING, text);
    }
    /* With no goal given, a rule is measured against the design as it is. */
    static const char *const VERDICTS[2][2] = {
        {"Less precise than the design", "As precise as the design"},
        {"Misses the goal", "Meets the goal"}};
    bool met = sim_goals_miss(&tuning->goals, figures, SIM_ALL_GOALS, tuning->margin) <= 0;
    if (tuning->approximate)
        ui_screen_put(5, column, COLS - column, UI_ROLE_WARNING, "Rough figures; s simulates");
    else
        ui_screen_put(5, column, COLS - column, met ? UI_ROLE_GOOD : UI_ROLE_WARNING,
                      VERDICTS[view->tuning->own_length == 0][met]);
}

static void place_chart(ui_chart *chart, const char *title, int row, int column, int width,
                        int height)
{
    ui_screen_put(row, column, width, UI_ROLE_HEADING, title);
    ui_screen_chart(chart, row + 1, column, width, height - 1);
    ui_chart_free(chart);
}

static void draw_charts(const explorer *view, const tailor_goal_figures *figures)
{
    const sim_sweep *sweep = view->sweep;
    int height = LINES - CHARTS_ROW - 1, left = COLS / 2 - 1, upper = height / 2;
    uint64_t lengths[SIM_LONGEST_SWEEP + 1] = {0};
    sim_sweep_lengths(sweep, view->place, lengths);
    ui_chart *chart = ui_chart_new(NULL, NULL, NULL);
    ui_chart_lengths(chart, lengths, sweep->longest);
    place_chart(chart, "Test length", CHARTS_ROW, 0, left, upper);

    double x[TAILOR_MAX_ABILITY_BANDS], y[TAILOR_MAX_ABILITY_BANDS];
    for (size_t band = 0; band < sweep->bands.count; band++) {
        x[band] = tailor_band_centre(&sweep->bands, band);
        y[band] = sim_sweep_band_rmse(sweep, view->place, band).value;
    }
    chart = ui_chart_new(NULL, NULL, NULL);
    ui_chart_add(chart, &(ui_series){.mark = UI_LINE, .count = sweep->bands.count, .x = x, .y = y});
    ui_chart_range(chart, UI_Y, 0, NAN);
    place_chart(chart, "RMSE by ability", CHARTS_ROW + upper, 0, left, height - upper);

    tailor_goal precision = view->tuning->precision;
    chart = ui_chart_new(NULL, NULL, NULL);
    ui_chart_frontier(chart, view->tuning);
    ui_chart_add(chart, &(ui_series){.mark = UI_POINTS,
                                     .name = "This",
                                     .count = 1,
                                     .x = &figures->of[TAILOR_GOAL_MEAN_LENGTH].value,
                                     .y = &figures->of[precision].value});
    g_autofree char *title = g_strconcat(UI_GOALS[precision].label, " by mean length", NULL);
    place_chart(chart, title, CHARTS_ROW, left + 2, COLS - left - 2, height);
}

static void draw_bar(int row, const char *text)
{
    g_autofree char *padded = g_strdup_printf(" %s%*s", text, COLS, "");
    g_autofree char *cut = g_utf8_substring(padded, 0, COLS);
    ui_screen_put(row, 0, COLS, UI_ROLE_BAR, cut);
}

static void draw(const explorer *view)
{
    erase();
    if (COLS < LEAST_COLUMNS || LINES < LEAST_ROWS) {
        ui_screen_put(0, 0, COLS, UI_ROLE_WARNING, "Enlarge the window, or q to quit");
        return;
    }
    tailor_tuned_rule rule = sim_sweep_rule(view->sweep, view->place);
    tailor_goal_figures figures =
        sim_goal_figures_in_sweep(view->sweep, view->place, &view->tuning->goals, true);
    g_autofree char *flags = ui_rule_flags(&rule);
    if (view->helping) {
        draw_bar(0, "What the figures mean");
        ui_draw_explorer_help(view->design, view->tuning, &rule, &figures);
        draw_bar(LINES - 1, "Press any key to go back");
        return;
    }
    g_autofree char *words = ui_figures_in_words(view->design, view->tuning, &figures);
    draw_bar(0, flags);
    ui_screen_put(WORDS_ROW, 2, COLS - 2, UI_ROLE_PLAIN, words);
    draw_knobs(view, &rule);
    draw_figures(view, &figures);
    draw_charts(view, &figures);
    draw_bar(LINES - 1,
             *view->message
                 ? view->message
                 : "? help  Up/Down choose  Left/Right move  k kind  b best  s save  q quit");
}

static size_t moved(size_t position, int change, size_t lowest, size_t highest)
{
    long target = (long)position + change;
    return (size_t)CLAMP(target, (long)lowest, (long)highest);
}

static void turn_knob(explorer *view, int change)
{
    tailor_rule_place *place = &view->place;
    if (view->knob == KNOB_SE)
        place->se = moved(place->se, change, 0, family_of(view)->se.count - 1);
    else if (view->knob == KNOB_LENGTH)
        place->max_items =
            moved(place->max_items, change, view->sweep->lowest_limit, view->sweep->longest);
    else
        place->own = moved(place->own, change, 0, family_of(view)->own.count - 1);
}

/* The rule is really simulated first, so that the figures that go with the file are its own. */
static void save(explorer *view, const ui_arguments *arguments, const char *path)
{
    const tailor_tuning *tuning = view->tuning;
    tailor_finalist chosen = {.rule = sim_sweep_rule(view->sweep, view->place),
                              .people = tuning->people};
    draw_bar(LINES - 1, "Simulating...");
    ui_screen_show();
    tailor_error err;
    FILE *stream;
    tailor_status status =
        sim_finalist_run(&chosen, view->design, &tuning->goals, tuning->margin, NULL, &err);
    if (status == TAILOR_OK)
        status = ui_output_open(arguments, path, &stream, &err);
    if (status == TAILOR_OK) {
        ui_write_tuned(chosen.settings, &chosen.figures, stream);
        status = ui_outputs_commit(&err);
    }
    if (status == TAILOR_OK)
        g_snprintf(view->saved, sizeof view->saved,
                   "Saved %s: mean length %.2f, RMSE %.4f; it %s the goal.", path,
                   chosen.figures.of[TAILOR_GOAL_MEAN_LENGTH].value,
                   chosen.figures.of[TAILOR_GOAL_RMSE].value, chosen.met ? "meets" : "misses");
    g_snprintf(
        view->message, sizeof view->message, "%s%s",
        status == TAILOR_OK ? "" : "Not saved: ", status == TAILOR_OK ? view->saved : err.message);
    sim_finalist_clear(&chosen);
}

/* Table 0, the plain SE, is any other table with its own threshold off. */
static void show_table(explorer *view, size_t table)
{
    size_t count = view->sweep->table_count;
    view->place = view->tuning->best[table > 0 && table < count ? table : MIN(1, count - 1)].place;
}

static void react(explorer *view, int key)
{
    if (key == KEY_UP || key == KEY_DOWN || key == '\t')
        view->knob = (view->knob + (key == KEY_UP ? KNOB_COUNT - 1 : 1)) % KNOB_COUNT;
    else if (key == KEY_LEFT || key == KEY_RIGHT)
        turn_knob(view, key == KEY_LEFT ? -1 : 1);
    else if (key == KEY_PPAGE || key == KEY_NPAGE)
        turn_knob(view, key == KEY_NPAGE ? -5 : 5);
    else if (key == 'k' || key == 'b')
        show_table(view, view->place.table + (key == 'k'));
    else if (key == '?')
        view->helping = true;
}

tailor_status ui_explore(const ui_arguments *arguments, const tailor_design *design,
                         const tailor_tuning *tuning, const char *path, tailor_error *err)
{
    explorer view = {.design = design, .tuning = tuning, .sweep = tuning->sweep};
    show_table(&view, tuning->precision == TAILOR_GOAL_RMSE ? 1 : tuning->winner);
    ui_progress_clear();
    tailor_status status = ui_screen_open(err);
    if (status != TAILOR_OK)
        return status;
    draw(&view);
    ui_key pressed;
    while (ui_read_key(IDLE_MS, &pressed, NULL) == TAILOR_OK) {
        if (!view.helping && (pressed.character == 'q' || pressed.character == UI_ESCAPE))
            break;
        int key = pressed.character < 128 && !pressed.code ? (int)pressed.character : pressed.code;
        if (!key || pressed.pasted)
            continue;
        *view.message = '\0';
        if (view.helping)
            view.helping = key == KEY_RESIZE;
        else if (key == 's')
            save(&view, arguments, path);
        else
            react(&view, key);
        draw(&view);
    }
    ui_screen_close();
    if (*view.saved)
        ui_note("%s", view.saved);
    return TAILOR_OK;
}
