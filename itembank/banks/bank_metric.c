/* What a bank's files say of its scale constant and its population. */
#include "itembank/banks/bank_columns.h"
#include "itembank/banks/bank_reader.h"

#include <math.h>

/* As the design options scale, prior-mean and prior-sd allow. */
static const double LEAST_SCALE = 0.01, MOST_SCALE = 100, FURTHEST_MEAN = 20;
static const double LEAST_SD = 0.01, MOST_SD = 1000;

tailor_status tailor_bank_reader_state_scale(tailor_bank_reader *reader, double scale,
                                             tailor_error *err)
{
    tailor_metric metric = tailor_questions_metric(reader->questions);
    if (scale < LEAST_SCALE || scale > MOST_SCALE)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "the scale constant must be from %g to %g, such as 1.7, not %g",
                           LEAST_SCALE, MOST_SCALE, scale);
    if (metric.scale != 0 && metric.scale != scale)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "the scale constant is %g here, but %g earlier, and a bank has one; "
                           "import the parts one by one, which converts them",
                           scale, metric.scale);
    metric.scale = scale;
    tailor_questions_set_metric(reader->questions, metric);
    reader->file_states_scale = true;
    return TAILOR_OK;
}

void tailor_bank_reader_require_scale(tailor_bank_reader *reader)
{
    tailor_metric metric = tailor_questions_metric(reader->questions);
    metric.needs_scale = true;
    tailor_questions_set_metric(reader->questions, metric);
}

bool tailor_is_population(double mean, double sd)
{
    return fabs(mean) <= FURTHEST_MEAN && sd >= LEAST_SD && sd <= MOST_SD;
}

tailor_status tailor_bank_reader_state_population(tailor_bank_reader *reader, double mean,
                                                  double sd, tailor_error *err)
{
    tailor_metric metric = tailor_questions_metric(reader->questions);
    if (!tailor_is_population(mean, sd))
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "a population needs a mean within %g of 0 and an SD from %g to %g",
                           FURTHEST_MEAN, LEAST_SD, MOST_SD);
    if (metric.sd != 0 && (metric.mean != mean || metric.sd != sd))
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "an earlier row has another population, so the items may be on "
                           "different scales; link the banks to put them on one");
    metric.mean = mean;
    metric.sd = sd;
    tailor_questions_set_metric(reader->questions, metric);
    return TAILOR_OK;
}

/* Leaves *out as it is if the cell is missing. */
static tailor_status read_optional(tailor_table *table, int column, double *out, tailor_error *err)
{
    return tailor_table_is_missing(table, column) ? TAILOR_OK
                                                  : tailor_table_number(table, column, out, err);
}

tailor_status tailor_bank_row_metric(tailor_bank_reader *reader, tailor_table *table,
                                     const tailor_bank_columns *columns, tailor_error *err)
{
    double scale = columns->usual_scale > 0 ? columns->usual_scale : NAN, mean = NAN, sd = NAN;
    tailor_status status = read_optional(table, columns->of[TAILOR_COLUMN_SCALE], &scale, err);
    if (status == TAILOR_OK)
        status = read_optional(table, columns->of[TAILOR_COLUMN_MEAN], &mean, err);
    if (status == TAILOR_OK)
        status = read_optional(table, columns->of[TAILOR_COLUMN_SD], &sd, err);
    if (status != TAILOR_OK)
        return status;
    if (!isnan(scale))
        status = tailor_bank_reader_state_scale(reader, scale, err);
    if (status == TAILOR_OK && !(isnan(mean) && isnan(sd)))
        status = tailor_bank_reader_state_population(reader, mean,
                                                     columns->has_variance ? sqrt(sd) : sd, err);
    if (status != TAILOR_OK)
        tailor_table_locate(table, TAILOR_NO_COLUMN, err);
    return status;
}

tailor_status tailor_bank_reader_check_scale(const tailor_bank_reader *reader, tailor_error *err)
{
    tailor_metric metric = tailor_questions_metric(reader->questions);
    if (!reader->file_without_scale || metric.scale == 0 ||
        (metric.scale == 1 && !metric.needs_scale))
        return TAILOR_OK;
    return tailor_fail(err, TAILOR_ERR_DATA,
                       "%s does not say its scale constant, and another file has D = %g; say it "
                       "in a column 'scale_constant', and import the files one by one",
                       reader->file_without_scale, metric.scale);
}
