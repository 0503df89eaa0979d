/* Each item's curves over the grid, computed when the item is first reached. */
#ifndef TAILOR_ESTIMATION_TABLES_H
#define TAILOR_ESTIMATION_TABLES_H

#include "design/design.h"

typedef enum {
    TAILOR_TABLE_LOG_PROBABILITY, /* a row per category */
    TAILOR_TABLE_PROBABILITY,     /* a row per category */
    TAILOR_TABLE_INFORMATION,     /* one row */
    TAILOR_TABLE_SKEW,            /* one row: Warm's J */
    TAILOR_TABLE_COUNT
} tailor_table;

static inline bool tailor_table_is_by_category(tailor_table table)
{
    return table == TAILOR_TABLE_LOG_PROBABILITY || table == TAILOR_TABLE_PROBABILITY;
}

typedef struct {
    const tailor_design *design;
    double *rows[TAILOR_TABLE_COUNT];
    uint8_t *built; /* per item: a bit per table */
} tailor_tables;

bool tailor_tables_init(tailor_tables *tables, const tailor_design *design);
void tailor_tables_clear(tailor_tables *tables);
/* Computes an item's rows of a table. */
void tailor_tabulate(const tailor_theta_grid *grid, const tailor_item *item, tailor_table table,
                     double *rows);

static inline double *tailor_tables_place(const tailor_tables *tables, tailor_table table,
                                          tailor_item_id item)
{
    const tailor_design *design = tables->design;
    size_t row = tailor_table_is_by_category(table) ? design->first_category[item] : item;
    return tables->rows[table] + row * design->grid.nodes;
}

/* The item's first row in this table. */
static inline const double *tailor_tables_get(tailor_tables *tables, tailor_table table,
                                              tailor_item_id item)
{
    double *rows = tailor_tables_place(tables, table, item);
    if (!(tables->built[item] & 1U << table)) {
        tailor_tabulate(&tables->design->grid, &tables->design->bank->items[item], table, rows);
        tables->built[item] |= (uint8_t)(1U << table);
    }
    return rows;
}

/* What an answer to a one-dimensional item adds to each sum. */
tailor_derivatives tailor_answer_derivatives(const tailor_item *item, int category, double theta);

#endif
