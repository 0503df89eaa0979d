#include "itembank/reports/results.h"

#include "itembank/session/breakdown.h"

#include <math.h>

/* As the test decided it, unless that was against other cuts. */
static int level_of(const tailor_scale *scale, const tailor_entry *entry)
{
    const tailor_record *record = entry->record;
    if (scale->cut_count == 0)
        return TAILOR_NO_DECISION;
    tailor_scale own = tailor_scale_of(record->session.settings);
    bool same = own.cut_count == scale->cut_count &&
                memcmp(own.cuts, scale->cuts, own.cut_count * sizeof *own.cuts) == 0;
    int decision = record->outcome.decision;
    return same && decision >= 0 && (size_t)decision <= scale->cut_count
               ? decision
               : tailor_scale_level(scale, record->outcome.theta);
}

static tailor_scaled score_of(const tailor_scale *scale, const tailor_entry *entry, int trait)
{
    const tailor_outcome *outcome = &entry->record->outcome;
    if (!entry->has_score || !outcome->measured[trait])
        return tailor_scaled_none();
    return tailor_scale_score(scale, outcome->traits[trait], outcome->trait_errors[trait],
                              outcome->intervals[trait], level_of(scale, entry));
}

tailor_results tailor_results_of(const tailor_cohort_section *section, const GPtrArray *entries,
                                 int trait)
{
    tailor_scale scale = tailor_scale_of(section->settings);
    const char *estimator = tailor_settings_text(section->settings, "estimator");
    bool shrunken = strcmp(estimator, "eap") == 0 || strcmp(estimator, "map") == 0;
    g_autofree double *scores = g_new(double, entries->len), *thetas = g_new(double, entries->len);
    tailor_results results = {0};
    size_t count = 0, ordinary = 0;
    double squares = 0, lengths = 0;
    for (guint i = 0; i < entries->len; i++) {
        const tailor_entry *entry = entries->pdata[i];
        tailor_scaled own = score_of(&scale, entry, trait);
        if (isnan(own.score))
            continue;
        scores[count++] = own.score;
        lengths += entry->record->outcome.length;
        results.levels[MAX(0, level_of(&scale, entry))]++;
        /* Without a prior, an estimate at a bound has an arbitrary place and error. */
        if (!shrunken && g_strcmp0(entry->record->outcome.flag, "") != 0)
            continue;
        thetas[ordinary++] = own.theta;
        squares += own.se * own.se;
    }
    results.scores = tailor_spread_of(scores, count);
    results.histogram = tailor_histogram_of(scores, count);
    double sd = tailor_spread_of(thetas, ordinary).sd;
    double error_variance = ordinary ? squares / (double)ordinary : NAN;
    results.reliability = tailor_empirical_reliability(sd * sd, error_variance, shrunken);
    results.error = scale.sd * sqrt(error_variance);
    results.mean_length = count ? lengths / (double)count : NAN;
    return results;
}

static int by_theta(const void *left, const void *right, void *trait)
{
    double one = (*(const tailor_entry *const *)left)->record->outcome.traits[*(int *)trait];
    double other = (*(const tailor_entry *const *)right)->record->outcome.traits[*(int *)trait];
    return (one > other) - (one < other);
}

size_t tailor_results_by_score(const tailor_cohort_section *section, int trait, size_t smallest,
                               tailor_results out[TAILOR_SCORE_BANDS])
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (guint i = 0; i < section->standing->len; i++) {
        tailor_entry *entry = section->standing->pdata[i];
        if (entry->record->outcome.measured[trait])
            g_ptr_array_add(sorted, entry);
    }
    g_ptr_array_sort_with_data(sorted, by_theta, &trait);
    size_t bands = MIN(TAILOR_SCORE_BANDS, sorted->len / smallest);
    for (size_t band = 0; band < bands; band++) {
        g_autoptr(GPtrArray) entries = g_ptr_array_new();
        for (size_t i = band * sorted->len / bands; i < (band + 1) * sorted->len / bands; i++)
            g_ptr_array_add(entries, sorted->pdata[i]);
        out[band] = tailor_results_of(section, entries, trait);
    }
    return bands;
}

