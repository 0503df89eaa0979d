/* Turns the bytes that a terminal sends into keys. */
#ifndef UI_SCREENS_SEQUENCES_H
#define UI_SCREENS_SEQUENCES_H

#include <glib.h>
#include <stdbool.h>

/* A character, or one of curses' KEY_ codes; neither if no key was pressed. Every form of Enter is
 * '\n', and of Backspace KEY_BACKSPACE. */
typedef struct {
    gunichar character;
    int code;
    bool pasted;
    bool retracts_escape; /* the Escape before it was only this key's first byte */
} ui_key;

enum { UI_ESCAPE = 27 };

/* Starts as all zeros. */
typedef struct {
    char sequence[24]; /* after its ESC */
    size_t length;
    enum { UI_AT_TEXT, UI_AT_ESCAPE, UI_AT_SEQUENCE, UI_AT_STRING, UI_AT_MOUSE } state;
    bool escape_reported, pasting;
    int status_reports; /* how often the terminal has answered UI_STATUS_QUERY */
} ui_decoder;

#define UI_STATUS_QUERY "\033[5n"

/* Returns whether the byte completes a key. Bytes beyond ASCII come out as they are. */
bool ui_decoder_feed(ui_decoder *decoder, unsigned char byte, ui_key *out);
/* Whether the last byte was an ESC that may be the Escape key. */
bool ui_decoder_undecided(const ui_decoder *decoder);
/* Says that the input has paused. Returns whether that makes an Escape key. */
bool ui_decoder_pause(ui_decoder *decoder, ui_key *out);

#endif
