/* What a design knows of an exposure method. The methods themselves are in selection/exposure: a
 * new one is a file there and a row here. */
#ifndef TAILOR_DESIGN_EXPOSURE_METHOD_H
#define TAILOR_DESIGN_EXPOSURE_METHOD_H

#include "design/design.h"
#include "tailor/exposure.h"

/* Each row gives a descriptor, tailor_exposure_NAME, and its word and help under the option
 * exposure. */
#define TAILOR_EXPOSURE_METHODS(ROW)                                                               \
    ROW(none, "none", "gives the best item")                                                       \
    ROW(randomesque, "randomesque", "draws from the best few")                                     \
    ROW(progressive, "progressive", "blends in chance, under a cap")                               \
    ROW(stratified, "stratified", "saves steep items for last")                                    \
    ROW(sympson_hetter, "sympson-hetter", "holds a cap by fixed gates")                            \
    ROW(eligibility, "eligibility", "holds a cap for whoever comes")                               \
    ROW(priced, "priced", "does so with shorter tests, by a price on each item")

/* The option's placeholder and help, each without its first separator. */
#define TAILOR_EXPOSURE_WORD(name, word, help) "|" word
#define TAILOR_EXPOSURE_WORDS (&(TAILOR_EXPOSURE_METHODS(TAILOR_EXPOSURE_WORD))[1])
#define TAILOR_EXPOSURE_PHRASE(name, word, help) "; " word " " help
#define TAILOR_EXPOSURE_HELP (&(TAILOR_EXPOSURE_METHODS(TAILOR_EXPOSURE_PHRASE))[2])

enum { TAILOR_MOST_METHOD_OPTIONS = 2 };

struct tailor_selector;

/* Zero or NULL in a field means that the method has nothing to add there. */
struct tailor_exposure_method {
    /* The options that it reads besides those of a cap, and one that asks for it by being set. */
    const char *options[TAILOR_MOST_METHOD_OPTIONS];
    const char *implied_by;
    const char *phrase; /* says how an item was chosen, where the criterion alone does not */

    bool random;         /* examinees who answer alike may get different tests */
    bool takes_turns;    /* they do not if their indices agree modulo the option "randomesque" */
    bool adds_noise;     /* to the criterion, item by item, so that equal items differ */
    bool holds_cap;      /* by gates, and by a room's counts */
    bool derives_gates;  /* by simulation, before the first test */
    bool sets_prices;    /* its gates never shut, but weigh the criterion */
    bool one_trait_only; /* it is refused in several dimensions */

    /* Checks the design, and adds what the method needs to it. */
    tailor_status (*prepare)(tailor_design *design, tailor_error *err);
    /* For a method that depends on the length: the progress that the target SE over the present SE
     * stands for. */
    double (*progress_by_se)(double ratio);
    /* Marks as ineligible the items to be used only when no other is left; returns that reason. */
    uint8_t (*narrow)(struct tailor_pool *pool, double progress);
    /* Picks among the allowed items, in place of the best. */
    tailor_item_id (*pick)(struct tailor_selector *selector, const struct tailor_situation *now,
                           tailor_query *query, double progress);
    /* What takes the place of pick in a shadow test, where the selector lists count items. blend
     * changes their values before the test is found; rank then says which of the best to give. */
    void (*blend)(struct tailor_selector *selector, const struct tailor_situation *now,
                  size_t count, double progress);
    size_t (*rank)(const struct tailor_pool *pool, const struct tailor_situation *now,
                   size_t count);
    /* In place of Sympson and Hetter's step of the derivation: the gate that would bring an item's
     * exposure to the target. */
    double (*derive_gate)(const tailor_exposure *exposure, size_t cell, double visits,
                          double target);
    /* For a method that shares state: an item's next gate in a band that has had these visits.
     * cell indexes the arrays of bands by items. */
    double (*move_gate)(const tailor_exposure *exposure, const tailor_exposure_rules *rules,
                        size_t cell, double visits);
};

#define TAILOR_DECLARE_EXPOSURE(name, word, help)                                                  \
    extern const tailor_exposure_method tailor_exposure_##name;
TAILOR_EXPOSURE_METHODS(TAILOR_DECLARE_EXPOSURE)

/* The method that the settings name or imply, and its word. */
const tailor_exposure_method *tailor_exposure_method_of(const tailor_settings *settings);
const char *tailor_exposure_method_word(const tailor_exposure_method *method);

#endif
