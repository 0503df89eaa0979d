/* tailor bank check. */
#include "ui/cli/setup.h"
#include "ui/commands/simulate/summary.h"

#include <glib.h>
#include <string.h>

static void add_reach(ui_report *report, const char *key, const char *label, const sim_reach *reach)
{
    g_autofree char *range = ui_reach_text(reach);
    g_autofree char *text = g_strdup_printf("%s; %.1f%% of people fall outside", range,
                                            100 * MAX(reach->share_outside, 0));
    ui_report_field(report, NULL, label, ui_text(text));
    bool any = reach->range_count > 0;
    const struct {
        const char *suffix;
        double value;
    } fields[] = {{"from", any ? reach->ranges[0].from : NAN},
                  {"to", any ? reach->ranges[reach->range_count - 1].to : NAN},
                  {"ranges", (double)reach->range_count},
                  {"share_outside", MAX(reach->share_outside, 0)}};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        g_autofree char *name = g_strconcat(key, "_", fields[i].suffix, NULL);
        ui_report_field(report, name, NULL, ui_number(fields[i].value, 4));
    }
}

static void add_curve(ui_report *report, const sim_precision *precision)
{
    ui_table *table = ui_report_table(report, "curve", NULL);
    ui_table_column(table, "theta", "Ability");
    ui_table_column(table, "information", "Information");
    ui_table_column(table, "bank_se", "SE, whole bank");
    ui_table_column(table, "test_se", "SE, longest test");
    ui_table_column(table, "items_needed", "Fewest items");
    for (size_t point = 0; point < SIM_CURVE_POINTS; point += 20) {
        ui_table_add(table, ui_number(precision->abilities[point], 2));
        ui_table_add(table, ui_number(precision->whole_bank.information[point], 2));
        ui_table_add(table, ui_number(precision->whole_bank.se[point], 3));
        ui_table_add(table, ui_number(precision->longest_test.se[point], 3));
        ui_table_add(table, ui_number(precision->items_needed[point], 0));
    }
}

static void add_precision(ui_report *report, const tailor_design *design, double cap)
{
    int traits = tailor_bank_dimensions(tailor_design_bank(design));
    g_autofree sim_precision *precision = g_new(sim_precision, 1);
    for (int trait = 0; trait < traits; trait++) {
        sim_check_precision(design, trait, cap, precision);
        double target = precision->target[SIM_CURVE_POINTS / 2];
        g_autofree char *whose =
            traits > 1 ? g_strdup_printf(" on trait %d", trait + 1) : g_strdup("");
        bool varies = tailor_settings_is_set(tailor_design_settings(design), "se-bands");
        g_autofree char *title =
            target > 0 && !varies
                ? g_strdup_printf("Where SE %g can be reached%s", target, whose)
                : g_strconcat(varies ? "Where the target SEs can be reached" : "Precision", whose,
                              NULL);
        bool aimed = target > 0 || varies;
        if (traits > 1)
            ui_report_element(report, "traits", title);
        else
            ui_report_section(report, title);
        if (aimed)
            add_reach(report, "bank", "With the whole bank", &precision->whole_bank);
        if (aimed && traits == 1 &&
            precision->with_prior.se[0] < precision->whole_bank.se[0] * (1 - 1e-6))
            add_reach(report, "with_prior", "The same under map or eap", &precision->with_prior);
        if (aimed && traits == 1)
            add_reach(report, "test", "With the longest test, at best", &precision->longest_test);
        if (traits == 1)
            add_curve(report, precision);
        ui_report_precision_charts(report, design, trait, precision);
    }
}

static const char *verdict_on(const tailor_design *design, sim_supply supply)
{
    if (supply.supported >= (double)tailor_design_longest(design) - 1e-9)
        return "enough";
    return supply.supported < (double)tailor_design_shortest(design) - 1e-9
               ? "runs dry"
               : "runs dry in long tests";
}

static void add_verdict(ui_report *report, const tailor_design *design, double supported)
{
    bool always = supported >= (double)tailor_design_longest(design);
    g_autofree char *sometimes = g_strdup_printf("if tests average at most %.1f items", supported);
    const char *otherwise = supported < (double)tailor_design_shortest(design) ? "no" : sometimes;
    ui_report_field(report, NULL, "Shares, counts and cap can be met",
                    ui_text(always ? "yes" : otherwise));
    ui_report_field(report, "feasible", NULL, ui_boolean(always));
    ui_report_field(report, "longest_mean_length", NULL, ui_number(supported, 1));
    ui_report_note(report, "Enemies and passages can lower the supply, and any content rule the "
                           "precision. Only a simulation shows by how much.");
}

