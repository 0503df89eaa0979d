/* What security costs. A cap changes which stopping rule is best, so each method and cap is tuned
 * on its own, and all on the same people, which makes their differences precise. */
#include "sims/exposure/gates.h"
#include "sims/tuning/tune.h"

#include <glib.h>
#include <stdlib.h>

/* Enough drawn people to give a length to about 1%. */
enum { MOST_PEOPLE = 20000 };
/* A cap is held if the highest exposure is within this of it, beyond the error of sampling. */
static const double CAP_TOLERANCE = 0.01;

typedef struct {
    const tailor_bank *bank;
    tailor_settings *start; /* the design to tune, without exposure control */
    tailor_simulees people;
    tailor_security *security;
    const tailor_progress *progress; /* the caller's */
    size_t done, total;              /* rows */
} comparison;

/* One bar for the whole comparison, in place of each row's stages. */
static bool report_rows(void *context, const char *stage, double fraction)
{
    (void)stage, (void)fraction;
    const comparison *job = context;
    return tailor_progress_report(job->progress, "Comparing exposure methods",
                                  (double)job->done / (double)job->total);
}

static tailor_status design_for(const comparison *job, const tailor_security_cost *row,
                                const tailor_progress *progress, tailor_design **out,
                                tailor_error *err)
{
    tailor_settings *settings = tailor_settings_copy(job->start);
    tailor_status status = settings ? tailor_settings_set(settings, "exposure", row->method, err)
                                    : tailor_out_of_memory(err);
    if (status == TAILOR_OK)
        status = isnan(row->cap)
                     ? tailor_settings_set(settings, "exposure-bands", "", err)
                     : tailor_settings_set_number(settings, "max-exposure", row->cap, err);
    if (status == TAILOR_OK)
        status = sim_derive_gates_for_cap(job->bank, settings, progress, err);
    if (status == TAILOR_OK)
        status = tailor_design_new(job->bank, settings, out, err);
    tailor_settings_free(settings);
    return status;
}

static void take_figures(const tailor_finalist *best, tailor_security_cost *row)
{
    tailor_measure highest = best->result->exposure.highest;
    row->reached = isnan(row->cap) || highest.value <= row->cap + CAP_TOLERANCE + 2 * highest.error;
    row->rule = best->rule;
    row->figures = best->figures;
    row->exposure = best->result->exposure;
}

/* A method that refuses the design or the cap leaves its row unreached. */
static tailor_status tune_row(comparison *job, tailor_security_cost *row, tailor_error *err)
{
    tailor_progress progress = {report_rows, job};
    tailor_design *design = NULL;
    tailor_tuning *tuning = NULL;
    tailor_status status = design_for(job, row, &progress, &design, err);
    if (status == TAILOR_OK)
        status = sim_tune_search(design, &job->people, &job->security->goals, false, &progress,
                                 &tuning, err);
    if (status == TAILOR_OK)
        status = sim_tune_settle(tuning, design, &progress, err);
    if (status == TAILOR_OK && tuning->recommended.met)
        take_figures(&tuning->recommended, row);
    tailor_tuning_free(tuning);
    tailor_design_free(design);
    return status == TAILOR_ERR_DESIGN ? TAILOR_OK : status;
}

static double length_of(const tailor_security_cost *row)
{
    return row->reached ? row->figures.of[TAILOR_GOAL_MEAN_LENGTH].value : INFINITY;
}

static tailor_status tune_rows(comparison *job, const double *caps, tailor_error *err)
{
    tailor_security *security = job->security;
    size_t methods = security->method_count;
    double items = (double)tailor_bank_size(job->bank);
    security->uncapped = (tailor_security_cost){.method = "none", .cap = NAN};
    tailor_status status = tune_row(job, &security->uncapped, err);
    for (size_t i = 0; status == TAILOR_OK && i < security->cap_count * methods; i++) {
        job->done++;
        tailor_security_cost *row = &security->costs[i];
        *row = (tailor_security_cost){.method = security->words[i % methods],
                                      .cap = caps[i / methods]};
        /* A tighter cap only lengthens the tests, and the bank must have room for them. */
        if (length_of(i < methods ? &security->uncapped : row - methods) <= row->cap * items)
            status = tune_row(job, row, err);
    }
    return status;
}

static void mark_shortest(tailor_security_cost *rows, size_t count)
{
    tailor_security_cost *shortest = rows;
    for (tailor_security_cost *row = rows; row < rows + count; row++)
        shortest = length_of(row) < length_of(shortest) ? row : shortest;
    shortest->shortest = shortest->reached;
}

static void recommend(tailor_security *security)
{
    size_t methods = security->method_count, most = 0;
    double least = 0;
    for (size_t cap = 0; cap < security->cap_count; cap++)
        mark_shortest(&security->costs[cap * methods], methods);
    for (size_t method = 0; method < methods; method++) {
        size_t reached = 0;
        double total = 0;
        for (size_t cap = 0; cap < security->cap_count; cap++) {
            const tailor_security_cost *row = &security->costs[cap * methods + method];
            reached += row->reached;
            total += row->reached ? length_of(row) : 0;
        }
        if (reached > most || (reached == most && total < least)) {
            most = reached;
            least = total;
            security->recommended = security->words[method];
        }
    }
}

