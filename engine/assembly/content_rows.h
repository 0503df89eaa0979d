/* A design's other rules on content, as rows beside its blueprint's. */
#ifndef TAILOR_ASSEMBLY_CONTENT_ROWS_H
#define TAILOR_ASSEMBLY_CONTENT_ROWS_H

#include "assembly/program.h"
#include "tailor/design.h"

/* Adds rows for the excluded items and for each content rule in force, to a program whose first
 * variables are the items. Each is named after its option, and has no origin. */
void tailor_blueprint_add_content(const tailor_design *design, tailor_program *program);

#endif
