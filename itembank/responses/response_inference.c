/* Without a bank, the whole file must tell each item's coding and categories, and show which codes
 * are not ratings at all.
 *
 * On a rating scale, people who give a higher code also answer the other items higher (or, on a
 * reversed item, lower). A "don't know" that was given the next free code breaks that order: its
 * people are about average. So for each item and each of its last few codes, the mean score on the
 * other items of those at or above the code is compared with that of those just below it. */
#include "itembank/responses/response_items.h"
#include "itembank/text/words.h"

#include <math.h>

enum { CODES = TAILOR_CODE_MISSING, MOST_ANSWERS = 1 << 17, LONGEST_TAIL = 3 };

/* Of the scores on the other items. */
typedef struct {
    double count, sum, squares;
} moments;

typedef struct {
    moments codes[CODES];
} item_profile;

static int highest_code(const tailor_response_item *item)
{
    return (int)g_bit_storage(tailor_response_codes_of(item)) - 1;
}

static bool is_rated(const tailor_response_item *item)
{
    return item->key < 0 && highest_code(item) > 1;
}

/* Looks at no more people than the comparisons need. */
static item_profile *profile_items(const tailor_responses *all)
{
    size_t people = 0;
    while (people < all->people && all->starts[people] < MAX(MOST_ANSWERS, 1000 * all->items))
        people++;
    g_autofree moments *totals = g_new0(moments, all->items);
    for (const tailor_answer *at = all->answers; at < all->answers + all->starts[people]; at++)
        if (at->category < CODES) {
            totals[at->item].count++;
            totals[at->item].sum += at->category;
        }
    for (size_t i = 0; i < all->items; i++)
        totals[i].sum /= MAX(totals[i].count, 1);
    item_profile *profiles = g_try_new0(item_profile, all->items);
    for (size_t person = 0; profiles && person < people; person++) {
        const tailor_answer *first = all->answers + all->starts[person];
        const tailor_answer *end = all->answers + all->starts[person + 1];
        double sum = 0, others = -1;
        for (const tailor_answer *at = first; at < end; at++)
            if (at->category < CODES) {
                sum += at->category - totals[at->item].sum;
                others++;
            }
        for (const tailor_answer *at = first; at < end; at++)
            if (at->category < CODES) {
                double rest = (sum - (at->category - totals[at->item].sum)) / MAX(others, 1);
                moments *own = &profiles[at->item].codes[at->category];
                *own = (moments){own->count + 1, own->sum + rest, own->squares + rest * rest};
            }
    }
    return profiles;
}

static moments pool(const item_profile *profile, int first, int end)
{
    moments all = {0};
    for (const moments *own = profile->codes + first; own < profile->codes + end; own++)
        all = (moments){all.count + own->count, all.sum + own->sum, all.squares + own->squares};
    return all;
}

/* How far the people from a code up fall back from those just below it. */
typedef struct {
    double z, sds;       /* all are 0 where nothing can be said */
    double z_from_trend; /* against the rise that the lower codes lead one to expect */
    double share;        /* of the item's answers */
} setback;

static setback setback_at(const item_profile *profile, int code)
{
    static const double LEAST_CORRELATION = 0.25;
    moments below = pool(profile, 0, code), tail = pool(profile, code, CODES), last = {0};
    double sum = 0, squares = 0, products = 0, within = 0;
    for (int k = 0; k < code; k++) {
        const moments *own = &profile->codes[k];
        if (own->count == 0)
            continue;
        last = *own;
        sum += k * own->count;
        squares += k * k * own->count;
        products += k * own->sum;
        within += own->squares - own->sum * own->sum / own->count;
    }
    if (profile->codes[code].count == 0 || below.count < 50 || !(within > 1e-6))
        return (setback){0};
    double covariation = products - sum * below.sum / below.count;
    double spread = squares - sum * sum / below.count;
    double correlation =
        covariation / sqrt(spread * (below.squares - below.sum * below.sum / below.count));
    if (!(fabs(correlation) > LEAST_CORRELATION) || !isfinite(correlation))
        return (setback){0};
    double sd = sqrt(within / below.count), error = sqrt(1 / last.count + 1 / tail.count);
    double sds = copysign(1, correlation) * (last.sum / last.count - tail.sum / tail.count) / sd;
    return (setback){sds / error, sds, (sds + fabs(covariation / spread) / sd) / error,
                     tail.count / (tail.count + below.count)};
}

static bool is_clear(setback found)
{
    return found.z > 4 && found.sds > 0.5;
}

