/* From codes to categories, once the file has shown how each item is coded. */
#include "itembank/responses/response_items.h"

bool tailor_response_codes_settled(const tailor_response_items *items)
{
    return items->questions && !items->doubts_bank &&
           (items->coding >= 0 || !*items->doubt.message);
}

static int highest_code(uint32_t codes)
{
    return (int)g_bit_storage(codes) - 1;
}

/* Where no bank bounds the codes, an 8 or 9 far above all others is a missing code. */
static tailor_status refuse_outlier(const tailor_response_items *items, const char *name,
                                    tailor_error *err)
{
    uint32_t codes = 0;
    for (tailor_item_id i = 0; i < items->items->len; i++) {
        const tailor_response_item *item = tailor_response_item_at(items, i);
        if (item->key >= 0 && items->options->key)
            codes |= tailor_response_codes_of(item) | UINT32_C(1) << item->key;
        else if (!item->question && !item->stated && item->full_mark == 0)
            codes |= tailor_response_codes_of(item);
    }
    int top = highest_code(codes);
    if (items->letters_seen && top > 7 && !(codes >> (top - 2) & 3) && !items->coding_stated)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "%s has the letter %c but no %c or %c; add it to `missing` if it means "
                           "no answer, or give `coding = 1` if it is a wrong one",
                           name, 'A' + top - 1, 'A' + top - 3, 'A' + top - 2);
    uint32_t suspects = codes & (1U << 8 | 1U << 9);
    int lowest = suspects & 1U << 8 ? 8 : 9;
    if (!suspects || top > 9 || codes >> (lowest - 2) & 3 || items->coding_stated)
        return TAILOR_OK;
    return tailor_fail(
        err, TAILOR_ERR_DATA,
        "%s has the code %d but no %d or %d; give `missing = %d` if it means no answer, "
        "or `coding` if it is an answer",
        name, lowest, lowest - 2, lowest - 1, lowest);
}

/* Ratings from 1 are options as chosen. From 0 they may be those, or categories that Tailor or
 * another program has already turned round. */
static tailor_status settle_reversal(tailor_response_items *items, tailor_item_id number,
                                     const char *name, tailor_error *err)
{
    tailor_response_item *item = tailor_response_item_at(items, number);
    if (!item->question || !item->question->reversed || item->reversed ||
        !tailor_response_codes_of(item) || tailor_read_option_is(items->options->answers, "scored"))
        return TAILOR_OK;
    bool keyed = false;
    for (tailor_item_id i = 0; i < items->items->len && !keyed; i++)
        keyed = tailor_response_item_at(items, i)->question->kind != TAILOR_KIND_RATING;
    /* Raw answers would have the other items marked afresh. */
    if (!items->raw && tailor_response_lowest(items, item) != 1)
        return tailor_fail(
            err, TAILOR_ERR_DATA,
            "%s: the bank marks item '%.60s' as reversed, and its codes count from 0. Are they "
            "turned round already, as in the answers that Tailor exports? Then give `answers = "
            "scored`. If they are the ratings as chosen, %s",
            name, item->question->labels.id,
            keyed ? "name the reversed items in `reverse`" : "give `answers = raw`");
    item->reversed = true;
    return TAILOR_OK;
}

static int category_of(const tailor_response_item *item, int code, int lowest)
{
    if (code >= TAILOR_CODE_SCORED)
        return code - TAILOR_CODE_SCORED;
    if (item->key >= 0)
        return code == item->key;
    return item->reversed ? item->categories - 1 - (code - lowest) : code - lowest;
}

/* The lowest code, if it is every item's and no more than a shift is needed; otherwise -1. */
static int common_shift(const tailor_response_items *items)
{
    int shift = 0;
    for (tailor_item_id i = 0; i < items->items->len; i++) {
        const tailor_response_item *item = tailor_response_item_at(items, i);
        int lowest = tailor_response_lowest(items, item);
        if (item->reversed || item->key >= 0 || (i > 0 && lowest != shift))
            return -1;
        shift = lowest;
    }
    return items->needs_recoding ? -1 : shift;
}

static void recode(const tailor_response_items *items, tailor_answer *answers, size_t count)
{
    int shift = common_shift(items);
    for (size_t i = 0; shift > 0 && i < count; i++)
        answers[i].category -= shift;
    for (size_t i = 0; shift < 0 && i < count; i++) {
        const tailor_response_item *item = tailor_response_item_at(items, answers[i].item);
        answers[i].category =
            category_of(item, answers[i].category, tailor_response_lowest(items, item));
    }
}

tailor_status tailor_response_codes_finish(tailor_response_items *items, const char *name,
                                           const tailor_responses *codes, tailor_answer *answers,
                                           tailor_error *err)
{
    tailor_status status = refuse_outlier(items, name, err);
    if (status == TAILOR_OK && !items->questions)
        status = tailor_response_infer(items, codes, name, err);
    else if (items->doubts_bank)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "%s: the bank's codes count from 1, but an exam's exported answers "
                           "count from 0, and no code shows which these are; give `coding = 1` "
                           "for ratings as they were chosen, or `coding = 0` for an exam's",
                           name);
    else if (items->questions && !tailor_response_codes_settled(items))
        return tailor_fail(err, TAILOR_ERR_DATA, "%s", items->doubt.message);
    for (tailor_item_id i = 0; i < items->items->len && status == TAILOR_OK; i++)
        status = settle_reversal(items, i, name, err);
    if (status == TAILOR_OK)
        recode(items, answers, codes->starts[codes->people]);
    return status;
}
