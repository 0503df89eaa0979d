/* The interval around a test's estimate. */
#include "estimation/interval.h"

#include "loop/test.h"

tailor_interval tailor_test_interval(tailor_test *test, int trait)
{
    tailor_profile profile;
    tailor_test_profile(test, &profile);
    return tailor_evidence_interval(&test->evidence, &profile, trait);
}
