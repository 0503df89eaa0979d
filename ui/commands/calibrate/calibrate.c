#include "ui/cli/output.h"
#include "ui/commands/calibrate/methods.h"
#include "ui/commands/calibrate/results.h"
#include "ui/report/text.h"

typedef struct {
    ui_calibration_job job;
    ui_analysis analyses[TAILOR_MAX_DIMENSIONS];     /* by rising dimensions */
    tailor_calibration *fits[TAILOR_MAX_DIMENSIONS]; /* theirs */
    size_t count;
    ui_calibration_result best;
    const ui_analysis *best_analysis;
} calibration_run;

/* A bad path should fail before the work, but whether there will be a bank is known only after. */
static tailor_status check_outputs(const ui_arguments *arguments, tailor_error *err)
{
    static const char *const OPTIONS[] = {"out", "report"};
    tailor_status status = TAILOR_OK;
    for (size_t i = 0; i < G_N_ELEMENTS(OPTIONS) && status == TAILOR_OK; i++) {
        const char *path = ui_get_text(arguments, OPTIONS[i]);
        FILE *stream;
        /* Opening a pipe twice would end it. */
        if (path && g_file_test(path, G_FILE_TEST_EXISTS) ==
                        g_file_test(path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR))
            status = ui_output_open(arguments, path, &stream, err);
    }
    ui_outputs_discard();
    return status;
}

static tailor_status check_options(const ui_calibration_job *job, tailor_error *err)
{
    static const char *const EM_ONLY[] = {"pattern", "points", "no-se"};
    for (size_t i = 0; i < G_N_ELEMENTS(EM_ONLY); i++)
        if (ui_given(job->arguments, EM_ONLY[i]) && !ui_calibration_method_is(job->arguments, "em"))
            return tailor_fail(err, TAILOR_ERR_DESIGN, "--%s needs --method em", EM_ONLY[i]);
    const char *surface = ui_get_text(job->arguments, "surface");
    for (size_t i = 0; surface && job->most_dimensions > 1 && i < job->people.responses.items; i++)
        if (g_str_equal(surface, job->people.item_ids[i]))
            return TAILOR_OK;
    if (surface)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "--surface is '%s', but must name an item of a fit with several factors",
                           surface);
    return TAILOR_OK;
}

static bool is_better(const tailor_calibration *fit, const tailor_calibration *best)
{
    if (!best || fit->converged != best->converged)
        return !best || fit->converged;
    return tailor_calibration_bic(fit) < tailor_calibration_bic(best);
}

static bool wants_pictures(const ui_arguments *arguments)
{
    return ui_given(arguments, "report") || ui_get_format(arguments) == UI_FORMAT_HTML;
}

static tailor_status fit_all(calibration_run *self, tailor_error *err)
{
    ui_calibration_job *job = &self->job;
    self->best.job = job;
    for (int dimensions = job->fewest_dimensions; dimensions <= job->most_dimensions;
         dimensions++) {
        job->spec.dimensions = dimensions;
        ui_analysis *analysis = &self->analyses[self->count];
        *analysis = (ui_analysis){
            .arguments = job->arguments,
            .method = (ui_method)ui_get_choice(job->arguments, "method"),
            .path = job->path,
            .people = &job->people,
            .spec = &job->spec,
            .scale = job->scale,
            .drift_bank = job->drift_bank,
            .wants_fit = wants_pictures(job->arguments),
        };
        tailor_status status = ui_analysis_run(analysis, err);
        self->fits[self->count++] = analysis->calibration;
        if (status != TAILOR_OK)
            return status;
        tailor_calibration_review(analysis->calibration, &job->spec,
                                  job->spec.priors.slope.kind == TAILOR_PRIOR_LOGNORMAL ||
                                      analysis->method == UI_METHOD_GIBBS);
        if (is_better(analysis->calibration, self->best.fit)) {
            self->best.fit = analysis->calibration;
            self->best_analysis = analysis;
        }
    }
    return TAILOR_OK;
}

static void describe(const calibration_run *self, ui_report *report)
{
    ui_calibration_summary(&self->best, report);
    if (self->count > 1)
        ui_calibration_comparison(&self->best, self->fits, self->count, report);
    ui_calibration_populations(&self->best, report);
    ui_calibration_items(&self->best, report);
    ui_calibration_factors(&self->best, report);
    ui_analysis_report(self->best_analysis, report);
    if (wants_pictures(self->job.arguments))
        ui_calibration_pictures(&self->best, self->best_analysis->fits, report);
}

static tailor_status write_files(const calibration_run *self, const ui_report *report,
                                 tailor_error *err)
{
    const ui_arguments *arguments = self->job.arguments;
    bool force = ui_given(arguments, "force");
    tailor_status status = TAILOR_OK;
    FILE *stream;
    if (ui_given(arguments, "out") && (self->best.fit->converged || force)) {
        status = ui_output_open(arguments, ui_get_text(arguments, "out"), &stream, err);
        if (status == TAILOR_OK)
            status = ui_calibration_write_bank(&self->best, force, stream, err);
    }
    if (status == TAILOR_OK && ui_given(arguments, "report")) {
        status = ui_output_open(arguments, ui_get_text(arguments, "report"), &stream, err);
        if (status == TAILOR_OK)
            ui_report_write(report, UI_FORMAT_HTML, stream);
    }
    return status != TAILOR_OK ? status : ui_outputs_commit(err);
}

