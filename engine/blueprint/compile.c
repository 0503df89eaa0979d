/* The stages of a design that read its blueprint: the length first, since the stopping rules need
 * it, and the rest once the passages are known. Each rule becomes the quantities that it bounds. */
#include "blueprint/condition.h"
#include "blueprint/rules.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TERMS = 20000000 };

static tailor_rule *imply(tailor_rules *rules, const char *id, tailor_rule_type type)
{
    tailor_rule *rule = &rules->rules[rules->count++];
    *rule = (tailor_rule){id, type == TAILOR_RULE_PER_PASSAGE ? "per passage" : "", type,
                          .lower = -INFINITY, .upper = INFINITY};
    return rule;
}

/* The blueprint sets the length, and min-items and max-items may only narrow it. */
static tailor_status settle_length(tailor_design *design, tailor_error *err)
{
    const tailor_settings *settings = design->settings;
    tailor_compiled_blueprint *blueprint = design->blueprint;
    tailor_rules *rules = blueprint->rules;
    double lower = -INFINITY, upper = INFINITY;
    for (const tailor_rule *rule = rules->rules; rule < rules->rules + rules->count; rule++) {
        if (rule->type != TAILOR_RULE_TOTAL || rule->of_passages)
            continue;
        lower = fmax(lower, rule->lower);
        upper = fmin(upper, rule->upper);
        if (fmax(lower, 1) > fmin(upper, tailor_option_find("max-items")->highest))
            return tailor_fail(err, TAILOR_ERR_DESIGN,
                               "blueprint, row %.60s: this leaves no length from 1 to %g", rule->id,
                               tailor_option_find("max-items")->highest);
    }
    double fewest = tailor_settings_number(settings, "min-items");
    double most = tailor_settings_number(settings, "max-items");
    if (!tailor_settings_is_set(settings, "max-items"))
        most = isfinite(upper) ? upper : fmax(most, lower);
    if (!tailor_settings_is_set(settings, "min-items"))
        fewest = isfinite(lower) ? lower : fmin(fewest, fmin(most, upper));
    if (most < lower || fewest > upper)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "%s is %g, but the blueprint's length is at %s %g; leave `%s` out",
                           most < lower ? "max-items" : "min-items", most < lower ? most : fewest,
                           most < lower ? "least" : "most", most < lower ? lower : upper,
                           most < lower ? "max-items" : "min-items");
    blueprint->shortest = (size_t)fmax(fmax(fewest, lower), 1);
    blueprint->longest = (size_t)fmin(fmin(most, upper), tailor_option_find("max-items")->highest);
    if ((double)blueprint->shortest != lower || (double)blueprint->longest != upper) {
        tailor_rule *length = imply(rules, "length", TAILOR_RULE_TOTAL);
        length->lower = (double)blueprint->shortest;
        length->upper = (double)blueprint->longest;
    }
    return TAILOR_OK;
}

tailor_status tailor_design_read_blueprint(tailor_design *design, tailor_error *err)
{
    if (!tailor_settings_is_set(design->settings, "blueprint"))
        return TAILOR_OK;
    design->blueprint = calloc(1, sizeof *design->blueprint);
    if (!design->blueprint)
        return tailor_out_of_memory(err);
    tailor_status status = tailor_rules_read(tailor_settings_text(design->settings, "blueprint"),
                                             &design->blueprint->rules, err);
    return status != TAILOR_OK ? status : settle_length(design, err);
}

/* One rule, and the table that it speaks of. */
typedef struct {
    tailor_compiled_blueprint *blueprint;
    tailor_program *measures;
    tailor_rule *rule;
    uint32_t origin;
    tailor_columns *table;
    uint32_t first_variable; /* that of the table's first row */
} compiler;

static void add_matches(const compiler *c, const tailor_selection *selection)
{
    tailor_rule *rule = c->rule;
    const tailor_column *summed = selection->column;
    tailor_program_add_row(c->measures, rule->lower, rule->upper, c->origin, rule->id);
    for (uint32_t i = 0; i < tailor_columns_height(c->table); i++) {
        if ((selection->matches && !selection->matches[i]) ||
            (summed && summed->value_of[i] == TAILOR_MISSING_VALUE))
            continue;
        rule->matches++;
        tailor_program_add_term(c->measures, c->first_variable + i,
                                summed ? summed->values[summed->value_of[i]].number : 1);
    }
    if (rule->type == TAILOR_RULE_INCLUDE)
        rule->lower = rule->upper = (double)rule->matches;
    if (rule->type == TAILOR_RULE_EXCLUDE || rule->type == TAILOR_RULE_ENEMY)
        rule->upper = rule->type == TAILOR_RULE_ENEMY;
    if (!c->measures->out_of_memory) {
        tailor_row *row = &c->measures->rows[c->measures->row_count - 1];
        row->lower = rule->lower;
        row->upper = rule->upper;
    }
}

