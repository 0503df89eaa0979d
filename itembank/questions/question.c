/* One question: its consistency, its key, and the marking of an answer. */
#include "itembank/questions/questions.h"

#include "itembank/questions/decimal.h"
#include "itembank/questions/option_set.h"
#include "itembank/text/words.h"

#include <float.h>
#include <math.h>

bool tailor_question_has_parameters(const tailor_question *question)
{
    for (int m = 0; m < TAILOR_MAX_DIMENSIONS; m++)
        if (question->item.slopes[m] != 0)
            return true;
    return false;
}

const char *tailor_question_kind_name(tailor_question_kind kind)
{
    return kind == TAILOR_KIND_RATING ? "rating" : "achievement";
}

tailor_question_kind tailor_question_kind_by_wording(const tailor_question *question)
{
    if (question->key || question->accepted)
        return TAILOR_KIND_ACHIEVEMENT;
    return question->option_count > 0 || question->reversed ? TAILOR_KIND_RATING
                                                            : TAILOR_KIND_UNSTATED;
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

static bool parse_fraction(const char *text, double *out)
{
    size_t length = strcspn(text, "/");
    if (might_group_thousands(text) || !tailor_parse_number(text, length, out))
        return false;
    double divisor = 1;
    if (text[length] &&
        !tailor_parse_number(text + length + 1, strlen(text + length + 1), &divisor))
        return false;
    *out /= divisor;
    return isfinite(*out);
}

bool tailor_typed_number(const char *typed, double *out)
{
    g_autofree char *text = tailor_fold_answer(typed);
    size_t lead = strspn(text, "+-0123456789");
    if (text[lead] != ' ' || !g_ascii_isdigit(text[lead + 1]) || !strchr(text, '/'))
        return parse_fraction(text, out);
    double whole;
    if (!tailor_parse_number(text, lead, &whole) || !parse_fraction(text + lead + 1, out))
        return false;
    *out = whole + copysign(*out, whole);
    return true;
}

/* Ends "3.14 +- 0.01" after its centre, and returns the tolerance; NULL if there is none. */
static char *cut_tolerance(char *alternative)
{
    static const char *const SIGNS[] = {"+-", "+/-", "\xC2\xB1"};
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNS); i++) {
        char *sign = strstr(alternative, SIGNS[i]);
        if (sign) {
            *sign = '\0';
            return g_strchomp(sign + strlen(SIGNS[i]));
        }
    }
    return NULL;
}

/* Reads "3.14", "3.14 +- 0.01" or "3.14 +- 1%". */
static bool parse_range(const char *alternative, double *centre, double *tolerance)
{
    g_autofree char *text = g_strdup(alternative);
    char *margin = cut_tolerance(text);
    *tolerance = 0;
    if (!tailor_typed_number(text, centre))
        return false;
    if (!margin)
        return true;
    bool relative = g_str_has_suffix(margin, "%");
    if (relative)
        margin[strlen(margin) - 1] = '\0';
    if (!tailor_typed_number(margin, tolerance) || *tolerance < 0)
        return false;
    *tolerance *= relative ? fabs(*centre) / 100 : 1;
    return true;
}

static bool is_doubtful_number(const char *text)
{
    return text && might_group_thousands(text) && !text[strspn(text, "0123456789,.+- ")];
}

/* "1,000" alone would reject 1000. Beside a plain number it is only one more spelling. */
static tailor_status validate_accepted(const char *accepted, tailor_error *err)
{
    if (!accepted || !strchr(accepted, ','))
        return TAILOR_OK;
    g_autoptr(GString) alternative = g_string_new(NULL);
    bool doubtful = false;
    for (const char *rest = accepted; next_alternative(&rest, alternative);) {
        double centre;
        double tolerance;
        if (parse_range(alternative->str, &centre, &tolerance))
            return TAILOR_OK;
        doubtful |= is_doubtful_number(cut_tolerance(alternative->str));
        doubtful |= is_doubtful_number(alternative->str);
    }
    if (!doubtful)
        return TAILOR_OK;
    return tailor_fail(err, TAILOR_ERR_DATA,
                       "in the key '%.60s' a comma may mark thousands or decimals; write the "
                       "number without it, or with a decimal point",
                       accepted);
}

/* Both texts are folded. Decimals are compared digit by digit. A fraction or a tolerance needs
 * arithmetic, whose slack keeps the ends of a range inside it despite binary rounding; it never
 * reaches the next whole number. */
