/* A column that Tailor does not use may still be a parameter, whose loss would change every
 * score. Such a column stops the run until the user says that it is none. */
#include "itembank/banks/bank_columns.h"
#include "itembank/banks/column_sample.h"
#include "itembank/text/hint.h"
#include "itembank/text/words.h"

#define SETTLE "if it is no parameter, say so with `not-parameters = %.60s`"

/* Columns of models that Tailor lacks. Leaving these out is never right, so it is not offered. */
static const struct {
    const char *headings, *beside, *cause;
} FOREIGN[] = {
    {"t1", "b1",
     "this is a threshold of mirt's unfolding model (ggum), which Tailor does not support"},
    {"logs|s", "u",
     "this is the asymmetry of mirt's 5PL model, which Tailor does not support; fit a 4PL"},
    {"axsicat1|xsi", NULL,
     "this is TAM's table $item or $xsi; save $item_irt, with alpha, beta and tau, instead"},
};

static bool contains_any(const char *key, const char *parts)
{
    g_auto(GStrv) each = g_strsplit(parts, "|", -1);
    for (char **part = each; *part; part++)
        if (strstr(key, *part))
            return true;
    return false;
}

/* A standard error, an interval or a measure of fit, whichever parameter it is of. */
static bool is_statistic(const char *key)
{
    size_t stem = strcspn(key, "0123456789");
    return g_str_has_prefix(key, "se") || g_str_has_suffix(key, "se") ||
           (stem >= 2 && strncmp(key + stem - 2, "se", 2) == 0) || g_str_has_prefix(key, "sd") ||
           g_str_has_suffix(key, "sd") || g_str_has_prefix(key, "ci") ||
           contains_any(key, "err|fit|msq|classical|ctt|pvalue");
}

static bool is_named_like_parameter(const char *key)
{
    size_t stem = strcspn(key, "0123456789");
    if (stem == 1)
        return !strchr("fnprx", *key); /* a factor, a count, a proportion, a correlation, a row */
    return tailor_word_in(key, stem,
                          "aj|cj|dj|ai|bi|ci|di|ak|bk|dk|cb|cat|loc|int|eta|xi|nu|mu|psi|phi|rho|"
                          "par|parm|param|coef|logit|loading|offset") ||
           contains_any(key, "alpha|beta|gamma|delta|kappa|lambda|tau|zeta|xsi|step|thresh|slope|"
                             "intercept|locat|discrim|diffic|categorypar");
}

bool tailor_is_standard_error(const char *key)
{
    static const char *const MARKS[] = {"se", "stderr", "stderror", "error", "sd"};
    for (size_t i = 0; i < G_N_ELEMENTS(MARKS); i++) {
        size_t length = strlen(key), mark = strlen(MARKS[i]);
        if (!g_str_has_prefix(key, MARKS[i]) && !g_str_has_suffix(key, MARKS[i]))
            continue;
        g_autofree char *rest =
            g_strndup(g_str_has_prefix(key, MARKS[i]) ? key + mark : key, length - mark);
        /* Not "set" or "use". */
        bool is_letter = strcspn(rest, "0123456789") == 1;
        if (!*rest || (is_letter ? strchr("abcdg", *rest) != NULL : is_named_like_parameter(rest)))
            return true;
    }
    return false;
}

static tailor_status refuse_misspelling(const tailor_table *table, int column, tailor_error *err)
{
    static const char *const WORDS[] = {"discrimination", "difficulty", "guessing", "reversed"};
    tailor_hint hint = {.given = table->keys[column]};
    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++)
        tailor_hint_consider(&hint, WORDS[i]);
    if (!hint.best || hint.distance > 1 || tailor_table_find(table, hint.best) != TAILOR_NO_COLUMN)
        return TAILOR_OK;
    return tailor_table_fail(table, column, err, "did you mean '%s'? Then correct it; " SETTLE,
                             hint.best, table->headings[column]);
}

tailor_status tailor_check_unused_column(const tailor_table *table, int column,
                                         bool beside_parameters, tailor_error *err)
{
    const char *key = table->keys[column], *heading = table->headings[column];
    for (size_t i = 0; i < G_N_ELEMENTS(FOREIGN); i++)
        if (tailor_word_in(key, strlen(key), FOREIGN[i].headings) &&
            (!FOREIGN[i].beside || tailor_table_find(table, FOREIGN[i].beside) != TAILOR_NO_COLUMN))
            return tailor_table_fail(table, column, err, "%s", FOREIGN[i].cause);
    if (!*key || is_statistic(key))
        return TAILOR_OK;
    if (contains_any(key, "guess|chance|asymptote|slip"))
        return tailor_table_fail(
            table, column, err,
            "if this is an asymptote, head it c for the lower or u for the upper; " SETTLE,
            heading);
    tailor_status status = refuse_misspelling(table, column, err);
    if (status != TAILOR_OK || !beside_parameters || !is_named_like_parameter(key) ||
        tailor_sample_column(table, column).numbers == 0)
        return status;
    return tailor_table_fail(table, column, err,
                             "this may be a parameter, but Tailor does not know which; head it as "
                             "docs/formats.md says, or, " SETTLE,
                             heading);
}
