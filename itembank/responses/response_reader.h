/* What the readers of the wide and the long layout share. */
#ifndef TAILOR_RESPONSES_RESPONSE_READER_H
#define TAILOR_RESPONSES_RESPONSE_READER_H

#include "itembank/responses/response_columns.h"
#include "itembank/text/repeated_ids.h"
#include "tailor/response_file.h"

struct tailor_response_file {
    tailor_table *table;
    tailor_fixed_text fixed;
    tailor_response_items items;
    tailor_response_columns columns;
    bool counts_omissions, ended;
    size_t empty_rows; /* just read: they are people only if somebody follows them */
    size_t extra_rows; /* an export's further headers and averages */
    tailor_id_log id_log;

    /* The people at hand. */
    size_t first, people;
    GArray *starts; /* size_t */
    tailor_answer *answers;
    size_t count, capacity;
    GPtrArray *ids, *groups;
    GArray *weights; /* double */
    GStringChunk *texts;

    int *categories, *lowest_codes;
    const char *const **labels;
    bool *reversed;
    uint8_t *chosen; /* per answer, where a key marks them */
    int *keys;
};

/* Makes room for more answers. */
tailor_status tailor_response_reserve(tailor_response_file *file, size_t more, tailor_error *err);
/* Counts the current row's person, and keeps the id and the group. */
tailor_status tailor_response_add_person(tailor_response_file *file, tailor_error *err);

/* Of the current row. */
tailor_status tailor_response_read_weight(tailor_response_file *file, double *out,
                                          tailor_error *err);
/* Once everybody is at hand: repeats each row by its count, or keeps the sampling weights. People
 * of weight 0 go. */
tailor_status tailor_response_apply_weights(tailor_response_file *file, tailor_error *err);

/* These leave codes in the answers, and return TAILOR_DONE once the file has ended. */
tailor_status tailor_response_read_wide(tailor_response_file *file, bool whole, tailor_error *err);
tailor_status tailor_response_read_long(tailor_response_file *file, tailor_error *err);

/* Whether leaving this item out earns its lowest category. A rating has no wrong answer. */
static inline bool tailor_response_omission_counts(tailor_response_file *file, tailor_item_id item)
{
    if (!file->counts_omissions)
        return false;
    const tailor_question *question = tailor_response_item_at(&file->items, item)->question;
    return !question || question->kind != TAILOR_KIND_RATING;
}

static inline int tailor_response_omission_code(tailor_response_file *file, tailor_item_id item)
{
    const tailor_question *question = tailor_response_item_at(&file->items, item)->question;
    return TAILOR_CODE_SCORED + (question ? tailor_item_worst_category(&question->item) : 0);
}

#endif
