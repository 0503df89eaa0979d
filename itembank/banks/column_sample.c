#include "itembank/banks/column_sample.h"

#include "itembank/text/words.h"

#include <math.h>

static void count_cell(tailor_column_sample *sample, const char *text, size_t length)
{
    if (length == 0 || tailor_is_missing_word(text, length))
        return;
    sample->filled++;
    sample->letters += length == 1 && g_ascii_isalpha(*text);
    double value;
    if (!tailor_parse_number(text, length, &value))
        return;
    sample->numbers++;
    sample->whole_numbers += value == floor(value);
    sample->least = fmin(sample->least, value);
    sample->most = fmax(sample->most, value);
}

tailor_column_sample tailor_sample_column(const tailor_table *table, int column)
{
    enum { MOST_ROWS = 1000 };
    tailor_column_sample sample = {.least = INFINITY, .most = -INFINITY};
    const tailor_source *source = table->source;
    const char *text = source->data + source->start, *end = source->data + source->ready;
    text += table->header_unread ? table->row.length : 0;
    tailor_row row = {0};
    for (int rows = 0; rows < MOST_ROWS && text < end; rows++, text += row.length) {
        if (tailor_row_split(&row, text, end, table->dialect.separator) != TAILOR_ROW_OK)
            break;
        for (const tailor_cell *cell = row.cells; row.count > 0 && cell < row.cells + row.count;
             cell++)
            if (cell->column == column)
                count_cell(&sample, text + cell->offset, cell->length);
    }
    g_free(row.cells);
    return sample;
}
