/* What the explorer's figures mean to an examinee. Every line fits its narrowest window. */
#include "sims/tuning/rule.h"
#include "tailor/scale.h"
#include "ui/commands/tune/tuning.h"
#include "ui/screens/screen.h"

enum { TERM_WIDTH = 16 };

char *ui_figures_in_words(const tailor_design *design, const tailor_tuning *tuning,
                          const tailor_goal_figures *figures)
{
    double length = figures->of[TAILOR_GOAL_MEAN_LENGTH].value;
    if (tuning->precision == TAILOR_GOAL_MISCLASSIFIED)
        return g_strdup_printf("About %.0f questions; %.1f in 100 get the wrong result.", length,
                               100 * figures->of[TAILOR_GOAL_MISCLASSIFIED].value);
    return g_strdup_printf("About %.0f questions; a score is off by about %.*f points.", length,
                           tailor_scale_decimals(tailor_design_settings(design)),
                           figures->of[TAILOR_GOAL_POINTS].value);
}

__attribute__((format(printf, 3, 4))) static void explain(int *row, const char *term,
                                                          const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *meaning = g_strdup_vprintf(format, values);
    va_end(values);
    ui_screen_put(*row, 1, TERM_WIDTH, UI_ROLE_HEADING, term);
    ui_screen_put((*row)++, TERM_WIDTH + 2, COLS - TERM_WIDTH - 2, UI_ROLE_PLAIN, meaning);
}

void ui_draw_explorer_help(const tailor_design *design, const tailor_tuning *tuning,
                           const tailor_tuned_rule *rule, const tailor_goal_figures *figures)
{
    tailor_scale scale = tailor_scale_of(tailor_design_settings(design));
    const tailor_measure *of = figures->of;
    int row = 2;
    explain(&row, "Mean length", "On average, people answer %.1f questions.",
            of[TAILOR_GOAL_MEAN_LENGTH].value);
    explain(&row, "95% end within", "19 in 20 answer no more than %.0f.",
            of[TAILOR_GOAL_P95_LENGTH].value);
    explain(&row, "RMSE", "A score is off by about %.*f points, and", scale.decimals,
            of[TAILOR_GOAL_POINTS].value);
    explain(&row, "", "seldom by twice that. Lower is better.");
    if (tuning->precision == TAILOR_GOAL_MISCLASSIFIED)
        explain(&row, "Wrong decisions", "%.1f in 100 are given the wrong level.",
                100 * of[TAILOR_GOAL_MISCLASSIFIED].value);
    row++;
    if (rule->se > 0)
        explain(&row, "SE", "A test ends once its SE is %.*f points.", scale.decimals,
                scale.sd * rule->se);
    else
        explain(&row, "SE", "If on, ends a test that is this precise.");
    explain(&row, "Max items", "Nobody answers more than %zu questions.", rule->max_items);
    explain(&row, rule->kind->label, "%s",
            rule->kind->classifies ? "A test ends once its result is this sure."
                                   : "Ends tests where more would add little.");
    row++;
    explain(&row, "Left charts", "How many take how long; who is measured");
    explain(&row, "", "well, from the least able to the most.");
    explain(&row, "Right chart", "The best on offer at each length.");
    row++;
    explain(&row, "Arrows", "Choose and move; Page Up and Down leap.");
    explain(&row, "k, b", "Another kind of third rule; its best.");
    explain(&row, "s, q", "Simulate and save this design; quit.");
}
