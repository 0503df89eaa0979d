/* The methods of calibration, behind one call. calibration_job.h builds on this. */
#ifndef TAILOR_CALIBRATION_METHODS_H
#define TAILOR_CALIBRATION_METHODS_H

#include "tailor/gibbs.h"

TAILOR_BEGIN_DECLS

typedef enum {
    TAILOR_METHOD_EM,          /* marginal maximum likelihood */
    TAILOR_METHOD_JML,         /* joint maximum likelihood */
    TAILOR_METHOD_CONDITIONAL, /* maximum likelihood from known abilities */
    TAILOR_METHOD_GIBBS,       /* Bayesian sampling */
    TAILOR_CALIBRATION_METHODS,
} tailor_calibration_method;

typedef struct {
    const char *name;     /* "em", "jml", "conditional" or "gibbs" */
    bool marginal;        /* abilities are integrated out over a normal population */
    bool quadrature;      /* by a rule of stated accuracy, in several factors or populations too */
    bool samples;         /* it gives a posterior, needs priors, and keeps slopes positive */
    bool known_abilities; /* it needs them */
    bool biased;          /* outward, which it corrects where slopes are shared */
    bool weighted;        /* it takes sampling weights */
} tailor_method_properties;

/* method must be below TAILOR_CALIBRATION_METHODS. */
const tailor_method_properties *tailor_method_of(tailor_calibration_method method);
/* The method of that name, in any letter case, or TAILOR_CALIBRATION_METHODS. */
tailor_calibration_method tailor_method_find(const char *name);
/* The priors that the method is given unless the caller states others. A method that samples gets
 * none here, as it fills in its own: see tailor_gibbs_priors. */
tailor_item_priors tailor_method_default_priors(tailor_calibration_method method);

/* A method, and what only some methods read. Zero is a valid default for every field. */
typedef struct {
    tailor_calibration_method method;
    const double *abilities; /* per person */
    bool keep_bias;
    tailor_gibbs_options gibbs;
} tailor_method_options;

/* One fit. *posterior is NULL unless the method samples; both are NULL after a failure. */
tailor_status tailor_calibrate_by(const tailor_responses *responses,
                                  const tailor_calibration_spec *spec,
                                  const tailor_method_options *options, tailor_calibration **out,
                                  tailor_posterior **posterior, tailor_error *err);

TAILOR_END_DECLS

#endif
