/* The fixed forms and multistage panels that a design may give in place of an adaptive test.
 *
 * A form has one or more stages, and an examinee takes one module from each. A fixed form is the
 * case of one stage with one module. tailor_assemble builds such designs. */
#ifndef TAILOR_FORMS_H
#define TAILOR_FORMS_H

#include "tailor/design.h"

TAILOR_BEGIN_DECLS

enum { TAILOR_MAX_FORMS = 100, TAILOR_MAX_STAGES = 10, TAILOR_MAX_MODULES = 9 /* in a stage */ };

typedef struct {
    size_t stage, level;         /* from 0; levels run from easy to hard */
    const tailor_item_id *items; /* in the order given, without those that are excluded */
    size_t count;
    double from, to; /* it is taken with an estimate of at least from, and below to */
} tailor_module;

/* 0 for an adaptive test. */
size_t tailor_design_form_count(const tailor_design *design);
/* The modules of each form, in all its stages. */
size_t tailor_design_module_count(const tailor_design *design);
/* Modules are numbered from 0, stage by stage. One that does not exist has no items. */
tailor_module tailor_design_module(const tailor_design *design, size_t form, size_t module);
/* A fixed form's items in order, which the design owns; returns how many. 0 if the design is
 * adaptive or multistage, or has no such form. */
size_t tailor_design_fixed_form(const tailor_design *design, size_t form,
                                const tailor_item_id **items);

TAILOR_END_DECLS

#endif
