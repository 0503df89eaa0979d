/* libtailor: computerized adaptive testing. This includes every public header. */
#ifndef TAILOR_H
#define TAILOR_H

#include "tailor/bank.h"
#include "tailor/calibrate.h"
#include "tailor/design.h"
#include "tailor/draw.h"
#include "tailor/exposure.h"
#include "tailor/factors.h"
#include "tailor/fit.h"
#include "tailor/gibbs.h"
#include "tailor/inspect.h"
#include "tailor/joint.h"
#include "tailor/linking.h"
#include "tailor/person.h"
#include "tailor/random.h"
#include "tailor/score.h"
#include "tailor/test.h"

#endif
