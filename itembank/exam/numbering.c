/* Gives ids to questions that a file knows only by their place in it. A place says nothing about
 * which stored question is meant, so wording decides, and a doubtful question is added: a duplicate
 * can be retired, but an overwritten question is lost unnoticed. */
#include "itembank/exam/versions.h"
#include "itembank/questions/questions_draft.h"

typedef struct {
    const tailor_questions *stored;
    tailor_questions *incoming;
    tailor_item_id *partners; /* per incoming question: a stored one, or TAILOR_NO_ITEM */
    bool *open;               /* per stored question: whether it can still become a partner */
} pairing;

/* Rows of bare parameters have nothing but their place to go by. */
static bool is_nameless(const tailor_question *question)
{
    return question->said & TAILOR_SAID_NO_ID && question->text;
}

static int compare_texts(const void *left, const void *right)
{
    return g_strcmp0(*(const char *const *)left, *(const char *const *)right);
}

/* What an examinee reads, whatever the order of the options. */
static char *wording_of(const tailor_question *question)
{
    const char *options[TAILOR_MAX_OPTIONS];
    for (int i = 0; i < question->option_count; i++)
        options[i] = question->options[i];
    qsort((void *)options, (size_t)question->option_count, sizeof *options, compare_texts);
    GString *wording = g_string_new(question->text);
    for (int i = 0; i < question->option_count; i++)
        g_string_append_printf(wording, "\x1F%s", options[i]);
    const char *passage = tailor_question_passage_text(question);
    g_string_append_printf(wording, "\x1E%s", passage ? passage : "");
    return g_string_free(wording, false);
}

static void pair(pairing *self, size_t index, size_t stored)
{
    self->partners[index] = (tailor_item_id)stored;
    self->open[stored] = false;
}

static void pair_equals(pairing *self)
{
    g_autoptr(GHashTable) by_wording =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
    for (size_t i = 0; i < tailor_questions_count(self->stored); i++) {
        if (!self->open[i])
            continue;
        g_autofree char *wording = wording_of(tailor_questions_at(self->stored, i));
        GQueue *equals = g_hash_table_lookup(by_wording, wording);
        if (!equals) {
            equals = g_queue_new();
            g_hash_table_insert(by_wording, g_steal_pointer(&wording), equals);
        }
        g_queue_push_tail(equals, GSIZE_TO_POINTER(i));
    }
    for (size_t i = 0; i < tailor_questions_count(self->incoming); i++) {
        const tailor_question *question = tailor_questions_at(self->incoming, i);
        g_autofree char *wording = is_nameless(question) ? wording_of(question) : NULL;
        GQueue *equals = wording ? g_hash_table_lookup(by_wording, wording) : NULL;
        if (equals && equals->length > 0)
            pair(self, i, GPOINTER_TO_SIZE(g_queue_pop_head(equals)));
    }
}

/* Whether they begin and end alike for at least half of the longer one. */
static bool are_alike(const char *one, const char *other)
{
    size_t one_length = strlen(one), other_length = strlen(other), start = 0, end = 0;
    size_t shorter = MIN(one_length, other_length);
    while (start < shorter && one[start] == other[start])
        start++;
    while (start + end < shorter && one[one_length - 1 - end] == other[other_length - 1 - end])
        end++;
    return 2 * (start + end) >= MAX(one_length, other_length);
}

/* Either the text was touched up, or some of the options, but not both. */
static bool corrects(const tailor_question *question, const tailor_question *stored)
{
    int shared = 0, options = MAX(question->option_count, stored->option_count);
    for (int i = 0; i < question->option_count; i++)
        shared += stored->option_count > 0 &&
                  tailor_question_option_spelt(stored, question->options[i]) != 0;
    if (strcmp(question->text, stored->text) == 0)
        return 2 * shared >= options;
    return shared == options && g_strcmp0(question->accepted, stored->accepted) == 0 &&
           are_alike(question->text, stored->text);
}

/* Pairs a question with the stored one that stands in the same place beside a paired neighbour. */
static void pair_beside(pairing *self, size_t index, size_t neighbour)
{
    const tailor_question *question = tailor_questions_at(self->incoming, index);
    if (self->partners[index] != TAILOR_NO_ITEM || self->partners[neighbour] == TAILOR_NO_ITEM ||
        !is_nameless(question))
        return;
    size_t place = self->partners[neighbour] + index - neighbour;
    const tailor_question *stored = tailor_questions_at(self->stored, place);
    if (stored && self->open[place] && corrects(question, stored))
        pair(self, index, place);
}

