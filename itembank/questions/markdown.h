/* Markdown, the one stored form of wording with emphasis, code or tables. It is GitHub's, with
 * the tags <u>, <sup> and <sub> for what that lacks. */
#ifndef TAILOR_QUESTIONS_MARKDOWN_H
#define TAILOR_QUESTIONS_MARKDOWN_H

#include <glib.h>
#include <stdbool.h>

enum {
    TAILOR_STYLE_BOLD = 1 << 0,
    TAILOR_STYLE_ITALIC = 1 << 1,
    TAILOR_STYLE_UNDERLINE = 1 << 2,
    TAILOR_STYLE_CODE = 1 << 3,
    TAILOR_STYLE_STRUCK = 1 << 4,
    TAILOR_STYLE_TABLE = 1 << 5,
};

enum { TAILOR_MAX_TABLE_COLUMNS = 64 };

/* Wording as lines of text. With styles, it gets the TAILOR_STYLE_ flags of each byte; without,
 * the text carries marks instead: **bold**, *italic*, _underlined_ and `code`. Struck text is
 * ~~marked~~ either way. Wording that is not Markdown stays as it is. Free with g_free. */
char *tailor_wording_lines(const char *wording, bool is_markdown, GByteArray *styles);
/* The same with neither styles nor marks: what someone would type to mean it. */
char *tailor_wording_bare(const char *wording, bool is_markdown);

/* What in it a terminal cannot show, such as "a picture", or NULL. */
const char *tailor_markdown_unshowable(const char *markdown);
/* The plain text that says the same, or NULL if there is none. */
char *tailor_markdown_as_plain(const char *markdown);
/* NULL if it is too large. */
char *tailor_markdown_to_html(const char *markdown);

/* Appends Markdown that shows exactly this text, with its line breaks and spaces. */
void tailor_markdown_escape(GString *out, const char *text);

#endif