static bool may_start_tail(const tailor_response_item *item, int code)
{
    uint32_t codes = tailor_response_codes_of(item);
    return is_rated(item) && item->highest < 0 && !item->scales && item->full_mark == 0 &&
           __builtin_popcount(codes >> code) <= LONGEST_TAIL &&
           __builtin_popcount(codes & ((UINT32_C(1) << code) - 1)) >= 2;
}

/* Over all the items that have the code, by Stouffer's sum. Zero if it is a rating on any. */
static setback shared_setback(const tailor_response_items *items, const item_profile *profiles,
                              int code, uint32_t *codes)
{
    setback total = {0};
    double count = 0, users = 0;
    *codes = 0;
    for (tailor_item_id i = 0; i < items->items->len; i++) {
        const tailor_response_item *item = tailor_response_item_at(items, i);
        uint32_t tail = tailor_response_codes_of(item) >> code << code;
        if (!tail)
            continue;
        setback own = setback_at(&profiles[i], code);
        if (!may_start_tail(item, code) || own.z < -1.5)
            return (setback){0};
        *codes |= tail;
        users++;
        count += own.z != 0;
        total.z += own.z;
        total.sds += own.sds;
    }
    if (count < 2 || 2 * count < users)
        return (setback){0};
    return (setback){.z = total.z / sqrt(count), .sds = total.sds / count};
}

static void list_codes(GString *list, const char *id, uint32_t codes)
{
    for (int code = 0; code < CODES; code++)
        if (codes >> code & 1)
            g_string_append_printf(list, "%s%s%s%d", list->len ? "," : "", id ? id : "",
                                   id ? "=" : "", code);
}

/* The user's own missing codes come first, so that the advice can replace the option. number is
 * TAILOR_NO_ITEM if all the items are meant. */
static tailor_status refuse_non_ratings(const tailor_response_items *items, const char *name,
                                        tailor_item_id number, uint32_t codes, tailor_error *err)
{
    const char *id = number == TAILOR_NO_ITEM ? NULL : tailor_response_item_id(items, number);
    g_autoptr(GString) plain = g_string_new(NULL);
    g_autoptr(GString) rules = g_string_new(items->options->missing);
    list_codes(plain, NULL, codes);
    list_codes(rules, id, codes);
    g_autofree char *subject = id ? g_strdup_printf("item '%.60s'", id) : g_strdup("every item");
    int lowest = tailor_response_lowest(items, tailor_response_item_at(items, id ? number : 0));
    return tailor_fail(
        err, TAILOR_ERR_DATA,
        "%s: on %s, %s may mean \"don't know\": people who gave it answer the other "
        "items less extremely than those who gave the code below. Give `missing = "
        "%s` if the questionnaire says so; if it is a rating, give the range of the codes, as in "
        "`coding = %s%s%d-%d`",
        name, subject, plain->str, rules->str, id ? id : "", id ? "=" : "", lowest,
        (int)g_bit_storage(codes) - 1);
}

/* A top code that other items end on too is likely a rating, even where careless answers to a
 * reversed item pull its people back. */
static bool is_clear_alone(setback found, bool shares_top)
{
    return shares_top ? is_clear(found) && found.share < 0.08
                      : found.sds > 0 && found.z_from_trend > 4;
}

static tailor_status check_items(const tailor_response_items *items, const item_profile *profiles,
                                 const char *name, tailor_error *err)
{
    size_t ending_at[CODES + 1] = {0};
    for (tailor_item_id i = 0; i < items->items->len; i++)
        ending_at[highest_code(tailor_response_item_at(items, i))]++;
    for (tailor_item_id i = 0; i < items->items->len; i++) {
        const tailor_response_item *item = tailor_response_item_at(items, i);
        double strongest = 0;
        uint32_t suspects = 0;
        for (int code = 2; code <= highest_code(item); code++) {
            if (!may_start_tail(item, code))
                continue;
            setback found = setback_at(&profiles[i], code);
            if (is_clear_alone(found, ending_at[highest_code(item)] > 2) &&
                found.z_from_trend > strongest) {
                strongest = found.z_from_trend;
                suspects = tailor_response_codes_of(item) >> code << code;
            }
        }
        if (suspects)
            return refuse_non_ratings(items, name, i, suspects, err);
    }
    return TAILOR_OK;
}

static tailor_status check_order(const tailor_response_items *items, const item_profile *profiles,
                                 const char *name, tailor_error *err)
{
    double strongest = 0;
    uint32_t suspects = 0, codes;
    for (int code = 2; code < CODES; code++) {
        setback found = shared_setback(items, profiles, code, &codes);
        if (is_clear(found) && found.z > strongest) {
            strongest = found.z;
            suspects = codes;
        }
    }
    return suspects ? refuse_non_ratings(items, name, TAILOR_NO_ITEM, suspects, err)
                    : check_items(items, profiles, name, err);
}

