/* Signing in with plain lines. */
#include "ui/cli/signals.h"
#include "ui/commands/take/sign_in.h"
#include "ui/screens/keyboard.h"
#include "ui/screens/wording.h"

#include <errno.h>
#include <termios.h>
#include <unistd.h>

enum { LONGEST_LINE = 1000 };

static struct termios usual_modes;

static void restore_echo(void)
{
    (void)tcsetattr(STDIN_FILENO, TCSANOW, &usual_modes);
}

/* A byte at a time, so that a script's answers are left for the test. NULL at the end of input. */
static char *ask(const char *request)
{
    ui_write_lines(request, stdout);
    (void)fflush(stdout);
    g_autoptr(GString) line = g_string_new(NULL);
    for (char byte = 0; byte != '\n';) {
        ssize_t size = read(STDIN_FILENO, &byte, 1);
        if (size == 0 || (size < 0 && errno != EINTR) || line->len > LONGEST_LINE)
            return NULL;
        g_string_append_len(line, &byte, MAX(size, 0));
    }
    ui_keyboard_clean_line(line->str);
    return g_strdup(g_strstrip(line->str));
}

static char *ask_unseen(const char *request)
{
    if (tcgetattr(STDIN_FILENO, &usual_modes) != 0)
        return ask(request);
    struct termios silent = usual_modes;
    silent.c_lflag &= ~(tcflag_t)ECHO;
    ui_signals_set_tidier(UI_TIDY_SCREEN, restore_echo);
    (void)tcsetattr(STDIN_FILENO, TCSANOW, &silent);
    char *line = ask(request);
    restore_echo();
    ui_signals_set_tidier(UI_TIDY_SCREEN, NULL);
    return line;
}

static tailor_status input_ended(tailor_error *err)
{
    return tailor_fail(err, TAILOR_ERR_IO, _("the input ended before anybody had signed in"));
}

static tailor_status confirm(const tailor_enrollee *person, char **id, tailor_error *err)
{
    g_autofree char *question = ui_identity_question(person);
    ui_write_lines(question, stdout);
    for (;;) {
        g_autofree char *reply = ask(_("Type y for yes, or n for no:"));
        if (!reply)
            return input_ended(err);
        char first = g_ascii_tolower(*reply);
        if (first == 'y')
            *id = g_strdup(person->id);
        if (first == 'y' || first == 'n')
            return TAILOR_OK;
    }
}

tailor_status ui_sign_in_plain(tailor_exam *exam, const char *title, char **id, tailor_error *err)
{
    ui_write_lines(title, stdout);
    tailor_status status = TAILOR_OK;
    while (status == TAILOR_OK && !*id) {
        g_autofree char *typed = ask(_("Your id:"));
        if (g_strcmp0(typed, "/quit") == 0)
            return TAILOR_DONE;
        g_autofree char *pin = typed ? ask_unseen(_("Your PIN, which is not shown:")) : NULL;
        if (!pin)
            return input_ended(err);
        tailor_enrollee person;
        status = ui_check_pin(exam, typed, pin, &person, err);
        if (status == TAILOR_OK && person.id)
            status = confirm(&person, id, err);
        else if (status == TAILOR_OK)
            ui_write_lines(UI_WRONG_PIN, stdout);
    }
    return status;
}
