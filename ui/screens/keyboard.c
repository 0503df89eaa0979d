#include "ui/screens/keyboard.h"

#include "ui/cli/signals.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <term.h>
#include <termios.h>
#include <unistd.h>

enum {
    ESCAPE_MS = 200,         /* an ESC with nothing after it for this long is the Escape key */
    BURST_GAP_MS = 150,      /* longer than the gaps in a paste or between a key's repeats */
    FIRST_REPORT_MS = 500,   /* for a terminal that may never answer */
    LATEST_REPORT_MS = 30000 /* for one that has answered before */
};

static ui_decoder decoder;
static int queries;
static struct termios line_modes;
static volatile sig_atomic_t suspension_due;

/* The first byte after ESC of the sequence that moves the cursor; 0 if there is none. */
static char cursor_introducer(void)
{
    static bool known;
    static char introducer;
    int failure;
    if (!known && isatty(STDIN_FILENO) && isatty(STDOUT_FILENO)) {
        TERMINAL *before = set_curterm(NULL);
        if (setupterm(NULL, STDOUT_FILENO, &failure) == 0 && cursor_address)
            introducer = cursor_address[1];
        del_curterm(set_curterm(before));
    }
    known = true;
    return introducer;
}

bool ui_terminal_is_capable(void)
{
    return cursor_introducer() != 0;
}

bool ui_terminal_is_ansi(void)
{
    return cursor_introducer() == '[';
}

/* Takes one byte, or one pause, so that nothing is read ahead of what is acted on. */
static ui_arrival step(int wait_ms, ui_key *out, bool *silent)
{
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    int ready = poll(&input, 1, wait_ms);
    *silent = ready <= 0;
    if (ready <= 0)
        return ready == 0 && wait_ms >= ESCAPE_MS && ui_decoder_pause(&decoder, out) ? UI_KEY
                                                                                     : UI_NO_KEY;
    unsigned char byte;
    ssize_t size = read(STDIN_FILENO, &byte, 1);
    if (size > 0)
        return ui_decoder_feed(&decoder, byte, out) ? UI_KEY : UI_NO_KEY;
    *silent = true;
    return size < 0 && (errno == EINTR || errno == EAGAIN) ? UI_NO_KEY : UI_HUNG_UP;
}

ui_arrival ui_keyboard_read(int wait_ms, ui_key *out)
{
    ui_arrival arrival = UI_NO_KEY;
    for (bool silent = false; arrival == UI_NO_KEY && !silent;)
        arrival = step(ui_decoder_undecided(&decoder) ? ESCAPE_MS : wait_ms, out, &silent);
    if (arrival != UI_KEY)
        *out = (ui_key){0};
    return arrival;
}

void ui_keyboard_query(void)
{
    if (!ui_terminal_is_ansi())
        return;
    (void)fputs(UI_STATUS_QUERY, stdout);
    (void)fflush(stdout);
    queries++;
}

/* Returns whether any key was dropped. */
static bool drop_until_reported(void)
{
    int patience = decoder.status_reports ? LATEST_REPORT_MS : queries == 1 ? FIRST_REPORT_MS : 0;
    int64_t end = g_get_monotonic_time() / 1000 + patience;
    bool dropped = false, silent = false;
    while (decoder.status_reports < queries && !suspension_due) {
        ui_key key;
        int left = (int)MAX(0, end - g_get_monotonic_time() / 1000);
        ui_arrival arrival = step(left, &key, &silent);
        dropped |= arrival == UI_KEY;
        if (arrival == UI_HUNG_UP || (silent && left == 0)) {
            /* An answer that was lost must not put every later one out of step. */
            queries = decoder.status_reports ? decoder.status_reports : queries;
            break;
        }
    }
    return dropped;
}

void ui_keyboard_drop_early(int quiet_ms)
{
    ui_key key;
    bool dropped = drop_until_reported();
    if (!decoder.status_reports)
        dropped |= ui_keyboard_read(0, &key) == UI_KEY;
    if (dropped)
        quiet_ms = MAX(quiet_ms, BURST_GAP_MS);
    while (quiet_ms > 0 && ui_keyboard_read(quiet_ms, &key) == UI_KEY)
        continue;
}

static void restore_modes(void)
{
    (void)tcsetattr(STDIN_FILENO, TCSANOW, &line_modes);
}

void ui_keyboard_drop_early_lines(void)
{
    (void)fflush(stdout);
    if (tcgetattr(STDIN_FILENO, &line_modes) != 0)
        return;
    struct termios unbuffered = line_modes;
    unbuffered.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    unbuffered.c_cc[VMIN] = 1;
    unbuffered.c_cc[VTIME] = 0;
    ui_signals_set_tidier(UI_TIDY_SCREEN, restore_modes);
    (void)tcsetattr(STDIN_FILENO, TCSADRAIN, &unbuffered);
    /* An answer that nobody waits for would be echoed. */
    if (queries == 0 || decoder.status_reports)
        ui_keyboard_query();
    ui_keyboard_drop_early(0);
    restore_modes();
    ui_signals_set_tidier(UI_TIDY_SCREEN, NULL);
}

bool ui_keyboard_is_held(void)
{
    int repeats = 0;
    ui_key key;
    while (ui_keyboard_read(BURST_GAP_MS, &key) == UI_KEY)
        repeats += key.character == '\n';
    /* One more is only a double press. */
    return repeats > 1;
}

void ui_keyboard_clean_line(char *line)
{
    char *kept = line;
    ui_key key;
    for (const char *at = line; *at; at++)
        if (ui_decoder_feed(&decoder, (unsigned char)*at, &key) && key.character)
            *kept++ = (char)key.character;
    (void)ui_decoder_feed(&decoder, '\n', &key);
    *kept = '\0';
}

static void note_suspension(int number)
{
    (void)number;
    suspension_due = true;
}

void ui_keyboard_defer_suspension(void)
{
    struct sigaction action = {.sa_handler = note_suspension, .sa_flags = SA_RESTART};
    sigaction(SIGTSTP, &action, NULL);
}

bool ui_keyboard_suspension_due(void)
{
    return suspension_due;
}

void ui_keyboard_suspend(void)
{
    (void)signal(SIGTSTP, SIG_DFL);
    (void)raise(SIGTSTP);
    /* In the background, this stops the process again. */
    (void)tcdrain(STDIN_FILENO);
    suspension_due = false;
    /* Ctrl-Z empties the input, and any answer with it. */
    queries = decoder.status_reports;
    ui_keyboard_defer_suspension();
}
