/* No exposure control: the best allowed item is given. */
#include "selection/exposure/method.h"

const tailor_exposure_method tailor_exposure_none = {0};
