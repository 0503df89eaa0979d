/* Writes each of a blueprint's measures as linear rows, after van der Linden (2005), chapters 3
 * and 7. x is an item's variable, and z its passage's. */
#include "blueprint/rules.h"

#include <math.h>

static void copy_terms(tailor_program *program, const tailor_program *measures,
                       const tailor_row *measure)
{
    for (size_t i = measure->first; i < measure->first + measure->count; i++)
        tailor_program_add_term(program, measures->terms[i].variable, measures->terms[i].weight);
}

/* lower z <= sum x <= upper z */
static void add_per_passage(tailor_compiled_blueprint *blueprint, const tailor_row *measure,
                            uint32_t passage)
{
    tailor_program *program = &blueprint->program;
    for (int side = 0; side < 2; side++) {
        double bound = side ? measure->upper : measure->lower;
        if (side ? bound >= (double)measure->count : bound <= 1)
            continue; /* the rows that tie items to their passages say as much */
        tailor_program_add_row(program, side ? -INFINITY : 0, side ? 0 : INFINITY, measure->origin,
                               measure->name);
        copy_terms(program, &blueprint->rules->measures, measure);
        tailor_program_add_term(program, (uint32_t)blueprint->item_count + passage, -bound);
    }
}

/* The length may vary, so sum v x >= lower sum x becomes sum (v - lower) x >= 0. */
static void add_average(tailor_compiled_blueprint *blueprint, const tailor_row *measure,
                        bool of_passages)
{
    tailor_program *program = &blueprint->program;
    const tailor_term *terms = blueprint->rules->measures.terms;
    size_t first = of_passages ? blueprint->item_count : 0;
    size_t end = blueprint->item_count + (of_passages ? blueprint->passage_count : 0);
    for (int side = 0; side < 2; side++) {
        double bound = side ? measure->upper : measure->lower;
        if (isinf(bound))
            continue;
        tailor_program_add_row(program, side ? -INFINITY : 0, side ? 0 : INFINITY, measure->origin,
                               measure->name);
        for (size_t variable = first, i = measure->first; variable < end; variable++) {
            bool matches = i < measure->first + measure->count && terms[i].variable == variable;
            tailor_program_add_term(program, (uint32_t)variable,
                                    (matches ? terms[i++].weight : 0) - bound);
        }
    }
}

static void add_all_or_none(tailor_compiled_blueprint *blueprint, const tailor_row *measure)
{
    const tailor_term *terms = blueprint->rules->measures.terms;
    for (size_t i = measure->first + 1; i < measure->first + measure->count; i++) {
        tailor_program_add_row(&blueprint->program, 0, 0, measure->origin, measure->name);
        tailor_program_add_term(&blueprint->program, terms[measure->first].variable, 1);
        tailor_program_add_term(&blueprint->program, terms[i].variable, -1);
    }
}

/* A row x <= z for each item makes the relaxation far tighter than one for their sum. */
static void tie_items_to_passages(tailor_compiled_blueprint *blueprint, const tailor_sets *passages)
{
    tailor_program *program = &blueprint->program;
    for (size_t passage = 0; passage < passages->count; passage++) {
        uint32_t chosen = (uint32_t)(blueprint->item_count + passage);
        uint32_t first = passages->starts[passage], end = passages->starts[passage + 1];
        tailor_program_add_row(program, 0, INFINITY, TAILOR_NO_ORIGIN, NULL);
        for (uint32_t i = first; i < end; i++)
            tailor_program_add_term(program, passages->members[i], 1);
        tailor_program_add_term(program, chosen, -1);
        for (uint32_t i = first; i < end; i++) {
            tailor_program_add_row(program, -INFINITY, 0, TAILOR_NO_ORIGIN, NULL);
            tailor_program_add_term(program, passages->members[i], 1);
            tailor_program_add_term(program, chosen, -1);
        }
    }
}

void tailor_blueprint_add_rows(tailor_compiled_blueprint *blueprint,
                               const tailor_content_rules *content)
{
    tailor_program *program = &blueprint->program;
    const tailor_program *measures = &blueprint->rules->measures;
    tailor_program_add_binaries(program, blueprint->item_count + blueprint->passage_count);
    for (size_t i = 0; i < measures->row_count; i++) {
        const tailor_row *measure = &measures->rows[i];
        const tailor_rule *rule = &blueprint->rules->rules[measure->origin];
        if (rule->type == TAILOR_RULE_PER_PASSAGE) {
            add_per_passage(blueprint, measure,
                            content->passage_of[measures->terms[measure->first].variable]);
        } else if (rule->type == TAILOR_RULE_AVERAGE) {
            add_average(blueprint, measure, rule->of_passages);
        } else if (rule->type == TAILOR_RULE_ALL_OR_NONE) {
            add_all_or_none(blueprint, measure);
        } else {
            tailor_program_add_row(program, measure->lower, measure->upper, measure->origin,
                                   measure->name);
            copy_terms(program, measures, measure);
        }
    }
    tie_items_to_passages(blueprint, &content->passages);
}
