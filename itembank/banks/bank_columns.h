/* What each column of a bank table means, and how a row's parameters make an item. */
#ifndef TAILOR_BANKS_BANK_COLUMNS_H
#define TAILOR_BANKS_BANK_COLUMNS_H

#include "itembank/banks/bank_reader.h"
#include "itembank/text/table_rows.h"

typedef enum {
    TAILOR_COLUMN_ID,
    TAILOR_COLUMN_AREA,
    TAILOR_COLUMN_PASSAGE,
    TAILOR_COLUMN_ENEMIES,
    TAILOR_COLUMN_TEXT,
    TAILOR_COLUMN_KEY,
    TAILOR_COLUMN_REVERSED,
    TAILOR_COLUMN_PILOT,
    TAILOR_COLUMN_KIND,
    TAILOR_COLUMN_SHUFFLE,
    TAILOR_COLUMN_LOWEST_CODE,
    TAILOR_COLUMN_RATING,
    TAILOR_COLUMN_MATCH,
    TAILOR_COLUMN_PASSAGE_TEXT,
    TAILOR_COLUMN_EXPLANATION,
    TAILOR_COLUMN_MARKDOWN,
    TAILOR_COLUMN_CORRELATION,
    TAILOR_COLUMN_SCALE,
    TAILOR_COLUMN_MEAN,
    TAILOR_COLUMN_SD,
    TAILOR_COLUMN_MODEL,
    TAILOR_COLUMN_LINK,
    /* From here on the columns are parameters, and two with one meaning are an error. */
    TAILOR_COLUMN_SLOPE,
    TAILOR_COLUMN_DIFFICULTY,
    TAILOR_COLUMN_INTERCEPT,
    TAILOR_COLUMN_LOWER,
    TAILOR_COLUMN_UPPER,
    TAILOR_COLUMN_LOCATION, /* of a rating scale item, whose steps are relative to it */
    TAILOR_COLUMN_SHIFT,    /* mirt's c beside shared thresholds */
    TAILOR_COLUMN_COUNT
} tailor_column_role;

#define TAILOR_OPTIONS_ADVICE "; if A, B, ... are options, head them option1, option2, ..."

/* Numbered columns. */
typedef enum {
    TAILOR_SERIES_OPTIONS,
    TAILOR_SERIES_FEEDBACK,
    TAILOR_SERIES_SLOPES,
    TAILOR_SERIES_THRESHOLDS,
    TAILOR_SERIES_INTERCEPTS,
    TAILOR_SERIES_OFFSETS,    /* catR's c1..ck, which a modified graded item subtracts from bj */
    TAILOR_SERIES_SUBTRACTED, /* from the location: Muraki's d, as TIMSS and NAEP print them */
    TAILOR_SERIES_ADDED,      /* to the location: Andrich's tau, as TAM writes them */
    TAILOR_SERIES_SCORING,    /* mirt's ak0..akk */
    TAILOR_SERIES_POSITIONAL, /* TestDesign's PAR1..PARk */
    TAILOR_SERIES_COUNT
} tailor_series_role;

typedef struct {
    int count;                           /* the highest number */
    int columns[TAILOR_MAX_OPTIONS + 1]; /* by number, from 0 */
} tailor_series;

/* A model as a file or a user names it. */
typedef struct {
    const char *names; /* separated by bars */
    tailor_model model;
    bool unit_slope; /* unless one is given */
    int asymptotes;
} tailor_named_model;

typedef struct {
    int of[TAILOR_COLUMN_COUNT];
    tailor_series series[TAILOR_SERIES_COUNT];
    int uncertainty[TAILOR_UNCERTAINTIES];
    /* Of Bock's nominal items, whose intercepts are the series of offsets. catR leaves out the
     * first category, whose parameters are 0. */
    tailor_series category_slopes;
    bool omits_first_category;
    int dimensions;
    const tailor_named_model *implied; /* by the headings, or NULL */
    double usual_scale;                /* of the publisher whose headings these are, or 0 */
    bool has_variance;                 /* in place of the population's SD */
    GString *ignored;                  /* the headings that mean nothing here */
    GArray *attributes;                /* those columns, as ints, but for standard errors */
} tailor_bank_columns;

void tailor_bank_columns_clear(tailor_bank_columns *columns);
/* The caller clears out, also on failure. */
tailor_status tailor_bank_columns_find(const tailor_table *table,
                                       const tailor_read_options *options, tailor_bank_columns *out,
                                       tailor_error *err);

bool tailor_bank_columns_have_parameters(const tailor_bank_columns *columns);
/* Fails if leaving the column out might change the scores. */
tailor_status tailor_check_unused_column(const tailor_table *table, int column,
                                         bool beside_parameters, tailor_error *err);

/* Makes a lone column "difficulty" the rating's, if that is what it holds. */
tailor_status tailor_find_author_ratings(const tailor_table *table, tailor_bank_columns *columns,
                                         tailor_error *err);
/* Leaves *out as it is if the cell is missing. */
tailor_status tailor_read_author_rating(tailor_table *table, int column, int *out,
                                        tailor_error *err);

/* Takes what the current row says of the scale constant and the population. */
tailor_status tailor_bank_row_metric(tailor_bank_reader *reader, tailor_table *table,
                                     const tailor_bank_columns *columns, tailor_error *err);

/* NULL if Tailor has no such model. */
const tailor_named_model *tailor_named_model_find(const char *name);
/* The current row's item, which has no categories if the row has no parameters. assumed, which
 * may be NULL, is the model that the user named for rows that do not say. */
tailor_status tailor_bank_row_item(tailor_table *table, const tailor_bank_columns *columns,
                                   const tailor_named_model *assumed, tailor_item *out,
                                   tailor_error *err);
/* Whether an unused column is a parameter's standard error, which would be wrong once the
 * parameters had been linked or rescaled. */
bool tailor_is_standard_error(const char *key);

#endif
