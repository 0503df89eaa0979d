/* Sequences are recognised by their form (ECMA-48, 5.4), so one that names no key is dropped whole.
 * curses knows only those that TERM lists, and only if their bytes come promptly: it gives the rest
 * as letters, and the B of a cursor key would choose option B. */
#include "ui/screens/sequences.h"

#include <curses.h>
#include <string.h>

enum { DELETE = 127, MOUSE_BYTES = 3 };

/* As xterm, the VT220, rxvt and the Linux console send them. */
static const struct {
    const char *sequence;
    int code;
} KEYS[] = {
    {"[A", KEY_UP},     {"OA", KEY_UP},     {"[B", KEY_DOWN},   {"OB", KEY_DOWN}, {"[C", KEY_RIGHT},
    {"OC", KEY_RIGHT},  {"[D", KEY_LEFT},   {"OD", KEY_LEFT},   {"[H", KEY_HOME}, {"OH", KEY_HOME},
    {"[1~", KEY_HOME},  {"[7~", KEY_HOME},  {"[F", KEY_END},    {"OF", KEY_END},  {"[4~", KEY_END},
    {"[8~", KEY_END},   {"[5~", KEY_PPAGE}, {"[6~", KEY_NPAGE}, {"[3~", KEY_DC},  {"OP", KEY_F(1)},
    {"[11~", KEY_F(1)}, {"[[A", KEY_F(1)},
};

static ui_key key_for_byte(unsigned char byte)
{
    if (byte == '\b' || byte == DELETE)
        return (ui_key){.code = KEY_BACKSPACE};
    return (ui_key){.character = byte == '\r' ? '\n' : byte};
}

static ui_key key_for_sequence(const char *sequence)
{
    /* The keypad, in application mode, sends each character 64 places on. */
    if (sequence[0] == 'O' && (sequence[1] == 'M' || (sequence[1] >= 'j' && sequence[1] <= 'y')))
        return key_for_byte((unsigned char)(sequence[1] - 64));
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
        if (strcmp(sequence, KEYS[i].sequence) == 0)
            return (ui_key){.code = KEYS[i].code};
    return (ui_key){0};
}

static bool ends_sequence(const ui_decoder *decoder, unsigned char byte)
{
    if (byte == '[')
        return decoder->length > 2;
    /* rxvt ends shifted keys with a dollar sign. */
    return byte >= '@' || (byte == '$' && !strchr(decoder->sequence, ';'));
}

static bool continue_sequence(ui_decoder *decoder, unsigned char byte, ui_key *out)
{
    char *sequence = decoder->sequence;
    if (decoder->length + 1 < sizeof decoder->sequence)
        sequence[decoder->length++] = (char)byte;
    sequence[decoder->length] = '\0';
    if (!ends_sequence(decoder, byte))
        return false;
    decoder->state = strcmp(sequence, "[M") == 0 ? UI_AT_MOUSE : UI_AT_TEXT;
    decoder->length = 0;
    decoder->status_reports += strcmp(sequence, "[0n") == 0;
    if (strcmp(sequence, "[200~") == 0 || strcmp(sequence, "[201~") == 0)
        decoder->pasting = sequence[3] == '0';
    *out = key_for_sequence(sequence);
    out->retracts_escape = decoder->escape_reported;
    return out->character || out->code || out->retracts_escape;
}

static bool follow_escape(ui_decoder *decoder, unsigned char byte, ui_key *out)
{
    if (byte == '[' || byte == 'O') {
        decoder->state = UI_AT_SEQUENCE;
        decoder->sequence[0] = (char)byte;
        decoder->length = 1;
        return false;
    }
    /* Without a pause, this is a string from the terminal or a key held with Alt. */
    bool is_key = decoder->escape_reported;
    decoder->state = !is_key && strchr("]P_^", byte) ? UI_AT_STRING : UI_AT_TEXT;
    *out = key_for_byte(byte);
    return is_key;
}

static bool decode(ui_decoder *decoder, unsigned char byte, ui_key *out)
{
    if (byte == UI_ESCAPE) {
        decoder->state = UI_AT_ESCAPE;
        decoder->escape_reported = false;
        return false;
    }
    if (byte < ' ' || decoder->state == UI_AT_TEXT) {
        bool is_key = byte && decoder->state != UI_AT_STRING && !ui_decoder_undecided(decoder);
        decoder->state = UI_AT_TEXT;
        *out = key_for_byte(byte);
        return is_key;
    }
    if (decoder->state == UI_AT_ESCAPE)
        return follow_escape(decoder, byte, out);
    if (decoder->state == UI_AT_SEQUENCE)
        return continue_sequence(decoder, byte, out);
    if (decoder->state == UI_AT_MOUSE && ++decoder->length == MOUSE_BYTES)
        decoder->state = UI_AT_TEXT;
    return false;
}

bool ui_decoder_feed(ui_decoder *decoder, unsigned char byte, ui_key *out)
{
    *out = (ui_key){0};
    bool complete = decode(decoder, byte, out);
    out->pasted = decoder->pasting;
    return complete;
}

bool ui_decoder_undecided(const ui_decoder *decoder)
{
    return decoder->state == UI_AT_ESCAPE && !decoder->escape_reported;
}

bool ui_decoder_pause(ui_decoder *decoder, ui_key *out)
{
    *out = (ui_key){.character = UI_ESCAPE};
    if (decoder->state == UI_AT_STRING)
        decoder->state = UI_AT_TEXT;
    /* The state stays, since a slow link may yet bring the rest of a sequence. */
    bool is_key = ui_decoder_undecided(decoder) && !decoder->pasting;
    decoder->escape_reported |= is_key;
    return is_key;
}