tailor_visit_results tailor_results_at_visit(const tailor_cohort *cohort,
                                             const tailor_cohort_section *section,
                                             const char *visit, int trait)
{
    guint people = cohort->members->len;
    g_autofree double *scores = g_new(double, people), *changes = g_new(double, people);
    tailor_scale scale = tailor_scale_of(section->settings);
    tailor_visit_results results = {0};
    size_t count = 0, changed = 0;
    for (guint i = 0; i < people; i++) {
        const tailor_entry *entry = tailor_member_entry(cohort->members->pdata[i], section, visit);
        double score = entry ? score_of(&scale, entry, trait).score : NAN;
        if (!entry || isnan(score))
            continue;
        scores[count++] = score;
        tailor_change change = tailor_record_change(entry->record, entry->first, trait);
        if (isnan(change.size))
            continue;
        changes[changed++] =
            change.size * scale.sd / tailor_scale_of(entry->record->session.settings).sd;
        results.risen += change.reliable && change.size > 0;
        results.fallen += change.reliable && change.size < 0;
    }
    results.scores = tailor_spread_of(scores, count);
    results.changes = tailor_spread_of(changes, changed);
    return results;
}

tailor_status tailor_section_decisions(const tailor_cohort *cohort,
                                       const tailor_cohort_section *section,
                                       tailor_decision_evidence *out, tailor_error *err)
{
    *out = (tailor_decision_evidence){0};
    g_autoptr(GPtrArray) alike = g_ptr_array_new();
    /* The latest first, since the first record's bank is used for all. */
    for (guint i = section->entries->len; i-- > 0;) {
        const tailor_entry *entry = section->entries->pdata[i];
        if (entry->has_score &&
            entry == tailor_member_entry(entry->member, section, cohort->visit) &&
            tailor_decisions_are_alike(entry->record->session.settings, section->settings))
            g_ptr_array_add(alike, (gpointer)entry->record);
    }
    if (alike->len == 0)
        return TAILOR_OK;
    g_autoptr(tailor_breakdown) breakdown = tailor_breakdown_new(cohort->exam, NULL);
    return tailor_breakdown_decisions(breakdown, (const tailor_record *const *)alike->pdata,
                                      alike->len, out, err);
}

static void clear_group(void *group)
{
    g_ptr_array_unref(((tailor_roster_group *)group)->entries);
}

static GArray *groups_new(void)
{
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(tailor_roster_group));
    g_array_set_clear_func(groups, clear_group);
    return groups;
}

static int by_size(const void *left, const void *right)
{
    const tailor_roster_group *one = left, *other = right;
    int gap = (int)other->entries->len - (int)one->entries->len;
    return gap ? gap : strcmp(one->name, other->name);
}

/* Whoever is in no group is appended to others. */
static GArray *all_groups(const tailor_cohort_section *section, GPtrArray *others)
{
    GArray *groups = groups_new();
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < section->standing->len; i++) {
        tailor_entry *entry = section->standing->pdata[i];
        const char *name = entry->member->group;
        GPtrArray *entries = name && *name ? g_hash_table_lookup(by_name, name) : others;
        if (!entries) {
            tailor_roster_group group = {name, entries = g_ptr_array_new()};
            g_array_append_val(groups, group);
            g_hash_table_insert(by_name, (gpointer)name, entries);
        }
        g_ptr_array_add(entries, entry);
    }
    g_array_sort(groups, by_size);
    return groups;
}

GArray *tailor_section_groups(const tailor_cohort_section *section, size_t smallest)
{
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    g_autoptr(GArray) all = all_groups(section, others);
    g_autofree size_t *sizes = g_new(size_t, all->len);
    g_autofree bool *shown = g_new(bool, all->len);
    for (guint i = 0; i < all->len; i++)
        sizes[i] = g_array_index(all, tailor_roster_group, i).entries->len;
    tailor_choose_anonymous_groups(sizes, all->len, section->standing->len, smallest, shown);
    GArray *groups = groups_new();
    for (guint i = 0; i < all->len; i++) {
        tailor_roster_group group = g_array_index(all, tailor_roster_group, i);
        if (shown[i]) {
            g_ptr_array_ref(group.entries);
            g_array_append_val(groups, group);
        } else {
            g_ptr_array_extend(others, group.entries, NULL, NULL);
        }
    }
    if (groups->len > 0 && others->len > 0) {
        tailor_roster_group rest = {NULL, g_steal_pointer(&others)};
        g_array_append_val(groups, rest);
    }
    return groups;
}

bool tailor_groups_hide_levels(const tailor_cohort_section *section, const GArray *groups)
{
    for (guint i = 0; i < groups->len; i++) {
        const GPtrArray *entries = g_array_index(groups, tailor_roster_group, i).entries;
        tailor_results results = tailor_results_of(section, entries, 0);
        for (size_t level = 0; level <= TAILOR_MAX_CUTS; level++)
            if (results.levels[level] == entries->len)
                return true;
    }
    return false;
}
