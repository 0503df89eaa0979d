#include "sims/tuning/tune.h"

#include "sims/gates.h"

#include <glib.h>
#include <string.h>

/* The later samples are this many times the first. A rule is picked with the first margin, in
 * their standard errors, so that it will very likely pass its confirmation with the second. */
enum { LATER_FACTOR = 2, MOST_ATTEMPTS = 6 };
static const double PICKING_MARGIN = 3.2, CONFIRMING_MARGIN = 1.5;

typedef struct {
    const tailor_design *design;
    const tailor_progress *progress;
    sim_tuning *tuning;
} session;

static size_t later_size(const sim_population *population)
{
    return population->responses ? population->count
                                 : MIN(LATER_FACTOR * population->count, SIM_MOST_TERMS);
}

/* A margin for the first sample that matches PICKING_MARGIN in the later ones. */
static double first_margin(const sim_population *population)
{
    if (population->responses)
        return CONFIRMING_MARGIN;
    return PICKING_MARGIN * sqrt((double)population->count / (double)later_size(population));
}

tailor_status sim_rule_settings(const tailor_design *design, const sim_rule *rule,
                                const tailor_progress *progress, tailor_settings **out,
                                tailor_error *err)
{
    *out = tailor_settings_copy(tailor_design_settings(design));
    if (!*out)
        return tailor_out_of_memory(err);
    tailor_status status = rule ? sim_rule_apply(rule, *out, err) : TAILOR_OK;
    return status != TAILOR_OK ? status
                               : sim_derive_gates(tailor_design_bank(design), *out, progress, err);
}

/* Builds the design under the rule, or as it stands if rule is NULL. */
static tailor_status design_under(const session *work, const sim_rule *rule, tailor_design **out,
                                  tailor_error *err)
{
    *out = NULL;
    tailor_settings *settings;
    tailor_status status = sim_rule_settings(work->design, rule, work->progress, &settings, err);
    if (status == TAILOR_OK)
        status = tailor_design_new(tailor_design_bank(work->design), settings, out, err);
    tailor_settings_free(settings);
    return status;
}

/* Sweeps under the gates of this rule, or under open ones if it cannot hold the cap. */
static tailor_status sweep_near(const session *work, const sim_rule *rule,
                                const sim_population *population, const sim_family *families,
                                size_t count, bool by_band, sim_sweep **out, tailor_error *err)
{
    sim_rule full = rule ? *rule : (sim_rule){0};
    full.max_items =
        (size_t)tailor_settings_number(tailor_design_settings(work->design), "max-items");
    tailor_design *gated;
    tailor_status status = design_under(work, rule ? &full : NULL, &gated, err);
    if (status == TAILOR_OK || status == TAILOR_ERR_DESIGN)
        status = sim_sweep_run(gated ? gated : work->design, population, families, count, by_band,
                               work->progress, out, err);
    tailor_design_free(gated);
    if (status == TAILOR_OK)
        work->tuning->rules += sim_sweep_rules(*out);
    return status;
}

static tailor_status adopt_own_precision(const session *work, const sim_population *population,
                                         tailor_error *err)
{
    sim_search *search = &work->tuning->search;
    tailor_design *design;
    sim_result *result = NULL;
    tailor_status status = design_under(work, NULL, &design, err);
    if (status == TAILOR_OK)
        status = sim_run(design, population, NULL, work->progress, &result, err);
    if (status == TAILOR_OK) {
        double own = sim_standing_of_run(result, &search->goals).of[search->precision].value;
        search->goals.limit[search->precision] = MAX(ceil(own * 1e3), 1) / 1e3;
    }
    work->tuning->goal_is_own = true;
    sim_result_free(result);
    tailor_design_free(design);
    return status;
}

static tailor_status check_request(const tailor_design *design, const sim_population *population,
                                   const sim_goals *goals, tailor_error *err)
{
    const double *cuts;
    if (!isnan(goals->limit[SIM_GOAL_MISCLASSIFIED]) && tailor_design_cuts(design, &cuts) == 0)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "a goal for classification error needs a cut");
    if (tailor_design_longest(design) > SIM_LONGEST_SWEEP)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "the tuner takes max-items up to %d",
                           SIM_LONGEST_SWEEP);
    if (population->count >
        SIM_MOST_TERMS / (size_t)tailor_bank_dimensions(tailor_design_bank(design)))
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "the tuner takes up to %d examinees, divided by the number of traits",
                           SIM_MOST_TERMS);
    return TAILOR_OK;
}

