#include "ui/screens/screen.h"

#include "ui/cli/progress.h"
#include "ui/cli/signals.h"
#include "ui/report/render/canvas.h"
#include "ui/report/text.h"
#include "ui/screens/bidi.h"

#include <locale.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

/* xterm's private modes: pastes are marked, and a frame is painted only when it is whole. */
#define PASTE_MARKS_ON "\033[?2004h"
#define PASTE_MARKS_OFF "\033[?2004l"
#define FRAME_BEGINS "\033[?2026h"
#define FRAME_ENDS "\033[?2026l"
/* ECMA-48's BDSM: a terminal that can reorder right-to-left text must not do so a second time. */
#define REORDERING_OFF "\033[8l"
#define REORDERING_ON "\033[8h"

enum { DEFAULT_COLOUR = -1, LONGEST_WAIT_MS = 1000 };
/* The colour pairs are the roles, then the chart's series. */
enum { FIRST_SERIES_PAIR = UI_ROLE_WARNING + 1 };

static const struct {
    short foreground, background;
    attr_t with_colour, without;
} ROLES[] = {
    [UI_ROLE_PLAIN] = {DEFAULT_COLOUR, DEFAULT_COLOUR, A_NORMAL, A_NORMAL},
    [UI_ROLE_BAR] = {COLOR_WHITE, COLOR_BLUE, A_BOLD, A_REVERSE},
    [UI_ROLE_HEADING] = {DEFAULT_COLOUR, DEFAULT_COLOUR, A_BOLD, A_BOLD},
    [UI_ROLE_MUTED] = {DEFAULT_COLOUR, DEFAULT_COLOUR, A_DIM, A_DIM},
    [UI_ROLE_ACCENT] = {COLOR_CYAN, DEFAULT_COLOUR, A_BOLD, A_BOLD},
    [UI_ROLE_SELECTED] = {COLOR_BLACK, COLOR_CYAN, A_NORMAL, A_REVERSE},
    [UI_ROLE_GOOD] = {COLOR_GREEN, DEFAULT_COLOUR, A_BOLD, A_BOLD},
    [UI_ROLE_WARNING] = {COLOR_RED, DEFAULT_COLOUR, A_BOLD, A_BOLD | A_UNDERLINE},
};

static struct {
    SCREEN *screen;
    bool coloured;
    locale_t locale; /* in which curses writes and keys are read */
    struct termios modes;
    char farewell[256]; /* what endwin would send, ready for a signal handler */
} terminal;

static volatile sig_atomic_t resized;

static void note_resize(int number)
{
    (void)number;
    resized = true;
}

static void send_mode(const char *sequence)
{
    if (ui_terminal_is_ansi())
        (void)fputs(sequence, stdout);
    (void)fflush(stdout);
}

/* The C locale says nothing of the terminal, which is nearly always one of UTF-8. Users' text is
 * then sent as that, while decoration keeps to ASCII. */
static bool locale_is_unset(void)
{
    return g_strcmp0(setlocale(LC_CTYPE, NULL), "C") == 0;
}

/* NULL if the terminal's character set lacks some of it. */
static char *encoded(const char *text)
{
    return ui_unicode() || locale_is_unset() ? g_strdup(text)
                                             : g_locale_from_utf8(text, -1, NULL, NULL, NULL);
}

bool ui_screen_can_show(const char *text)
{
    g_autofree char *bytes = encoded(text);
    return bytes != NULL;
}

static void restore_in_handler(void)
{
    ssize_t written = write(STDOUT_FILENO, terminal.farewell, strlen(terminal.farewell));
    (void)written;
    (void)tcsetattr(STDIN_FILENO, TCSAFLUSH, &terminal.modes);
}

static void prepare_farewell(void)
{
    static const char *const CAPABILITIES[] = {"sgr0", "op", "clear", "cnorm", "rmcup"};
    g_strlcpy(terminal.farewell,
              ui_terminal_is_ansi() ? FRAME_ENDS REORDERING_ON PASTE_MARKS_OFF : "",
              sizeof terminal.farewell);
    for (size_t i = 0; i < G_N_ELEMENTS(CAPABILITIES); i++) {
        const char *sequence = tigetstr(CAPABILITIES[i]);
        /* Delays, written $<n>, are for tputs to interpret. */
        g_auto(GStrv) parts = g_strsplit(sequence ? sequence : "", "$<", 2);
        if (parts[0])
            g_strlcat(terminal.farewell, parts[0], sizeof terminal.farewell);
    }
}

static void start_colours(void)
{
    terminal.coloured =
        ui_colour_wanted() && has_colors() && start_color() == OK && use_default_colors() == OK;
    if (!terminal.coloured)
        return;
    for (int role = 1; role < FIRST_SERIES_PAIR; role++)
        init_pair((short)role, ROLES[role].foreground, ROLES[role].background);
    for (int series = 0; series < UI_COLOURS; series++)
        init_pair((short)(FIRST_SERIES_PAIR + series), (short)ui_ansi_colour(series + 1),
                  DEFAULT_COLOUR);
}

static void set_modes(void)
{
    cbreak();
    noecho();
    curs_set(0);
    /* Ctrl-S would freeze the screen while a clock runs. */
    struct termios modes;
    if (tcgetattr(STDIN_FILENO, &modes) == 0) {
        modes.c_iflag &= ~(tcflag_t)IXON;
        (void)tcsetattr(STDIN_FILENO, TCSANOW, &modes);
        def_prog_mode();
    }
    /* Otherwise curses leaves a frame half drawn when a key is waiting. */
    typeahead(-1);
    send_mode(REORDERING_OFF PASTE_MARKS_ON);
}