static tailor_status add_each_value(const compiler *c, const tailor_column *column,
                                    tailor_error *err)
{
    /* Links the rows that share a value, from the first on; 0 ends a chain. */
    uint32_t height = (uint32_t)tailor_columns_height(c->table);
    uint32_t *next = calloc(height + column->value_count + 1, sizeof *next);
    if (!next)
        return tailor_out_of_memory(err);
    uint32_t *first = next + height;
    for (uint32_t i = height; i-- > 0;) {
        if (column->value_of[i] == TAILOR_MISSING_VALUE)
            continue;
        next[i] = first[column->value_of[i]];
        first[column->value_of[i]] = i + 1;
        c->rule->matches++;
    }
    c->rule->each_value = true;
    for (size_t value = 0; value < column->value_count; value++) {
        if (!first[value])
            continue;
        char name[256];
        (void)snprintf(name, sizeof name, "%.60s (%.60s = %.60s)", c->rule->id, column->name,
                       column->values[value].text);
        tailor_program_add_row(c->measures, c->rule->lower, c->rule->upper, c->origin, name);
        for (uint32_t link = first[value]; link; link = next[link - 1])
            tailor_program_add_term(c->measures, c->first_variable + link - 1, 1);
    }
    free(next);
    return TAILOR_OK;
}

static double number_or(const tailor_column *column, size_t row, double fallback)
{
    if (!column || column->value_of[row] == TAILOR_MISSING_VALUE)
        return fallback;
    return column->values[column->value_of[row]].number;
}

/* The columns, which may be NULL, hold each passage's own bounds. */
static void add_per_passage(const compiler *c, const tailor_column *lower,
                            const tailor_column *upper)
{
    const tailor_sets *passages = c->table->passages;
    c->blueprint->sizes_passages = true;
    for (size_t passage = 0; passage < passages->count; passage++) {
        const char *label =
            c->table->bank->labels[passages->members[passages->starts[passage]]].passage;
        char name[256];
        (void)snprintf(name, sizeof name, "%.60s (%.60s)", c->rule->id, label ? label : "passage");
        tailor_program_add_row(c->measures, number_or(lower, passage, c->rule->lower),
                               number_or(upper, passage, c->rule->upper), c->origin, name);
        for (uint32_t i = passages->starts[passage]; i < passages->starts[passage + 1]; i++)
            tailor_program_add_term(c->measures, passages->members[i], 1);
        c->rule->matches += passages->starts[passage + 1] - passages->starts[passage];
    }
}

/* What lacks a value comes last. */
static tailor_status set_order(const compiler *c, const tailor_column *column, tailor_error *err)
{
    double **order =
        c->rule->of_passages ? &c->blueprint->passage_order : &c->blueprint->item_order;
    size_t height = tailor_columns_height(c->table);
    free(*order);
    *order = calloc(height, sizeof **order);
    if (!*order)
        return tailor_out_of_memory(err);
    for (size_t i = 0; i < height; i++) {
        (*order)[i] = column->value_of[i];
        c->rule->matches += column->value_of[i] != TAILOR_MISSING_VALUE;
    }
    return TAILOR_OK;
}

static tailor_status check_summed(const tailor_column *column, tailor_error *err)
{
    for (size_t i = 0; i < column->value_count; i++)
        if (fabs(column->values[i].number) > TAILOR_LARGEST_SUM)
            return tailor_fail(err, TAILOR_ERR_DESIGN,
                               "%.60s holds %.60s, beyond the limit of %g; use a larger unit",
                               column->name, column->values[i].text, TAILOR_LARGEST_SUM);
    return TAILOR_OK;
}

static tailor_condition_form form_of(tailor_rule_type type)
{
    if (type == TAILOR_RULE_SUM || type == TAILOR_RULE_AVERAGE)
        return TAILOR_FORM_SUMMED;
    if (type == TAILOR_RULE_ORDER)
        return TAILOR_FORM_COLUMN;
    return type == TAILOR_RULE_COUNT ? TAILOR_FORM_EITHER : TAILOR_FORM_CONDITION;
}

