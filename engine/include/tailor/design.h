/* Settings checked against a bank. Immutable: any number of threads may share a design. */
#ifndef TAILOR_DESIGN_H
#define TAILOR_DESIGN_H

#include "tailor/bank.h"
#include "tailor/settings.h"

TAILOR_BEGIN_DECLS

typedef struct tailor_design tailor_design;

/* Borrows the bank, which must outlive the design, and copies the settings (NULL for defaults).
 * The setting scale is applied to a bank whose own constant is 1; tailor_design_bank then gives the
 * design's scaled copy. A bank with another constant must agree with the setting, if that is set.
 */
tailor_status tailor_design_new(const tailor_bank *bank, const tailor_settings *settings,
                                tailor_design **out, tailor_error *err);
void tailor_design_free(tailor_design *design);

const tailor_bank *tailor_design_bank(const tailor_design *design);
const tailor_settings *tailor_design_settings(const tailor_design *design);

enum { TAILOR_MAX_CUTS = 15 };

/* The fewest and the most items that the stopping rules, area-max and the bank's size allow. */
size_t tailor_design_shortest(const tailor_design *design);
size_t tailor_design_longest(const tailor_design *design);
/* The SE at which a test stops with this estimate; 0 if there is none. */
double tailor_design_target_se(const tailor_design *design, double theta);
/* Examinees with one seed and prior, whose indices differ by a multiple of this, get the same items
 * for the same answers. 0 if the design leaves more than that to chance. */
size_t tailor_design_period(const tailor_design *design);
bool tailor_design_excludes(const tailor_design *design, tailor_item_id item);
/* Fills the lower triangle, packed by rows, with the Cholesky factor of the traits' correlations.
 */
void tailor_design_prior_factor(const tailor_design *design, double *factor);

typedef struct {
    const char *name;    /* "" for the items without an area */
    size_t items;        /* that are not excluded */
    size_t fewest, most; /* per test; most is SIZE_MAX without a limit */
    double share;        /* NAN unless balance names the area */
} tailor_area_rule;

/* Areas are numbered from 0 in the order of their names. */
size_t tailor_design_area_count(const tailor_design *design);
size_t tailor_design_area_of(const tailor_design *design, tailor_item_id item);
tailor_area_rule tailor_design_area(const tailor_design *design, size_t area);
bool tailor_design_has_area_rules(const tailor_design *design);

/* Each trait's SE from answers to these items at theta: the prior counts under MAP and EAP. */
void tailor_design_expected_se(const tailor_design *design, const tailor_item_id *items,
                               size_t count, const double *theta, double *se);

/* The pass marks in rising order; returns how many. */
size_t tailor_design_cuts(const tailor_design *design, const double **cuts);

TAILOR_END_DECLS

#endif
