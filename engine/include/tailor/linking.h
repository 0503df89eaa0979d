/* Putting one calibration on the scale of another, through the one-dimensional items they share. */
#ifndef TAILOR_LINKING_H
#define TAILOR_LINKING_H

#include "tailor/bank.h"

TAILOR_BEGIN_DECLS

typedef enum {
    TAILOR_LINKING_STOCKING_LORD, /* matches the test characteristic curves */
    TAILOR_LINKING_HAEBARA,       /* matches every category's curve */
    TAILOR_LINKING_MEAN_SIGMA,    /* matches the mean and SD of the difficulties */
    TAILOR_LINKING_MEAN_MEAN,     /* matches the mean difficulty and the mean slope */
    TAILOR_LINKING_METHODS,
} tailor_linking_method;

/* An ability theta on the source's scale is slope * theta + intercept on the target's. */
typedef struct {
    double slope, intercept;
} tailor_linking;

/* One item as each calibration has it, with the same categories in the same order. */
typedef struct {
    const tailor_item *source, *target;
} tailor_item_pair;

/* With shift_only the slope stays 1, as the Rasch model needs. */
tailor_status tailor_linking_find(const tailor_item_pair *pairs, size_t count,
                                  tailor_linking_method method, bool shift_only,
                                  tailor_linking *out, tailor_error *err);
tailor_item tailor_linking_apply(tailor_linking linking, const tailor_item *item);
/* The same item with its categories counted from the other end. */
tailor_item tailor_linking_reverse(const tailor_item *item);
/* The root mean square gap between the pair's expected scores after linking, as a share of the
 * highest score, over a standard normal population on the target's scale. */
double tailor_linking_gap(tailor_linking linking, tailor_item_pair pair);

/* "stocking-lord", "haebara", "mean-sigma" or "mean-mean"; NULL if there is no such method. */
const char *tailor_linking_method_name(tailor_linking_method method);

typedef struct {
    const tailor_bank *bank;
    const bool *reversed; /* NULL, or per item: its answers are turned round before scoring */
    const char *name;     /* for messages; may be NULL */
} tailor_linked_bank;

/* Zero is a valid default for every field. */
typedef struct {
    tailor_linking_method method;
    bool shift_only;            /* as is done anyway if every common item is a Rasch item */
    const char *const *omitted; /* ids to leave out of the link, ending in NULL */
    const tailor_progress *progress;
    bool keep_changed; /* link on items that have changed too, and only flag them */
} tailor_linking_settings;

/* Slopes are under the target's scale constant, and b is the first threshold. */
typedef struct {
    const char *id; /* borrowed from the source */
    double target_a, linked_a, target_b, linked_b;
    double gap; /* see tailor_linking_gap */
    bool apart; /* far enough to suggest that the item has changed */
    /* The shift of its logits that would give it the target's mean score; positive means harder in
     * the source. The SE is NAN unless a bank states the item's uncertainty. */
    double displacement, displacement_se;
    size_t screened; /* 1 if it was the first to be left out of the link, and so on; or 0 */
} tailor_common_item;

typedef struct {
    tailor_linking linking;
    tailor_linking by_method[TAILOR_LINKING_METHODS]; /* NAN where a method finds none */
    bool shift_only;
    bool few_items; /* so that the link is as uncertain as they are */
    double source_scale, target_scale;
    size_t count;
    tailor_common_item *items;
    size_t used; /* of the common items, after screening */
    /* How far the link would vary with other common items like these; NAN if they are too few. */
    tailor_linking errors;
    tailor_linking unscreened; /* from every common item */
} tailor_linking_result;

/* Everything that `tailor bank link` decides and reports. Items are matched by id. settings may be
 * NULL. After a failure *out is NULL. */
tailor_status tailor_link_banks(tailor_linked_bank source, tailor_linked_bank target,
                                const tailor_linking_settings *settings,
                                tailor_linking_result **out, tailor_error *err);
void tailor_linking_result_free(tailor_linking_result *result);
/* An item as the source publishes it, on the target's scale and under its scale constant. */
tailor_item tailor_linking_published(const tailor_linking_result *result, const tailor_item *item);

TAILOR_END_DECLS

#endif
