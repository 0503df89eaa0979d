/* `study sampling` and `study invariance`. */
#include "sims/studies/textbook.h"
#include "ui/cli/choice.h"
#include "ui/cli/progress.h"
#include "ui/cli/setup.h"
#include "ui/commands/calibrate/table.h"

#include <glib.h>

static tailor_experiment experiment_of(const ui_arguments *arguments, const char *count,
                                       const tailor_settings *scoring)
{
    return (tailor_experiment){ui_get_number(arguments, "theta"),
                               (uint32_t)ui_get_integer(arguments, count),
                               (uint64_t)ui_get_integer(arguments, "seed"), scoring, ui_progress()};
}

/* Scoring as the book does it, unless the options say otherwise. */
static tailor_status book_scoring(const ui_arguments *arguments, tailor_settings **out,
                                  tailor_error *err)
{
    *out = tailor_settings_new();
    if (!*out)
        return tailor_out_of_memory(err);
    tailor_status status = ui_settings_apply(arguments, 0, *out, err);
    if (status == TAILOR_OK && !tailor_settings_is_set(*out, "extreme") &&
        g_str_equal(tailor_settings_text(*out, "estimator"), "ml"))
        status = tailor_settings_set(*out, "extreme", "log2n", err);
    return status;
}

static ui_report *begin_report(const char *title, const tailor_experiment *experiment,
                               size_t length)
{
    ui_report *report = ui_report_new(title);
    ui_report_field(report, "theta", "True ability", ui_number(experiment->theta, 3));
    ui_report_field(report, "length", "Items per test", ui_count(length));
    ui_report_field(report, "estimator", "Estimator",
                    ui_text(tailor_settings_text(experiment->scoring, "estimator")));
    ui_report_field(report, "scale", "Scale D",
                    ui_number(tailor_settings_number(experiment->scoring, "scale"), 3));
    return report;
}

static const ui_column_name SUMMARY[] = {
    {"sittings", "Sittings"},
    {"mean", "Mean estimate"},
    {"sd", "SD"},
    {"theoretical_se", "Theoretical SE"},
    {"rmse", "RMSE"},
    {"coverage", "95% coverage"},
    {"extreme", "Extreme"},
};

static void summarise(const tailor_sittings *of, ui_value values[G_N_ELEMENTS(SUMMARY)])
{
    const ui_value all[] = {
        ui_count(of->count),
        ui_with_error(ui_number(of->mean, 3), of->mean_error),
        ui_number(of->sd, 4),
        ui_number(of->theoretical_se, 4),
        ui_number(of->rmse, 4),
        ui_percent(of->coverage, 1),
        ui_percent((double)of->extreme / (double)of->count, 1),
    };
    memcpy(values, all, sizeof all);
}

static void report_sampling(const tailor_experiment *experiment, const tailor_sittings *sittings,
                            ui_report *report)
{
    ui_value values[G_N_ELEMENTS(SUMMARY)];
    summarise(sittings, values);
    for (size_t i = 0; i < G_N_ELEMENTS(SUMMARY); i++)
        ui_report_field(report, SUMMARY[i].key, SUMMARY[i].label, values[i]);
    ui_chart *chart = ui_report_chart(report, "The estimates", "Estimate", "Share of sittings");
    ui_series series = {UI_HISTOGRAM, "Observed", TAILOR_SITTING_BINS, sittings->centres,
                        .y = sittings->shares};
    ui_chart_add(chart, &series);
    series.mark = UI_LINE;
    series.name = "Normal theory";
    series.y = sittings->normal;
    ui_chart_add(chart, &series);
    ui_chart_percent(chart, UI_Y);
    ui_chart_reference(chart, UI_X, experiment->theta, "truth");
}

static tailor_status retake(const ui_arguments *arguments, const tailor_bank *test,
                            const tailor_settings *scoring, tailor_error *err)
{
    tailor_experiment experiment = experiment_of(arguments, "sittings", scoring);
    tailor_sittings sittings;
    tailor_status status = tailor_study_sampling(&experiment, test, &sittings, err);
    if (status == TAILOR_OK) {
        ui_report *report =
            begin_report("Sampling variability", &experiment, tailor_bank_size(test));
        report_sampling(&experiment, &sittings, report);
        ui_report_print(report, arguments);
    }
    tailor_sittings_release(&sittings);
    return status;
}

static tailor_status retake_book_test(const ui_arguments *arguments, tailor_error *err)
{
    tailor_settings *scoring = NULL;
    tailor_bank *test = NULL;
    tailor_status status = book_scoring(arguments, &scoring, err);
    if (status == TAILOR_OK)
        status = tailor_textbook_test(tailor_settings_number(scoring, "scale"), &test, err);
    if (status == TAILOR_OK)
        status = retake(arguments, test, scoring, err);
    tailor_bank_free(test);
    tailor_settings_free(scoring);
    return status;
}

static tailor_status run_sampling(const ui_arguments *arguments, tailor_error *err)
{
    if (ui_operand_count(arguments) == 0)
        return retake_book_test(arguments, err);
    ui_setup setup;
    tailor_status status = ui_setup_open(arguments, ui_operand(arguments, 0), &setup, err);
    if (status == TAILOR_OK)
        status = retake(arguments, setup.designs[0].bank, setup.designs[0].settings, err);
    ui_setup_close(&setup);
    return status;
}

static const struct {
    const char *name;
    double shift; /* in units of --shift */
} LEVELS[] = {{"easy", -1}, {"medium", 0}, {"hard", 1}};