tailor_status sim_tune_search(const tailor_design *design, const sim_population *population,
                              const sim_goals *goals, bool by_band, const tailor_progress *progress,
                              sim_tuning **out, tailor_error *err)
{
    sim_tuning *tuning = *out = g_new0(sim_tuning, 1);
    session work = {design, progress, tuning};
    const double *cuts;
    bool classifying = tailor_design_cuts(design, &cuts) > 0 &&
                       (!isnan(goals->limit[SIM_GOAL_MISCLASSIFIED]) ||
                        !sim_goals_any(goals, SIM_GOAL_RMSE, SIM_GOAL_MISCLASSIFIED));
    tuning->search = (sim_search){.goals = *goals,
                                  .precision = classifying ? SIM_GOAL_MISCLASSIFIED : SIM_GOAL_RMSE,
                                  .margin = first_margin(population)};
    tailor_status status = check_request(design, population, goals, err);
    if (status == TAILOR_OK && !sim_goals_any(goals, 0, SIM_GOAL_COUNT))
        status = adopt_own_precision(&work, population, err);
    if (status != TAILOR_OK)
        return status;
    g_autofree sim_family *families = g_new(sim_family, SIM_MOST_FAMILIES);
    size_t count = sim_families_wide(design, classifying, families);
    by_band |= !isnan(goals->limit[SIM_GOAL_WORST_RMSE]);
    status = sweep_near(&work, NULL, population, families, count, by_band, &tuning->wide, err);
    if (status != TAILOR_OK)
        return status;
#pragma omp parallel for schedule(dynamic)
    for (size_t f = 0; f < count; f++)
        tuning->best[f] = sim_search_table(tuning->wide, f, &tuning->search);
    for (size_t f = 0; f < count; f++)
        if (sim_pick_is_better(&tuning->best[f], &tuning->best[tuning->winner]))
            tuning->winner = f;
    sim_search_frontier(tuning->wide, &tuning->search, false, &tuning->frontier);
    sim_search_frontier(tuning->wide, &tuning->search, true, &tuning->plain_frontier);
    return TAILOR_OK;
}

static void clear_finalist(sim_finalist *finalist)
{
    tailor_settings_free(finalist->settings);
    sim_result_free(finalist->result);
    *finalist = (sim_finalist){0};
}

/* A rule that cannot hold the exposure cap is no error: it is left without a result. */
static tailor_status simulate(const session *work, const sim_rule *rule, sim_finalist *out,
                              tailor_error *err)
{
    sim_tuning *tuning = work->tuning;
    *out = (sim_finalist){.rule = *rule};
    tailor_design *design = NULL;
    tailor_status status =
        sim_rule_settings(work->design, rule, work->progress, &out->settings, err);
    if (status == TAILOR_ERR_DESIGN) {
        tuning->refusal = *err;
        return TAILOR_OK;
    }
    if (status == TAILOR_OK)
        status = tailor_design_new(tailor_design_bank(work->design), out->settings, &design, err);
    if (status == TAILOR_OK)
        status = sim_run(design, &tuning->confirmers, NULL, work->progress, &out->result, err);
    tailor_design_free(design);
    if (status != TAILOR_OK)
        return status;
    out->standing = sim_standing_of_run(out->result, &tuning->search.goals);
    out->met = sim_goals_miss(&tuning->search.goals, &out->standing, 0, SIM_GOAL_COUNT,
                              CONFIRMING_MARGIN) <= 0;
    return TAILOR_OK;
}

static bool beats(const sim_search *search, const sim_finalist *challenger,
                  const sim_finalist *holder)
{
    if (!holder->result || !challenger->result || challenger->met != holder->met)
        return !holder->result || challenger->met;
    if (challenger->met)
        return sim_search_cost(search, &challenger->standing) <
               sim_search_cost(search, &holder->standing);
    return sim_goals_miss(&search->goals, &challenger->standing, 0, SIM_GOAL_COUNT, 0) <
           sim_goals_miss(&search->goals, &holder->standing, 0, SIM_GOAL_COUNT, 0);
}