/* What the items whose coding is open show together. */
typedef struct {
    int highest_from_zero;    /* the highest code of the items that have a 0; -1 if none has */
    tailor_item_id from_zero; /* the item with that code */
    int highest;
    bool stray_zeros; /* so few that calibration will point them out */
} file_codes;

static file_codes survey_codes(const tailor_response_items *items, const item_profile *profiles)
{
    file_codes found = {.highest_from_zero = -1};
    double zeros = 0, ones = 0;
    for (tailor_item_id i = 0; i < items->items->len; i++) {
        const tailor_response_item *item = tailor_response_item_at(items, i);
        if (item->key >= 0 || item->lowest >= 0)
            continue;
        zeros += profiles ? profiles[i].codes[0].count : 0;
        ones += profiles ? profiles[i].codes[1].count : 0;
        found.highest = MAX(found.highest, highest_code(item));
        if (item->codes & 1 && MAX(highest_code(item), 1) > found.highest_from_zero) {
            found.highest_from_zero = MAX(highest_code(item), 1);
            found.from_zero = i;
        }
    }
    found.stray_zeros = found.highest_from_zero > 1 && zeros <= 5 && 100 * zeros <= ones;
    return found;
}

/* An item without a 0 counts from 1, unless items with a 0 reach as high: then its 0 is only
 * unused. */
static int lowest_code(const tailor_response_item *item, file_codes file)
{
    if (item->codes & 1 || file.highest <= 1 || file.stray_zeros)
        return 0;
    return file.highest_from_zero < 0 || highest_code(item) > MAX(file.highest_from_zero, 2);
}

/* An unused 0 is hard to believe beside a common 1. */
static bool lacks_zero(const tailor_response_item *item, const item_profile *profile)
{
    enum { MANY = 30, ONE_IN = 20 };
    double ones = profile->codes[1].count;
    return item->lowest == 0 && !(item->codes & 1) && is_rated(item) && ones >= MANY &&
           ones * ONE_IN >= pool(profile, 0, CODES).count;
}

static tailor_status settle_codings(tailor_response_items *items, const item_profile *profiles,
                                    const char *name, tailor_error *err)
{
    file_codes file = survey_codes(items, profiles);
    size_t lacking = 0;
    for (tailor_item_id i = 0; i < items->items->len; i++) {
        tailor_response_item *item = tailor_response_item_at(items, i);
        if (item->key >= 0 || item->lowest >= 0)
            continue;
        item->lowest = lowest_code(item, file);
        /* One such item is fitted with a warning. More are a scale of their own. */
        if (!profiles || file.stray_zeros || !lacks_zero(item, &profiles[i]) || ++lacking < 2)
            continue;
        const char *other = tailor_response_item_id(items, file.from_zero);
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "%s: '%.60s' has a 0, but '%.60s' and others have none and many a 1. "
                           "Say where the codes start: "
                           "`coding = 0` for all, or item by item as `coding = 1,%.60s=0`. If 0 "
                           "means no answer, add it to `missing`",
                           name, other, tailor_response_item_id(items, i), other);
    }
    return TAILOR_OK;
}

static void settle_categories(const tailor_response_items *items, tailor_response_item *item)
{
    uint32_t codes = tailor_response_codes_of(item);
    int full = (int)MIN(item->full_mark, CODES - 1);
    const char *const *words = tailor_response_item_words(items, item);
    if (full > 1 && !(codes & ~(1U | 1U << full)))
        item->key = full; /* All or nothing, whatever the question is worth. */
    else if (words)
        item->categories = (int)g_strv_length((char **)words);
    else
        item->categories = MAX(MAX(highest_code(item), item->highest) - item->lowest + 1, 2);
}

tailor_status tailor_response_infer(tailor_response_items *items, const tailor_responses *codes,
                                    const char *name, tailor_error *err)
{
    bool rated = false;
    for (tailor_item_id i = 0; i < items->items->len; i++)
        rated |= is_rated(tailor_response_item_at(items, i));
    g_autofree item_profile *profiles = rated ? profile_items(codes) : NULL;
    if (rated && !profiles)
        return tailor_out_of_memory(err);
    tailor_status status = settle_codings(items, profiles, name, err);
    if (status != TAILOR_OK)
        return status;
    for (tailor_item_id i = 0; i < items->items->len; i++)
        if (tailor_response_item_at(items, i)->key < 0)
            settle_categories(items, tailor_response_item_at(items, i));
    return profiles ? check_order(items, profiles, name, err) : TAILOR_OK;
}
