/* libtailor: computerized adaptive testing. This includes what scoring and giving a test need. */
#ifndef TAILOR_H
#define TAILOR_H

#include "tailor/bank.h"
#include "tailor/design.h"
#include "tailor/draw.h"
#include "tailor/exposure.h"
#include "tailor/inspect.h"
#include "tailor/random.h"
#include "tailor/score.h"
#include "tailor/test.h"

#endif
