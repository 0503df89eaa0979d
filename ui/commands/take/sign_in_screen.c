/* Signing in on the full screen. */
#include "ui/commands/take/sign_in.h"

#include "ui/report/text.h"
#include "ui/screens/field.h"

enum { IDLE_MS = 1000, WIDEST = 56, FORM_HEIGHT = 9, LONGEST_ID = 200, LONGEST_PIN = 20 };
enum { ID, PIN, FIELD_COUNT };

typedef struct {
    tailor_exam *exam;
    const char *title;
    ui_field fields[FIELD_COUNT];
    int focus;
    tailor_enrollee person; /* once the PIN is right */
    const char *notice;
    ui_role notice_role;
    bool confirmed;
} form;

static void draw_paragraph(int row, int left, int width, ui_role role, const char *text)
{
    g_auto(GStrv) lines = ui_text_wrap(text, width);
    for (int i = 0; lines[i] && row + i < LINES - 1; i++)
        ui_screen_put(row + i, left, width, role, lines[i]);
}

/* A neighbour sees only how many digits there are. */
static int draw_masked(const ui_field *field, int row, int left, int width)
{
    const char *text = field->text->str;
    g_autofree char *stars = g_strnfill((gsize)g_utf8_strlen(text, -1), '*');
    g_autoptr(GString) shown = g_string_new(stars);
    return ui_field_draw(&(ui_field){shown, (size_t)g_utf8_strlen(text, (gssize)field->cursor)},
                         row, left, width);
}

static void draw(const form *page)
{
    int width = MAX(2, MIN(COLS - 4, WIDEST)), left = (COLS - width) / 2;
    int top = MAX(2, (LINES - FORM_HEIGHT) / 3);
    erase();
    curs_set(!page->person.id);
    ui_put_bar(0, page->title, "");
    if (page->person.id) {
        g_autofree char *question = ui_identity_question(&page->person);
        draw_paragraph(top, left, width, UI_ROLE_HEADING, question);
        draw_paragraph(top + 4, left, width, UI_ROLE_PLAIN,
                       _("Press y if this is you. If it is not, press n and ask for help."));
        ui_put_bar(LINES - 1, _("y yes   n no"), "");
        return;
    }
    const char *labels[FIELD_COUNT] = {_("Your id"), _("Your PIN")};
    int indent = MAX(ui_text_width(labels[ID]), ui_text_width(labels[PIN])) + 2;
    int cursors[FIELD_COUNT];
    ui_screen_put(top, left, width, UI_ROLE_HEADING, _("Sign in"));
    for (int i = 0; i < FIELD_COUNT; i++) {
        int row = top + 2 + 2 * i;
        ui_screen_put(row, left, indent, i == page->focus ? UI_ROLE_ACCENT : UI_ROLE_PLAIN,
                      labels[i]);
        cursors[i] = (i == PIN ? draw_masked : ui_field_draw)(&page->fields[i], row, left + indent,
                                                              MAX(2, width - indent));
    }
    if (page->notice)
        draw_paragraph(top + 6, left, width, page->notice_role, page->notice);
    ui_put_bar(LINES - 1,
               page->focus == ID ? _("Enter next   Esc leave") : _("Enter sign in   Esc leave"),
               "");
    move(top + 2 + 2 * page->focus, cursors[page->focus]);
}

static void empty(ui_field *field)
{
    g_string_truncate(field->text, 0);
    field->cursor = 0;
}

static void turn_page(const form *page)
{
    draw(page);
    ui_screen_show_new(0);
}

static tailor_status check(form *page, tailor_error *err)
{
    page->notice = _("Checking. After wrong PINs this takes a few seconds.");
    page->notice_role = UI_ROLE_MUTED;
    draw(page);
    ui_screen_show();
    tailor_status status = ui_check_pin(page->exam, page->fields[ID].text->str,
                                        page->fields[PIN].text->str, &page->person, err);
    page->notice = page->person.id ? NULL : UI_WRONG_PIN;
    page->notice_role = UI_ROLE_WARNING;
    empty(&page->fields[PIN]);
    turn_page(page);
    return status;
}

/* Enter does not confirm, since it has just been pressed for the PIN. */
static void on_name(form *page, ui_key key)
{
    gunichar letter = key.pasted ? 0 : g_unichar_tolower(key.character);
    page->confirmed = letter == 'y';
    if (letter == 'n' || letter == UI_ESCAPE) {
        page->person = (tailor_enrollee){0};
        empty(&page->fields[ID]);
        page->focus = ID;
        turn_page(page);
    }
}

static tailor_status on_fields(form *page, ui_key key, tailor_error *err)
{
    ui_field *field = &page->fields[page->focus];
    bool enter = key.character == '\n' && field->text->len > 0;
    if (key.character == UI_ESCAPE)
        return TAILOR_DONE;
    if (enter && page->focus == PIN)
        return check(page, err);
    if (enter || key.character == '\t' || key.code == KEY_UP || key.code == KEY_DOWN)
        page->focus = page->focus == ID ? PIN : ID;
    else if (ui_field_edit(field, key, page->focus == ID ? LONGEST_ID : LONGEST_PIN))
        page->notice = NULL;
    return TAILOR_OK;
}

tailor_status ui_sign_in_screen(tailor_exam *exam, const char *title, char **id, tailor_error *err)
{
    tailor_status status = ui_screen_open(err);
    if (status != TAILOR_OK) {
        tailor_error_locate(err, "the full screen is unavailable, but --ui plain works anywhere");
        return status;
    }
    g_autoptr(GString) typed_id = g_string_new(NULL);
    g_autoptr(GString) typed_pin = g_string_new(NULL);
    form page = {.exam = exam, .title = title, .fields = {{.text = typed_id}, {.text = typed_pin}}};
    while (status == TAILOR_OK && !page.confirmed) {
        ui_key key;
        draw(&page);
        status = ui_read_key(IDLE_MS, &key, err);
        if (status == TAILOR_OK && page.person.id)
            on_name(&page, key);
        else if (status == TAILOR_OK)
            status = on_fields(&page, key, err);
    }
    ui_screen_close();
    *id = page.confirmed ? g_strdup(page.person.id) : NULL;
    return status;
}
