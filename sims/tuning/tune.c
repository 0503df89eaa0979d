#include "sims/tuning/tune.h"

#include "sims/gates.h"

#include <glib.h>
#include <string.h>

/* A confirmation has this many times the examinees of the search. The margins are in its standard
 * errors: a rule is picked with the first, so that it will likely pass with the second. */
enum { CONFIRMING_FACTOR = 4, MOST_ATTEMPTS = 6 };
static const double PICKING_MARGIN = 4.2, CONFIRMING_MARGIN = 2.5;
/* Real answers offer no new people to confirm on, and few enough that their errors are large. */
static const double REPLAY_MARGIN = 1.5;

typedef struct {
    const tailor_design *design;
    const tailor_progress *progress;
    sim_tuning *tuning;
} session;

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

static tailor_status design_with_gates(const session *work, tailor_design **out, tailor_error *err)
{
    *out = NULL;
    tailor_settings *settings;
    tailor_status status = sim_rule_settings(work->design, NULL, work->progress, &settings, err);
    if (status == TAILOR_OK)
        status = tailor_design_new(tailor_design_bank(work->design), settings, out, err);
    tailor_settings_free(settings);
    return status;
}

/* Sweeps under the gates of the design's own rule, or under open ones if it cannot hold the cap. */
static tailor_status sweep_all(const session *work, const sim_population *population, bool by_band,
                               tailor_error *err)
{
    sim_tuning *tuning = work->tuning;
    g_autofree sim_family *families = g_new(sim_family, SIM_MOST_FAMILIES);
    size_t count = sim_families_for(work->design,
                                    tuning->search.precision == SIM_GOAL_MISCLASSIFIED, families);
    tailor_design *gated;
    tailor_status status = design_with_gates(work, &gated, err);
    if (status == TAILOR_OK || status == TAILOR_ERR_DESIGN)
        status = sim_sweep_run(gated ? gated : work->design, population, families, count, by_band,
                               work->progress, &tuning->sweep, err);
    tailor_design_free(gated);
    return status;
}

static tailor_status adopt_own_precision(const session *work, const sim_population *population,
                                         tailor_error *err)
{
    sim_search *search = &work->tuning->search;
    tailor_design *design;
    sim_result *result = NULL;
    tailor_status status = design_with_gates(work, &design, err);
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
    tuning->search = (sim_search){
        .goals = *goals,
        .precision = classifying ? SIM_GOAL_MISCLASSIFIED : SIM_GOAL_RMSE,
        .margin = population->responses ? REPLAY_MARGIN : PICKING_MARGIN / sqrt(CONFIRMING_FACTOR)};
    tailor_status status = check_request(design, population, goals, err);
    if (status == TAILOR_OK && !sim_goals_any(goals, 0, SIM_GOAL_COUNT))
        status = adopt_own_precision(&work, population, err);
    if (status == TAILOR_OK)
        status =
            sweep_all(&work, population, by_band || !isnan(goals->limit[SIM_GOAL_WORST_RMSE]), err);
    if (status != TAILOR_OK)
        return status;
    size_t count = tuning->sweep->table_count;
#pragma omp parallel for schedule(dynamic)
    for (size_t f = 0; f < count; f++)
        tuning->best[f] = sim_search_table(tuning->sweep, f, &tuning->search);
    for (size_t f = 0; f < count; f++)
        if (sim_pick_is_better(&tuning->best[f], &tuning->best[tuning->winner]))
            tuning->winner = f;
    sim_search_frontier(tuning->sweep, &tuning->search, false, &tuning->frontier);
    sim_search_frontier(tuning->sweep, &tuning->search, true, &tuning->plain_frontier);
    return TAILOR_OK;
}

static void clear_finalist(sim_finalist *finalist)
{
    tailor_settings_free(finalist->settings);
    sim_result_free(finalist->result);
    *finalist = (sim_finalist){0};
}

/* A rule that cannot hold the exposure cap is no error: it is left without a result. */
static tailor_status simulate(const session *work, double margin, sim_finalist *out,
                              tailor_error *err)
{
    sim_tuning *tuning = work->tuning;

    tailor_design *design = NULL;
    tailor_status status =
        sim_rule_settings(work->design, &out->rule, work->progress, &out->settings, err);
    if (status == TAILOR_ERR_DESIGN) {
        tuning->refusal = *err;
        return TAILOR_OK;
    }
    if (status == TAILOR_OK)
        status = tailor_design_new(tailor_design_bank(work->design), out->settings, &design, err);
    if (status == TAILOR_OK)
        status = sim_run(design, &out->people, NULL, work->progress, &out->result, err);
    tailor_design_free(design);
    if (status != TAILOR_OK)
        return status;
    out->standing = sim_standing_of_run(out->result, &tuning->search.goals);
    out->met =
        sim_goals_miss(&tuning->search.goals, &out->standing, 0, SIM_GOAL_COUNT, margin) <= 0;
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

typedef struct {
    size_t table;
    sim_search search;
    const sim_population *population;
    size_t examinees; /* in each simulation */
    double margin;    /* with which it must meet the goals */
} contest;

/* Simulates the table's best rule. If it fails, or the sweep may be biased, the sweep's figures
 * are corrected by what the simulation showed and the best rule is picked again. */
static tailor_status settle(const session *work, contest terms, sim_finalist *best,
                            tailor_error *err)
{
    sim_place tried[MOST_ATTEMPTS];
    for (uint32_t attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        sim_pick pick = sim_search_table(work->tuning->sweep, terms.table, &terms.search);
        for (size_t earlier = 0; earlier < attempt; earlier++)
            if (memcmp(&tried[earlier], &pick.place, sizeof pick.place) == 0)
                return TAILOR_OK;
        tried[attempt] = pick.place;
        sim_finalist finalist = {.rule = pick.rule, .people = *terms.population};
        if (!terms.population->responses)
            finalist.people = sim_population_fresh(terms.population, terms.examinees, attempt);
        tailor_status status = simulate(work, terms.margin, &finalist, err);
        bool done = status != TAILOR_OK || !finalist.result ||
                    (finalist.met && (attempt > 0 || !feeds_back(work->design)));
        for (sim_goal goal = 0; goal < SIM_GOAL_COUNT; goal++) {
            double bias = finalist.standing.of[goal].value - pick.standing.of[goal].value;
            terms.search.offset[goal] = isnan(bias) ? 0 : bias;
        }
        if (beats(&terms.search, &finalist, best)) {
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
    contest winner = {tuning->winner, tuning->search, population,
                      CONFIRMING_FACTOR * population->count,
                      population->responses ? REPLAY_MARGIN : CONFIRMING_MARGIN};
    /* The plain rule is only for comparison, so it gets fewer people and needs no margin. */
    contest plain = {0, tuning->search, population, population->count, 0};
    plain.search.keep_max_items = isnan(plain.search.goals.limit[SIM_GOAL_LONG_LENGTH]);
    tailor_status status = settle(&work, winner, &tuning->recommended, err);
    return status != TAILOR_OK ? status : settle(&work, plain, &tuning->plain, err);
}

void sim_tuning_free(sim_tuning *tuning)
{
    if (!tuning)
        return;
    sim_sweep_free(tuning->sweep);
    clear_finalist(&tuning->recommended);
    clear_finalist(&tuning->plain);
    g_free(tuning);
}
