/* The file of --abilities, matched to the people who answered. */
#include "itembank/responses/ability_file.h"
#include "ui/commands/calibrate/job.h"

static tailor_status match_by_id(const tailor_people *people, const tailor_abilities *abilities,
                                 double *theta, tailor_error *err)
{
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < abilities->count; i++)
        if (!g_hash_table_insert(by_id, (void *)abilities->ids[i], &abilities->theta[i]))
            return tailor_fail(err, TAILOR_ERR_DATA, "the id %s is there twice: keep one row",
                               abilities->ids[i]);
    const size_t *starts = people->responses.starts;
    for (size_t person = 0; person < people->responses.people; person++) {
        const double *found = g_hash_table_lookup(by_id, people->ids[person]);
        if (!found && starts[person + 1] > starts[person])
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "no ability for %s: add a row, or take out that person's answers",
                               people->ids[person]);
        theta[person] = found ? *found : 0;
    }
    return TAILOR_OK;
}

static tailor_status match_abilities(const tailor_people *people, const tailor_abilities *abilities,
                                     double *theta, tailor_error *err)
{
    if (abilities->dimensions > 1)
        return tailor_fail(err, TAILOR_ERR_DATA, "%d traits, but this method takes one: theta",
                           abilities->dimensions);
    if (people->ids && abilities->ids)
        return match_by_id(people, abilities, theta, err);
    if (abilities->count != people->responses.people)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "%zu abilities for %zu people: give one row each, in the same order, or "
                           "give both files a column id",
                           abilities->count, people->responses.people);
    for (size_t person = 0; person < abilities->count; person++)
        theta[person] = abilities->theta[person];
    return TAILOR_OK;
}

tailor_status ui_calibration_read_abilities(ui_calibration_job *job, tailor_error *err)
{
    const char *path = ui_get_text(job->arguments, "abilities");
    if (!path)
        return TAILOR_OK;
    tailor_read_options options = job->read_options;
    /* The codes for missing answers, such as -1, are ordinary abilities. */
    options.missing = NULL;
    tailor_abilities *abilities = NULL;
    tailor_status status = tailor_abilities_read(path, &options, &abilities, err);
    if (status != TAILOR_OK)
        return status;
    job->data.abilities = job->abilities = g_new(double, job->people.responses.people);
    status = match_abilities(&job->people, abilities, job->abilities, err);
    tailor_abilities_free(abilities);
    if (status != TAILOR_OK)
        tailor_error_locate(err, "%s", path);
    return status;
}
