/* Reads and writes a blueprint's lines. The words are TestDesign's (Choi, Lim and van der Linden
 * 2022), with plain ones beside them. */
#include "blueprint/rules.h"

#include "blueprint/columns.h"
#include "design/list.h"
#include "tailor/numbers.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { IMPLIED_RULES = 2, NUMBER_SIZE = 32 };

static const struct {
    const char *name, *spellings;
    bool has_bounds;
} TYPES[] = {
    [TAILOR_RULE_COUNT] = {"count", "|count|number", true},
    [TAILOR_RULE_SUM] = {"sum", "sum|total", true},
    [TAILOR_RULE_AVERAGE] = {"average", "average|mean", true},
    [TAILOR_RULE_INCLUDE] = {"include", "include", false},
    [TAILOR_RULE_EXCLUDE] = {"exclude", "exclude|not|notinclude", false},
    [TAILOR_RULE_ENEMY] = {"enemy", "enemy|enemies|xor|mutuallyexclusive", false},
    [TAILOR_RULE_ALL_OR_NONE] = {"all or none", "allornone|iif|iff", false},
    [TAILOR_RULE_ORDER] = {"order", "order", false},
};

const char *tailor_rule_type_name(tailor_rule_type type)
{
    return TYPES[type > TAILOR_RULE_ORDER ? TAILOR_RULE_COUNT : type].name;
}

static tailor_status read_words(const tailor_blueprint_rule *written, tailor_rule *rule,
                                tailor_error *err)
{
    while (!tailor_name_is_one_of(written->type, TYPES[rule->type].spellings))
        if (rule->type++ == TAILOR_RULE_ORDER)
            return tailor_fail(err, TAILOR_ERR_DESIGN,
                               "the type must be count, sum, average, include, exclude, enemy, all "
                               "or none, or order, not '%.60s'",
                               written->type);
    rule->of_passages = tailor_name_is_one_of(
        written->what, "passage|passages|stimulus|stimuli|set|sets|testlet|testlets");
    if (!rule->of_passages && !tailor_name_is_one_of(written->what, "|item|items"))
        return tailor_fail(err, TAILOR_ERR_DESIGN, "what must be item or passage, not '%.60s'",
                           written->what);
    return TAILOR_OK;
}

static tailor_status read_bounds(const tailor_blueprint_rule *written, tailor_rule *rule,
                                 tailor_error *err)
{
    bool unbounded = isnan(written->lower) && isnan(written->upper);
    rule->lower = -INFINITY;
    rule->upper = INFINITY;
    if (!TYPES[rule->type].has_bounds)
        return TAILOR_OK;
    if (unbounded)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "this %s needs a minimum, a maximum or both",
                           TYPES[rule->type].name);
    for (int side = 0; side < 2; side++) {
        double bound = side ? written->upper : written->lower;
        if (isnan(bound))
            continue;
        if (fabs(bound) > TAILOR_LARGEST_SUM)
            return tailor_fail(err, TAILOR_ERR_DESIGN, "%g is beyond the limit of %g for a bound",
                               bound, TAILOR_LARGEST_SUM);
        if (rule->type == TAILOR_RULE_COUNT && (bound < 0 || bound != floor(bound)))
            return tailor_fail(err, TAILOR_ERR_DESIGN,
                               "a count's bounds are whole numbers from 0, not %g", bound);
        *(side ? &rule->upper : &rule->lower) = bound;
    }
    if (rule->lower > rule->upper)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "the minimum, %g, is above the maximum, %g",
                           rule->lower, rule->upper);
    return TAILOR_OK;
}

static tailor_status read_keyword(tailor_rule *rule, tailor_error *err)
{
    const char *condition = rule->condition;
    if (strlen(condition) > TAILOR_MAX_CONDITION)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "the condition is over the limit of %d bytes",
                           TAILOR_MAX_CONDITION);
    if (rule->type != TAILOR_RULE_COUNT && !*condition)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "the type %s needs a condition",
                           TYPES[rule->type].name);
    if (rule->type != TAILOR_RULE_COUNT || strpbrk(condition, "!`=<>"))
        return TAILOR_OK;
    if (!*condition || tailor_name_is_one_of(condition, "test|pertest"))
        rule->type = TAILOR_RULE_TOTAL;
    else if (tailor_name_is_one_of(condition, "perpassage|perstimulus|perset|pertestlet"))
        rule->type = TAILOR_RULE_PER_PASSAGE;
    if (rule->type == TAILOR_RULE_PER_PASSAGE && rule->of_passages)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "'%.60s' counts items, not passages", condition);
    return TAILOR_OK;
}

