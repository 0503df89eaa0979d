/* GCC's OpenMP keeps a team of threads for each thread that has run a parallel region. A forked
 * child inherits the record of that team but not its threads, and would wait for them for ever. So
 * the team is dismissed just before a fork; parent and child each start another when they need it.
 * LLVM's OpenMP sees to this itself. */
#include "fork.h"

#include <omp.h>
#include <pthread.h>

static void dismiss_threads(void)
{
#ifndef KMP_VERSION_MAJOR
    omp_pause_resource(omp_pause_soft, omp_get_initial_device());
#endif
}

void tailor_watch_for_forks(void)
{
    (void)pthread_atfork(dismiss_threads, NULL, NULL);
}
