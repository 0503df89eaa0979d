#include "sims/tuning/tune.h"

#include "sims/exposure/gates.h"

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

/* The design's settings under this rule, if any, with gates derived. Free *out even on failure. */
static tailor_status settings_under(const tailor_design *design, const sim_rule *rule,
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
    tailor_status status = settings_under(work->design, NULL, work->progress, &settings, err);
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
        sim_standing own = sim_standing_of_run(result, &search->goals);
        search->goals.limit[search->precision] = own.of[search->precision].value + 1e-9;
        work->tuning->own_length = own.of[SIM_GOAL_MEAN_LENGTH].value;
    }
    /* The rules are compared with the design on the same people, so no margin is due. */
    search->margin = 0;
    sim_result_free(result);
    tailor_design_free(design);
    return status;
}

static tailor_status check_range(const tailor_design *design, const sim_population *population,
                                 const sim_goals *goals, tailor_error *err)
{
    sim_bands bands = sim_bands_for(population, design);
    double last = sim_band_centre(&bands, bands.count - 1);
    double nearest = sim_band_centre(&bands, sim_band_of(&bands, (goals->from + goals->to) / 2));
    if (goals->from > bands.first - bands.width / 2 && goals->to < last + bands.width / 2 &&
        nearest >= goals->from - 1e-9 && nearest <= goals->to + 1e-9)
        return TAILOR_OK;
    return tailor_fail(
        err, TAILOR_ERR_DESIGN,
        "the range %g:%g must lie among the bands of ability, centred from %g to %g by %g, "
        "and hold a centre; `grid` sets other bands",
        goals->from, goals->to, bands.first, last, bands.width);
}

static const char *objection_to(const tailor_design *design, const sim_population *population,
                                const sim_goals *goals)
{
    const tailor_settings *settings = tailor_design_settings(design);
    const double *cuts;
    bool one_ability = population->source == SIM_GRID
                           ? population->grid_points == 1
                           : population->source == SIM_DRAWN &&
                                 population->distribution.family == TAILOR_DRAW_FIXED;
    if (!isnan(goals->limit[SIM_GOAL_MISCLASSIFIED]) && tailor_design_cuts(design, &cuts) == 0)
        return "a goal for classification error needs a cut";
    if (!isnan(goals->limit[SIM_GOAL_RELIABILITY]) && one_ability)
        return "a goal for reliability needs examinees whose abilities differ";
    if (tailor_settings_number(settings, "alpha") != tailor_settings_number(settings, "beta"))
        return "the tuner searches equal alpha and beta; leave them out, or compare unequal ones "
               "with simulate";
    return NULL;
}

static tailor_status check_request(const tailor_design *design, const sim_population *population,
                                   const sim_goals *goals, tailor_error *err)
{
    const char *objection = objection_to(design, population, goals);
    if (objection)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "%s", objection);
    if (tailor_settings_is_set(tailor_design_settings(design), "max-exposure") &&
        !tailor_design_has_cap(design))
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "max-exposure needs exposure = %s, which can hold it",
                           tailor_exposure_readers("max-exposure").text);
    if (tailor_design_longest(design) > SIM_LONGEST_SWEEP)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "the tuner takes max-items up to %d",
                           SIM_LONGEST_SWEEP);
    if (population->count > SIM_MOST_TERMS / population->traits)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "the tuner takes up to %zu examinees",
                           SIM_MOST_TERMS / population->traits);
    return isnan(goals->limit[SIM_GOAL_WORST_RMSE]) ? TAILOR_OK
                                                    : check_range(design, population, goals, err);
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

void sim_finalist_clear(sim_finalist *finalist)
{
    tailor_settings_free(finalist->settings);
    sim_result_free(finalist->result);
    *finalist = (sim_finalist){0};
}

