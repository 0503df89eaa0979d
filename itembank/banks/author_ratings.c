/* An author's rating of a question, "hard" or 4 out of 5, is not a difficulty in logits. */
#include "itembank/banks/bank_columns.h"
#include "itembank/banks/column_sample.h"
#include "itembank/text/words.h"

#include <math.h>

/* From rating 1 up, as tailor_heading_key spells them. */
static const char *const WORDS[] = {
    "veryeasy|verylow",
    "easy|e|low|simple|basic|beginner",
    "medium|med|m|moderate|average|normal|intermediate",
    "hard|h|difficult|high|challenging|advanced",
    "veryhard|verydifficult|veryhigh|expert",
};

tailor_status tailor_find_author_ratings(const tailor_table *table, tailor_bank_columns *columns,
                                         tailor_error *err)
{
    enum { ENOUGH_TO_DOUBT = 5 };
    int column = columns->of[TAILOR_COLUMN_DIFFICULTY];
    if (column == TAILOR_NO_COLUMN || column != tailor_table_find(table, "difficulty|diff"))
        return TAILOR_OK;
    columns->of[TAILOR_COLUMN_DIFFICULTY] = TAILOR_NO_COLUMN;
    if (tailor_bank_columns_have_parameters(columns)) {
        columns->of[TAILOR_COLUMN_DIFFICULTY] = column;
        return TAILOR_OK;
    }
    tailor_column_sample cells = tailor_sample_column(table, column);
    bool whole = cells.whole_numbers == cells.numbers;
    if (whole && cells.least >= 1 && cells.most <= TAILOR_HARDEST_RATING &&
        columns->of[TAILOR_COLUMN_RATING] == TAILOR_NO_COLUMN) {
        columns->of[TAILOR_COLUMN_RATING] = column;
        return TAILOR_OK;
    }
    columns->of[TAILOR_COLUMN_DIFFICULTY] = column;
    bool halves = cells.least >= 1 && 2 * cells.whole_numbers > cells.numbers;
    if (cells.numbers < ENOUGH_TO_DOUBT || cells.least < 0 ||
        !(whole || halves || cells.most <= 1 || cells.most > TAILOR_HARDEST_RATING))
        return TAILOR_OK;
    return tailor_table_fail(table, column, err,
                             "values from %g to %g look like ratings or shares of right answers. "
                             "Write an author's ratings as whole numbers from 1 to %d; head the "
                             "column b only if a calibration gave it in logits",
                             cells.least, cells.most, TAILOR_HARDEST_RATING);
}

tailor_status tailor_read_author_rating(tailor_table *table, int column, int *out,
                                        tailor_error *err)
{
    if (tailor_table_is_missing(table, column))
        return TAILOR_OK;
    const char *text = tailor_table_text(table, column);
    double rating = 0;
    if (!tailor_parse_number(text, strlen(text), &rating)) {
        g_autofree char *key = tailor_heading_key(text);
        for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++)
            if (tailor_word_in(key, strlen(key), WORDS[i]))
                rating = (double)i + 1;
    }
    if (rating < 1 || rating > TAILOR_HARDEST_RATING || rating != floor(rating))
        return tailor_table_fail(table, column, err,
                                 "'%.60s' is not a rating of difficulty; write easy, medium or "
                                 "hard, or a whole number from 1 to %d. Logits are headed b",
                                 text, TAILOR_HARDEST_RATING);
    *out = (int)rating;
    return TAILOR_OK;
}
