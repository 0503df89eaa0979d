/* Reads known abilities: theta or theta1..thetaN, and optionally id, prior_mean and prior_sd. */
#ifndef TAILOR_RESPONSES_ABILITY_FILE_H
#define TAILOR_RESPONSES_ABILITY_FILE_H

#include "itembank/text/read_options.h"

typedef struct {
    size_t count;
    int dimensions;
    double *theta;                 /* count by dimensions, packed by rows */
    const char **ids;              /* NULL if the file has none */
    double *prior_mean, *prior_sd; /* both NULL if it has neither; an SD of 0 means no own prior */
} tailor_abilities;

/* The path may be a pipe, or "-". options may be NULL. */
tailor_status tailor_abilities_read(const char *path, const tailor_read_options *options,
                                    tailor_abilities **out, tailor_error *err);
void tailor_abilities_free(tailor_abilities *abilities);

#endif
