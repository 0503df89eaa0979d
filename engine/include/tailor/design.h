/* Settings checked against a bank. Immutable: any number of threads may share a design. */
#ifndef TAILOR_DESIGN_H
#define TAILOR_DESIGN_H

#include "tailor/bank.h"
#include "tailor/settings.h"

typedef struct tailor_design tailor_design;

/* Borrows the bank, which must outlive the design, and copies the settings (NULL for defaults). */
tailor_status tailor_design_new(const tailor_bank *bank, const tailor_settings *settings,
                                tailor_design **out, tailor_error *err);
void tailor_design_free(tailor_design *design);

const tailor_bank *tailor_design_bank(const tailor_design *design);
const tailor_settings *tailor_design_settings(const tailor_design *design);

/* The pass marks in rising order; returns how many. */
size_t tailor_design_cuts(const tailor_design *design, const double **cuts);

#endif
