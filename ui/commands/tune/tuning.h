/* What the parts of tailor tune share. */
#ifndef UI_COMMANDS_TUNE_TUNING_H
#define UI_COMMANDS_TUNE_TUNING_H

#include "tailor/tune.h"
#include "ui/commands/simulate/examinees.h"

typedef struct {
    const char *option, *key, *label;
    int decimals;
    bool is_share;
} ui_goal;

extern const ui_goal UI_GOALS[TAILOR_GOAL_COUNT];

ui_value ui_goal_value(tailor_goal goal, tailor_measure figure);
/* The rule as flags. Free with g_free. */
char *ui_rule_flags(const tailor_tuned_rule *rule);
/* Adds both frontiers and the goal. */
void ui_chart_frontier(ui_chart *chart, const tailor_tuning *tuning);
/* Writes the design file, under a comment that says where it came from. */
void ui_write_tuned(const tailor_settings *settings, const tailor_goal_figures *figures,
                    FILE *stream);

/* security may be NULL. */
ui_report *ui_report_tuning(const ui_setup *setup, const ui_examinees *examinees,
                            const tailor_tuning *tuning, const tailor_security *security);
void ui_report_security(ui_report *report, const tailor_tuning *tuning,
                        const tailor_security *security);
/* Why the goals were not met. Free with g_free. */
char *ui_tuning_shortfall(const tailor_tuning *tuning);

/* Tunes, reports and perhaps saves every section. Changes the whole design. */
tailor_status ui_tune_sections(const ui_arguments *arguments, ui_setup *whole, char **names,
                               const tailor_goals *goals, tailor_error *err);

/* The explorer's figures in one line, as an examinee meets them. Free with g_free. */
char *ui_figures_in_words(const tailor_design *design, const tailor_tuning *tuning,
                          const tailor_goal_figures *figures);
/* Fills the rows between the explorer's bars, of which there must be 18. */
void ui_draw_explorer_help(const tailor_design *design, const tailor_tuning *tuning,
                           const tailor_tuned_rule *rule, const tailor_goal_figures *figures);

/* The explorer. The key s saves to path. */
tailor_status ui_explore(const ui_arguments *arguments, const tailor_design *design,
                         const tailor_tuning *tuning, const char *path, tailor_error *err);

#endif
