/* What each rule costs in precision.
 *
 * People from the prior are taken in five equal groups. For each, an adaptive test at best comes
 * near the test with the most information at the group's median. A rule's cost is the change in
 * that information on dropping it, and on keeping it alone. The linear relaxations serve: they are
 * quick, and near the whole solutions. A rule whose dual prices are 0 gains nothing when dropped.
 */
#include "blueprint/review.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { GROUPS_OF_PEOPLE = 5 };
static const double MEDIANS[GROUPS_OF_PEOPLE] = {-1.2816, -0.5244, 0, 0.5244, 1.2816};
/* Less than this share of the information is nothing to act on. */
static const double NEGLIGIBLE = 0.005;

typedef struct {
    double theta;
    double *information; /* per variable */
    double *prices;      /* per group of rows: its dual prices, times their weights */
    double best, free;   /* the information with every rule, and with the length alone */
} person;

typedef struct {
    tailor_reviewer *reviewer;
    const tailor_rules *rules;
    person people[GROUPS_OF_PEOPLE];
    bool *held;    /* per group of rows */
    double *duals; /* per row */
} survey;

static bool is_length(const survey *job, size_t group)
{
    const tailor_rule *rule = group < job->rules->count ? &job->rules->rules[group] : NULL;
    return rule && rule->type == TAILOR_RULE_TOTAL && !rule->of_passages;
}

/* With several traits, the trace of the information matrix where all are theta. */
static void fill_information(const tailor_bank *bank, const person *who)
{
    for (size_t i = 0; i < bank->count; i++) {
        const tailor_item *item = &bank->items[i];
        double eta = 0, squares = 0;
        for (int m = 0; m < bank->dimensions; m++) {
            eta += item->slopes[m] * who->theta;
            squares += item->slopes[m] * item->slopes[m];
        }
        tailor_curves curves;
        tailor_item_curves(item, eta, &curves);
        who->information[i] = squares * tailor_curves_information(&curves, item->categories);
    }
}

/* Holds one group of rows as told and all others the other way, but always the length. */
static double best_test(const survey *job, const person *who, size_t group, bool held,
                        double *duals)
{
    for (size_t other = 0; other < job->reviewer->group_count; other++)
        job->held[other] = is_length(job, other) || (other == group) == held;
    tailor_solve_request request = {.objective = who->information, .relaxed = true};
    tailor_solution solution = tailor_reviewer_solve(job->reviewer, job->held, request, duals);
    return tailor_solved_has_values(solution.outcome) ? solution.objective : NAN;
}

static void survey_person(const survey *job, person *who)
{
    const tailor_program *program = &job->reviewer->program;
    fill_information(job->reviewer->design->bank, who);
    who->free = best_test(job, who, SIZE_MAX, true, NULL);
    who->best = best_test(job, who, SIZE_MAX, false, job->duals);
    for (size_t i = 0; i < program->row_count; i++) {
        const tailor_row *row = &program->rows[i];
        if (row->origin != TAILOR_NO_ORIGIN && row->count > 0)
            who->prices[row->origin] += fabs(job->duals[i] * program->terms[row->first].weight);
    }
}

/* The last solution was free of the rule. Where it has too few matches, the best matches are weak;
 * where too many, the best of the others are. */
static void advise(const survey *job, const person *who, tailor_rule_cost *cost)
{
    const tailor_rule *rule = &job->rules->rules[cost->rule];
    const tailor_program *measures = &job->rules->measures;
    double worst = 0;
    for (size_t i = 0; rule->type == TAILOR_RULE_COUNT && i < measures->row_count; i++) {
        const tailor_row *row = &measures->rows[i];
        if (row->origin != cost->rule)
            continue;
        double sum = tailor_row_sum(measures, i, job->reviewer->values);
        double breach = fmax(row->lower - sum, sum - row->upper);
        if (breach <= worst + 1e-6)
            continue;
        worst = breach;
        cost->write = sum < row->lower ? TAILOR_WRITE_MATCHING : TAILOR_WRITE_OTHERS;
        cost->difficulty = who->theta;
        (void)snprintf(cost->part, sizeof cost->part, "%s", rule->each_value ? row->name : "");
    }
}

