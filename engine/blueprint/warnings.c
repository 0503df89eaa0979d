/* Where a design runs, but not as its author is likely to think. Forms are given as listed, so they
 * are counted against the rules here, a route at a time. */
#include "design/design.h"
#include "tailor/blueprint_review.h"
#include "tailor/numbers.h"

#include <stdlib.h>
#include <string.h>

enum { SENTENCE_SIZE = 1024, MOST_ROUTES = 2000 /* over all forms */ };
/* A prime above any stage's width: steps of it visit every route, and a sample is well spread. */
enum { ROUTE_STRIDE = 1000003 };

typedef struct {
    const tailor_design *design;
    tailor_warning_sink warn;
    void *context;
    tailor_blueprint_tally *tally; /* NULL without a blueprint */
    tailor_program content;        /* the rows of the other rules */
    bool *broken;                  /* per row of those */
    double *values;                /* per item: 1 on the route in hand */
    tailor_answer *route;
} inspection;

static void warn_of_empty_rules(const inspection *job)
{
    for (size_t i = 0; i < tailor_design_rule_count(job->design); i++) {
        tailor_rule_summary summary = tailor_design_rule(job->design, i);
        char text[SENTENCE_SIZE];
        if (summary.absent)
            tailor_format(text, sizeof text, "Row %s of the blueprint names %s, which no %s has.",
                          summary.rule.id, summary.absent, summary.rule.what);
        else if (summary.matches == 0)
            tailor_format(text, sizeof text, "Row %s of the blueprint matches no %s.",
                          summary.rule.id, summary.rule.what);
        else
            continue;
        job->warn(job->context, text);
    }
}

/* The route's number has a digit for each stage, which picks its module. */
static void count_route(const inspection *job, size_t form, uint64_t number)
{
    const tailor_form_rules *forms = &job->design->forms;
    size_t length = 0;
    for (const size_t *start = forms->stage_starts;
         start < forms->stage_starts + forms->stage_count; start++) {
        size_t width = start[1] - start[0];
        tailor_module module = tailor_design_module(job->design, form, *start + number % width);
        number /= width;
        for (size_t i = 0; i < module.count; i++) {
            job->route[length++].item = module.items[i];
            job->values[module.items[i]] = 1;
        }
    }
    if (job->tally)
        tailor_blueprint_tally_add(job->tally, job->route, length, 1);
    for (size_t row = 0; row < job->content.row_count; row++)
        job->broken[row] |= !tailor_row_allows(&job->content.rows[row],
                                               tailor_row_sum(&job->content, row, job->values));
    for (size_t i = 0; i < length; i++)
        job->values[job->route[i].item] = 0;
}

static void count_routes(const inspection *job)
{
    const tailor_form_rules *forms = &job->design->forms;
    uint64_t routes = 1;
    for (size_t stage = 0; stage < forms->stage_count; stage++)
        routes *= forms->stage_starts[stage + 1] - forms->stage_starts[stage];
    for (size_t form = 0; form < forms->count; form++)
        for (uint64_t i = 0; i < routes && i < MOST_ROUTES / forms->count; i++)
            count_route(job, form, i * ROUTE_STRIDE);
}

static void append(char *list, size_t size, const char *kind, const char *name)
{
    size_t used = strlen(list);
    tailor_format(list + used, size - used, "%s%s%s", used ? ", " : "", kind, name);
}

static void warn_of_broken_rules(const inspection *job)
{
    char names[SENTENCE_SIZE / 2] = "", text[SENTENCE_SIZE];
    for (size_t rule = 0; job->tally && rule < tailor_design_rule_count(job->design); rule++)
        if (tailor_blueprint_tally_rule(job->tally, rule).share_met < 1)
            append(names, sizeof names, "row ", tailor_design_rule(job->design, rule).rule.id);
    const char *last = "";
    for (size_t row = 0; row < job->content.row_count; row++)
        if (job->broken[row] && strcmp(job->content.rows[row].name, last) != 0) {
            last = job->content.rows[row].name;
            append(names, sizeof names, "", last);
        }
    if (!*names)
        return;
    tailor_format(text, sizeof text,
                  "A form is given as listed, although it breaks these rules: %s. tailor assemble "
                  "builds forms that meet them.",
                  names);
    job->warn(job->context, text);
}

static tailor_status inspect_forms(inspection *job, tailor_error *err)
{
    const tailor_design *design = job->design;
    tailor_program_add_binaries(&job->content, design->bank->count);
    for (const tailor_content_descriptor *const *rule = design->forms.set_aside; *rule; rule++)
        if ((*rule)->adds_over_items)
            (*rule)->add_rows(design, &job->content);
    job->broken = calloc(job->content.row_count + 1, sizeof *job->broken);
    job->values = calloc(design->bank->count, sizeof *job->values);
    job->route = calloc(tailor_design_longest(design) + 1, sizeof *job->route);
    if (job->content.out_of_memory || !job->broken || !job->values || !job->route)
        return tailor_out_of_memory(err);
    if (design->blueprint && tailor_blueprint_tally_new(design, &job->tally, err) != TAILOR_OK)
        return TAILOR_ERR_MEMORY;
    count_routes(job);
    warn_of_broken_rules(job);
    if (*design->forms.unused_options) {
        char text[SENTENCE_SIZE];
        tailor_format(text, sizeof text,
                      "A form is given whole and as listed, so these options have no effect: %s.",
                      design->forms.unused_options);
        job->warn(job->context, text);
    }
    return TAILOR_OK;
}

tailor_status tailor_design_warnings(const tailor_design *design, tailor_warning_sink warn,
                                     void *context, tailor_error *err)
{
    inspection job = {.design = design, .warn = warn, .context = context};
    warn_of_empty_rules(&job);
    tailor_status status = design->forms.count ? inspect_forms(&job, err) : TAILOR_OK;
    tailor_blueprint_tally_free(job.tally);
    tailor_program_clear(&job.content);
    free(job.broken);
    free(job.values);
    free(job.route);
    return status;
}
