/* Starting without parameters: first guesses from what an author knows, and a bank that is learned
 * from the tests that it gave. Items here have one dimension, and are on the metric D = 1. */
#ifndef TAILOR_LEARNING_H
#define TAILOR_LEARNING_H

#include "tailor/choices.h"
#include "tailor/responses.h"
#include "tailor/settings.h"

TAILOR_BEGIN_DECLS

/* What is known of a question before anyone has answered it. */
typedef struct {
    int categories;
    int options; /* among which the right one can be guessed; 0 if it cannot */
    bool is_rating_scale;
    int difficulty_rating; /* the author's, on any rising scale from 1; 0 if there is none */
} tailor_item_outline;

/* Fills out with a guess for each item, whose uncertainty says how little it is worth. Ratings
 * count only against each other. sets_scale says that the bank has no other items, so that the
 * scale's origin and unit are guesses too. */
void tailor_guess_items(const tailor_item_outline *outlines, size_t count, bool sets_scale,
                        tailor_item *out);
/* Whether it is known no better than from a handful of answers. */
bool tailor_item_is_guess(const tailor_item *item);
/* Completes a design for a bank of guesses, leaving alone whatever the settings have decided: a
 * fixed length, EAP scores, and tests that spread over the bank. */
tailor_status tailor_settings_for_guesses(tailor_settings *settings, tailor_error *err);

enum { TAILOR_LEAST_PEOPLE_TO_LEARN = 10, TAILOR_WELL_ANSWERED = 30 };

/* Every array has an entry per item. */
typedef struct {
    tailor_responses responses;
    tailor_choices choices; /* with options counted from 1 */
    const tailor_item_outline *outlines;
    /* NULL where the item began as a guess, and is learned afresh from all the answers. The others
     * are refined as by tailor_calibrate, and then set the scale. */
    const tailor_item *const *known;
    const size_t *counted_people; /* as in tailor_calibration_data; may be NULL */
    const tailor_progress *progress;
} tailor_learning_data;

typedef enum {
    TAILOR_FAULT_NONE,
    TAILOR_FAULT_WRONG_KEY, /* another option behaves as the right one */
    TAILOR_FAULT_REVERSED,  /* people who score higher elsewhere score lower on it */
    TAILOR_FAULT_UNRELATED, /* to the other questions */
} tailor_item_fault;

/* "wrong_key", "reversed" or "unrelated"; NULL for none. */
const char *tailor_item_fault_name(tailor_item_fault fault);

typedef struct {
    tailor_item item;
    size_t answers;
    double mean_score; /* as a share of the highest; NAN without answers */
    double difficulty; /* the mean threshold */
    tailor_item_fault fault;
    int likely_key; /* with a wrong key */
} tailor_learned_item;

typedef enum {
    TAILOR_TRUST_NONE, /* too few people: nothing was learned, and items is NULL */
    TAILOR_TRUST_ROUGH,
    TAILOR_TRUST_FAIR,
    TAILOR_TRUST_GOOD,
} tailor_trust;

/* "none", "rough", "fair" or "good". */
const char *tailor_trust_name(tailor_trust trust);

typedef struct {
    size_t people; /* with any answer */
    size_t count;
    tailor_learned_item *items;
    bool own_scale; /* no item was known, so these people have mean 0 and SD 1 */
    tailor_trust trust;
    double reliability; /* of their EAP scores */
    double margin;      /* half the width of a usual 95% interval */
    size_t well_answered, unanswered;
    bool needs_people; /* more of them would help more than a longer test */
    /* Between the author's ratings and the difficulties; NAN without ratings. */
    double rating_correlation;
} tailor_learned;

/* Release out with tailor_learned_clear, even after a failure. */
tailor_status tailor_learn(const tailor_learning_data *data, tailor_learned *out,
                           tailor_error *err);
void tailor_learned_clear(tailor_learned *learned);

TAILOR_END_DECLS

#endif
