/* Who shares a population: everyone, or each value of --group. */
#include "ui/commands/calibrate/results.h"

#include <math.h>

/* Fewer cannot support a mean and a variance of their own. */
enum { LEAST_PEOPLE = 30 };

static bool fits_groups(const ui_calibration_job *job)
{
    return ui_calibration_method_is(job->arguments, "em") && job->most_dimensions == 1 &&
           !job->spec.equivalent_groups;
}

static guint number_of(GHashTable *table, const char *group)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(table, group));
}

/* The reference group of --dif sets the scale, so that the shifts are in its units. */
static void put_reference_first(ui_calibration_job *job, size_t count, GHashTable *numbers)
{
    const char *focal = ui_get_text(job->arguments, "dif");
    const char *reference = ui_get_text(job->arguments, "reference");
    const char **names = job->population_names;
    guint number = reference ? number_of(numbers, reference) : 0;
    if (number == 0 && count > 1 && g_strcmp0(names[0], focal) == 0)
        number = 2;
    if (number < 2)
        return;
    const char *first = names[0];
    names[0] = names[number - 1];
    names[number - 1] = first;
    g_hash_table_insert(numbers, (gpointer)names[0], GUINT_TO_POINTER(1));
    g_hash_table_insert(numbers, (gpointer)first, GUINT_TO_POINTER(number));
}

/* Small groups, and people in none, share one population, or the first if they are few even so. */
static tailor_status assign(ui_calibration_job *job, tailor_error *err)
{
    const tailor_responses *all = &job->people.responses;
    const char *const *groups = job->people.groups;
    g_autoptr(GHashTable) sizes = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t person = 0; person < all->people; person++)
        if (all->starts[person + 1] > all->starts[person])
            g_hash_table_insert(sizes, (gpointer)groups[person],
                                GUINT_TO_POINTER(number_of(sizes, groups[person]) + 1));
    size_t count = 0, others = 0;
    for (size_t person = 0; person < all->people; person++) {
        const char *group = groups[person];
        if (!*group || number_of(sizes, group) < LEAST_PEOPLE) {
            others += all->starts[person + 1] > all->starts[person];
        } else if (!g_hash_table_contains(numbers, group)) {
            if (count == TAILOR_MAX_POPULATIONS - 1)
                return tailor_fail(err, TAILOR_ERR_DATA,
                                   "%s: --group has over %zu groups; merge some, or give "
                                   "--equivalent-groups for one population",
                                   job->path, count);
            job->population_names[count] = group;
            g_hash_table_insert(numbers, (gpointer)group, GSIZE_TO_POINTER(++count));
        }
    }
    put_reference_first(job, count, numbers);
    size_t rest = others >= LEAST_PEOPLE ? count++ : 0;
    if (others >= LEAST_PEOPLE)
        job->population_names[rest] = "(others)";
    job->pooled_people = others;
    job->spec.population_count = count;
    job->spec.population_of = job->population_of = g_new(uint8_t, all->people);
    for (size_t person = 0; person < all->people; person++) {
        guint number = number_of(numbers, groups[person]);
        job->population_of[person] = (uint8_t)(number > 0 ? number - 1 : rest);
    }
    return TAILOR_OK;
}

static tailor_status check_forms(const ui_calibration_job *job, tailor_error *err)
{
    tailor_unequal_forms forms;
    tailor_status status =
        tailor_find_unequal_forms(&job->people.responses, &job->spec, &forms, err);
    if (status != TAILOR_OK || forms.gap == 0)
        return status;
    return tailor_fail(err, TAILOR_ERR_DATA,
                       "%s: persons %zu and %zu had different forms, whose people differ by %.1f "
                       "SDs on the common items, so one population would bias the items. Name a "
                       "column of forms in --group%s, or give --equivalent-groups if chance or "
                       "earlier answers chose the forms",
                       job->path, forms.people[0] + 1, forms.people[1] + 1, forms.gap,
                       fits_groups(job) ? "" : " (with --method em, in one dimension)");
}

tailor_status ui_calibration_read_populations(ui_calibration_job *job, tailor_error *err)
{
    bool grouped = job->people.groups && fits_groups(job);
    if (ui_given(job->arguments, "group") && !grouped && !ui_given(job->arguments, "dif"))
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "--group needs --dif, or a response file fitted by --method em in one "
                           "dimension without --equivalent-groups; --ignore leaves a column out");
    tailor_status status = grouped ? assign(job, err) : TAILOR_OK;
    /* The other methods assume no population. */
    bool marginal = ui_calibration_method_is(job->arguments, "em") ||
                    ui_calibration_method_is(job->arguments, "gibbs");
    if (status != TAILOR_OK || !job->file || !marginal || job->spec.equivalent_groups)
        return status;
    return check_forms(job, err);
}

void ui_calibration_populations(const ui_calibration_result *result, ui_report *report)
{
    const ui_calibration_job *job = result->job;
    const tailor_calibration *fit = result->fit;
    if (job->population_of && fit->population_count == 0)
        ui_report_warning(report, "Everyone is one population: a group needs %d people.",
                          LEAST_PEOPLE);
    if (fit->population_count == 0)
        return;
    ui_report_section(report, "Groups");
    ui_table *table = ui_report_table(report, "groups", NULL);
    ui_table_column(table, "name", "Group");
    ui_table_column(table, "people", "People");
    ui_table_column(table, "mean", "Mean");
    ui_table_column(table, "sd", "SD");
    for (size_t g = 0; g < fit->population_count; g++) {
        const tailor_group_population *own = &fit->populations[g];
        double sd = sqrt(own->variance);
        ui_table_add(table, ui_text(job->population_names[g]));
        ui_table_add(table, ui_count(own->people));
        ui_table_add(table, ui_with_error(ui_number(own->mean, 3), own->mean_error));
        ui_table_add(table, ui_with_error(ui_number(sd, 3), own->variance_error / (2 * sd)));
    }
    if (!job->anchors)
        ui_report_note(report, "The first group sets the scale.");
    if (job->pooled_people > 0)
        ui_report_note(
            report, "People with no group, or one of under %d, count as %s: %zu.", LEAST_PEOPLE,
            job->pooled_people < LEAST_PEOPLE ? "the first group" : "(others)", job->pooled_people);
}