/* Whether the stopping rule changes which items are chosen, which a sweep cannot follow. */
static bool feeds_back(const tailor_design *design)
{
    return tailor_design_has_cap(design) ||
           strcmp(tailor_settings_text(tailor_design_settings(design), "exposure"), "stratified") ==
               0;
}

/* Simulates the table's best rule. If it fails, or the sweep may be biased, the sweep's figures
 * are corrected by what the simulation showed and the best rule is picked again. */
static tailor_status settle(const session *work, const sim_sweep *sweep, size_t table,
                            sim_search search, sim_finalist *best, tailor_error *err)
{
    sim_place tried[MOST_ATTEMPTS];
    for (size_t attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        sim_pick pick = sim_search_table(sweep, table, &search);
        for (size_t earlier = 0; earlier < attempt; earlier++)
            if (memcmp(&tried[earlier], &pick.place, sizeof pick.place) == 0)
                return TAILOR_OK;
        tried[attempt] = pick.place;
        sim_finalist finalist;
        tailor_status status = simulate(work, &pick.rule, &finalist, err);
        bool done = status != TAILOR_OK || !finalist.result ||
                    (finalist.met && (attempt > 0 || !feeds_back(work->design)));
        for (sim_goal goal = 0; goal < SIM_GOAL_COUNT; goal++) {
            double bias = finalist.standing.of[goal].value - pick.standing.of[goal].value;
            search.offset[goal] = isnan(bias) ? 0 : bias;
        }
        if (beats(&search, &finalist, best)) {
            clear_finalist(best);
            *best = finalist;
        } else {
            clear_finalist(&finalist);
        }
        if (done)
            return status;
    }
    return TAILOR_OK;
}

tailor_status sim_tune_confirm(sim_tuning *tuning, const tailor_design *design,
                               const sim_population *population, const tailor_progress *progress,
                               tailor_error *err)
{
    session work = {design, progress, tuning};
    size_t size = MIN(later_size(population), SIM_MOST_TERMS / tuning->wide->traits);
    bool real = population->responses != NULL;
    sim_population second = real ? *population : sim_population_fresh(population, size, 0);
    tuning->confirmers = real ? *population : sim_population_fresh(population, size, 1);

    const sim_pick *winner = &tuning->best[tuning->winner];
    sim_search search = tuning->search;
    search.margin = real ? CONFIRMING_MARGIN : PICKING_MARGIN;
    g_autofree sim_family *family = g_new(sim_family, 1);
    sim_family_around(&winner->rule, family);
    sim_sweep *fine = NULL;
    tailor_status status = sweep_near(&work, &winner->rule, &second, family, 1,
                                      !isnan(search.goals.limit[SIM_GOAL_WORST_RMSE]), &fine, err);
    if (status == TAILOR_OK)
        status = settle(&work, fine, 0, search, &tuning->recommended, err);
    sim_sweep_free(fine);
    /* The fine search's window may have missed, so let the wide one correct itself too. */
    if (status == TAILOR_OK && !tuning->recommended.met)
        status =
            settle(&work, tuning->wide, tuning->winner, tuning->search, &tuning->recommended, err);

    search = tuning->search;
    search.keep_max_items = isnan(search.goals.limit[SIM_GOAL_LONG_LENGTH]);
    if (status == TAILOR_OK)
        status = settle(&work, tuning->wide, 0, search, &tuning->plain, err);
    if (status == TAILOR_OK && tuning->plain.met &&
        beats(&search, &tuning->plain, &tuning->recommended)) {
        clear_finalist(&tuning->recommended);
        status = simulate(&work, &tuning->plain.rule, &tuning->recommended, err);
    }
    return status;
}

void sim_tuning_free(sim_tuning *tuning)
{
    if (!tuning)
        return;
    sim_sweep_free(tuning->wide);
    clear_finalist(&tuning->recommended);
    clear_finalist(&tuning->plain);
    g_free(tuning);
}
