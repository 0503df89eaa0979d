/* The distinct response patterns, each with the number of people who gave it.
 *
 * A cell is one category of one item. A row is a set of cells that are looked up together: when
 * most people answer most items, neighbouring items are grouped and each combination of answers to
 * a group is a row, so that a pattern is a few rows instead of many cells. */
#ifndef TAILOR_CALIBRATION_COMMON_PATTERNS_H
#define TAILOR_CALIBRATION_COMMON_PATTERNS_H

#include "tailor/calibrate.h"

typedef struct {
    size_t count;
    /* The first so many were given by people. Each of the rest is half an answer in a category
     * that no one used, which keeps its threshold finite. */
    size_t observed;
    size_t *starts; /* pattern i is rows[starts[i]] to rows[starts[i + 1] - 1] */
    uint32_t *rows;
    double *weights;
    size_t longest; /* in answers */

    size_t row_count;
    size_t *row_starts; /* into row_cells, as starts is into rows */
    uint32_t *row_cells;
    /* The rows from here on have no cells. Each is a population, and ends its people's patterns. */
    size_t first_population;

    size_t cell_count;
    uint32_t *first_cell; /* per item */
    uint32_t *cell_item;
} tailor_patterns;

/* responses have been prepared into fit. weights, per person, may be NULL. Release the patterns
 * even after a failure. */
tailor_status tailor_patterns_build(const tailor_responses *responses, const double *weights,
                                    const tailor_calibration *fit, tailor_patterns *out,
                                    tailor_error *err);
void tailor_patterns_release(tailor_patterns *patterns);
/* cells has room for the longest pattern. Returns how many there are. */
size_t tailor_pattern_cells(const tailor_patterns *patterns, size_t pattern, uint32_t *cells);

#endif