static tailor_goals goals_for_precision(const tailor_tuning *tuning)
{
    tailor_goals goals = tuning->goals;
    goals.limit[TAILOR_GOAL_MEAN_LENGTH] = goals.limit[TAILOR_GOAL_P95_LENGTH] = NAN;
    const tailor_goal_figures *kept = tuning->recommended.result
                                          ? &tuning->recommended.figures
                                          : &tuning->best[tuning->winner].figures;
    if (!tuning->shortening)
        goals.limit[tuning->precision] = kept->of[tuning->precision].value;
    return goals;
}

/* Gates are first derived under the tuned rule, which is nearer to the rows' than the design's. */
static tailor_status prepare_start(const tailor_design *design, const tailor_tuning *tuning,
                                   tailor_settings *start, tailor_error *err)
{
    tailor_tuned_rule rule = tuning->best[tuning->winner].rule;
    rule.max_items = tailor_design_longest(design);
    tailor_status status = tailor_tuned_rule_apply(&rule, start, err);
    if (status == TAILOR_OK)
        status = tailor_settings_set(start, "gates", "", err);
    return status != TAILOR_OK ? status : tailor_settings_set(start, "max-exposure", "", err);
}

/* Keeps the words of the methods that hold a cap. */
static tailor_status list_methods(tailor_security *security, tailor_settings *scratch,
                                  tailor_error *err)
{
    g_auto(GStrv) words = g_strsplit(tailor_option_find("exposure")->placeholder, "|", -1);
    security->words = g_new0(char *, g_strv_length(words) + 1);
    tailor_status status = TAILOR_OK;
    for (char **word = words; status == TAILOR_OK && *word; word++) {
        status = tailor_settings_set(scratch, "exposure", *word, err);
        if (tailor_exposure_reads(scratch, "max-exposure"))
            security->words[security->method_count++] = g_strdup(*word);
    }
    return status;
}

static int by_falling_value(const void *left, const void *right)
{
    double first = *(const double *)left, second = *(const double *)right;
    return (first < second) - (first > second);
}

/* Returns how many different caps there are; 0 unless all are valid. */
static size_t sort_caps(const double *caps, size_t count, double out[TAILOR_MOST_CAPS])
{
    if (!caps || count > TAILOR_MOST_CAPS)
        return 0;
    for (size_t i = 0; i < count; i++) {
        if (!(caps[i] > 0 && caps[i] <= 1))
            return 0;
        out[i] = caps[i];
    }
    qsort(out, count, sizeof *out, by_falling_value);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || out[i] < out[kept - 1])
            out[kept++] = out[i];
    return kept;
}

tailor_status tailor_tune_security(const tailor_design *design, const tailor_tuning *tuning,
                                   const double *caps, size_t count,
                                   const tailor_progress *progress, tailor_security **out,
                                   tailor_error *err)
{
    /* The tuner keeps a refused cap's message, so it needs somewhere to go. */
    tailor_error unseen;
    err = err ? err : &unseen;
    *out = NULL;
    double sorted[TAILOR_MOST_CAPS];
    count = sort_caps(caps, count, sorted);
    if (!design || !tuning || count == 0)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "give a design, its tuning, and from 1 to %d caps above 0 and at most 1",
                           TAILOR_MOST_CAPS);
    tailor_security *security = g_new0(tailor_security, 1);
    comparison job = {.bank = tailor_design_bank(design),
                      .start = tailor_settings_copy(tailor_design_settings(design)),
                      .people = tuning->people,
                      .security = security,
                      .progress = progress};
    if (job.people.source == TAILOR_ABILITIES_DRAWN && !job.people.responses)
        job.people.count = MIN(job.people.count, MOST_PEOPLE);
    security->goals = goals_for_precision(tuning);
    security->examinees = job.people.count;
    security->cap_count = count;
    tailor_status status =
        job.start ? prepare_start(design, tuning, job.start, err) : tailor_out_of_memory(err);
    if (status == TAILOR_OK)
        status = list_methods(security, job.start, err);
    job.total = 1 + count * security->method_count;
    security->costs = g_new0(tailor_security_cost, job.total - 1);
    if (status == TAILOR_OK)
        status = tune_rows(&job, sorted, err);
    tailor_settings_free(job.start);
    if (status != TAILOR_OK) {
        tailor_security_free(security);
        return status;
    }
    recommend(security);
    *out = security;
    return TAILOR_OK;
}

void tailor_security_free(tailor_security *security)
{
    if (!security)
        return;
    g_strfreev(security->words);
    g_free(security->costs);
    g_free(security);
}
