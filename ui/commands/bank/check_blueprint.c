#include "ui/commands/bank/check_blueprint.h"

#include "ui/commands/simulate/summary.h"

#include <glib.h>
#include <string.h>

enum { DEAREST_SHOWN = 10, MOST_ADVICE = 5 };

static void add_conflict(ui_report *report, const tailor_bank_check *check)
{
    const tailor_blueprint_review *review = check->blueprint;
    if (review->conflict_size == 1)
        ui_report_warning(report, "No test from this bank meets row %s.", review->conflict->name);
    else
        ui_report_warning(report,
                          "No test from this bank meets these %zu rows together; %s. Loosen one, "
                          "or add items, and check again.",
                          review->conflict_size,
                          review->is_smallest ? "no fewer conflict" : "a smaller set may exist");
    ui_report_field(report, "conflict_is_smallest", NULL, ui_boolean(review->is_smallest));
    ui_table *table = ui_report_table(report, "conflict", NULL);
    ui_table_rule_columns(table);
    ui_table_column(table, "matches", "In bank");
    for (size_t i = 0; i < review->conflict_size; i++) {
        const tailor_conflict_member *member = &review->conflict[i];
        tailor_rule_summary summary = tailor_design_rule(check->design, member->rule);
        bool is_rule = member->rule != TAILOR_NOT_A_RULE;
        if (!is_rule)
            summary.rule =
                (tailor_blueprint_rule){member->name, "design", "item", member->name, NAN, NAN};
        ui_table_add_rule(table, &summary.rule);
        ui_table_add(table, is_rule ? ui_count(summary.matches) : ui_missing());
    }
}

static void advise(ui_report *report, const tailor_bank_check *check)
{
    const tailor_blueprint_review *review = check->blueprint;
    for (size_t i = 0, given = 0; i < review->cost_count && given < MOST_ADVICE; i++) {
        const tailor_rule_cost *cost = &review->costs[i];
        if (cost->write == TAILOR_WRITE_NOTHING)
            continue;
        tailor_blueprint_rule rule = tailor_design_rule(check->design, cost->rule).rule;
        given++;
        ui_report_note(report, "Write discriminating %ss of difficulty near %.1f that %s row %s.",
                       rule.what, cost->difficulty,
                       cost->write == TAILOR_WRITE_MATCHING ? "match" : "do not match",
                       *cost->part ? cost->part : rule.id);
    }
}

static void add_costs(ui_report *report, const tailor_bank_check *check)
{
    static const char *const WRITE[] = {
        [TAILOR_WRITE_MATCHING] = "matching", [TAILOR_WRITE_OTHERS] = "others"};
    const tailor_blueprint_review *review = check->blueprint;
    ui_report_field(report, "blueprint_se", "Mean SE of the best test", ui_number(review->se, 3));
    ui_report_field(report, "blueprint_se_without_rules", "Mean SE with the length alone",
                    ui_number(review->se_without_rules, 3));
    if (review->cost_count == 0)
        return;
    ui_table *table =
        ui_report_table(report, "blueprint_costs", "What the rows cost in information");
    ui_table_rule_columns(table);
    ui_table_column(table, "matches", "In bank");
    ui_table_column(table, "gain_if_dropped", "Gain if dropped");
    ui_table_column(table, "loss_alone", "Loss if alone");
    ui_table_column(table, "write", NULL);
    ui_table_column(table, "difficulty", NULL);
    ui_table_limit(table, DEAREST_SHOWN);
    for (size_t i = 0; i < review->cost_count; i++) {
        const tailor_rule_cost *cost = &review->costs[i];
        tailor_rule_summary summary = tailor_design_rule(check->design, cost->rule);
        ui_table_add_rule(table, &summary.rule);
        ui_table_add(table, ui_count(summary.matches));
        ui_table_add(table, ui_percent(cost->gain_if_dropped, 1));
        ui_table_add(table, ui_percent(cost->loss_alone, 1));
        ui_table_add(table, ui_text(WRITE[cost->write]));
        ui_table_add(table, ui_number(cost->difficulty, 1));
    }
    advise(report, check);
}

static void warn_of_shortages(ui_report *report, const tailor_bank_check *check)
{
    const tailor_blueprint_review *review = check->blueprint;
    for (size_t i = 0; i < review->shortage_count; i++) {
        const tailor_rule_shortage *shortage = &review->shortages[i];
        if (isnan(shortage->items_wanted))
            ui_report_warning(report, "Everyone sees what row %s includes, whatever the cap.",
                              shortage->name);
        else
            ui_report_warning(report,
                              "Row %s needs %g of its %zu %ss in every test, so the cap will give "
                              "way. It would hold with %.0f.",
                              shortage->name, shortage->needed, shortage->items,
                              tailor_design_rule(check->design, shortage->rule).rule.what,
                              shortage->items_wanted);
    }
}

void ui_report_blueprint_review(ui_report *report, const tailor_bank_check *check)
{
    static const char *const ANSWERS[] = {[TAILOR_BLUEPRINT_FEASIBLE] = "yes",
                                          [TAILOR_BLUEPRINT_INFEASIBLE] = "no",
                                          [TAILOR_BLUEPRINT_UNDECIDED] = "not known"};
    tailor_blueprint_verdict verdict = check->blueprint->verdict;
    ui_report_section(report, "Blueprint");
    ui_report_field(report, NULL, "Can be met", ui_text(ANSWERS[verdict]));
    ui_report_field(report, "blueprint_feasible", NULL,
                    verdict == TAILOR_BLUEPRINT_UNDECIDED
                        ? ui_missing()
                        : ui_boolean(verdict == TAILOR_BLUEPRINT_FEASIBLE));
    if (verdict == TAILOR_BLUEPRINT_FEASIBLE)
        add_costs(report, check);
    else if (verdict == TAILOR_BLUEPRINT_INFEASIBLE)
        add_conflict(report, check);
    else
        ui_report_warning(report, "A long search found neither a test nor a proof that there is "
                                  "none. Widen the narrowest sums and averages.");
    warn_of_shortages(report, check);
    ui_warn_of_design(report, check->design);
}
