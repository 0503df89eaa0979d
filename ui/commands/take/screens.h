/* The state of a full-screen session, and the screens that show it. */
#ifndef UI_COMMANDS_TAKE_SCREENS_H
#define UI_COMMANDS_TAKE_SCREENS_H

#include "itembank/session/sitting.h"
#include "ui/screens/field.h"

typedef enum { UI_WELCOME, UI_QUESTION, UI_HELP, UI_FEEDBACK, UI_RESULT } ui_page;
/* What Enter will confirm. */
typedef enum { UI_TO_ANSWER, UI_TO_SKIP, UI_TO_LEAVE } ui_intent;

typedef struct {
    tailor_sitting *sitting;
    const tailor_view *view;
    bool show_estimate;

    ui_page page;
    ui_pane reading; /* the welcome, the help or the result */
    ui_pane passage, question, options;
    GArray *feedback;   /* what the design has released */
    double percent;     /* as tailor_sitting_percent */
    uint32_t ticked;    /* of choose-all-that-apply, where choice is only the cursor */
    int choice;         /* from 1; 0 until one is chosen */
    bool reveal_choice; /* scroll it into view at the next frame */
    ui_field field;     /* with options, the keys that spell out one of them */
    char first_label;
    int64_t refreshed_at; /* on the monotonic clock */
    bool is_new;          /* the page has not been shown yet */
    ui_intent intent;
    const char *notice; /* shown until the next key */
} ui_desk;

/* The column of text: no wider than is comfortable to read, and centred. */
typedef struct {
    int left, width;
} ui_margins;

/* Whether the window is large enough for anything but a request to enlarge it. */
bool ui_desk_fits(void);
void ui_desk_draw(ui_desk *desk);

/* A short window does without the blank rows around its text. */
bool ui_window_is_short(void);

/* Each fills the window below the title bar. */
void ui_draw_question(ui_desk *desk, ui_margins margins);
void ui_draw_welcome(ui_desk *desk, ui_margins margins);
void ui_draw_help(ui_desk *desk, ui_margins margins);
void ui_draw_feedback(ui_desk *desk, ui_margins margins);
void ui_draw_result(ui_desk *desk, ui_margins margins);

/* The design's range as a line, with the interval drawn heavy and the estimate as a dot. Its ends
 * are labelled as by tailor_scale_value with this scale. Free with g_free. */
char *ui_gauge_text(const tailor_view *view, const tailor_settings *scale, tailor_scaled score,
                    int width);
/* The estimate and its interval after each of the latest answers. */
void ui_draw_trail(const tailor_view *view, ui_margins margins, int row, int height);
/* Draws the clocks that are running, ending before this column, and returns their width. */
int ui_draw_clocks(const tailor_sitting *sitting, int row, int end);

#endif
