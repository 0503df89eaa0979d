/* Counts tests against a blueprint's measures, which owe nothing to the rows that were solved. */
#include "blueprint/rules.h"
#include "selection/constraints/item_sets.h"
#include "tailor/blueprint_review.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Totals are whole numbers of this unit, so that the order of adding cannot change them. */
#define QUANTUM 0x1p-40
__extension__ typedef __int128 exact_total;

typedef struct {
    exact_total total;
    uint64_t observations, tests_met;
    double least, most;
    bool broken; /* by the test in hand */
} rule_tally;

struct tailor_blueprint_tally {
    const tailor_design *design;
    rule_tally *rules;
    uint64_t tests, tests_met;
    /* The measures by variable: each of these terms names a measure. */
    size_t *starts;
    tailor_term *terms;
    double *sums; /* per measure, for the test in hand */
    bool *opened; /* per passage, likewise */
};

static void transpose(tailor_blueprint_tally *tally, const tailor_program *measures,
                      size_t variables)
{
    for (size_t i = 0; i < measures->term_count; i++)
        tally->starts[measures->terms[i].variable + 2]++;
    for (size_t variable = 2; variable < variables + 2; variable++)
        tally->starts[variable] += tally->starts[variable - 1];
    for (uint32_t measure = 0; measure < measures->row_count; measure++) {
        const tailor_row *row = &measures->rows[measure];
        for (size_t i = row->first; i < row->first + row->count; i++)
            tally->terms[tally->starts[measures->terms[i].variable + 1]++] =
                (tailor_term){measure, measures->terms[i].weight};
    }
}

tailor_status tailor_blueprint_tally_new(const tailor_design *design, tailor_blueprint_tally **out,
                                         tailor_error *err)
{
    *out = NULL;
    if (!design || !design->blueprint)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "the design has no blueprint");
    const tailor_compiled_blueprint *blueprint = design->blueprint;
    const tailor_rules *rules = blueprint->rules;
    size_t variables = blueprint->item_count + blueprint->passage_count;
    tailor_blueprint_tally *tally = calloc(1, sizeof *tally);
    if (!tally)
        return tailor_out_of_memory(err);
    tally->design = design;
    tally->rules = calloc(rules->count, sizeof *tally->rules);
    tally->starts = calloc(variables + 2, sizeof *tally->starts);
    tally->terms = calloc(rules->measures.term_count + 1, sizeof *tally->terms);
    tally->sums = calloc(rules->measures.row_count + 1, sizeof *tally->sums);
    tally->opened = calloc(blueprint->passage_count + 1, sizeof *tally->opened);
    if (!tally->rules || !tally->starts || !tally->terms || !tally->sums || !tally->opened) {
        tailor_blueprint_tally_free(tally);
        return tailor_out_of_memory(err);
    }
    for (size_t rule = 0; rule < rules->count; rule++)
        tally->rules[rule] = (rule_tally){.least = INFINITY, .most = -INFINITY};
    transpose(tally, &rules->measures, variables);
    *out = tally;
    return TAILOR_OK;
}

void tailor_blueprint_tally_free(tailor_blueprint_tally *tally)
{
    if (!tally)
        return;
    free(tally->rules);
    free(tally->starts);
    free(tally->terms);
    free(tally->sums);
    free(tally->opened);
    free(tally);
}

static void add_variable(tailor_blueprint_tally *tally, size_t variable)
{
    for (size_t i = tally->starts[variable]; i < tally->starts[variable + 1]; i++)
        tally->sums[tally->terms[i].variable] += tally->terms[i].weight;
}

static uint32_t passage_of(const tailor_design *design, tailor_item_id item)
{
    return design->content.passage_of ? design->content.passage_of[item] : TAILOR_NO_PASSAGE;
}

/* Returns the number of passages. */
static size_t sum_measures(tailor_blueprint_tally *tally, const tailor_answer *answers,
                           size_t length)
{
    const tailor_compiled_blueprint *blueprint = tally->design->blueprint;
    memset(tally->sums, 0, blueprint->rules->measures.row_count * sizeof *tally->sums);
    memset(tally->opened, 0, blueprint->passage_count * sizeof *tally->opened);
    size_t passages = 0;
    for (size_t i = 0; i < length; i++) {
        add_variable(tally, answers[i].item);
        uint32_t passage = passage_of(tally->design, answers[i].item);
        if (passage == TAILOR_NO_PASSAGE || tally->opened[passage])
            continue;
        tally->opened[passage] = true;
        add_variable(tally, blueprint->item_count + passage);
        passages++;
    }
    return passages;
}

