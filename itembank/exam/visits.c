#include "itembank/exam/visits.h"

#include "itembank/banks/sections.h"

#include <math.h>

char *tailor_visit_label(const tailor_session *session)
{
    return session->visit ? g_strdup(session->visit)
                          : g_strdup_printf("attempt%d", session->attempt);
}

/* The visits that the latest session's design lists. */
static GStrv planned_visits(const GArray *records)
{
    const tailor_record *last =
        records->len ? &g_array_index(records, tailor_record, records->len - 1) : NULL;
    return tailor_option_names(last ? last->session.settings : NULL, "visits");
}

GStrv tailor_visits_among(const GArray *records)
{
    g_auto(GStrv) planned = planned_visits(records);
    g_autoptr(GStrvBuilder) labels = g_strv_builder_new();
    g_strv_builder_addv(labels, (const char **)planned);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < records->len; i++) {
        g_autofree char *label =
            tailor_visit_label(&g_array_index(records, tailor_record, i).session);
        if (g_hash_table_add(seen, g_ascii_strdown(label, -1)) &&
            !tailor_names_find(planned, label))
            g_strv_builder_add(labels, label);
    }
    return g_strv_builder_end(labels);
}

bool tailor_record_has_score(const tailor_record *record)
{
    for (int trait = 0; trait < record->outcome.dimensions; trait++)
        if (!isnan(tailor_outcome_score(&record->outcome, record->session.settings, trait).theta))
            return true;
    return false;
}

static bool same_visit(const tailor_session *one, const tailor_session *other)
{
    return one->visit && other->visit ? g_ascii_strcasecmp(one->visit, other->visit) == 0
                                      : one->attempt == other->attempt;
}

/* Unplanned visits all come after the planned ones. */
static size_t place_in_plan(char **planned, const tailor_session *session)
{
    size_t place = 0;
    while (planned[place] &&
           (!session->visit || g_ascii_strcasecmp(planned[place], session->visit) != 0))
        place++;
    return place;
}

static char *person_and_section(const tailor_session *session)
{
    g_autofree char *section = g_ascii_strdown(session->section ? session->section : "", -1);
    return g_strjoin(",", section, session->examinee, NULL);
}

const tailor_record **tailor_first_visits(const GArray *records)
{
    g_auto(GStrv) planned = planned_visits(records);
    g_autoptr(GHashTable) firsts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < records->len; i++) {
        const tailor_record *record = &g_array_index(records, tailor_record, i);
        if (!tailor_record_has_score(record))
            continue;
        g_autofree char *key = person_and_section(&record->session);
        const tailor_record *known = g_hash_table_lookup(firsts, key);
        /* A visit that was repeated counts as its last sitting. */
        if (!known || same_visit(&known->session, &record->session) ||
            place_in_plan(planned, &record->session) < place_in_plan(planned, &known->session))
            g_hash_table_insert(firsts, g_steal_pointer(&key), (gpointer)record);
    }
    const tailor_record **out = g_new0(const tailor_record *, records->len + 1);
    for (guint i = 0; i < records->len; i++) {
        const tailor_record *record = &g_array_index(records, tailor_record, i);
        g_autofree char *key = person_and_section(&record->session);
        const tailor_record *first = g_hash_table_lookup(firsts, key);
        if (first && tailor_record_has_score(record) &&
            !same_visit(&first->session, &record->session))
            out[i] = first;
    }
    return out;
}

double tailor_record_score_se(const tailor_record *record, int trait)
{
    return tailor_outcome_score(&record->outcome, record->session.settings, trait).score_se;
}

tailor_change tailor_record_change(const tailor_record *record, const tailor_record *first,
                                   int trait)
{
    if (!first)
        return (tailor_change){NAN, NAN, false};
    /* Both on the later scale, in case the design has changed it. */
    const tailor_settings *settings = record->session.settings;
    tailor_scaled before = tailor_outcome_score(&first->outcome, settings, trait);
    tailor_scaled after = tailor_outcome_score(&record->outcome, settings, trait);
    /* Rounding and the scale's limits must neither make a change nor hide one. */
    return tailor_person_change(tailor_scale_value(settings, before.theta), before.score_se,
                                tailor_scale_value(settings, after.theta), after.score_se);
}
