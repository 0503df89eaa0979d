#include "tailor/error.h"

#include "fork.h"
#include "tailor/numbers.h"

/* This is the one file that every program takes from the static library. */
__attribute__((constructor)) static void on_loading(void)
{
    tailor_watch_for_forks();
}

void tailor_error_set(tailor_error *err, const char *format, ...)
{
    if (!err)
        return;
    /* An argument may be the old message. */
    tailor_error fresh;
    va_list arguments;
    va_start(arguments, format);
    tailor_vformat(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *err = fresh;
}

void tailor_error_locate(tailor_error *err, const char *format, ...)
{
    if (!err)
        return;
    char place[sizeof err->message / 2];
    va_list arguments;
    va_start(arguments, format);
    tailor_vformat(place, sizeof place, format, arguments);
    va_end(arguments);
    tailor_error_set(err, "%s: %s", place, err->message);
}

bool tailor_progress_report(const tailor_progress *progress, const char *stage, double fraction)
{
    return !progress || progress->report(progress->context, stage, fraction);
}
