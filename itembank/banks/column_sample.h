/* A look at a table's first rows, for columns whose heading does not settle what they hold. */
#ifndef TAILOR_BANKS_COLUMN_SAMPLE_H
#define TAILOR_BANKS_COLUMN_SAMPLE_H

#include "itembank/text/table_rows.h"

/* Of the cells that are not missing. */
typedef struct {
    int filled, numbers, whole_numbers, letters; /* letters stand alone, as a key does */
    double least, most;                          /* of the numbers */
} tailor_column_sample;

/* Before the first tailor_table_next. It reads nothing, so the rows still come in turn. */
tailor_column_sample tailor_sample_column(const tailor_table *table, int column);

#endif
