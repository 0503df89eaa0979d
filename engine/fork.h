/* Keeps OpenMP usable in a forked child. */
#ifndef TAILOR_FORK_H
#define TAILOR_FORK_H

/* Called once, as the library is loaded. */
void tailor_watch_for_forks(void);

#endif