static void cost_dropping(const survey *job, tailor_rule_cost *cost)
{
    double greatest = 0;
    for (const person *who = job->people; who < job->people + GROUPS_OF_PEOPLE; who++) {
        if (who->prices[cost->rule] < 1e-9)
            continue;
        double gain = job->reviewer->solves_left > 0
                          ? best_test(job, who, cost->rule, false, NULL) / who->best - 1
                          : NAN;
        cost->gain_if_dropped += gain < 0 ? 0 : gain / GROUPS_OF_PEOPLE;
        if (gain > greatest) {
            greatest = gain;
            advise(job, who, cost);
        }
    }
    if (cost->gain_if_dropped < NEGLIGIBLE)
        *cost = (tailor_rule_cost){cost->rule, cost->gain_if_dropped, .difficulty = NAN};
}

static void cost_keeping(const survey *job, tailor_rule_cost *cost)
{
    for (const person *who = job->people; who < job->people + GROUPS_OF_PEOPLE; who++) {
        double loss = job->reviewer->solves_left > 0
                          ? 1 - best_test(job, who, cost->rule, true, NULL) / who->free
                          : NAN;
        cost->loss_alone += loss < 0 ? 0 : loss / GROUPS_OF_PEOPLE;
    }
}

/* Rounded, so that the solver's last digits never settle an order. */
static int compare_shares(double one, double other)
{
    one = isnan(one) ? 0 : round(one * 1e7);
    other = isnan(other) ? 0 : round(other * 1e7);
    return (one < other) - (one > other);
}

static int dearest_first(const void *left, const void *right)
{
    const tailor_rule_cost *one = left, *other = right;
    int order = compare_shares(one->gain_if_dropped, other->gain_if_dropped);
    order = order ? order : compare_shares(one->loss_alone, other->loss_alone);
    return order ? order : (one->rule > other->rule) - (one->rule < other->rule);
}

static void cost_rules(const survey *job, tailor_blueprint_review *review)
{
    /* In case the work runs out, the rules with the highest prices go first. */
    for (size_t rule = 0; rule < job->rules->count; rule++) {
        if (is_length(job, rule) || job->rules->rules[rule].type == TAILOR_RULE_ORDER)
            continue;
        tailor_rule_cost *cost = &review->costs[review->cost_count++];
        *cost = (tailor_rule_cost){.rule = rule, .difficulty = NAN};
        for (const person *who = job->people; who < job->people + GROUPS_OF_PEOPLE; who++)
            cost->gain_if_dropped += who->prices[rule];
    }
    qsort(review->costs, review->cost_count, sizeof *review->costs, dearest_first);
    for (size_t i = 0; i < review->cost_count; i++) {
        review->costs[i].gain_if_dropped = 0;
        cost_dropping(job, &review->costs[i]);
    }
    for (size_t i = 0; i < review->cost_count; i++)
        cost_keeping(job, &review->costs[i]);
    qsort(review->costs, review->cost_count, sizeof *review->costs, dearest_first);
}

static double se_of(const tailor_design *design, double information)
{
    double sd = design->scoring.prior_sd;
    return 1 / sqrt(information / design->bank->dimensions +
                    (tailor_uses_prior(&design->scoring) ? 1 / (sd * sd) : 0));
}

void tailor_review_costs(tailor_reviewer *reviewer, tailor_blueprint_review *review)
{
    const tailor_design *design = reviewer->design;
    size_t variables = reviewer->program.variable_count, each = variables + reviewer->group_count;
    survey job = {.reviewer = reviewer,
                  .rules = design->blueprint->rules,
                  .held = calloc(reviewer->group_count, sizeof *job.held),
                  .duals = calloc(reviewer->program.row_count, sizeof *job.duals)};
    double *numbers = calloc(GROUPS_OF_PEOPLE * each, sizeof *numbers);
    review->costs = calloc(reviewer->rule_count, sizeof *review->costs);
    if (job.held && job.duals && numbers && review->costs) {
        review->se = review->se_without_rules = 0;
        for (size_t i = 0; i < GROUPS_OF_PEOPLE; i++) {
            person *who = &job.people[i];
            who->theta = design->scoring.prior_mean + MEDIANS[i] * design->scoring.prior_sd;
            who->information = numbers + i * each;
            who->prices = who->information + variables;
            survey_person(&job, who);
            review->se += se_of(design, who->best) / GROUPS_OF_PEOPLE;
            review->se_without_rules += se_of(design, who->free) / GROUPS_OF_PEOPLE;
        }
        cost_rules(&job, review);
    } else {
        reviewer->status = tailor_out_of_memory(reviewer->err);
    }
    free(job.held);
    free(job.duals);
    free(numbers);
}