static tailor_status publish(const calibration_run *self, tailor_error *err)
{
    const ui_arguments *arguments = self->job.arguments;
    ui_report *report = ui_report_new("Calibration");
    describe(self, report);
    tailor_status status = write_files(self, report, err);
    /* A bank on standard output has it to itself. */
    if (status == TAILOR_OK && g_strcmp0(ui_get_text(arguments, "out"), "-") != 0)
        ui_report_print(report, arguments);
    else
        ui_report_free(report);
    if (status == TAILOR_OK && !self->best.fit->converged && !ui_given(arguments, "force"))
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "the fit has not converged%s; try more iterations, priors or a simpler "
                           "model, or accept it with --force",
                           ui_given(arguments, "out") ? ", so no bank was written" : "");
    return status;
}

static tailor_status run(const ui_arguments *arguments, tailor_error *err)
{
    tailor_status status =
        ui_analysis_check(arguments, (ui_method)ui_get_choice(arguments, "method"), err);
    if (status == TAILOR_OK)
        status = check_outputs(arguments, err);
    if (status != TAILOR_OK)
        return status;
    calibration_run self = {0};
    status = ui_calibration_job_open(arguments, &self.job, err);
    if (status == TAILOR_OK)
        status = check_options(&self.job, err);
    if (status == TAILOR_OK)
        status = fit_all(&self, err);
    if (status == TAILOR_OK)
        status = publish(&self, err);
    for (size_t i = 0; i < self.count; i++)
        ui_analysis_release(&self.analyses[i]);
    ui_calibration_job_close(&self.job);
    return status;
}

static const ui_option OPTIONS[] = {
    {"model", UI_CHOICE, "rasch|1pl|2pl|3pl|4pl|grm|gpcm",
     "the item model; grm and gpcm are for ratings and partial credit", .required = true},
    {"method", UI_CHOICE, UI_METHODS,
     "marginal ML, joint ML, ML from known abilities, or Bayesian sampling", .fallback = "em"},
    {"link", UI_CHOICE, "logit|probit", "the shape of the item curves", .fallback = "logit"},
    {"out", UI_OUTPUT, "BANK", .help = "write the items as a bank"},
    {"report", UI_OUTPUT, "FILE", .help = "write an HTML report with each item's curves"},
    {"force", UI_SWITCH, .help = "accept a fit that has not converged, and doubtful items"},
    {"anchors", UI_INPUT, "BANK|none",
     .help = "keep this bank's items fixed, so that the others land on its scale"},
    {"free", UI_TEXT, "ID,...", .help = "estimate these anchors again"},
    {"equivalent-groups", UI_SWITCH,
     .help = "fit one population: chance or earlier answers chose people's forms"},
    {"categories", UI_INTEGER, "N", "the categories of every item, if some go unused", .lowest = 2,
     .highest = TAILOR_MAX_CATEGORIES},
    {"prior", UI_CHOICE, "weak|none", "priors on the asymptotes", .fallback = "weak"},
    {"prior-a", UI_TEXT, "PRIOR", .help = "on slopes: normal:MEAN,SD or lognormal:MEAN,SD"},
    {"prior-b", UI_TEXT, "PRIOR", .help = "on difficulties: normal:MEAN,SD"},
    {"prior-c", UI_TEXT, "PRIOR", .help = "on lower asymptotes: beta:ALPHA,BETA"},
    {"prior-d", UI_TEXT, "PRIOR", .help = "on upper asymptotes: beta:ALPHA,BETA"},
    {"dimensions", UI_TEXT, "N",
     .help = "the number of factors, or a range such as 1-4 to compare"},
    {"rotation", UI_CHOICE, "oblimin|varimax|none", "of an exploratory fit", .fallback = "oblimin"},
    {"pattern", UI_INPUT, "FILE", .help = "a confirmatory fit: a table of each item's factors"},
    {"uncorrelated", UI_SWITCH,
     .help = "keep the pattern's factors independent, as in a bifactor model"},
    {"surface", UI_TEXT, "ID", .help = "the item whose response surfaces the report draws"},
    {"points", UI_INTEGER, "N", "at least this many quadrature points per person", .lowest = 1,
     .highest = 1000},
    {"no-se", UI_SWITCH, .help = "skip the standard errors, unless --out needs them"},
    {"max-iterations", UI_INTEGER, "N", "give up after this many", .lowest = 1, .highest = 1e6},
    {"seed", UI_INTEGER, "S", "for sampling, and for the points beyond three factors", "1",
     .highest = 0x1p53},
    UI_METHOD_OPTIONS,
    {0},
};

static const ui_example EXAMPLES[] = {
    {"tailor calibrate pilot.csv --model 2pl --out bank.csv", "make a bank from pilot answers"},
    {"tailor calibrate exam.db --model 3pl --out new.csv --report new.html",
     "put an exam's pilot questions on its scale"},
    {"tailor calibrate forms.csv --model 2pl --group form", "equate forms of unequal groups"},
    {"tailor calibrate pilot.csv --model 3pl --method gibbs", "get posterior means and intervals"},
    {"tailor calibrate pilot.csv --model 2pl --fit --group sex --dif F", "look for faulty items"},
    {"tailor calibrate ratings.csv --model grm --dimensions 1-4", "count the factors"},
    {"tailor calibrate ratings.csv --model grm --pattern scales.csv", "a confirmatory fit"},
    {0},
};

const ui_command command_calibrate = {
    .name = "calibrate",
    .topic = UI_TOPIC_ANALYSIS,
    .operands = "RESPONSES",
    .summary = "estimate item parameters, or factors, from answers",
    .description =
        "RESPONSES is a response file, in which answers may be missing, or an exam file. An exam's "
        "scored questions anchor its pilot questions unless --anchors says otherwise.\n"
        "An item that everyone answered alike is named and set aside. A fit that has not converged "
        "is reported, but writes no bank and ends with status 1.",
    .examples = EXAMPLES,
    .options = OPTIONS,
    .shared = UI_FORMAT | UI_THREADS | UI_READS_ANSWERS | UI_SCALE,
    .run = run,
};
