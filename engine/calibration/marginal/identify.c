#include "calibration/marginal/identify.h"

#include "calibration/common/preparation.h"

static tailor_status check_priors(const tailor_marginal_likelihood *self, tailor_error *err)
{
    const tailor_item_priors *priors = &self->spec->priors;
    const tailor_parameter_prior all[] = {priors->slope, priors->difficulty, priors->lower,
                                          priors->upper};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) {
        if (all[i].kind == TAILOR_PRIOR_BETA &&
            (i < 2 || !(all[i].first >= 1 && all[i].second >= 1)))
            return tailor_fail(err, TAILOR_ERR_DESIGN,
                               "a beta prior suits only an asymptote, and has a mode only if both "
                               "its parameters are at least 1");
        if (all[i].kind != TAILOR_PRIOR_NONE && !(all[i].second > 0))
            return tailor_fail(err, TAILOR_ERR_DESIGN, "a prior's SD must be above 0");
    }
    if (priors->difficulty.kind != TAILOR_PRIOR_NONE &&
        (self->dimensions > 1 || priors->difficulty.kind != TAILOR_PRIOR_NORMAL))
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "a prior on the difficulty must be normal, and needs one dimension");
    if (self->exploratory && priors->slope.kind != TAILOR_PRIOR_NONE &&
        (priors->slope.kind != TAILOR_PRIOR_NORMAL || priors->slope.first != 0))
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "exploratory factors can turn freely, so a prior on their slopes must "
                           "be normal with mean 0");
    return TAILOR_OK;
}

static tailor_status check_pattern(const tailor_marginal_likelihood *self, tailor_error *err)
{
    const uint32_t *pattern = self->spec->pattern;
    size_t measuring[TAILOR_MAX_DIMENSIONS] = {0};
    /* Bit j of implies[m]: every item on factor m is also on factor j. */
    uint32_t all = (1U << self->dimensions) - 1, implies[TAILOR_MAX_DIMENSIONS];
    for (size_t m = 0; m < self->dimensions; m++)
        implies[m] = all & ~(1U << m);
    for (size_t i = 0; i < self->fit->count; i++) {
        if (self->fit->items[i].status != TAILOR_ITEM_ESTIMATED)
            continue;
        if ((pattern[i] & all) == 0)
            return tailor_fail(err, TAILOR_ERR_DATA, "item %s is on no factor; give it one",
                               tailor_name_item(self->spec, i).text);
        for (size_t m = 0; m < self->dimensions; m++)
            if (pattern[i] >> m & 1) {
                measuring[m]++;
                implies[m] &= pattern[i];
            }
    }
    for (size_t m = 0; m < self->dimensions && !self->anchored; m++) {
        if (measuring[m] < 2)
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "factor %zu has %zu usable items, but needs at least 2", m + 1,
                               measuring[m]);
        if (implies[m] != 0 && !self->spec->uncorrelated)
            return tailor_fail(err, TAILOR_ERR_DESIGN,
                               "every item on factor %zu is also on factor %d, so their "
                               "correlation cannot be estimated; give `uncorrelated`, as for a "
                               "bifactor model",
                               m + 1, __builtin_ctz(implies[m]) + 1);
    }
    return TAILOR_OK;
}

tailor_status tailor_marginal_identify(tailor_marginal_likelihood *self, tailor_error *err)
{
    const tailor_calibration_spec *spec = self->spec;
    size_t anchors = 0, estimated = 0;
    for (size_t i = 0; i < self->fit->count; i++) {
        anchors +=
            self->fit->items[i].status == TAILOR_ITEM_ANCHORED && self->fit->items[i].answers;
        estimated += self->fit->items[i].status == TAILOR_ITEM_ESTIMATED;
        anchors += self->fit->items[i].refined;
        self->refining |= self->fit->items[i].refined;
    }
    self->anchored = anchors > 0;
    if (self->dimensions > 1 && (spec->learn_priors || self->refining))
        return tailor_fail(err, TAILOR_ERR_DESIGN, "learned priors need one dimension");
    self->exploratory = self->dimensions > 1 && !self->anchored && !spec->pattern;
    if (self->anchored && anchors < self->dimensions)
        return tailor_fail(err, TAILOR_ERR_DATA, "%zu anchors cannot fix the scale of %zu factors",
                           anchors, self->dimensions);
    tailor_slopes slopes = tailor_calibration_slopes(self->fit);
    if (self->dimensions > 1 &&
        (slopes == TAILOR_SLOPES_COMMON || (slopes == TAILOR_SLOPES_UNIT && !spec->pattern)))
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "equal slopes cannot reveal several factors; use the model 2pl, or "
                           "rasch with a pattern that says which factor each item is on");
    if (self->exploratory && estimated <= self->dimensions)
        return tailor_fail(err, TAILOR_ERR_DATA, "%zu usable items are too few for %zu factors",
                           estimated, self->dimensions);
    tailor_status status = check_priors(self, err);
    return status == TAILOR_OK && spec->pattern ? check_pattern(self, err) : status;
}

double tailor_marginal_table_size(const tailor_marginal_likelihood *self)
{
    const uint32_t *first_cell = self->patterns.first_cell;
    double size = 1;
    for (size_t i = 0; i < self->fit->count; i++)
        if (first_cell[i + 1] > first_cell[i])
            size *= first_cell[i + 1] - first_cell[i];
    return size;
}
