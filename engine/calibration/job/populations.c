/* Who shares a normal population (Bock and Zimowski 1997): everyone, or the people of each group.
 * Small groups and people in none are pooled. */
#include "calibration/job/job.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    size_t people;  /* with answers */
    int population; /* -1 if it is pooled */
} group;

/* Groups in order of first appearance, and each person's. */
typedef struct {
    size_t count;
    group *groups;
    size_t *group_of;
} census;

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const group *)left)->name, ((const group *)right)->name);
}

/* False when out of memory. */
static bool take_census(const tailor_calibration_data *data, census *out)
{
    const tailor_responses *all = &data->responses;
    void *tree = NULL;
    size_t person = 0;
    for (; person < all->people; person++) {
        group *fresh = &out->groups[out->count];
        *fresh = (group){.name = data->groups[person], .population = -1};
        group **found = (group **)tsearch(fresh, &tree, compare_names);
        if (!found)
            break;
        out->count += *found == fresh;
        (*found)->people += all->starts[person + 1] > all->starts[person];
        out->group_of[person] = (size_t)(*found - out->groups);
    }
    for (size_t i = 0; i < out->count; i++)
        tdelete(&out->groups[i], &tree, compare_names);
    return person == all->people;
}

static bool is_named(const group *candidate, const char *name)
{
    return name && strcmp(candidate->name, name) == 0;
}

/* The reference group of a DIF test sets the scale, so that the shifts are in its units. */
static void put_reference_first(const tailor_calibration_settings *settings, group **populations,
                                size_t count)
{
    size_t reference = 0;
    while (reference < count && !is_named(populations[reference], settings->reference_group))
        reference++;
    if (reference == count)
        reference = count > 1 && is_named(populations[0], settings->focal_group);
    group *first = populations[0];
    populations[0] = populations[reference];
    populations[reference] = first;
}

/* The pooled people get a population of their own or, if they are too few even so, the first. */
static tailor_status pool(tailor_calibration_job *job, const census *found, uint8_t *population_of,
                          tailor_error *err)
{
    tailor_calibration_result *result = job->result;
    group *populations[TAILOR_MAX_POPULATIONS] = {0};
    size_t count = 0, rest = 0;
    for (group *each = found->groups; each < found->groups + found->count; each++) {
        if (!*each->name || each->people < TAILOR_LEAST_GROUP)
            result->pooled_people += each->people;
        else if (count == TAILOR_MAX_POPULATIONS - 1)
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "`group` has over %zu groups; merge some, or give "
                               "`equivalent-groups` for one population",
                               count);
        else
            populations[count++] = each;
    }
    put_reference_first(job->settings, populations, count);
    for (size_t i = 0; i < count; i++) {
        populations[i]->population = (int)i;
        result->population_names[i] = populations[i]->name;
    }
    if (result->pooled_people >= TAILOR_LEAST_GROUP) {
        rest = count++;
        result->population_names[rest] = "(others)";
    }
    for (size_t person = 0; person < job->data->responses.people; person++) {
        int own = found->groups[found->group_of[person]].population;
        population_of[person] = own >= 0 ? (uint8_t)own : (uint8_t)rest;
    }
    job->spec.population_count = count;
    job->spec.population_of = population_of;
    return TAILOR_OK;
}

static tailor_status assign_populations(tailor_calibration_job *job, tailor_error *err)
{
    size_t people = job->data->responses.people;
    census found = {.groups = calloc(people, sizeof(group)),
                    .group_of = calloc(people, sizeof(size_t))};
    uint8_t *population_of;
    bool counted = found.groups && found.group_of &&
                   TAILOR_TAKE(job->arena, population_of, people) && take_census(job->data, &found);
    tailor_status status =
        counted ? pool(job, &found, population_of, err) : tailor_out_of_memory(err);
    free(found.groups);
    free(found.group_of);
    return status;
}

static tailor_status check_forms(const tailor_calibration_job *job, bool fits_groups,
                                 tailor_error *err)
{
    tailor_unequal_forms forms;
    tailor_status status =
        tailor_find_unequal_forms(&job->data->responses, &job->spec, &forms, err);
    if (status != TAILOR_OK || forms.gap == 0)
        return status;
    return tailor_fail(err, TAILOR_ERR_DATA,
                       "persons %zu and %zu had different forms, whose people differ by %.1f "
                       "SDs on the common items, so one population would bias the items. Name a "
                       "column of forms in `group`%s, or give `equivalent-groups` if chance or "
                       "earlier answers chose the forms",
                       forms.people[0] + 1, forms.people[1] + 1, forms.gap,
                       fits_groups ? "" : " (with `method = em`, in one dimension)");
}

tailor_status tailor_job_settle_populations(tailor_calibration_job *job, tailor_error *err)
{
    const tailor_calibration_data *data = job->data;
    bool equivalent = job->settings->equivalent_groups;
    bool fits_groups = job->method->quadrature && job->most_dimensions == 1 && !equivalent;
    job->result->grouped = data->groups && fits_groups;
    if ((data->groups || data->names.groups) && !job->result->grouped &&
        !job->settings->focal_group)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "`group` needs `dif`, or a response file fitted by `method = em` in one "
                           "dimension without `equivalent-groups`; `ignore` leaves a column out");
    tailor_status status = job->result->grouped ? assign_populations(job, err) : TAILOR_OK;
    if (status == TAILOR_OK && job->method->marginal && !data->delivered && !equivalent)
        status = check_forms(job, fits_groups, err);
    return tailor_job_locate(status, data->names.responses, err);
}
