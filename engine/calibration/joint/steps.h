/* The two halves of joint estimation: damped Newton-Raphson steps for the items given the
 * abilities, and for the abilities given the items. */
#ifndef TAILOR_CALIBRATION_JOINT_STEPS_H
#define TAILOR_CALIBRATION_JOINT_STEPS_H

#include "calibration/common/logistic.h"
#include "calibration/joint/layout.h"

/* A slope that reaches this has run away. */
#define TAILOR_JOINT_STEEPEST 20.0

typedef struct {
    const tailor_calibration_spec *spec;
    tailor_calibration *result;
    const tailor_binomial_kernels *kernels;
    int free; /* parameters that are an item's own */
    int threads;
    tailor_layout layout;
    double *theta; /* per group */
    double theta_limit;
    tailor_logistic *items;
    tailor_quadratic *models; /* per item: its log posterior after the last item step */
    bool *settled;            /* per item: the item step passes over it */
    double *scratch;          /* tailor_joint_scratch values per thread */
} tailor_joint;

size_t tailor_joint_scratch(const tailor_layout *layout);

void tailor_joint_step_items(const tailor_joint *joint);
void tailor_joint_step_abilities(const tailor_joint *joint);
/* The 1PL's slope, with the intercepts following it. Returns its information. */
double tailor_joint_step_common_slope(const tailor_joint *joint);
/* Without the priors, after an item step. */
double tailor_joint_log_likelihood(const tailor_joint *joint);

#endif
