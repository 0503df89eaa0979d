#include "ui/cli/signals.h"

#include <signal.h>
#include <stddef.h>

static const int FATAL[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGABRT,
                            SIGBUS, SIGFPE, SIGILL,  SIGSEGV, SIGTRAP};

static void (*_Atomic tidiers[UI_TIDY_COUNT])(void);

static void tidy_and_die(int number)
{
    for (int slot = 0; slot < UI_TIDY_COUNT; slot++) {
        void (*tidier)(void) = tidiers[slot];
        if (tidier)
            tidier();
    }
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

void ui_signals_catch(void)
{
    struct sigaction action = {.sa_handler = tidy_and_die};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < sizeof FATAL / sizeof *FATAL; i++) {
        /* Leave alone what nohup ignores and what a sanitizer handles. */
        struct sigaction before;
        if (sigaction(FATAL[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(FATAL[i], &action, NULL);
    }
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}

void ui_signals_set_tidier(ui_tidy slot, void (*tidier)(void))
{
    tidiers[slot] = tidier;
}