tailor_status ui_screen_open(tailor_error *err)
{
    if (!isatty(STDOUT_FILENO) || tcgetattr(STDIN_FILENO, &terminal.modes) != 0)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "the full screen needs a terminal for both input and output");
    ui_progress_clear();
    (void)fflush(stdout);
    bool unset = locale_is_unset();
    if (unset && !terminal.locale)
        terminal.locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    sigaction(SIGWINCH, &(struct sigaction){.sa_handler = note_resize, .sa_flags = SA_RESTART},
              NULL);
    /* curses learns the character set from the name of the global locale. */
    if (unset)
        (void)setlocale(LC_CTYPE, "C.UTF-8");
    terminal.screen = ui_terminal_is_capable() ? newterm(NULL, stdout, stdin) : NULL;
    if (unset)
        (void)setlocale(LC_CTYPE, "C");
    if (!terminal.screen) {
        const char *type = g_getenv("TERM");
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "the terminal type '%s' cannot show a full screen; try TERM=xterm",
                           type ? type : "");
    }
    prepare_farewell();
    ui_signals_set_tidier(UI_TIDY_SCREEN, restore_in_handler);
    set_modes();
    start_colours();
    return TAILOR_OK;
}

void ui_screen_close(void)
{
    if (!terminal.screen)
        return;
    send_mode(REORDERING_ON PASTE_MARKS_OFF);
    endwin();
    ui_signals_set_tidier(UI_TIDY_SCREEN, NULL);
    delscreen(terminal.screen);
    terminal.screen = NULL;
}

static void send_frame(bool with_query)
{
    send_mode(FRAME_BEGINS);
    locale_t usual = uselocale(terminal.locale);
    refresh();
    uselocale(usual);
    if (with_query)
        ui_keyboard_query();
    send_mode(FRAME_ENDS);
}

void ui_screen_show(void)
{
    send_frame(false);
}

void ui_screen_show_new(int quiet_ms)
{
    send_frame(true);
    ui_keyboard_drop_early(quiet_ms);
}

/* Gathers the bytes of a character. Returns whether the key is whole. */
static bool complete_character(ui_key *key)
{
    static mbstate_t partial;
    if (key->code || !key->character)
        return true;
    wchar_t character = 0;
    locale_t usual = uselocale(terminal.locale);
    size_t length = mbrtowc(&character, &(char){(char)key->character}, 1, &partial);
    uselocale(usual);
    if (length == (size_t)-1)
        partial = (mbstate_t){0};
    key->character = (gunichar)character;
    return length != (size_t)-2;
}

tailor_status ui_read_key(int wait_ms, ui_key *out, tailor_error *err)
{
    *out = (ui_key){0};
    ui_screen_show();
    /* The wait is bounded, since a signal that comes just before it does not end it. */
    do {
        if (ui_keyboard_read(resized ? 0 : MIN(wait_ms, LONGEST_WAIT_MS), out) == UI_HUNG_UP)
            return tailor_fail(err, TAILOR_ERR_IO, "the terminal was closed");
    } while (!complete_character(out));
    struct winsize size;
    if (resized && !out->character && !out->code) {
        resized = false;
        if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0)
            resize_term(size.ws_row, size.ws_col);
        out->code = KEY_RESIZE;
    }
    if (out->character == '\f' || out->code == KEY_RESIZE)
        clearok(curscr, TRUE);
    return TAILOR_OK;
}

bool ui_screen_is_open(void)
{
    return terminal.screen != NULL;
}

attr_t ui_screen_style(ui_role role)
{
    return terminal.coloured ? COLOR_PAIR(role) | ROLES[role].with_colour : ROLES[role].without;
}

int ui_screen_put_styled(int row, int column, int width, attr_t style, const char *text)
{
    g_autofree char *fitted = ui_text_fit(text, MIN(width, COLS - column));
    /* Left to ncurses, bytes outside the locale would spread over several columns each. */
    g_autofree char *shown = encoded(fitted);
    if (!shown)
        shown = g_str_to_ascii(fitted, "C");
    attr_t before = (attr_t)getattrs(stdscr);
    attrset((int)style);
    locale_t usual = uselocale(terminal.locale);
    mvaddstr(row, column, shown);
    uselocale(usual);
    attrset((int)before);
    return MIN(ui_text_width(fitted), MAX(width, 0));
}

int ui_screen_put(int row, int column, int width, ui_role role, const char *text)
{
    g_autofree char *fitted = ui_text_fit(text, MIN(width, COLS - column));
    g_autofree char *visual = ui_visual_order(fitted, ui_is_right_to_left(fitted, false), NULL);
    return ui_screen_put_styled(row, column, width, ui_screen_style(role),
                                visual ? visual : fitted);
}

void ui_screen_chart(const ui_chart *chart, int row, int column, int width, int height)
{
    ui_canvas *canvas = ui_chart_draw(chart, width, height);
    for (int y = 0; y < canvas->height; y++)
        for (int x = 0; x < canvas->width; x++) {
            const ui_cell *cell = ui_canvas_cell(canvas, x, y);
            attr_t style = cell->colour == UI_COLOUR_MUTED ? A_DIM : A_NORMAL;
            if (cell->colour > 0 && terminal.coloured)
                style = COLOR_PAIR(FIRST_SERIES_PAIR + (cell->colour - 1) % UI_COLOURS);
            if (cell->glyph[0])
                ui_screen_put_styled(row + y, column + x, width - x, style, cell->glyph);
        }
    ui_canvas_free(canvas);
}