static tailor_status understand(const tailor_blueprint_rule *written, tailor_rule *rule,
                                tailor_error *err)
{
    *rule = (tailor_rule){.id = written->id, .condition = written->condition};
    tailor_status status = read_words(written, rule, err);
    if (status == TAILOR_OK)
        status = read_bounds(written, rule, err);
    return status != TAILOR_OK ? status : read_keyword(rule, err);
}

static void format_bound(char *out, double bound)
{
    *out = '\0';
    if (isfinite(bound))
        tailor_format(out, NUMBER_SIZE, "%.15g ", bound);
}

tailor_status tailor_blueprint_line(const tailor_blueprint_rule *rule, char **out,
                                    tailor_error *err)
{
    *out = NULL;
    if (!rule || !rule->id || !rule->type || !rule->what || !rule->condition)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "the rule or one of its texts is NULL");
    tailor_rule read;
    tailor_status status = understand(rule, &read, err);
    if (status != TAILOR_OK)
        return status;
    char lower[NUMBER_SIZE], upper[NUMBER_SIZE];
    format_bound(lower, read.lower);
    format_bound(upper, read.upper);
    size_t size = strlen(rule->id) + strlen(rule->condition) + 4 * (size_t)NUMBER_SIZE;
    char *line = *out = malloc(size);
    if (!line)
        return tailor_out_of_memory(err);
    (void)snprintf(line, size, "%s | %s | %s | %s| %s|%s%s", rule->id,
                   tailor_rule_type_name(read.type), read.of_passages ? "passage" : "item", lower,
                   upper, *rule->condition ? " " : "", rule->condition);
    for (size_t i = 0, id_length = strlen(rule->id); line[i]; i++) {
        if (line[i] == '\n' || line[i] == '\r')
            line[i] = ' ';
        else if (line[i] == '|' && i < id_length)
            line[i] = '/';
    }
    return TAILOR_OK;
}

static const char *trimmed(char *text)
{
    const char *piece = tailor_list_piece(&text, "");
    return piece ? piece : "";
}

static tailor_status read_line(char *line, tailor_rule *rule, tailor_error *err)
{
    enum { ID, TYPE, WHAT, LOWER, UPPER, FIELDS };
    const char *fields[FIELDS];
    for (int i = 0; i < FIELDS; i++) {
        fields[i] = trimmed(strsep(&line, "|"));
        if (!line)
            return tailor_fail(err, TAILOR_ERR_DESIGN,
                               "the blueprint's line '%.60s' is not ID | TYPE | WHAT | MIN | MAX | "
                               "CONDITION",
                               fields[ID]);
    }
    tailor_blueprint_rule written = {fields[ID],
                                     fields[TYPE],
                                     fields[WHAT],
                                     trimmed(line),
                                     tailor_value_number(fields[LOWER]),
                                     tailor_value_number(fields[UPPER])};
    bool unread =
        (*fields[LOWER] && isnan(written.lower)) || (*fields[UPPER] && isnan(written.upper));
    tailor_status status = unread ? tailor_fail(err, TAILOR_ERR_DESIGN, "a bound is not a number")
                                  : understand(&written, rule, err);
    if (status != TAILOR_OK)
        tailor_error_locate(err, "blueprint, row %.60s", fields[ID]);
    return status;
}

tailor_status tailor_rules_read(const char *text, tailor_rules **out, tailor_error *err)
{
    size_t lines = 1;
    for (const char *at = text; *at; at++)
        lines += *at == '\n' && at[1];
    *out = NULL;
    if (lines > TAILOR_MAX_RULES)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "the blueprint has %zu rows; the limit is %d",
                           lines, TAILOR_MAX_RULES);
    tailor_rules *rules = calloc(1, sizeof *rules);
    if (!rules)
        return tailor_out_of_memory(err);
    rules->rules = calloc(lines + IMPLIED_RULES, sizeof *rules->rules);
    char *cursor = rules->text = strdup(text);
    tailor_status status = rules->rules && cursor ? TAILOR_OK : tailor_out_of_memory(err);
    for (char *line; status == TAILOR_OK && (line = tailor_list_piece(&cursor, "\n"));)
        status = read_line(line, &rules->rules[rules->count++], err);
    if (status == TAILOR_OK)
        *out = rules;
    else
        tailor_rules_free(rules);
    return status;
}

void tailor_rules_free(tailor_rules *rules)
{
    if (!rules)
        return;
    for (size_t i = 0; i < rules->count; i++)
        free(rules->rules[i].absent);
    tailor_program_clear(&rules->measures);
    free(rules->rules);
    free(rules->text);
    free(rules);
}
