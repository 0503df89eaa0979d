/* The items that every solution of a blueprint's program holds. */
#ifndef TAILOR_ASSEMBLY_REQUIRED_H
#define TAILOR_ASSEMBLY_REQUIRED_H

#include "assembly/solve.h"

/* The items are the first variables, and required has a place for each. None is marked unless the
 * outcome is optimal. */
tailor_status tailor_program_find_required(const tailor_program *program, size_t items,
                                           const tailor_progress *progress, bool *required,
                                           tailor_solved *outcome, tailor_error *err);

#endif
