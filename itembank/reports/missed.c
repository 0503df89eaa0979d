#include "itembank/reports/missed.h"

#include "itembank/questions/markdown.h"
#include "itembank/questions/option_set.h"
#include "tailor/score_summary.h"

typedef struct {
    int64_t item;
    size_t answers;
    GPtrArray *misses; /* tailor_mark */
} tally;

static void free_tally(void *element)
{
    g_ptr_array_unref(((tally *)element)->misses);
    g_free(element);
}

static void count_mark(GHashTable *by_item, GPtrArray *tallies, const tailor_mark *mark)
{
    const tailor_question *question = &mark->version->question;
    if (mark->category == TAILOR_UNSCORED || question->kind == TAILOR_KIND_RATING)
        return;
    tally *own = g_hash_table_lookup(by_item, GSIZE_TO_POINTER(mark->version->item));
    if (!own) {
        own = g_new(tally, 1);
        *own = (tally){mark->version->item, 0, g_ptr_array_new()};
        g_hash_table_insert(by_item, GSIZE_TO_POINTER(own->item), own);
        g_ptr_array_add(tallies, own);
    }
    own->answers++;
    int right = question->key ? tailor_question_score(question, question->key, "")
                              : question->item.categories - 1;
    if (mark->category != right)
        g_ptr_array_add(own->misses, (gpointer)mark);
}

/* By the least share that the counts support: in an adaptive test, some questions reach only one
 * or two people. */
static int by_misses(const void *left, const void *right)
{
    const tally *one = *(const tally *const *)left, *other = *(const tally *const *)right;
    double gap = tailor_share_at_least(other->misses->len, other->answers) -
                 tailor_share_at_least(one->misses->len, one->answers);
    return (gap > 0) - (gap < 0);
}

/* NULL if only the mark is known. */
static char *wording_of(const tailor_mark *mark)
{
    const tailor_question *question = &mark->version->question;
    if (question->option_count == 0)
        return g_strdup(mark->typed);
    tailor_option_set chosen =
        tailor_option_bit(mark->choice) | tailor_option_set_read(question, mark->typed);
    return chosen ? tailor_option_set_wording(question, chosen) : NULL;
}

static int by_people(const void *left, const void *right)
{
    const tailor_wrong_answer *one = left, *other = right;
    if (one->people != other->people)
        return one->people < other->people ? 1 : -1;
    return strcmp(one->text, other->text);
}

static void list_wrong_answers(const GPtrArray *misses, tailor_missed_question *out)
{
    g_autoptr(GArray) wrong = g_array_new(FALSE, FALSE, sizeof(tailor_wrong_answer));
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < misses->len; i++) {
        const tailor_mark *mark = misses->pdata[i];
        out->skipped += mark->skipped;
        g_autofree char *text = mark->skipped ? NULL : wording_of(mark);
        if (!text)
            continue;
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, text));
        if (place == 0) {
            tailor_wrong_answer answer = {g_steal_pointer(&text), 0};
            place = g_array_append_val(wrong, answer)->len;
            g_hash_table_insert(places, answer.text, GUINT_TO_POINTER(place));
        }
        g_array_index(wrong, tailor_wrong_answer, place - 1).people++;
    }
    g_array_sort(wrong, by_people);
    out->wrong_count = MIN(wrong->len, TAILOR_MOST_WRONG_ANSWERS);
    for (size_t i = 0; i < out->wrong_count; i++) {
        const tailor_wrong_answer *answer = &g_array_index(wrong, tailor_wrong_answer, i);
        out->wrong[i] = (tailor_wrong_answer){g_strdup(answer->text), answer->people};
    }
}

static void clear_question(void *element)
{
    tailor_missed_question *question = element;
    for (size_t i = 0; i < question->wrong_count; i++)
        g_free(question->wrong[i].text);
}

tailor_status tailor_section_missed(const tailor_cohort *cohort,
                                    const tailor_cohort_section *section, GArray **out,
                                    tailor_error *err)
{
    g_autoptr(GHashTable) by_item = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) tallies = g_ptr_array_new_with_free_func(free_tally);
    for (guint i = 0; i < section->standing->len; i++) {
        const tailor_entry *entry = section->standing->pdata[i];
        for (size_t j = 0; j < entry->mark_count; j++)
            count_mark(by_item, tallies, &entry->marks[j]);
    }
    g_ptr_array_sort(tallies, by_misses);
    *out = g_array_new(FALSE, FALSE, sizeof(tailor_missed_question));
    g_array_set_clear_func(*out, clear_question);
    db_read(cohort->exam);
    for (guint i = 0; i < MIN(tallies->len, TAILOR_MOST_MISSED); i++) {
        const tally *own = tallies->pdata[i];
        if (own->misses->len == 0)
            break;
        int64_t newest = db_integer(cohort->exam, "SELECT max(id) FROM versions WHERE item = ?",
                                    db_int(own->item));
        tailor_missed_question missed = {.question =
                                             &exam_version_get(cohort->exam, newest)->question,
                                         .answers = own->answers,
                                         .missed = own->misses->len};
        list_wrong_answers(own->misses, &missed);
        g_array_append_val(*out, missed);
    }
    return db_end(cohort->exam, TAILOR_OK, err);
}
