/* tailor simulate. */
#include "itembank/banks/design_file.h"
#include "sims/exposure/gates.h"
#include "ui/cli/output.h"
#include "ui/cli/progress.h"
#include "ui/commands/simulate/comparison.h"
#include "ui/commands/simulate/records.h"
#include "ui/commands/simulate/summary.h"
#include "ui/commands/simulate/trace.h"

enum { EXAMINEES, ITEMS, CONDITIONAL, PAGE, DESIGN, FILE_COUNT };

typedef struct {
    const ui_arguments *arguments;
    ui_setup setup;
    ui_examinees examinees;
    FILE *(*files)[FILE_COUNT]; /* per design; NULL without --out */
    FILE *comparison_page;
    ui_outcome *outcomes;
    sim_pairing *pairing;
    /* The run in progress. */
    size_t current;
    ui_records *records;
} simulation;

/* With several designs, each one's files start with its name. */
static tailor_status open_files(simulation *job, tailor_error *err)
{
    static const char *const NAMES[FILE_COUNT] = {"examinees.csv", "items.csv", "conditional.csv",
                                                  "report.html", "simulated.ini"};
    const char *folder = ui_get_text(job->arguments, "out");
    size_t designs = job->setup.design_count;
    job->files = g_malloc0_n(designs, sizeof *job->files);
    tailor_status status = TAILOR_OK;
    for (size_t i = 0; i < designs; i++)
        for (size_t file = 0; status == TAILOR_OK && file < FILE_COUNT; file++) {
            g_autofree char *own = g_strdelimit(
                g_strconcat(job->setup.designs[i].name, "-", NAMES[file], NULL), "/", '_');
            status = ui_output_open_in(job->arguments, folder, designs > 1 ? own : NAMES[file],
                                       &job->files[i][file], err);
        }
    if (status == TAILOR_OK && designs > 1)
        status = ui_output_open_in(job->arguments, folder, NAMES[PAGE], &job->comparison_page, err);
    return status;
}

static ui_report *start_report(const simulation *job, const char *title)
{
    ui_report *report = ui_report_new(title);
    ui_setup_describe(&job->setup, report);
    ui_report_field(report, "examinees", "Examinees", ui_count(job->examinees.population.count));
    ui_report_field(report, "population", "Drawn from", ui_text(job->examinees.description));
    if (job->examinees.population.room > 1)
        ui_report_field(report, "room", "Sitting at once",
                        ui_count(job->examinees.population.room));
    ui_report_field(report, "seed", "Seed", ui_count(job->examinees.population.seed));
    return report;
}

static ui_report *report_on(const simulation *job, size_t index, bool page)
{
    const tailor_design *design = job->setup.designs[index].design;
    ui_report *report = start_report(job, "Simulated adaptive test");
    g_autofree char *flags = ui_design_flags(tailor_design_settings(design));
    ui_report_field(report, "design", "Design", ui_text(flags));
    ui_report_run(report, design, job->outcomes[index].result, page);
    return report;
}

static void write_files(const simulation *job, size_t index)
{
    const ui_design *design = &job->setup.designs[index];
    FILE **files = job->files[index];
    ui_report *report = report_on(job, index, true);
    ui_report_write(report, UI_FORMAT_HTML, files[PAGE]);
    ui_table_write_csv(ui_report_items(report, design->design, job->outcomes[index].result),
                       files[ITEMS]);
    ui_table_write_csv(ui_report_bands(report, design->design, job->outcomes[index].result),
                       files[CONDITIONAL]);
    ui_report_free(report);
    g_autoptr(GString) text = g_string_new(NULL);
    tailor_design_file_write(design->settings, text);
    (void)fputs(text->str, files[DESIGN]);
}

static bool take_records(void *context, size_t first, const sim_record *records, size_t count)
{
    simulation *job = context;
    if (job->pairing)
        sim_pairing_take(job->pairing, job->current == 0, first, records, count);
    return !job->records || ui_records_add(job->records, first, records, count);
}

static tailor_status run_design(simulation *job, size_t index, tailor_error *err)
{
    const tailor_design *design = job->setup.designs[index].design;
    job->current = index;
    job->records =
        job->files ? ui_records_begin(job->files[index][EXAMINEES], design, &job->examinees) : NULL;
    sim_sink sink = {take_records, job, job->records != NULL};
    tailor_status status =
        sim_run(design, &job->examinees.population, job->records || job->pairing ? &sink : NULL,
                ui_progress(), &job->outcomes[index].result, err);
    ui_records_end(job->records);
    if (status == TAILOR_OK && index > 0)
        job->outcomes[index].difference = sim_pairing_difference(job->pairing);
    if (status == TAILOR_OK && job->files)
        write_files(job, index);
    return status;
}