static bool is_in_range(const char *given, double number, const char *range)
{
    double centre;
    double tolerance;
    if (!parse_range(range, &centre, &tolerance))
        return false;
    g_autofree char *centre_text = g_strdup(range);
    cut_tolerance(centre_text);
    g_autofree char *wanted = tailor_decimal_canonical(centre_text);
    g_autofree char *typed = tailor_decimal_canonical(given);
    if (wanted && typed && (tolerance == 0 || strcmp(wanted, typed) == 0))
        return strcmp(wanted, typed) == 0;
    double rounding = 4 * DBL_EPSILON * (fabs(centre) + tolerance);
    double slack = rounding < 0.5 ? fmin(10 * rounding, 0.5) : -rounding;
    return fabs(number - centre) <= tolerance + slack;
}

/* Folding forgets letter case, so a capital first gets a mark that outlasts it. */
static char *fold(const char *text, tailor_match match)
{
    enum { CAPITAL_MARK = 0xE000 };
    if (match != TAILOR_MATCH_CASE)
        return tailor_fold_answer(text);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) marked = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        if (g_unichar_isupper(g_utf8_get_char(at)))
            g_string_append_unichar(marked, CAPITAL_MARK);
        g_string_append_unichar(marked, g_utf8_get_char(at));
    }
    return tailor_fold_answer(marked->str);
}

/* In the pattern, * stands for any text, and \* and \! for those signs. */
static bool fits_pattern(const char *text, const char *pattern)
{
    const char *after_star = NULL, *retry = NULL;
    while (*text) {
        bool escaped = pattern[0] == '\\' && (pattern[1] == '*' || pattern[1] == '!');
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = text;
        } else if (pattern[escaped] == *text) {
            pattern += 1 + escaped;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++retry;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

static bool is_marked_wrong(const tailor_question *question, GString *alternative)
{
    return question->match && alternative->str[strspn(alternative->str, " ")] == '!';
}

int tailor_question_alternative(const tailor_question *question, const char *typed, bool *is_right)
{
    const char *accepted = question->accepted;
    g_autofree char *given = fold(typed, question->match);
    g_autoptr(GString) alternative = g_string_new(NULL);
    double number = 0;
    bool is_number = question->match <= TAILOR_MATCH_VALUE && tailor_typed_number(typed, &number);
    *is_right = false;
    for (int index = 0; *given && next_alternative(&accepted, alternative); index++) {
        bool is_wrong = is_marked_wrong(question, alternative);
        g_autofree char *wanted =
            fold(is_wrong ? strchr(alternative->str, '!') + 1 : alternative->str, question->match);
        bool is_same = question->match ? fits_pattern(given, wanted) : strcmp(given, wanted) == 0;
        if (is_same || (is_number && is_in_range(given, number, wanted))) {
            *is_right = !is_wrong;
            return index;
        }
    }
    return -1;
}

char *tailor_question_model_answer(const tailor_question *question)
{
    if (question->option_count > 0)
        return tailor_option_set_wording(question, tailor_question_right_options(question));
    GString *alternative = g_string_new(NULL);
    for (const char *rest = question->accepted; next_alternative(&rest, alternative);)
        if (!is_marked_wrong(question, alternative))
            break;
    if (question->match) {
        g_string_replace(alternative, "\\*", "*", 0);
        g_string_replace(alternative, "\\!", "!", 0);
    }
    return g_strstrip(g_string_free(alternative, FALSE));
}

static bool is_accepted(const tailor_question *question, const char *typed)
{
    if (tailor_question_is_multiple(question))
        return tailor_option_set_read(question, typed) == tailor_question_right_options(question);
    bool is_right;
    tailor_question_alternative(question, typed, &is_right);
    return is_right;
}

bool tailor_question_is_numeric(const tailor_question *question)
{
    g_autoptr(GString) alternative = g_string_new(NULL);
    double centre;
    double tolerance;
    for (const char *rest = question->accepted; next_alternative(&rest, alternative);)
        if (!is_marked_wrong(question, alternative) &&
            !parse_range(alternative->str, &centre, &tolerance))
            return false;
    return question->accepted != NULL && question->match <= TAILOR_MATCH_VALUE;
}

bool tailor_question_is_nominal(const tailor_question *question)
{
    const tailor_model_properties *model = tailor_model_properties_of(question->item.model);
    return model && model->unordered && tailor_question_has_parameters(question);
}

int tailor_question_score(const tailor_question *question, int option, const char *typed)
{
    if (question->accepted)
        return typed && is_accepted(question, typed);
    int count = question->option_count ? question->option_count : question->item.categories;
    if (option < 1 || option > count)
        return -1;
    if (question->key && !tailor_question_is_nominal(question))
        return option == question->key;
    return question->reversed ? count - option : option - 1;
}

static bool is_same_text(const char *one, const char *other)
{
    return strcmp(one, other) == 0;
}

static bool is_same_answer(const char *one, const char *other)
{
    g_autofree char *first = tailor_decimal_canonical(one);
    g_autofree char *second = first ? tailor_decimal_canonical(other) : NULL;
    if (second)
        return strcmp(first, second) == 0;
    if (g_str_is_ascii(one) && g_str_is_ascii(other))
        return g_ascii_strcasecmp(one, other) == 0;
    g_autofree char *folded = tailor_fold_answer(one);
    g_autofree char *other_folded = tailor_fold_answer(other);
    return is_same_text(folded, other_folded);
}

static int find_option(const tailor_question *question, const char *text,
                       bool (*matches)(const char *, const char *))
{
    int found = 0;
    for (int i = 0; i < question->option_count; i++)
        if (question->options[i] && matches(text, question->options[i]))
            found = found ? -1 : i + 1;
    return found;
}

int tailor_question_option_spelt(const tailor_question *question, const char *text)
{
    int exact = find_option(question, text, is_same_text);
    return exact ? exact : find_option(question, text, is_same_answer);
}

int tailor_question_option_at(const tailor_question *question, const char *text)
{
    double option = 0;
    if (g_ascii_isalpha(text[0]) && !text[1])
        option = g_ascii_tolower(text[0]) - 'a' + 1;
    else if (!tailor_parse_number(text, strlen(text), &option))
        return 0;
    return option >= 1 && option <= question->option_count && option == floor(option) ? (int)option
                                                                                      : 0;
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
    int option = tailor_question_option_at(question, text);
    if (option == 0)
        option = tailor_question_option_spelt(question, text);
    tailor_option_set several = option == 0 ? tailor_option_set_read(question, text) : 0;
    /* A stray comma after one letter makes no list. */
    if (several & (several - 1) || (several && *text == '[')) {
        question->accepted = tailor_option_set_text(several);
        return TAILOR_OK;
    }
    if (option < 1)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "the key '%.60s' names no option; give the right option's number "
                           "(1 to %d) or letter (A to %c), or all that apply as in [A,B]",
                           text, count, 'A' + count - 1);
    question->key = option;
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
    for (int i = 0, blanks = 0; i < count; i++)
        if (strcmp(question->options[i], "NA") == 0 && ++blanks > 1)
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "two options read NA; leave a cell empty where there is no option");
    if (question->key < 0 || question->key > count ||
        (tailor_question_is_multiple(question) && !tailor_question_right_options(question)))
        return tailor_fail(err, TAILOR_ERR_DATA, "the key names none of the %d options", count);
    if (question->reversed && (question->key || question->accepted))
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "only a rating can be reversed, but this question has a key");
    if (question->reversed && question->kind == TAILOR_KIND_ACHIEVEMENT)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "only a rating can be reversed, but this item's kind is achievement");
    if (question->feedback_count < 0 || question->feedback_count > TAILOR_MAX_OPTIONS ||
        (count > 0 && question->feedback_count > count))
        return tailor_fail(err, TAILOR_ERR_DATA, "there is feedback for an option that it lacks");
    if ((unsigned)question->match >= TAILOR_MATCHES)
        return tailor_fail(err, TAILOR_ERR_DATA, "the way to match answers is unknown");
    return question->match <= TAILOR_MATCH_VALUE ? validate_accepted(question->accepted, err)
                                                 : TAILOR_OK;
}

