/* Writes examinees.csv as a run goes. */
#ifndef UI_COMMANDS_SIMULATE_RECORDS_H
#define UI_COMMANDS_SIMULATE_RECORDS_H

#include "tailor/simulate.h"
#include "ui/commands/simulate/examinees.h"

typedef struct ui_records ui_records;

ui_records *ui_records_begin(FILE *stream, const tailor_design *design,
                             const ui_examinees *examinees);
/* False once the stream has failed. */
bool ui_records_add(ui_records *writer, size_t first, const tailor_simulated_test *records,
                    size_t count);
/* Accepts NULL. */
void ui_records_end(ui_records *writer);

#endif
