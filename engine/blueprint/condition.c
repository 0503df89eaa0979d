/* A recursive descent that evaluates as it reads, for every item at once:
 *
 *   any   = all {OR all}
 *   all   = term {AND term}
 *   term  = NOT term | ( any ) | is.na( NAME ) | VALUE COMPARISON NAME | NAME [test]
 *   test  = COMPARISON VALUE | COMPARISON NAME | IS [NOT] missing | IS [NOT] VALUE
 *         | [NOT] IN list | [NOT] BETWEEN VALUE AND VALUE
 *   list  = [c] ( entry {, entry} ) | entry
 *   entry = VALUE | NUMBER : NUMBER
 *
 * The logic has three values, as in R and SQL, so that a missing value matches neither a
 * comparison nor its negation. */
#include "blueprint/condition.h"

#include "blueprint/tokens.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In this order, "and" is the minimum and "or" the maximum. */
enum { NO, UNKNOWN, YES };

typedef struct {
    const char *condition;
    const tailor_token *next;
    tailor_columns *table;
    size_t height, depth, comparisons;
    tailor_selection *selection;
    tailor_error *err;
} parser;

/* A test of one column, which is decided once for each of its values. */
typedef struct {
    const tailor_column *column;
    uint8_t *of_value;
    uint8_t of_missing;
} verdicts;

static tailor_status located(const parser *p, const tailor_token *token, tailor_status status)
{
    if (status == TAILOR_ERR_DESIGN)
        tailor_condition_locate(p->condition, token->at, p->err);
    return status;
}

static tailor_status expected(const parser *p, const char *what)
{
    if (p->next->kind == TAILOR_TOKEN_END)
        tailor_error_set(p->err, "it ends where %s should follow", what);
    else
        tailor_error_set(p->err, "'%.60s' stands where %s should", p->next->text, what);
    tailor_condition_locate(p->condition, p->next->at, p->err);
    return TAILOR_ERR_DESIGN;
}

static bool accept(parser *p, tailor_token_kind kind)
{
    bool found = p->next->kind == kind;
    p->next += found;
    return found;
}

static tailor_status expect(parser *p, tailor_token_kind kind, const char *what)
{
    return accept(p, kind) ? TAILOR_OK : expected(p, what);
}

static bool is_word(const tailor_token *token, const char *words)
{
    return token->kind == TAILOR_TOKEN_WORD && tailor_name_is_one_of(token->text, words);
}

static bool is_name(const tailor_token *token)
{
    return token->kind == TAILOR_TOKEN_NAME ||
           (token->kind == TAILOR_TOKEN_WORD && isnan(tailor_value_number(token->text)));
}

static bool is_value(const tailor_token *token)
{
    return token->kind == TAILOR_TOKEN_WORD || token->kind == TAILOR_TOKEN_TEXT;
}

static tailor_status read_column(parser *p, const tailor_column **out)
{
    if (!is_name(p->next))
        return expected(p, "a column's name");
    const tailor_token *name = p->next++;
    return located(p, name, tailor_columns_find(p->table, name->text, out, p->err));
}

static void negate(uint8_t *truth, size_t count)
{
    for (size_t i = 0; i < count; i++)
        truth[i] = (uint8_t)(YES - truth[i]);
}

