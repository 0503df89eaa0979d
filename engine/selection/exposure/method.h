/* What the exposure methods have in common. Their descriptor and table are in
 * design/exposure_method.h. */
#ifndef TAILOR_SELECTION_EXPOSURE_METHOD_H
#define TAILOR_SELECTION_EXPOSURE_METHOD_H

#include "design/exposure_method.h"
#include "selection/selector.h"
#include "tailor/exposure.h"

/* A gate never shuts altogether, since the demand behind it could then not be measured. */
#define TAILOR_NARROWEST_GATE 1e-3

#endif