static tailor_status run_designs(simulation *job, tailor_error *err)
{
    const ui_setup *setup = &job->setup;
    job->outcomes = g_new0(ui_outcome, setup->design_count);
    if (setup->design_count > 1)
        job->pairing = sim_pairing_new(job->examinees.population.count,
                                       (size_t)tailor_bank_dimensions(setup->designs[0].bank));
    tailor_status status = TAILOR_OK;
    for (size_t i = 0; status == TAILOR_OK && i < setup->design_count; i++)
        status = run_design(job, i, err);
    if (status != TAILOR_OK)
        return status;
    ui_report *report;
    if (setup->design_count > 1) {
        report = start_report(job, "Designs compared on the same examinees");
        ui_report_comparison(report, setup, job->outcomes);
    } else {
        report = report_on(job, 0, ui_get_format(job->arguments) == UI_FORMAT_HTML);
    }
    if (job->comparison_page)
        ui_report_write(report, UI_FORMAT_HTML, job->comparison_page);
    /* A full disk cuts a run short, and its figures must not then be shown. */
    status = ui_outputs_commit(err);
    if (status == TAILOR_OK)
        ui_report_print(report, job->arguments);
    else
        ui_report_free(report);
    return status;
}

static tailor_status derive_gates(ui_setup *setup, tailor_error *err)
{
    bool derived = false;
    for (ui_design *each = setup->designs; each < setup->designs + setup->design_count; each++) {
        if (!tailor_design_needs_gates(each->design))
            continue;
        tailor_status status = sim_derive_gates(each->bank, each->settings, ui_progress(), err);
        if (status != TAILOR_OK && setup->design_count > 1)
            tailor_error_locate(err, "%s", each->name);
        if (status != TAILOR_OK)
            return status;
        derived = true;
    }
    return derived ? ui_setup_build(setup, err) : TAILOR_OK;
}

static tailor_status simulate(const ui_arguments *arguments, tailor_error *err)
{
    bool tracing = ui_given(arguments, "trace") || ui_given(arguments, "examinee");
    if (tracing && (ui_given(arguments, "out") || ui_get_nth(arguments, "design", 1)))
        return tailor_fail(
            err, TAILOR_ERR_DESIGN,
            "--trace shows one test, so it takes neither --out nor a second --design");
    simulation job = {.arguments = arguments};
    tailor_status status = ui_setup_open(arguments, ui_operand(arguments, 0), &job.setup, err);
    if (status == TAILOR_OK && ui_given(arguments, "out"))
        status = open_files(&job, err);
    if (status == TAILOR_OK)
        status = derive_gates(&job.setup, err);
    if (status == TAILOR_OK)
        status = ui_examinees_open(arguments, &job.setup, &job.examinees, err);
    job.examinees.population.room = (size_t)ui_get_integer(arguments, "room");
    if (status == TAILOR_OK)
        status = tracing ? ui_print_trace(arguments, &job.setup, &job.examinees, err)
                         : run_designs(&job, err);
    for (size_t i = 0; job.outcomes && i < job.setup.design_count; i++)
        sim_result_free(job.outcomes[i].result);
    g_free(job.outcomes);
    g_free((void *)job.files);
    sim_pairing_free(job.pairing);
    ui_examinees_close(&job.examinees);
    ui_setup_close(&job.setup);
    return status;
}

const ui_command command_simulate = {
    .name = "simulate",
    .topic = UI_TOPIC_DESIGN,
    .operands = "BANK",
    .summary = "run a design on simulated or recorded examinees",
    .description =
        "Gives the test to many examinees through the same loop that tailor take uses, and reports "
        "length, error, stop reasons, exposure and content, overall and by ability. A figure after "
        "a plus-or-minus sign is the Monte Carlo standard error.\n"
        "Several --design files run on the same examinees and are compared with paired errors. One "
        "seed gives one result, on any number of threads.",
    .examples =
        (const ui_example[]){
            {"tailor simulate bank.csv --estimator eap --se 0.3", "the basic run"},
            {"tailor simulate bank.csv --exposure sympson-hetter --max-exposure 0.2 --out capped",
             "cap exposure, and write capped/report.html and the tables"},
            {"tailor simulate bank.csv --max-exposure 0.2 --room 400",
             "400 people who start together"},
            {"tailor simulate bank.csv --design a.ini --design b.ini", "compare two designs"},
            {"tailor simulate bank.csv --responses pilot.csv", "replay real answers"},
            {"tailor simulate bank.csv --trace --distribution 1.5", "follow one able examinee"},
            {0},
        },
    .options =
        (const ui_option[]){
            UI_EXAMINEE_OPTIONS("10000"),
            {.name = "room",
             .kind = UI_INTEGER,
             .placeholder = "N",
             .fallback = "1",
             .lowest = 1,
             .highest = SIM_MAX_ROOM,
             .help = "how many sit at once, which matters under an exposure cap"},
            {.name = "out",
             .kind = UI_OUTPUT,
             .placeholder = "DIR",
             .help =
                 "write examinees.csv, items.csv, conditional.csv, report.html and simulated.ini"},
            {.name = "trace",
             .kind = UI_SWITCH,
             .help = "show one test step by step, with why each item won"},
            {.name = "examinee",
             .kind = UI_TEXT,
             .placeholder = "ID",
             .help = "whose test to trace; by default the first"},
            {0},
        },
    .shared = UI_FORMAT | UI_THREADS | UI_READS_BANK | UI_READS_ANSWERS |
              (UI_DESIGN_ALL & ~UI_DESIGN_DELIVERY) | UI_SEVERAL_DESIGNS,
    .run = simulate,
};