static void add_supply(ui_report *report, const tailor_design *design, double cap)
{
    size_t longest = tailor_design_longest(design), areas = tailor_design_area_count(design);
    g_autofree char *title = g_strdup_printf("Supply for tests of %zu items%s", longest,
                                             cap < 1 ? " under the cap" : "");
    ui_report_section(report, title);
    ui_table *table = ui_report_table(report, "supply", NULL);
    ui_table_column(table, "area", "Area");
    ui_table_column(table, "items", "Items");
    ui_table_column(table, "needed", "Needed");
    ui_table_column(table, "supply", "Supply");
    ui_table_column(table, "longest_mean_length", "Enough for length");
    ui_table_column(table, "verdict", "Verdict");
    double supported = (double)longest;
    size_t usable = 0;
    for (size_t row = 0; row <= areas; row++) {
        bool whole = row == areas;
        tailor_area_rule rule = whole ? (tailor_area_rule){.name = "(whole bank)", .items = usable}
                                      : tailor_design_area(design, row);
        sim_supply supply = sim_check_supply(design, whole ? SIZE_MAX : row, cap);
        usable += rule.items;
        if (!whole && supply.needed == 0)
            continue;
        ui_table_add(table, ui_text(rule.name));
        ui_table_add(table, ui_count(rule.items));
        ui_table_add(table, ui_number(supply.needed, 1));
        ui_table_add(table, ui_number(supply.supply, 1));
        ui_table_add(table, ui_number(supply.supported, 1));
        ui_table_add(table, ui_text(verdict_on(design, supply)));
        if (supply.supply >= supply.needed - 1e-9)
            continue;
        supported = MIN(supported, supply.supported);
        ui_report_warning(report,
                          "%s: its %zu items supply %.1f of the %.1f needed in a test of %zu. It "
                          "would need %.0f items%s.",
                          whole ? "The bank" : rule.name, rule.items, supply.supply, supply.needed,
                          longest, ceil(supply.needed / cap - 1e-9),
                          cap < 1 ? ", a higher cap or shorter tests" : "");
    }
    if (cap < 1 && tailor_settings_is_set(tailor_design_settings(design), "start-items")) {
        ui_report_warning(report, "Everyone sees the start-items, so no cap can hold.");
        supported = 0;
    }
    add_verdict(report, design, supported);
}

static void add_suggestion(ui_report *report, const tailor_design *design, double cap)
{
    sim_suggestion suggestion = sim_suggest_items(design, cap);
    ui_report_section(report, "Where new items would help most");
    ui_report_field(report, "new_difficulties", "Difficulties",
                    ui_numbers(suggestion.difficulties, SIM_SUGGESTIONS, 1));
    ui_report_field(report, "new_slope", "Assumed slope", ui_number(suggestion.slope, 2));
    ui_report_field(report, "mean_se", "Mean SE of the longest test",
                    ui_number(suggestion.mean_se_before, 3));
    ui_report_field(report, "mean_se_with_new", "With these items",
                    ui_number(suggestion.mean_se_after, 3));
    if (tailor_design_target_se(design, 0) > 0)
        ui_report_field(report, "share_outside_with_new", "People then outside",
                        ui_percent(MAX(suggestion.outside_after, 0), 1));
}

/* A cap that the design would refuse is just what this command must explain, so the design is built
 * without it. */
static tailor_status set_cap_aside(tailor_settings *settings, double *cap, tailor_error *err)
{
    bool capped = tailor_exposure_reads(settings, "max-exposure");
    *cap = capped ? tailor_settings_number(settings, "max-exposure") : 1;
    return capped ? tailor_settings_set(settings, "max-exposure", "1", err) : TAILOR_OK;
}

static tailor_status check(const ui_arguments *arguments, tailor_error *err)
{
    ui_setup setup;
    double cap = 1;
    g_autofree char *flags = NULL;
    tailor_status status = ui_setup_load(arguments, ui_operand(arguments, 0), &setup, err);
    if (status == TAILOR_OK) {
        flags = ui_design_flags(setup.designs[0].settings);
        status = set_cap_aside(setup.designs[0].settings, &cap, err);
    }
    if (status == TAILOR_OK)
        status = ui_setup_build(&setup, err);
    if (status == TAILOR_OK) {
        const tailor_design *design = setup.designs[0].design;
        ui_report *report = ui_report_new("Bank check");
        ui_setup_describe(&setup, report);
        ui_report_field(report, "design", "Design", ui_text(flags));
        add_precision(report, design, cap);
        add_supply(report, design, cap);
        if (tailor_bank_dimensions(setup.designs[0].bank) == 1)
            add_suggestion(report, design, cap);
        ui_report_print(report, arguments);
    }
    ui_setup_close(&setup);
    return status;
}

const ui_command command_bank_check = {
    .name = "bank check",
    .topic = UI_TOPIC_BANKS,
    .operands = "BANK",
    .summary = "see what a bank can measure, before simulating",
    .description =
        "Works out from the items' information over which abilities the target SE can be "
        "reached and what share of people fall outside, whether the content and exposure "
        "rules can both be met, and where new items would help most. People are taken to "
        "follow the design's prior.",
    .examples =
        (const ui_example[]){
            {"tailor bank check bank.csv --se 0.3", "where that SE is in reach"},
            {"tailor bank check bank.csv --max-items 30 --balance algebra=0.3 --max-exposure 0.3",
             "whether an area runs dry under a cap"},
            {0},
        },
    .shared = UI_FORMAT | UI_READS_BANK | (UI_DESIGN_ALL & ~UI_DESIGN_DELIVERY),
    .run = check,
};
