/* One question: its consistency, its key, and the marking of an answer. */
#include "itembank/files/questions.h"

#include "itembank/files/words.h"

#include <math.h>

bool tailor_question_has_parameters(const tailor_question *question)
{
    for (int m = 0; m < TAILOR_MAX_DIMENSIONS; m++)
        if (question->item.slopes[m] != 0)
            return true;
    return false;
}

/* Copies the alternative at *rest, in which "\|" is a bar, and moves on; false after the last. */
static bool next_alternative(const char **rest, GString *out)
{
    const char *at = *rest;
    if (!at)
        return false;
    g_string_truncate(out, 0);
    for (; *at && *at != '|'; at++) {
        at += at[0] == '\\' && at[1] == '|';
        g_string_append_c(out, *at);
    }
    *rest = *at ? at + 1 : NULL;
    return true;
}

/* Such as "1,250", which is a thousand and more to some readers and a little over 1 to others. */
static bool might_group_thousands(const char *text)
{
    text += strspn(text, "+- ");
    size_t lead = strspn(text, "0123456789");
    return lead >= 1 && lead <= 3 && *text != '0' && text[lead] == ',' &&
           strspn(text + lead + 1, "0123456789") == 3;
}

bool tailor_typed_number(const char *typed, double *out)
{
    g_autofree char *text = tailor_fold_text(typed, "");
    if (might_group_thousands(text))
        return false;
    size_t length = strcspn(text, "/");
    if (!tailor_parse_number(text, length, out))
        return false;
    double divisor = 1;
    if (text[length] &&
        !tailor_parse_number(text + length + 1, strlen(text + length + 1), &divisor))
        return false;
    *out /= divisor;
    return isfinite(*out);
}

/* Reads "3.14" or "3.14 +- 0.01". */
static bool parse_range(const char *alternative, double *centre, double *tolerance)
{
    static const char *const SIGNS[] = {"+-", "+/-", "\xC2\xB1"};
    *tolerance = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNS); i++) {
        const char *sign = strstr(alternative, SIGNS[i]);
        if (!sign)
            continue;
        g_autofree char *before = g_strndup(alternative, (size_t)(sign - alternative));
        return tailor_typed_number(before, centre) &&
               tailor_typed_number(sign + strlen(SIGNS[i]), tolerance) && *tolerance >= 0;
    }
    return tailor_typed_number(alternative, centre);
}

static bool is_accepted(const char *accepted, const char *typed)
{
    g_autofree char *given = tailor_fold_text(typed, "");
    g_autoptr(GString) alternative = g_string_new(NULL);
    double number = 0;
    bool is_number = tailor_typed_number(typed, &number);
    while (*given && next_alternative(&accepted, alternative)) {
        double centre;
        double tolerance;
        /* The slack keeps the ends of a range inside it, despite binary rounding. */
        if (is_number && parse_range(alternative->str, &centre, &tolerance) &&
            fabs(number - centre) <= tolerance + 1e-14 * (fabs(centre) + tolerance))
            return true;
        g_autofree char *wanted = tailor_fold_text(alternative->str, "");
        if (strcmp(given, wanted) == 0)
            return true;
    }
    return false;
}

bool tailor_question_is_numeric(const tailor_question *question)
{
    g_autoptr(GString) alternative = g_string_new(NULL);
    double centre;
    double tolerance;
    for (const char *rest = question->accepted; next_alternative(&rest, alternative);)
        if (!parse_range(alternative->str, &centre, &tolerance))
            return false;
    return question->accepted != NULL;
}

int tailor_question_score(const tailor_question *question, int option, const char *typed)
{
    if (question->accepted)
        return typed && is_accepted(question->accepted, typed);
    int count = question->option_count ? question->option_count : question->item.categories;
    if (option < 1 || option > count)
        return -1;
    if (question->key)
        return option == question->key;
    return question->reversed ? count - option : option - 1;
}

tailor_status tailor_question_set_key(tailor_question *question, const char *text,
                                      tailor_error *err)
{
    question->key = 0;
    question->accepted = NULL;
    if (!text || !*text)
        return TAILOR_OK;
    int count = question->option_count;
    if (count == 0) {
        question->accepted = text;
        return TAILOR_OK;
    }
    double option = 0;
    if (g_ascii_isalpha(text[0]) && !text[1])
        option = g_ascii_tolower(text[0]) - 'a' + 1;
    else if (!tailor_parse_number(text, strlen(text), &option))
        option = 0;
    if (option < 1 || option > count || option != floor(option))
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "the key '%.60s' names no option; give the right option's number "
                           "(1 to %d) or letter (A to %c)",
                           text, count, 'A' + count - 1);
    question->key = (int)option;
    return TAILOR_OK;
}

static tailor_status validate_options(const tailor_question *question, tailor_error *err)
{
    int count = question->option_count;
    if (count < 0 || count == 1 || count > TAILOR_MAX_OPTIONS)
        return tailor_fail(err, TAILOR_ERR_DATA, "a question takes 2 to %d options, not %d",
                           TAILOR_MAX_OPTIONS, count);
    for (int i = 0; i < count; i++)
        if (!question->options[i] || !*question->options[i])
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "option %d is empty but a later one is not; fill it in, or move the "
                               "others up and correct the key",
                               i + 1);
    if (question->key < 0 || question->key > count || (question->accepted && count > 0))
        return tailor_fail(err, TAILOR_ERR_DATA, "the key names none of the %d options", count);
    if (question->reversed && (question->key || question->accepted))
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "only a rating can be reversed, but this question has a key");
    return TAILOR_OK;
}

static tailor_status validate_categories(const tailor_question *question, tailor_error *err)
{
    int categories = question->item.categories;
    if (question->key || question->accepted) {
        if (categories == 2)
            return TAILOR_OK;
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "a key marks an answer right or wrong, but the item has %d categories; "
                           "remove the key if the options are ratings",
                           categories);
    }
    if (question->option_count == 0 || question->option_count == categories)
        return TAILOR_OK;
    return tailor_fail(err, TAILOR_ERR_DATA,
                       "there are %d options and no key, but the item has %d categories; give the "
                       "key, or one option per category of a rating scale",
                       question->option_count, categories);
}

tailor_status tailor_question_validate(const tailor_question *question, int dimensions,
                                       tailor_error *err)
{
    tailor_status status = validate_options(question, err);
    if (status != TAILOR_OK)
        return status;
    if (question->pilot && !tailor_question_has_parameters(question)) {
        if (!question->key && question->option_count > TAILOR_MAX_CATEGORIES)
            return tailor_fail(err, TAILOR_ERR_DATA, "a rating scale takes at most %d options",
                               TAILOR_MAX_CATEGORIES);
        return TAILOR_OK;
    }
    status = tailor_item_validate(&question->item, dimensions, err);
    return status != TAILOR_OK ? status : validate_categories(question, err);
}
