/* Priors on item parameters, as users write them. */
#ifndef UI_COMMANDS_CALIBRATE_PRIORS_H
#define UI_COMMANDS_CALIBRATE_PRIORS_H

#include "tailor/calibrate.h"

/* Reads none, normal:MEAN,SD, lognormal:MEAN,SD or beta:ALPHA,BETA. option is for the message. */
tailor_status ui_prior_parse(const char *option, const char *text, tailor_parameter_prior *prior,
                             tailor_error *err);
/* A prior other than none, in that form. Free with g_free. */
char *ui_prior_text(tailor_parameter_prior prior);

#endif