static void report_invariance(const tailor_experiment *experiment, const tailor_sittings *levels,
                              ui_report *report)
{
    ui_table *table = ui_report_table(report, "tests", NULL);
    ui_table_set_main(table);
    ui_table_column(table, "level", "Tests");
    for (size_t i = 0; i < G_N_ELEMENTS(SUMMARY); i++)
        ui_table_column(table, SUMMARY[i].key, SUMMARY[i].label);
    ui_chart *chart = ui_report_chart(report, "The estimate on each test",
                                      "Mean difficulty of the test", "Estimate");
    for (size_t i = 0; i < G_N_ELEMENTS(LEVELS); i++) {
        ui_value values[G_N_ELEMENTS(SUMMARY)];
        summarise(&levels[i], values);
        ui_table_add(table, ui_text(LEVELS[i].name));
        ui_table_add_row(table, values, G_N_ELEMENTS(values));
        ui_chart_add(chart, &(ui_series){UI_POINTS, LEVELS[i].name, levels[i].count,
                                         levels[i].difficulties, .y = levels[i].estimates});
    }
    ui_chart_reference(chart, UI_Y, experiment->theta, "truth");
}

static tailor_status run_invariance(const ui_arguments *arguments, tailor_error *err)
{
    tailor_settings *scoring = NULL;
    tailor_status status = book_scoring(arguments, &scoring, err);
    tailor_experiment experiment = experiment_of(arguments, "tests", scoring);
    tailor_recipe recipe = tailor_textbook_recipe(
        UI_GET_MEMBER(arguments, "model", [TAILOR_RECIPE_1PL] = "1pl", [TAILOR_RECIPE_2PL] = "2pl",
                      [TAILOR_RECIPE_3PL] = "3pl"));
    uint32_t length = (uint32_t)ui_get_integer(arguments, "length");
    tailor_sittings levels[G_N_ELEMENTS(LEVELS)] = {0};
    /* Each level has tests and random numbers of its own. */
    for (size_t i = 0; status == TAILOR_OK && i < G_N_ELEMENTS(LEVELS); i++) {
        tailor_experiment own = experiment;
        own.seed = experiment.seed * G_N_ELEMENTS(LEVELS) + i;
        status = tailor_study_invariance(&own, recipe, length,
                                         LEVELS[i].shift * ui_get_number(arguments, "shift"),
                                         &levels[i], err);
    }
    if (status == TAILOR_OK) {
        ui_report *report = begin_report("Item invariance", &experiment, length);
        ui_report_field(report, "model", "Model", ui_text(ui_get_text(arguments, "model")));
        report_invariance(&experiment, levels, report);
        ui_report_print(report, arguments);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(LEVELS); i++)
        tailor_sittings_release(&levels[i]);
    tailor_settings_free(scoring);
    return status;
}

/* clang-format off */
#define EXAMINEE_OPTIONS \
    {"theta", UI_NUMBER, "X", "the examinee's true ability", .fallback = "0.5", .lowest = -10, \
     .highest = 10}, \
    {"seed", UI_INTEGER, "S", "the seed", .fallback = "1", .highest = 0x1p53}
/* clang-format on */

static const ui_option SAMPLING_OPTIONS[] = {
    {"sittings", UI_INTEGER, "N", "how often the test is taken", .fallback = "10000", .lowest = 2,
     .highest = 1e7},
    EXAMINEE_OPTIONS,
    {0},
};

static const ui_example SAMPLING_EXAMPLES[] = {
    {"tailor study sampling", "run the textbook's experiment"},
    {"tailor study sampling form.csv --theta -1 --estimator wle", "try your own fixed test"},
    {0},
};

const ui_command command_study_sampling = {
    .name = "study sampling",
    .topic = UI_TOPIC_ANALYSIS,
    .operands = "[BANK]",
    .summary = "see how one examinee's estimate varies on retesting",
    .description = "One examinee takes the same test many times, and the spread of the estimates "
                   "is set beside the theoretical SE.\n"
                   "The test is the whole of BANK. Without one it is Baker and Kim's five items, "
                   "scored as they do with --extreme log2n.",
    .examples = SAMPLING_EXAMPLES,
    .options = SAMPLING_OPTIONS,
    .shared = UI_FORMAT | UI_READS_BANK | UI_DESIGN_SCORING,
    .run = run_sampling,
};

static const ui_option INVARIANCE_OPTIONS[] = {
    {"model", UI_CHOICE, "1pl|2pl|3pl", "the items' model", .fallback = "2pl"},
    {"length", UI_INTEGER, "N", "items per test", .fallback = "30", .lowest = 1, .highest = 10000},
    {"tests", UI_INTEGER, "N", "tests at each level of difficulty", .fallback = "500", .lowest = 2,
     .highest = 1e6},
    {"shift", UI_NUMBER, "X", "how much easier and harder the outer levels are", .fallback = "1",
     .highest = 10},
    EXAMINEE_OPTIONS,
    {0},
};

static const ui_example INVARIANCE_EXAMPLES[] = {
    {"tailor study invariance", "run the textbook's experiment"},
    {"tailor study invariance --model 3pl --shift 2", "add guessing, on far harder tests"},
    {0},
};

const ui_command command_study_invariance = {
    .name = "study invariance",
    .topic = UI_TOPIC_ANALYSIS,
    .summary = "see that easy and hard tests give the same ability",
    .description = "One examinee takes many different tests, easy, medium and hard, drawn as Baker "
                   "and Kim draw them and scored as they do with --extreme log2n. The estimates "
                   "centre on the same ability at every level; only their spread differs.",
    .examples = INVARIANCE_EXAMPLES,
    .options = INVARIANCE_OPTIONS,
    .shared = UI_FORMAT | UI_DESIGN_SCORING,
    .run = run_invariance,
};
