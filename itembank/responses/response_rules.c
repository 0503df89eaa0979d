/* The options that may speak of single items: `items`, `missing` and `coding`; and `labels`. */
#include "itembank/responses/response_items.h"
#include "itembank/text/words.h"

bool tailor_response_name_matches(const char *pattern, const char *name)
{
    g_autofree char *wanted = tailor_response_fold(pattern);
    g_autofree char *given = tailor_response_fold(name);
    return g_pattern_match_simple(wanted, given);
}

bool tailor_response_is_chosen(const tailor_response_items *items, const char *name)
{
    for (char **pattern = items->chosen; *pattern; pattern++)
        if (tailor_response_name_matches(*pattern, name))
            return true;
    return !*items->chosen;
}

/* The value of a rule NAME=VALUE that is about this item; otherwise NULL. */
static const char *value_for(const char *rule, const char *id)
{
    const char *equals = strrchr(rule, '=');
    if (!equals)
        return NULL;
    g_autofree char *pattern = g_strndup(rule, (size_t)(equals - rule));
    return tailor_response_name_matches(pattern, id) ? equals + 1 + strspn(equals + 1, " ") : NULL;
}

/* "0", "1", or a range such as "1-5". Without one, *highest is -1. */
static bool parse_coding(const char *text, int *lowest, int *highest)
{
    guint64 top;
    *lowest = text[0] - '0';
    *highest = -1;
    if (*lowest != 0 && *lowest != 1)
        return false;
    if (!text[1])
        return true;
    if (text[1] != '-' ||
        !g_ascii_string_to_unsigned(text + 2, 10, (guint64)*lowest + 1,
                                    (guint64)*lowest + TAILOR_MAX_CATEGORIES - 1, &top, NULL))
        return false;
    *highest = (int)top;
    return true;
}

static tailor_status read_codings(tailor_response_items *items, tailor_error *err)
{
    for (char **rule = items->codings; *rule; rule++) {
        const char *equals = strrchr(*rule, '=');
        int lowest, highest;
        if (!parse_coding(equals ? equals + 1 + strspn(equals + 1, " ") : *rule, &lowest, &highest))
            return tailor_fail(err, TAILOR_ERR_DESIGN,
                               "`coding` must be one of 0|1, a range of up to %d codes such as "
                               "1-5, or an item's as in q9=0-1, not '%.60s'",
                               TAILOR_MAX_CATEGORIES, *rule);
        if (!equals) {
            items->coding = lowest;
            items->highest = highest;
            items->coding_stated = true;
        }
    }
    return TAILOR_OK;
}

static tailor_status add_scale(tailor_response_items *items, GStrv words, tailor_error *err)
{
    g_ptr_array_add(items->scales, words);
    guint count = g_strv_length(words);
    if (count < 2 || count > TAILOR_MAX_CATEGORIES || items->scales->len > TAILOR_MAX_SCALES)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "`labels` takes up to %d scales, each of 2 to %d words",
                           TAILOR_MAX_SCALES, TAILOR_MAX_CATEGORIES);
    for (guint i = 0; i < count; i++) {
        double number;
        g_strstrip(words[i]);
        if (!*words[i] || tailor_parse_number(words[i], strlen(words[i]), &number))
            return tailor_fail(err, TAILOR_ERR_DESIGN, "`labels` takes words, not '%.60s'",
                               words[i]);
        char *key = tailor_fold_answer(words[i]);
        tailor_label *label = g_hash_table_lookup(items->labels, key);
        if (label) {
            g_free(key);
        } else {
            label = g_new(tailor_label, 1);
            *label = (tailor_label){(int)i, 0};
            g_hash_table_insert(items->labels, key, label);
        }
        label->scales |= UINT32_C(1) << (items->scales->len - 1);
        if (label->position != (int)i)
            return tailor_fail(err, TAILOR_ERR_DESIGN,
                               "`labels` has '%.60s' in two places; a word has one rank, so read "
                               "such scales apart with `items`",
                               words[i]);
    }
    return TAILOR_OK;
}

tailor_status tailor_response_rules_read(tailor_response_items *items, tailor_error *err)
{
    const char *labels = items->options->labels;
    g_auto(GStrv) scales = g_strsplit(labels ? labels : "", ";", -1);
    tailor_status status = read_codings(items, err);
    for (char **scale = scales; *scale && status == TAILOR_OK; scale++)
        status = add_scale(items, g_strsplit(*scale, strchr(*scale, '|') ? "|" : ",", -1), err);
    return status;
}

void tailor_response_rules_apply(const tailor_response_items *items, const char *id,
                                 tailor_response_item *item)
{
    if (items->coding_stated) {
        item->lowest = items->coding;
        item->highest = items->highest;
        item->stated = true;
    }
    for (char **rule = items->codings; *rule; rule++) {
        const char *value = value_for(*rule, id);
        if (value)
            item->stated = parse_coding(value, &item->lowest, &item->highest);
    }
}

static bool same_code(const char *left, const char *right)
{
    double first, second;
    return g_ascii_strcasecmp(left, right) == 0 ||
           (tailor_parse_number(left, strlen(left), &first) &&
            tailor_parse_number(right, strlen(right), &second) && first == second);
}

bool tailor_response_is_missing_for(const tailor_response_items *items, tailor_item_id item,
                                    const char *text)
{
    for (char **rule = items->missing; *rule; rule++) {
        const char *equals = strrchr(*rule, '=');
        if (equals && same_code(equals + 1 + strspn(equals + 1, " "), text) &&
            value_for(*rule, tailor_response_item_id(items, item)))
            return true;
    }
    return false;
}

static tailor_status check_rules(const tailor_response_items *items, const char *option,
                                 GStrv rules, tailor_error *err)
{
    for (char **rule = rules; *rule; rule++) {
        bool found = !strchr(*rule, '=');
        for (tailor_item_id item = 0; !found && item < items->items->len; item++)
            found = value_for(*rule, tailor_response_item_id(items, item));
        if (!found)
            return tailor_fail(err, TAILOR_ERR_DESIGN, "`%s` has '%.60s', which names no item",
                               option, *rule);
    }
    return TAILOR_OK;
}

static gboolean has_match(void *name, void *item, void *pattern)
{
    (void)item;
    return tailor_response_name_matches(pattern, name);
}

tailor_status tailor_response_rules_check(const tailor_response_items *items, bool is_long,
                                          tailor_error *err)
{
    /* In a wide file the columns have been checked already. */
    for (char **pattern = items->chosen; is_long && *pattern; pattern++)
        if (!g_hash_table_find(items->by_name, has_match, *pattern))
            return tailor_fail(err, TAILOR_ERR_DESIGN, "`items` has '%.60s', which names no item",
                               *pattern);
    tailor_status status = check_rules(items, "missing", items->missing, err);
    return status == TAILOR_OK ? check_rules(items, "coding", items->codings, err) : status;
}
