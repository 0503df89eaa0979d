#include "ui/screens/screen.h"

#include "ui/cli/progress.h"
#include "ui/cli/signals.h"
#include "ui/report/render/canvas.h"
#include "ui/report/text.h"

#include <string.h>
#include <termios.h>
#include <unistd.h>

enum { ESCAPE_DELAY = 50, DEFAULT_COLOUR = -1 };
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
    struct termios modes;
    char farewell[256]; /* what endwin would send, ready for a signal handler */
} terminal;

static void restore_in_handler(void)
{
    ssize_t written = write(STDOUT_FILENO, terminal.farewell, strlen(terminal.farewell));
    (void)written;
    (void)tcsetattr(STDIN_FILENO, TCSAFLUSH, &terminal.modes);
}

static void prepare_farewell(void)
{
    static const char *const CAPABILITIES[] = {"sgr0", "op", "clear", "cnorm", "rmkx", "rmcup"};
    terminal.farewell[0] = '\0';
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

tailor_status ui_screen_open(tailor_error *err)
{
    if (!isatty(STDOUT_FILENO) || tcgetattr(STDIN_FILENO, &terminal.modes) != 0)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "the full screen needs a terminal for both input and output");
    ui_progress_clear();
    (void)fflush(stdout);
    terminal.screen = newterm(NULL, stdout, stdin);
    if (!terminal.screen || !tigetstr("cup")) {
        ui_screen_close();
        const char *type = g_getenv("TERM");
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "the terminal type '%s' cannot show a full screen; try TERM=xterm",
                           type ? type : "");
    }
    prepare_farewell();
    ui_signals_set_tidier(UI_TIDY_SCREEN, restore_in_handler);
    cbreak();
    noecho();
    keypad(stdscr, TRUE);
    curs_set(0);
    set_escdelay(ESCAPE_DELAY);
    start_colours();
    return TAILOR_OK;
}

void ui_screen_close(void)
{
    if (!terminal.screen)
        return;
    endwin();
    ui_signals_set_tidier(UI_TIDY_SCREEN, NULL);
    delscreen(terminal.screen);
    terminal.screen = NULL;
}

bool ui_screen_is_open(void)
{
    return terminal.screen != NULL;
}

attr_t ui_screen_style(ui_role role)
{
    return terminal.coloured ? COLOR_PAIR(role) | ROLES[role].with_colour : ROLES[role].without;
}

static int put_styled(int row, int column, int width, attr_t style, const char *text)
{
    g_autofree char *fitted = ui_text_fit(text, MIN(width, COLS - column));
    /* Left to ncurses, bytes outside the locale would spread over several columns each. */
    g_autofree char *shown = ui_unicode() ? g_strdup(fitted) : g_str_to_ascii(fitted, "C");
    attr_t before = (attr_t)getattrs(stdscr);
    attrset((int)style);
    mvaddnstr(row, column, shown, ui_unicode() ? -1 : MAX(MIN(width, COLS - column), 0));
    attrset((int)before);
    return MIN(ui_text_width(shown), MAX(width, 0));
}

int ui_screen_put(int row, int column, int width, ui_role role, const char *text)
{
    return put_styled(row, column, width, ui_screen_style(role), text);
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
                put_styled(row + y, column + x, width - x, style, cell->glyph);
        }
    ui_canvas_free(canvas);
}