static guint64 number_of(const char *id)
{
    guint64 number = 0;
    g_ascii_string_to_unsigned(id, 10, 1, G_MAXINT, &number, NULL);
    return number;
}

static bool is_claimed_by_id(const tailor_questions *incoming, const char *id)
{
    const tailor_question *question =
        tailor_questions_at(incoming, tailor_questions_find(incoming, id));
    return question && !is_nameless(question);
}

static void find_partners(pairing *self)
{
    for (size_t i = 0; i < tailor_questions_count(self->stored); i++) {
        const tailor_question *old = tailor_questions_at(self->stored, i);
        self->open[i] = old->text && number_of(old->labels.id) > 0 &&
                        !is_claimed_by_id(self->incoming, old->labels.id);
    }
    size_t count = tailor_questions_count(self->incoming);
    for (size_t i = 0; i < count; i++)
        self->partners[i] = TAILOR_NO_ITEM;
    pair_equals(self);
    for (size_t i = 1; i < count; i++)
        pair_beside(self, i, i - 1);
    for (size_t i = count; i-- > 1;)
        pair_beside(self, i - 1, i);
}

/* next is the lowest number that the exam has never had. */
static char *choose_id(const pairing *self, size_t index, guint64 *next,
                       tailor_numbering *numbering)
{
    const tailor_question *question = tailor_questions_at(self->incoming, index);
    const char *id = question->labels.id;
    if (self->partners[index] != TAILOR_NO_ITEM) {
        numbering->recognised++;
        return g_strdup(tailor_questions_at(self->stored, self->partners[index])->labels.id);
    }
    /* Parameters that came first, under the same numbers, are waiting for this wording. */
    const tailor_question *namesake =
        tailor_questions_at(self->stored, tailor_questions_find(self->stored, id));
    if (!is_nameless(question) || (namesake && !namesake->text))
        return g_strdup(id);
    *next = MAX(*next, number_of(id));
    char number[24];
    do
        g_snprintf(number, sizeof number, "%" G_GUINT64_FORMAT, (*next)++);
    while (is_claimed_by_id(self->incoming, number));
    if (numbering->added++ == 0)
        numbering->first_added = *next - 1;
    return g_strdup(number);
}

static tailor_status check_enemies(const tailor_questions *incoming, tailor_error *err)
{
    for (size_t i = 0; i < tailor_questions_count(incoming); i++)
        if (tailor_questions_at(incoming, i)->labels.enemies)
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "questions without ids get other numbers in this exam than in their "
                               "file, so their enemies are unclear; give them a column 'id'");
    return TAILOR_OK;
}

tailor_status tailor_exam_number_questions(tailor_exam *exam, const tailor_questions *stored,
                                           tailor_questions *incoming, tailor_numbering *out,
                                           tailor_error *err)
{
    *out = (tailor_numbering){0};
    /* Retired items count too, since answers to them are on record. */
    db_read(exam);
    guint64 next = 1 + (guint64)db_integer(exam, "SELECT max(CAST(name AS INTEGER)) FROM items"
                                                 " WHERE name NOT GLOB '*[^0-9]*'"
                                                 " AND length(name) < 10");
    tailor_status status = db_end(exam, TAILOR_OK, err);
    if (status != TAILOR_OK)
        return status;
    size_t count = tailor_questions_count(incoming);
    g_autofree tailor_item_id *partners = g_new0(tailor_item_id, count);
    g_autofree bool *open = g_new0(bool, tailor_questions_count(stored));
    pairing self = {stored, incoming, partners, open};
    find_partners(&self);
    g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);
    bool moved = false;
    for (size_t i = 0; i < count; i++) {
        g_ptr_array_add(ids, choose_id(&self, i, &next, out));
        moved |= strcmp(ids->pdata[i], tailor_questions_at(incoming, i)->labels.id) != 0;
    }
    status = moved ? check_enemies(incoming, err) : TAILOR_OK;
    if (moved && status == TAILOR_OK)
        tailor_questions_rename(incoming, (const char *const *)ids->pdata);
    return status;
}
