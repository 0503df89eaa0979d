/* The part of the marginal likelihood for several populations. */
#ifndef TAILOR_CALIBRATION_MARGINAL_GROUPS_H
#define TAILOR_CALIBRATION_MARGINAL_GROUPS_H

#include "calibration/marginal/marginal.h"

/* Copies the specification's populations, if it has several, into the result. */
tailor_status tailor_groups_start(tailor_marginal_likelihood *self,
                                  const tailor_responses *responses, tailor_error *err);
/* Appends a mean and a variance for each group after the first. */
void tailor_groups_lay_out(tailor_marginal_likelihood *self);
/* During the fit. Group 0 is also the one population of a fit without groups. */
tailor_group_population tailor_group_at(const tailor_calibration *fit, size_t group);
/* The gradient for a mean or variance, from the moments of its own group. */
double tailor_group_score(const tailor_calibration *fit, const tailor_free_parameter *parameter,
                          tailor_group_moments moments);
/* As tailor_population_store. */
void tailor_groups_store(tailor_marginal_likelihood *self);
/* Lists the first group with the rest, and makes the result's own population that of everyone. */
void tailor_groups_finish(const tailor_marginal_likelihood *self);

#endif
