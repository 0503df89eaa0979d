/* Rapid guessing, after Wise and Ma (2012). The floor of one second keeps the rule useful for an
 * item that so few have answered that one hurried person sets its mean. */
#include "tailor/person.h"

#include <math.h>

static const double SHARE_OF_MEAN_TIME = 0.1;
static const double SHORTEST_THRESHOLD = 1, LONGEST_THRESHOLD = 10;

double tailor_rapid_threshold(double mean_seconds)
{
    return fmin(fmax(SHARE_OF_MEAN_TIME * mean_seconds, SHORTEST_THRESHOLD), LONGEST_THRESHOLD);
}

bool tailor_person_rushed(size_t rapid, size_t answers)
{
    return rapid > 1 && rapid * 10 > answers;
}
