/* The first step of every calibration method: check the answers, and set aside the items and
 * people that have no finite estimate. */
#ifndef TAILOR_CALIBRATION_COMMON_PREPARATION_H
#define TAILOR_CALIBRATION_COMMON_PREPARATION_H

#include "tailor/calibrate.h"

enum {
    /* Also leave out people with the lowest or highest possible score, and repeat with the items
     * until neither is left, as joint maximum likelihood needs. */
    TAILOR_DROP_EXTREME_PEOPLE = 1,
    /* Abilities are given, so the design need not be connected. */
    TAILOR_KNOWN_ABILITIES = 2,
};

typedef struct {
    /* People and items keep their numbers; whatever was set aside has no answers. This may borrow
     * the original's arrays. */
    tailor_responses responses;
    size_t *own_starts;
    tailor_answer *own_answers;
} tailor_prepared;

static inline tailor_family tailor_spec_family(const tailor_calibration_spec *spec, size_t item)
{
    return spec->families ? spec->families[item] : spec->family;
}

/* Each method calls this before it reads either argument. */
tailor_status tailor_check_fit_arguments(const tailor_responses *responses,
                                         const tailor_calibration_spec *spec, tailor_error *err);

/* Starts a result: each item's status, counts, model and categories, with a slope of 1 and
 * intercepts that match its proportions (or its anchor); NAN errors; a standard population; the
 * numbers of people; and a note on whatever was set aside. On failure nothing is left to free. */
tailor_status tailor_prepare(const tailor_responses *responses, const tailor_calibration_spec *spec,
                             unsigned rules, tailor_prepared *prepared, tailor_calibration **out,
                             tailor_error *err);
void tailor_prepared_release(tailor_prepared *prepared);

/* Adds a sentence to the result's notes, unless memory has run out. */
__attribute__((format(printf, 2, 3))) void tailor_calibration_note(tailor_calibration *calibration,
                                                                   const char *format, ...);
/* Adds "<what>: <ids>." if the test holds for any item. A long list is cut short. */
void tailor_calibration_note_items(tailor_calibration *calibration,
                                   const tailor_calibration_spec *spec,
                                   bool (*test)(const tailor_calibrated_item *item),
                                   const char *what);

void tailor_calibration_note_unused(tailor_calibration *calibration,
                                    const tailor_calibration_spec *spec);

typedef struct {
    char text[80];
} tailor_item_name;

/* The item's id, or its position from 1. */
tailor_item_name tailor_name_item(const tailor_calibration_spec *spec, size_t item);

#endif
