#include "estimation/tables.h"

#include "model/answer.h"

#include <math.h>
#include <stdlib.h>

bool tailor_tables_init(tailor_tables *tables, const tailor_design *design)
{
    size_t items = design->bank->count;
    *tables = (tailor_tables){.design = design, .built = calloc(items, 1)};
    bool complete = tables->built != NULL;
    for (tailor_table table = 0; table < TAILOR_TABLE_COUNT; table++) {
        size_t rows = tailor_table_is_by_category(table) ? design->first_category[items] : items;
        tables->rows[table] = tailor_theta_grid_rows(&design->grid, rows);
        complete &= tables->rows[table] != NULL;
    }
    return complete;
}

void tailor_tables_clear(tailor_tables *tables)
{
    for (tailor_table table = 0; table < TAILOR_TABLE_COUNT; table++)
        free(tables->rows[table]);
    free(tables->built);
}

tailor_derivatives tailor_answer_derivatives(const tailor_item *item, int category, double theta)
{
    double a = item->slopes[0], information = 0, skew = 0, cubes = 0;
    tailor_curves curves;
    tailor_item_curves(item, a * theta, &curves);
    for (int k = 0; k < item->categories; k++) {
        double score = curves.first[k] / curves.probability[k];
        information += score * curves.first[k];
        skew += score * curves.second[k];
        cubes += score * score * curves.first[k];
    }
    tailor_log_slopes own = tailor_answer_slopes(item, category, a * theta, &curves);
    return (tailor_derivatives){
        .score = a * own.score,
        .observed = a * a * own.observed,
        .information = a * a * information,
        .information_slope = a * a * a * (2 * skew - cubes),
        .skew = a * a * a * skew,
    };
}

void tailor_tabulate(const tailor_theta_grid *grid, const tailor_item *item, tailor_table table,
                     double *rows)
{
    for (size_t q = 0; q < grid->nodes; q++) {
        if (table == TAILOR_TABLE_INFORMATION) {
            rows[q] = tailor_item_information(item, grid->abilities[q]);
            continue;
        }
        if (table == TAILOR_TABLE_SKEW) {
            rows[q] = tailor_answer_derivatives(item, 0, grid->abilities[q]).skew;
            continue;
        }
        tailor_curves curves;
        double eta = item->slopes[0] * grid->abilities[q];
        tailor_item_curves(item, eta, &curves);
        for (int k = 0; k < item->categories; k++)
            rows[(size_t)k * grid->nodes + q] = table == TAILOR_TABLE_PROBABILITY
                                                    ? curves.probability[k]
                                                    : tailor_answer_log(item, k, eta, &curves);
    }
}