static tailor_status validate_categories(const tailor_question *question, tailor_error *err)
{
    int categories = question->item.categories;
    if (tailor_question_is_nominal(question) && question->option_count > 0 &&
        question->option_count != categories)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "there are %d options, but the nominal item has %d categories; it needs "
                           "one for each option, in their order",
                           question->option_count, categories);
    if ((question->key && !tailor_question_is_nominal(question)) || question->accepted) {
        if (categories == 2)
            return TAILOR_OK;
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "a key marks an answer right or wrong, but the item has %d categories; "
                           "remove the key if the options are ratings",
                           categories);
    }
    if (question->option_count == 2 && tailor_model_properties_of(question->item.model) &&
        tailor_model_properties_of(question->item.model)->most_categories == 2 &&
        !question->reversed && question->kind != TAILOR_KIND_RATING)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "there are 2 options and no key; give the key or, if this is a "
                           "two-point rating, write rating in a column 'kind'");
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
        if (!question->key && !question->accepted && question->option_count > TAILOR_MAX_CATEGORIES)
            return tailor_fail(err, TAILOR_ERR_DATA, "a rating scale takes at most %d options",
                               TAILOR_MAX_CATEGORIES);
        return TAILOR_OK;
    }
    status = tailor_item_validate(&question->item, dimensions, err);
    return status != TAILOR_OK ? status : validate_categories(question, err);
}
