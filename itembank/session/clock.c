/* A session's clock reads the time of day when the session starts, and from then on follows the
 * computer's uptime, which nobody can set and which every process sees alike. The session stores
 * the difference between the two, and the boot for which that holds. Only the time of day can tell
 * how long a restart took. A pause stops the clock, which is then that much behind. */
#include "itembank/session/clock.h"

#include <time.h>

static int64_t uptime(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_BOOTTIME, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static gpointer read_boot_id(gpointer unused)
{
    (void)unused;
    char *id = NULL;
    return g_file_get_contents("/proc/sys/kernel/random/boot_id", &id, NULL, NULL) ? g_strchomp(id)
                                                                                   : NULL;
}

/* NULL where the system does not say. */
static const char *boot_id(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, read_boot_id, NULL);
}

static bool follows_uptime(const tailor_session *session)
{
    return session->boot && g_strcmp0(session->boot, boot_id()) == 0;
}

static int64_t running_time(const tailor_session *session)
{
    return (follows_uptime(session) ? session->booted_at + uptime() : exam_now()) -
           session->paused_for;
}

int64_t exam_session_now(const tailor_session *session)
{
    return session->paused_at ? session->paused_at : running_time(session);
}

void exam_session_pause(tailor_exam *exam, tailor_session *session, bool pause)
{
    if (!pause)
        session->paused_for += MAX(0, running_time(session) - session->paused_at);
    session->paused_at = pause ? running_time(session) : 0;
    db_run(exam, "UPDATE sessions SET paused_at = ?, paused_for = ? WHERE id = ?",
           db_int(session->paused_at), db_int(session->paused_for), db_int(session->id));
}

void exam_session_set_clock(tailor_exam *exam, tailor_session *session, int64_t now)
{
    session->boot = boot_id();
    session->booted_at = now + session->paused_for - uptime();
    db_run(exam, "UPDATE sessions SET boot = ?, booted_at = ? WHERE id = ?", db_text(session->boot),
           db_int(session->booted_at), db_int(session->id));
}

void exam_session_check_clock(tailor_exam *exam, tailor_session *session, int64_t latest)
{
    int64_t now = running_time(session);
    if (!follows_uptime(session) || now < latest)
        exam_session_set_clock(exam, session, MAX(now, latest));
}

static int64_t deadline(const tailor_session *session, int64_t start, double limit_seconds,
                        double added_seconds)
{
    if (limit_seconds <= 0)
        return TAILOR_NO_DEADLINE;
    double seconds = limit_seconds * (1 + session->extra_time / 100) + added_seconds;
    return start + (int64_t)(1000 * CLAMP(seconds, 0, INT32_MAX));
}

int64_t exam_session_closing(const tailor_session *session)
{
    if (!session->closes_at)
        return TAILOR_NO_DEADLINE;
    double minutes =
        tailor_settings_number(session->settings, "time-limit") * session->extra_time / 100 +
        session->added_minutes;
    return session->closes_at + (int64_t)(1000 * CLAMP(60 * minutes, 0, INT32_MAX));
}

int64_t exam_session_deadline(const tailor_session *session)
{
    int64_t own = deadline(session, session->started_at,
                           60 * tailor_settings_number(session->settings, "time-limit"),
                           60 * session->added_minutes);
    return MIN(own, exam_session_closing(session));
}

int64_t exam_question_deadline(const tailor_session *session, int64_t shown_at)
{
    return deadline(session, shown_at, tailor_settings_number(session->settings, "item-time-limit"),
                    0);
}

bool exam_session_is_overdue(const tailor_session *session)
{
    return session->status == TAILOR_OPEN &&
           exam_session_now(session) >= exam_session_deadline(session);
}