tailor_status sim_finalist_run(sim_finalist *finalist, const tailor_design *design,
                               const sim_goals *goals, double margin,
                               const tailor_progress *progress, tailor_error *err)
{
    tailor_design *ruled = NULL;
    tailor_status status =
        settings_under(design, &finalist->rule, progress, &finalist->settings, err);
    if (status == TAILOR_OK)
        status = tailor_design_new(tailor_design_bank(design), finalist->settings, &ruled, err);
    if (status == TAILOR_OK)
        status = sim_run(ruled, &finalist->people, NULL, progress, &finalist->result, err);
    tailor_design_free(ruled);
    if (status != TAILOR_OK)
        return status;
    finalist->standing = sim_standing_of_run(finalist->result, goals);
    finalist->met = sim_goals_miss(goals, &finalist->standing, 0, SIM_GOAL_COUNT, margin) <= 0;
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

bool sim_rules_equal(const sim_rule *one, const sim_rule *other)
{
    sim_option first[SIM_RULE_OPTIONS], second[SIM_RULE_OPTIONS];
    size_t count = sim_rule_options(one, first);
    bool equal = count == sim_rule_options(other, second);
    for (size_t i = 0; equal && i < count; i++)
        equal = !strcmp(first[i].name, second[i].name) && !strcmp(first[i].value, second[i].value);
    return equal;
}

bool sim_rule_feeds_back(const tailor_design *design)
{
    return tailor_design_depends_on_length(design);
}

typedef struct {
    size_t table;
    sim_search search;
    const sim_population *population;
    size_t examinees; /* in each simulation */
    double margin;    /* with which it must meet the goals */
    bool same_people; /* as in the search */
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
        if (!terms.same_people)
            finalist.people = sim_population_fresh(terms.population, terms.examinees, attempt);
        tailor_status status =
            sim_finalist_run(&finalist, work->design, &work->tuning->search.goals, terms.margin,
                             work->progress, err);
        if (status == TAILOR_ERR_DESIGN) {
            work->tuning->refusal = *err;
            status = TAILOR_OK;
        }
        bool done = status != TAILOR_OK ||
                    (finalist.met && (attempt > 0 || !sim_rule_feeds_back(work->design)));
        /* Only shorter tests can hold a cap that this one could not. */
        if (!finalist.result)
            terms.search.goals.limit[SIM_GOAL_MEAN_LENGTH] =
                0.8 * pick.standing.of[SIM_GOAL_MEAN_LENGTH].value;
        for (sim_goal goal = 0; finalist.result && goal < SIM_GOAL_COUNT; goal++) {
            double bias = finalist.standing.of[goal].value - pick.standing.of[goal].value;
            terms.search.offset[goal] = isnan(bias) ? 0 : bias;
        }
        if (beats(&work->tuning->search, &finalist, best)) {
            sim_finalist_clear(best);
            *best = finalist;
        } else {
            sim_finalist_clear(&finalist);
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
    contest winner = {tuning->winner,
                      tuning->search,
                      population,
                      CONFIRMING_FACTOR * population->count,
                      population->responses ? REPLAY_MARGIN : CONFIRMING_MARGIN,
                      population->responses != NULL};
    /* The plain rule is only for comparison, so it gets fewer people and needs no margin. */
    contest plain = {0, tuning->search, population, population->count, 0, winner.same_people};
    if (tuning->own_length > 0) {
        /* The goal is itself one sample's figure: allow three errors of the difference between
         * samples. */
        winner.margin = -3 * sqrt(1 + CONFIRMING_FACTOR);
        /* The plain rule is often the design's own, whose figures are the goal. */
        plain.same_people = true;
    }
    plain.search.keep_max_items = isnan(plain.search.goals.limit[SIM_GOAL_LONG_LENGTH]);
    tailor_status status = settle(&work, winner, &tuning->recommended, err);
    if (status == TAILOR_OK)
        status = settle(&work, plain, &tuning->plain, err);
    if (tuning->plain.result && tuning->recommended.result &&
        sim_rules_equal(&tuning->plain.rule, &tuning->recommended.rule))
        sim_finalist_clear(&tuning->plain);
    return status;
}

void sim_tuning_free(sim_tuning *tuning)
{
    if (!tuning)
        return;
    sim_sweep_free(tuning->sweep);
    sim_finalist_clear(&tuning->recommended);
    sim_finalist_clear(&tuning->plain);
    g_free(tuning);
}
