/* Pilots are drawn at random, unseen ones first, and spread over the part of the test that
 * everybody takes. Those of one passage are drawn and given together. */
#include "itembank/session/pilots.h"

#include "tailor/inspect.h"
#include "tailor/random.h"

static double option(const exam_form *form, const char *name)
{
    return tailor_settings_number(tailor_design_settings(form->design), name);
}

static bool can_be_put(const exam_entry *entry, const tailor_session *session)
{
    return entry->worded || session->hosted;
}

guint exam_pilots_count(const exam_form *form, const tailor_session *session)
{
    guint count = 0;
    for (guint i = 0; i < form->pilots->len; i++)
        count += can_be_put(&g_array_index(form->pilots, exam_entry, i), session);
    return MIN(count, (guint)option(form, "pilot-items"));
}

static exam_pilot *pilot_at(const GArray *pilots, guint index)
{
    return &g_array_index(pilots, exam_pilot, index);
}

static int by_preference(const void *left, const void *right)
{
    const exam_pilot *one = left, *other = right;
    if (one->seen != other->seen)
        return one->seen - other->seen;
    if (one->rank != other->rank)
        return one->rank < other->rank ? -1 : 1;
    return (one->rank_in_passage > other->rank_in_passage) -
           (one->rank_in_passage < other->rank_in_passage);
}

static int latest_first(const void *left, const void *right)
{
    const exam_pilot *one = left, *other = right;
    return (one->after < other->after) - (one->after > other->after);
}

/* Gives each passage the rank of its first item, and has it seen if any of its items is. */
static void join_passages(GArray *candidates)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_str_hash, g_str_equal);
    for (int pass = 0; pass < 2; pass++) {
        for (guint i = 0; i < candidates->len; i++) {
            exam_pilot *pilot = pilot_at(candidates, i);
            if (!pilot->entry.passage)
                continue;
            exam_pilot *first = g_hash_table_lookup(firsts, pilot->entry.passage);
            if (!first)
                g_hash_table_insert(firsts, (gpointer)pilot->entry.passage, first = pilot);
            pilot->seen = first->seen = first->seen || pilot->seen;
            pilot->rank = first->rank;
        }
    }
}

static GArray *list_candidates(const exam_form *form, const tailor_session *session,
                               GHashTable *avoided, tailor_stream stream)
{
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(exam_pilot));
    for (guint i = 0; i < form->pilots->len; i++) {
        exam_pilot pilot = {g_array_index(form->pilots, exam_entry, i), .index = candidates->len};
        pilot.seen = g_hash_table_contains(avoided, GSIZE_TO_POINTER(pilot.entry.item));
        pilot.rank = pilot.rank_in_passage = tailor_random_bits(stream, pilot.index);
        if (session->rules == EXAM_RULES_0_1)
            pilot.entry.passage = NULL;
        if (can_be_put(&pilot.entry, session))
            g_array_append_val(candidates, pilot);
    }
    join_passages(candidates);
    g_array_sort(candidates, by_preference);
    return candidates;
}

static guint passage_length(const GArray *candidates, guint start)
{
    const char *passage = pilot_at(candidates, start)->entry.passage;
    guint end = start + 1;
    while (passage && end < candidates->len &&
           g_strcmp0(pilot_at(candidates, end)->entry.passage, passage) == 0)
        end++;
    return end - start;
}

/* A passage that no longer fits is passed over, and cut only if nothing else fills the room. */
static void choose(GArray *plan, const GArray *candidates, guint wanted, guint most_per_passage)
{
    const exam_pilot *passed_over = NULL;
    for (guint i = 0, length = 0; i < candidates->len && plan->len < wanted; i += length) {
        length = passage_length(candidates, i);
        guint count = MIN(length, most_per_passage);
        if (count <= wanted - plan->len)
            g_array_append_vals(plan, pilot_at(candidates, i), count);
        else if (!passed_over)
            passed_over = pilot_at(candidates, i);
    }
    if (passed_over)
        g_array_append_vals(plan, passed_over, wanted - plan->len);
}

static bool is_scored_passage(const exam_form *form, const char *passage)
{
    for (guint i = 0; passage && i < form->scored->len; i++)
        if (g_strcmp0(g_array_index(form->scored, exam_entry, i).passage, passage) == 0)
            return true;
    return false;
}

void exam_pilots_plan(GArray *plan, const exam_form *form, const tailor_session *session,
                      GHashTable *avoided)
{
    g_array_set_size(plan, 0);
    guint wanted = exam_pilots_count(form, session);
    if (wanted == 0)
        return;
    tailor_stream stream = tailor_stream_for(session->seed, session->stream, TAILOR_RANDOM_PILOT);
    g_autoptr(GArray) candidates = list_candidates(form, session, avoided, stream);
    double limit = option(form, "passage-items");
    choose(plan, candidates, wanted, limit < wanted ? (guint)limit : wanted);

    double span = (double)tailor_design_shortest(form->design);
    for (guint i = 0; i < plan->len; i++) {
        exam_pilot *pilot = pilot_at(plan, i);
        if (i > 0 && pilot->entry.passage && pilot->rank == pilot[-1].rank)
            pilot->after = pilot[-1].after;
        else if (is_scored_passage(form, pilot->entry.passage))
            pilot->after = SIZE_MAX; /* it follows its passage or, failing that, the test */
        else
            pilot->after = (size_t)(span * tailor_random_uniform(stream, candidates->len + i));
    }
    g_array_sort(plan, latest_first);
}

/* The passage's first pilot in the bank's order, or plan->len if it has none. */
static guint first_in_passage(const GArray *plan, const char *passage)
{
    guint first = plan->len;
    for (guint i = 0; passage && i < plan->len; i++)
        if (g_strcmp0(pilot_at(plan, i)->entry.passage, passage) == 0 &&
            (first == plan->len || pilot_at(plan, i)->index < pilot_at(plan, first)->index))
            first = i;
    return first;
}

int64_t exam_pilots_take_due(GArray *plan, const tailor_test *test, const char *passage)
{
    bool stopped = tailor_test_stop_reason(test) != TAILOR_STOP_NONE;
    if (plan->len == 0 || (!stopped && tailor_test_continues_passage(test)))
        return 0;
    guint due = first_in_passage(plan, passage);
    if (due == plan->len) {
        const exam_pilot *next = pilot_at(plan, plan->len - 1);
        if (!stopped && next->after > tailor_test_length(test))
            return 0;
        due = next->entry.passage ? first_in_passage(plan, next->entry.passage) : plan->len - 1;
    }
    int64_t version = pilot_at(plan, due)->entry.version;
    g_array_remove_index(plan, due);
    return version;
}

void exam_pilots_take_given(GArray *plan, int64_t version)
{
    /* One that is not in the plan stands for the next that is, so that the count holds. */
    for (guint i = 0; i < plan->len; i++) {
        if (pilot_at(plan, i)->entry.version == version || i == plan->len - 1) {
            g_array_remove_index(plan, i);
            return;
        }
    }
}