/* Start items come first whatever their values, a passage's items stay together, and each
 * module of a form starts the order afresh. */
static bool is_in_order(const tailor_design *design, bool of_passages, const tailor_answer *answers,
                        size_t length)
{
    const double *order =
        of_passages ? design->blueprint->passage_order : design->blueprint->item_order;
    double reached = -INFINITY;
    for (size_t i = design->selection.start_item_count; i < length; i++) {
        uint32_t passage = passage_of(design, answers[i].item);
        bool continues = i > 0 && passage == passage_of(design, answers[i - 1].item);
        if (i > 0 && design->forms.count > 0 &&
            !tailor_sets_share(&design->forms.modules_of, answers[i - 1].item, answers[i].item))
            reached = -INFINITY;
        if (of_passages && (passage == TAILOR_NO_PASSAGE || continues))
            continue;
        double own = order[of_passages ? passage : answers[i].item];
        if (own < reached && (of_passages || continues))
            return false;
        reached = own;
    }
    return true;
}

static void observe(tailor_blueprint_tally *tally, size_t measure, size_t units, uint64_t tests)
{
    const tailor_rules *rules = tally->design->blueprint->rules;
    const tailor_row *row = &rules->measures.rows[measure];
    tailor_rule_type type = rules->rules[row->origin].type;
    double value = tally->sums[measure];
    if ((type == TAILOR_RULE_PER_PASSAGE && value == 0) ||
        (type == TAILOR_RULE_AVERAGE && units == 0))
        return;
    if (type == TAILOR_RULE_AVERAGE)
        value /= (double)units;
    rule_tally *own = &tally->rules[row->origin];
    own->total += (exact_total)(value / QUANTUM) * tests;
    own->observations += tests;
    own->least = fmin(own->least, value);
    own->most = fmax(own->most, value);
    own->broken |= type == TAILOR_RULE_ALL_OR_NONE ? value != 0 && value != (double)row->count
                                                   : !tailor_row_allows(row, value);
}

bool tailor_blueprint_tally_add(tailor_blueprint_tally *tally, const tailor_answer *answers,
                                size_t length, uint64_t tests)
{
    const tailor_rules *rules = tally->design->blueprint->rules;
    size_t passages = sum_measures(tally, answers, length);
    for (size_t measure = 0; measure < rules->measures.row_count; measure++) {
        bool of_passages = rules->rules[rules->measures.rows[measure].origin].of_passages;
        observe(tally, measure, of_passages ? passages : length, tests);
    }
    bool met = true;
    for (size_t i = 0; i < rules->count; i++) {
        const tailor_rule *rule = &rules->rules[i];
        /* Of several orders the last holds, and each reports on that one. */
        bool broken = rule->type == TAILOR_RULE_ORDER
                          ? !is_in_order(tally->design, rule->of_passages, answers, length)
                          : tally->rules[i].broken;
        tally->rules[i].broken = false;
        tally->rules[i].tests_met += broken ? 0 : tests;
        met &= !broken;
    }
    tally->tests += tests;
    tally->tests_met += met ? tests : 0;
    return met;
}

void tailor_blueprint_tally_merge(tailor_blueprint_tally *tally,
                                  const tailor_blueprint_tally *other)
{
    tally->tests += other->tests;
    tally->tests_met += other->tests_met;
    for (size_t rule = 0; rule < tally->design->blueprint->rules->count; rule++) {
        rule_tally *own = &tally->rules[rule];
        const rule_tally *part = &other->rules[rule];
        own->total += part->total;
        own->observations += part->observations;
        own->tests_met += part->tests_met;
        own->least = fmin(own->least, part->least);
        own->most = fmax(own->most, part->most);
    }
}

tailor_attainment tailor_blueprint_tally_rule(const tailor_blueprint_tally *tally, size_t rule)
{
    if (rule >= tally->design->blueprint->rules->count)
        return (tailor_attainment){NAN, NAN, NAN, NAN};
    const rule_tally *own = &tally->rules[rule];
    double share = (double)own->tests_met / (double)tally->tests;
    if (own->observations == 0)
        return (tailor_attainment){NAN, NAN, NAN, share};
    return (tailor_attainment){own->least, (double)own->total * QUANTUM / (double)own->observations,
                               own->most, share};
}

double tailor_blueprint_tally_met(const tailor_blueprint_tally *tally)
{
    return (double)tally->tests_met / (double)tally->tests;
}