static size_t count_below(const tailor_column *column, const tailor_value *value, bool exact_case,
                          bool or_equal)
{
    size_t low = 0, high = column->value_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (tailor_value_compare(&column->values[middle], value, exact_case) < (int)or_equal)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The column's values that equal a given one: those from first, up to end. */
typedef struct {
    size_t first, end;
} value_range;

/* The exact spelling wins over those that differ in letter case. */
static value_range find_value(const tailor_column *column, const char *text)
{
    tailor_value value = {text, column->numeric ? tailor_value_number(text) : NAN};
    if (column->numeric && isnan(value.number))
        return (value_range){0};
    value_range range = {count_below(column, &value, true, false),
                         count_below(column, &value, true, true)};
    if (range.first < range.end)
        return range;
    return (value_range){count_below(column, &value, false, false),
                         count_below(column, &value, false, true)};
}

static tailor_status read_value(parser *p, const tailor_column *column, bool ordered,
                                value_range *out)
{
    if (!is_value(p->next))
        return expected(p, "a value");
    const tailor_token *token = p->next++;
    bool is_number = !isnan(tailor_value_number(token->text));
    if (column->numeric && column->value_count > 0 && !is_number) {
        tailor_error_set(p->err, "%.60s holds numbers, and '%.60s' is neither one nor a column",
                         column->name, token->text);
        return located(p, token, TAILOR_ERR_DESIGN);
    }
    /* As text, 10 would be less than 9. */
    if (ordered && is_number && token->kind == TAILOR_TOKEN_WORD && !column->numeric)
        return located(p, token, tailor_column_need_numbers(column, p->err));
    *out = find_value(column, token->text);
    if (!ordered && out->first == out->end && !*p->selection->absent)
        (void)snprintf(p->selection->absent, sizeof p->selection->absent, "%.60s '%.60s'",
                       column->name, token->text);
    return TAILOR_OK;
}

static bool is_ordered(unsigned accepts)
{
    return !(accepts & TAILOR_LESS) != !(accepts & TAILOR_GREATER);
}

static uint8_t truth_of(unsigned accepts, int order)
{
    unsigned outcome = order < 0 ? TAILOR_LESS : order > 0 ? TAILOR_GREATER : TAILOR_EQUAL;
    return accepts & outcome ? YES : NO;
}

static tailor_status compare_with_value(parser *p, unsigned accepts, verdicts *test)
{
    value_range range = {0};
    tailor_status status = read_value(p, test->column, is_ordered(accepts), &range);
    for (size_t value = 0; value < test->column->value_count; value++)
        test->of_value[value] = truth_of(accepts, (value >= range.end) - (value < range.first));
    return status;
}

static tailor_status read_between(parser *p, verdicts *test)
{
    value_range from = {0}, to = {0};
    tailor_status status = read_value(p, test->column, true, &from);
    if (status == TAILOR_OK)
        status = expect(p, TAILOR_TOKEN_AND, "'and'");
    if (status == TAILOR_OK)
        status = read_value(p, test->column, true, &to);
    for (size_t value = from.first; value < to.end; value++)
        test->of_value[value] = YES;
    return status;
}

/* R's 2:5 holds the whole steps from one end to the other. */
static tailor_status read_sequence(parser *p, verdicts *test)
{
    double from = tailor_value_number(p->next->text);
    if (isnan(from))
        return expected(p, "a number");
    p->next += 2;
    double to = tailor_value_number(p->next->text);
    if (isnan(to))
        return expected(p, "a number");
    p->next++;
    p->comparisons++;
    const tailor_column *column = test->column;
    for (size_t i = 0; i < column->value_count && p->comparisons <= TAILOR_MAX_COMPARISONS; i++) {
        double number = tailor_value_number(column->values[i].text);
        if (number >= fmin(from, to) && number <= fmax(from, to) && fmod(number - from, 1) == 0)
            test->of_value[i] = YES;
    }
    return TAILOR_OK;
}

static tailor_status read_entry(parser *p, verdicts *test)
{
    if (is_value(p->next) && p->next[1].kind == TAILOR_TOKEN_COLON)
        return read_sequence(p, test);
    if (is_word(p->next, "na")) {
        p->next++;
        test->of_missing = YES;
        return TAILOR_OK;
    }
    value_range range = {0};
    tailor_status status = read_value(p, test->column, false, &range);
    memset(test->of_value + range.first, YES, range.end - range.first);
    return status;
}

static tailor_status read_list(parser *p, verdicts *test)
{
    p->next += is_word(p->next, "c") && p->next[1].kind == TAILOR_TOKEN_OPEN;
    if (!accept(p, TAILOR_TOKEN_OPEN))
        return read_entry(p, test);
    tailor_status status = read_entry(p, test);
    while (status == TAILOR_OK && accept(p, TAILOR_TOKEN_COMMA))
        status = read_entry(p, test);
    return status != TAILOR_OK ? status : expect(p, TAILOR_TOKEN_CLOSE, "a comma or ')'");
}

/* A column that stands alone must hold yes or no. */
static tailor_status read_truth(const parser *p, verdicts *test)
{
    for (size_t value = 0; value < test->column->value_count; value++) {
        tailor_value own = test->column->values[value];
        own.number = tailor_value_number(own.text);
        bool is_true = own.number == 1 || tailor_name_is_one_of(own.text, "true|t|yes|y");
        if (!is_true && own.number != 0 && !tailor_name_is_one_of(own.text, "false|f|no|n"))
            return expected(p, "a comparison such as '= 3'");
        test->of_value[value] = is_true ? YES : NO;
    }
    return TAILOR_OK;
}

static tailor_status read_test(parser *p, verdicts *test, bool *negated)
{
    if (accept(p, TAILOR_TOKEN_COMPARISON))
        return compare_with_value(p, p->next[-1].accepts, test);
    if (accept(p, TAILOR_TOKEN_R_IN)) {
        test->of_missing = NO; /* R's %in% is never missing */
        return read_list(p, test);
    }
    bool says_is = accept(p, TAILOR_TOKEN_IS);
    *negated = accept(p, TAILOR_TOKEN_NOT);
    if (accept(p, TAILOR_TOKEN_IN))
        return read_list(p, test);
    if (accept(p, TAILOR_TOKEN_BETWEEN))
        return read_between(p, test);
    if (says_is && is_word(p->next, "missing|na|null|blank|empty")) {
        p->next++;
        test->of_missing = YES;
        return TAILOR_OK;
    }
    if (says_is)
        return compare_with_value(p, TAILOR_EQUAL, test);
    return *negated ? expected(p, "'in' or 'between'") : read_truth(p, test);
}

/* The column on the right of a comparison; *out is NULL if a value stands there. A bare word that
 * could be either is the value, so that key = b means what it seems to. */
static tailor_status find_other_column(parser *p, const tailor_column *left,
                                       const tailor_column **out)
{
    const tailor_token *right = p->next + 1;
    *out = NULL;
    if (p->next->kind != TAILOR_TOKEN_COMPARISON || !is_name(right))
        return TAILOR_OK;
    if (right->kind == TAILOR_TOKEN_NAME)
        return located(p, right, tailor_columns_find(p->table, right->text, out, p->err));
    value_range range = find_value(left, right->text);
    if (range.first < range.end)
        return TAILOR_OK;
    tailor_status status = tailor_columns_look_up(p->table, right->text, out, p->err);
    if (*out && (*out)->numeric && !left->numeric)
        *out = NULL;
    return located(p, right, status);
}

static void compare_columns(const parser *p, const tailor_column *left, unsigned accepts,
                            const tailor_column *right, uint8_t *out)
{
    for (size_t i = 0; i < p->height; i++) {
        uint32_t one = left->value_of[i], other = right->value_of[i];
        out[i] = one == TAILOR_MISSING_VALUE || other == TAILOR_MISSING_VALUE
                     ? UNKNOWN
                     : truth_of(accepts, tailor_value_compare(&left->values[one],
                                                              &right->values[other], true));
    }
}

/* Reads 3 <= level as level >= 3. */
static tailor_status read_reversed(parser *p, const tailor_token *value, verdicts *test)
{
    const tailor_token *end = p->next;
    unsigned accepts = value[1].accepts;
    p->next = value;
    tailor_status status = compare_with_value(
        p, is_ordered(accepts) ? accepts ^ (TAILOR_LESS | TAILOR_GREATER) : accepts, test);
    p->next = end;
    return status;
}

static tailor_status read_comparison(parser *p, uint8_t *out)
{
    const tailor_token *first = p->next;
    bool is_call = is_name(first) && first[1].kind == TAILOR_TOKEN_OPEN;
    bool reversed = is_value(first) && !is_name(first) && first[1].kind == TAILOR_TOKEN_COMPARISON;
    if (is_call && !is_word(first, "isna")) {
        tailor_error_set(p->err, "there is no function %.60s; is.na is the only one", first->text);
        return located(p, first, TAILOR_ERR_DESIGN);
    }
    p->next += is_call || reversed ? 2 : 0;
    verdicts test = {.of_missing = is_call ? YES : UNKNOWN};
    const tailor_column *other = NULL;
    tailor_status status = read_column(p, &test.column);
    if (status == TAILOR_OK && !is_call && !reversed)
        status = find_other_column(p, test.column, &other);
    if (status != TAILOR_OK)
        return status;
    if (other) {
        compare_columns(p, test.column, p->next->accepts, other, out);
        p->next += 2;
        return TAILOR_OK;
    }
    test.of_value = calloc(test.column->value_count + 1, 1);
    if (!test.of_value)
        return tailor_out_of_memory(p->err);
    bool negated = false;
    if (is_call)
        status = expect(p, TAILOR_TOKEN_CLOSE, "')'");
    else
        status = reversed ? read_reversed(p, first, &test) : read_test(p, &test, &negated);
    for (size_t i = 0; i < p->height; i++) {
        uint32_t value = test.column->value_of[i];
        out[i] = value == TAILOR_MISSING_VALUE ? test.of_missing : test.of_value[value];
    }
    if (negated)
        negate(out, p->height);
    free(test.of_value);
    return status;
}

static tailor_status read_joined(parser *p, tailor_token_kind joint, uint8_t *out);

/* NOLINTNEXTLINE(misc-no-recursion): TAILOR_MAX_NESTING bounds it */
static tailor_status read_term(parser *p, uint8_t *out)
{
    bool negated = false;
    while (accept(p, TAILOR_TOKEN_NOT))
        negated = !negated;
    const tailor_token *first = p->next;
    tailor_status status;
    if (!accept(p, TAILOR_TOKEN_OPEN)) {
        status = read_comparison(p, out);
        if (status == TAILOR_OK && ++p->comparisons > TAILOR_MAX_COMPARISONS)
            status = located(p, first,
                             tailor_fail(p->err, TAILOR_ERR_DESIGN,
                                         "the limit is %d comparisons; list values with 'in'",
                                         TAILOR_MAX_COMPARISONS));
    } else if (p->depth == TAILOR_MAX_NESTING) {
        status = located(p, first,
                         tailor_fail(p->err, TAILOR_ERR_DESIGN, "brackets may nest only %d deep",
                                     TAILOR_MAX_NESTING));
    } else {
        p->depth++;
        status = read_joined(p, TAILOR_TOKEN_OR, out);
        p->depth--;
        if (status == TAILOR_OK)
            status = expect(p, TAILOR_TOKEN_CLOSE, "'and', 'or' or ')'");
    }
    if (negated)
        negate(out, p->height);
    return status;
}

/* NOLINTNEXTLINE(misc-no-recursion): TAILOR_MAX_NESTING bounds it */
static tailor_status read_joined(parser *p, tailor_token_kind joint, uint8_t *out)
{
    bool is_or = joint == TAILOR_TOKEN_OR;
    uint8_t *part = calloc(p->height + 1, 1);
    if (!part)
        return tailor_out_of_memory(p->err);
    memset(out, is_or ? NO : YES, p->height);
    tailor_status status;
    do {
        status = is_or ? read_joined(p, TAILOR_TOKEN_AND, part) : read_term(p, part);
        for (size_t i = 0; i < p->height; i++)
            out[i] = (part[i] > out[i]) == is_or ? part[i] : out[i];
    } while (status == TAILOR_OK && accept(p, joint));
    free(part);
    return status;
}

static tailor_status read_matches(parser *p)
{
    uint8_t *matches = p->selection->matches = calloc(p->height + 1, 1);
    if (!matches)
        return tailor_out_of_memory(p->err);
    tailor_status status = read_joined(p, TAILOR_TOKEN_OR, matches);
    for (size_t i = 0; i < p->height; i++)
        matches[i] = matches[i] == YES;
    return status;
}

static tailor_status read_summed(parser *p)
{
    const tailor_token *name = p->next;
    tailor_status status = read_column(p, &p->selection->column);
    if (status == TAILOR_OK)
        status = located(p, name, tailor_column_need_numbers(p->selection->column, p->err));
    if (status != TAILOR_OK || p->next->kind == TAILOR_TOKEN_END)
        return status;
    if (accept(p, TAILOR_TOKEN_COMMA))
        return read_matches(p);
    status = expect(p, TAILOR_TOKEN_OPEN_SQUARE, "a comma or '['");
    if (status == TAILOR_OK)
        status = read_matches(p);
    return status != TAILOR_OK ? status : expect(p, TAILOR_TOKEN_CLOSE_SQUARE, "']'");
}

tailor_status tailor_condition_read(const char *condition, tailor_condition_form form,
                                    tailor_columns *table, tailor_selection *out, tailor_error *err)
{
    *out = (tailor_selection){0};
    tailor_token *tokens = NULL;
    tailor_status status = tailor_tokens_read(condition, &tokens, err);
    if (status != TAILOR_OK) {
        free(tokens);
        return status;
    }
    parser p = {condition,        tokens,    table, tailor_columns_height(table),
                .selection = out, .err = err};
    bool stands_alone = is_name(tokens) && tokens[1].kind == TAILOR_TOKEN_END;
    if (form == TAILOR_FORM_SUMMED)
        status = read_summed(&p);
    else if (form == TAILOR_FORM_COLUMN || (form == TAILOR_FORM_EITHER && stands_alone))
        status = read_column(&p, &out->column);
    else
        status = read_matches(&p);
    if (status == TAILOR_OK)
        status = expect(&p, TAILOR_TOKEN_END, out->matches ? "'and', 'or' or the end" : "the end");
    free(tokens);
    return status;
}