static tailor_status compile_rule(const compiler *c, tailor_error *err)
{
    tailor_rule *rule = c->rule;
    if (tailor_columns_height(c->table) == 0)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "this is about passages, and the bank has none; give it a column "
                           "'passage', or join one with `attributes`");
    if (rule->type == TAILOR_RULE_PER_PASSAGE) {
        add_per_passage(c, NULL, NULL);
        return TAILOR_OK;
    }
    tailor_selection selection = {0};
    tailor_status status = rule->type == TAILOR_RULE_TOTAL
                               ? TAILOR_OK
                               : tailor_condition_read(rule->condition, form_of(rule->type),
                                                       c->table, &selection, err);
    if (status == TAILOR_OK && selection.column && form_of(rule->type) == TAILOR_FORM_SUMMED)
        status = check_summed(selection.column, err);
    if (status == TAILOR_OK && *selection.absent && !(rule->absent = strdup(selection.absent)))
        status = tailor_out_of_memory(err);
    if (status == TAILOR_OK && selection.column && rule->type == TAILOR_RULE_ORDER)
        status = set_order(c, selection.column, err);
    else if (status == TAILOR_OK && selection.column && rule->type == TAILOR_RULE_COUNT)
        status = add_each_value(c, selection.column, err);
    else if (status == TAILOR_OK)
        add_matches(c, &selection);
    free(selection.matches);
    if (status == TAILOR_OK && c->measures->term_count > MOST_TERMS)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "the rows so far match more than the limit of %d items in all",
                           MOST_TERMS);
    return status;
}

/* Without a rule on the items per passage, the passages' table may give each its own bounds. */
static tailor_status compile_passage_bounds(compiler *c, tailor_error *err)
{
    const tailor_column *bounds[2] = {NULL, NULL};
    static const char *const NAMES[] = {TAILOR_PASSAGE_PREFIX "LB", TAILOR_PASSAGE_PREFIX "UB"};
    for (int side = 0; side < 2; side++) {
        tailor_status status = tailor_columns_look_up(c->table, NAMES[side], &bounds[side], err);
        if (status == TAILOR_OK && bounds[side])
            status = tailor_column_need_numbers(bounds[side], err);
        if (status != TAILOR_OK)
            return status;
    }
    if (!bounds[0] && !bounds[1])
        return TAILOR_OK;
    c->origin = (uint32_t)c->blueprint->rules->count;
    c->rule = imply(c->blueprint->rules, "passages' LB and UB", TAILOR_RULE_PER_PASSAGE);
    add_per_passage(c, bounds[0], bounds[1]);
    return TAILOR_OK;
}

tailor_status tailor_design_compile_blueprint(tailor_design *design, tailor_error *err)
{
    tailor_compiled_blueprint *blueprint = design->blueprint;
    if (!blueprint)
        return TAILOR_OK;
    blueprint->item_count = design->bank->count;
    blueprint->passage_count = design->content.passages.count;
    tailor_rules *rules = blueprint->rules;
    tailor_columns items = {.bank = design->bank};
    tailor_columns passages = {.bank = design->bank, .passages = &design->content.passages};
    compiler c = {.blueprint = blueprint, .measures = &rules->measures};
    tailor_status status = TAILOR_OK;
    for (; status == TAILOR_OK && c.origin < rules->count; c.origin++) {
        c.rule = &rules->rules[c.origin];
        c.table =
            c.rule->of_passages || c.rule->type == TAILOR_RULE_PER_PASSAGE ? &passages : &items;
        c.first_variable = c.rule->of_passages ? (uint32_t)blueprint->item_count : 0;
        status = compile_rule(&c, err);
        if (status != TAILOR_OK)
            tailor_error_locate(err, "blueprint, row %.60s", c.rule->id);
    }
    c.table = &passages;
    if (status == TAILOR_OK && blueprint->passage_count > 0 && !blueprint->sizes_passages)
        status = compile_passage_bounds(&c, err);
    tailor_columns_clear(&items);
    tailor_columns_clear(&passages);
    if (status != TAILOR_OK)
        return status;
    if (rules->measures.out_of_memory)
        return tailor_out_of_memory(err);
    tailor_blueprint_add_rows(blueprint, &design->content);
    return blueprint->program.out_of_memory ? tailor_out_of_memory(err) : TAILOR_OK;
}

bool tailor_design_has_blueprint(const tailor_design *design)
{
    return design->blueprint != NULL;
}

size_t tailor_design_rule_count(const tailor_design *design)
{
    return design->blueprint ? design->blueprint->rules->count : 0;
}

tailor_rule_summary tailor_design_rule(const tailor_design *design, size_t rule)
{
    if (rule >= tailor_design_rule_count(design))
        return (tailor_rule_summary){.rule = {"", "", "", "", NAN, NAN}};
    const tailor_rule *own = &design->blueprint->rules->rules[rule];
    return (tailor_rule_summary){{own->id, tailor_rule_type_name(own->type),
                                  own->of_passages ? "passage" : "item", own->condition,
                                  isfinite(own->lower) ? own->lower : NAN,
                                  isfinite(own->upper) ? own->upper : NAN},
                                 own->matches,
                                 own->absent};
}

void tailor_compiled_blueprint_free(tailor_compiled_blueprint *blueprint)
{
    if (!blueprint)
        return;
    tailor_program_clear(&blueprint->program);
    tailor_rules_free(blueprint->rules);
    free(blueprint->item_order);
    free(blueprint->passage_order);
    free(blueprint);
}
