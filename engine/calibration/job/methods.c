/* The table of calibration methods. A new one is a row here and a member of the enum. */
#include "tailor/calibration_methods.h"
#include "tailor/joint.h"

#include <strings.h>

typedef struct {
    const tailor_responses *responses;
    const tailor_calibration_spec *spec;
    const tailor_method_options *options;
    tailor_calibration **out;
    tailor_posterior **posterior;
} request;

static tailor_status run_em(const request *r, tailor_error *err)
{
    return tailor_calibrate_em(r->responses, r->spec, r->out, err);
}

static tailor_status run_jml(const request *r, tailor_error *err)
{
    return tailor_calibrate_jml(r->responses, r->spec, !r->options->keep_bias, r->out, err);
}

static tailor_status run_conditional(const request *r, tailor_error *err)
{
    if (!r->options->abilities)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "`method = conditional` needs `abilities`");
    return tailor_calibrate_conditional(r->responses, r->options->abilities, r->spec, r->out, err);
}

static tailor_status run_gibbs(const request *r, tailor_error *err)
{
    return tailor_calibrate_gibbs(r->responses, r->spec, &r->options->gibbs, r->out, r->posterior,
                                  err);
}

static const struct {
    tailor_method_properties properties;
    tailor_status (*run)(const request *r, tailor_error *err);
} METHODS[TAILOR_CALIBRATION_METHODS] = {
    [TAILOR_METHOD_EM] = {{"em", .marginal = true, .quadrature = true, .weighted = true}, run_em},
    [TAILOR_METHOD_JML] = {{"jml", .biased = true}, run_jml},
    [TAILOR_METHOD_CONDITIONAL] = {{"conditional", .known_abilities = true}, run_conditional},
    [TAILOR_METHOD_GIBBS] = {{"gibbs", .marginal = true, .samples = true}, run_gibbs},
};

const tailor_method_properties *tailor_method_of(tailor_calibration_method method)
{
    return &METHODS[method].properties;
}

tailor_calibration_method tailor_method_find(const char *name)
{
    for (int method = 0; method < TAILOR_CALIBRATION_METHODS; method++)
        if (strcasecmp(name, METHODS[method].properties.name) == 0)
            return (tailor_calibration_method)method;
    return TAILOR_CALIBRATION_METHODS;
}

tailor_item_priors tailor_method_default_priors(tailor_calibration_method method)
{
    return METHODS[method].properties.samples ? (tailor_item_priors){0}
                                              : tailor_item_priors_default();
}

tailor_status tailor_calibrate_by(const tailor_responses *responses,
                                  const tailor_calibration_spec *spec,
                                  const tailor_method_options *options, tailor_calibration **out,
                                  tailor_posterior **posterior, tailor_error *err)
{
    *out = NULL;
    *posterior = NULL;
    if (!spec || !options)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "calibration needs a specification and a method");
    if ((unsigned)options->method >= TAILOR_CALIBRATION_METHODS ||
        (unsigned)spec->family >= TAILOR_FAMILIES)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "the method or the model is unknown");
    if (spec->weights && !METHODS[options->method].properties.weighted)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "`method = %s` cannot take sampling weights; give `method = em`",
                           METHODS[options->method].properties.name);
    return METHODS[options->method].run(&(request){responses, spec, options, out, posterior}, err);
}
