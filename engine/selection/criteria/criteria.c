#include "selection/criteria/criteria.h"

#include "estimation/posterior.h"

double tailor_criterion_difficulty(const tailor_item *item)
{
    if (tailor_model_properties_of(item->model)->unordered)
        return tailor_item_threshold(item, 0);
    double total = 0;
    for (int k = 0; k + 1 < item->categories; k++)
        total += tailor_item_threshold(item, k);
    return total / (item->categories - 1);
}

double tailor_criterion_weigh(tailor_evidence *evidence, bool with_prior)
{
    const tailor_theta_grid *grid = &evidence->design->grid;
    tailor_moments moments =
        tailor_posterior_weigh(evidence, with_prior ? evidence->log_prior : grid->zeros);
    double scale = 1 / moments.mass;
    for (size_t q = 0; q < grid->nodes; q++)
        evidence->weights[q] *= scale;
    return moments.mean;
}
