/* A report as one self-contained page, without scripts. */
#include "tailor/version.h"
#include "ui/report/render/format.h"
#include "ui/report/render/render.h"
#include "ui/report/render/svg.h"
#include "ui/report/text.h"

enum { LONG_TABLE = 30, LONG_VALUE = 30, FEWEST_SECTIONS_LISTED = 4 };

static const char STYLE[] =
    "*{box-sizing:border-box}\n"
    "body{margin:0;background:#f3f5f8;color:#1d2733;"
    "font:15px/1.5 system-ui,-apple-system,'Segoe UI',Roboto,'Helvetica Neue',Arial,sans-serif}\n"
    "main{max-width:1120px;margin:0 auto;padding:44px 48px;background:#fff;min-height:100vh;"
    "border-top:6px solid #2563a8;overflow-wrap:break-word}\n"
    "h1{font-size:28px;line-height:1.2;margin:0 0 20px}\n"
    "h2{font-size:20px;margin:40px 0 14px;padding-bottom:6px;border-bottom:1px solid #d9dfe7}\n"
    "h3,figcaption{font-size:15px;font-weight:600;margin:22px 0 6px}\n"
    "nav{display:flex;flex-wrap:wrap;gap:2px 20px;margin:-8px 0 24px;font-size:14px}\n"
    "a{color:#2563a8;text-decoration:none}\n"
    "p{max-width:48em;color:#3d4a5a}\n"
    ".warning{background:#fff6e8;border-left:4px solid #e07b1a;padding:10px 14px;color:#53340c}\n"
    "small{color:#667385;font-size:.85em;font-weight:400;white-space:nowrap}\n"
    "dl{margin:16px 0}dd{margin:0;min-width:0}dt{color:#566274}\n"
    ".fields{columns:2 400px;column-gap:48px}\n"
    ".fields div{display:grid;grid-template-columns:1fr 1fr;gap:16px;padding:4px 0;"
    "border-bottom:1px solid #eef1f5;break-inside:avoid}\n"
    ".fields .wide{column-span:all;grid-template-columns:calc(25% - 20px) 1fr}\n"
    ".headlines{display:grid;grid-template-columns:repeat(auto-fit,minmax(160px,1fr));gap:12px}\n"
    ".headlines div{background:#f3f6fa;border-radius:6px;padding:12px 16px}\n"
    ".headlines dt{font-size:13px}.headlines dd{font-size:25px;font-weight:600}\n"
    ".headlines small{font-size:13px}\n"
    ".table{overflow:auto;margin:8px 0 16px}.long{max-height:32em}\n"
    "table{border-collapse:collapse;font-size:14px;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:5px 14px;text-align:left;border-bottom:1px solid #eef1f5}\n"
    "th{position:sticky;top:0;background:#f3f6fa;color:#3d4a5a;vertical-align:bottom}\n"
    ".n{text-align:right}td.n{white-space:nowrap}\n"
    ".charts,.panels{display:grid;gap:4px 32px;"
    "grid-template-columns:repeat(auto-fill,minmax(min(400px,100%),1fr))}\n"
    ".panels{gap:0 16px;grid-template-columns:repeat(auto-fill,minmax(220px,1fr))}\n"
    ".panels figcaption{font-size:13px;margin:12px 0 0}\n"
    "figure{margin:0;min-width:0;break-inside:avoid}figure>svg{width:100%;height:auto}\n"
    "svg text{font-size:12px;fill:#566274}svg .ink{fill:#1d2733}svg .light{fill:#fff}\n"
    "svg .halo{paint-order:stroke;stroke:#fff;stroke-width:3px;stroke-linejoin:round}\n"
    ".legend{display:flex;flex-wrap:wrap;gap:0 16px;font-size:13px;color:#3d4a5a}\n"
    ".legend svg{margin-right:5px}\n"
    "footer{margin-top:48px;font-size:13px;color:#667385}\n"
    "@media(max-width:640px){main{padding:20px 16px}th,td{padding:5px 6px}table{font-size:13px}"
    ".headlines dd{font-size:20px}}\n"
    "@media print{body{background:none}main{padding:0;border:0}nav{display:none}"
    "th,td{padding:3px 8px}th{position:static}tr,dl div{break-inside:avoid}.table{overflow:visible}"
    "table{font-size:12px}body{font-size:13px}h2{margin-top:24px}main{min-height:0}"
    "footer{margin-top:16px}"
    ".long{max-height:none}h2,h3{break-after:avoid}.charts{grid-template-columns:1fr 1fr}}\n";

static void put_element(GString *out, const char *opening, const char *text, const char *closing)
{
    ui_append_text(g_string_append(out, opening), text, UI_FORMAT_HTML);
    g_string_append(out, closing);
}

void ui_html_open(GString *out, const char *title)
{
    g_string_append(out, "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
                         "<meta name=viewport content=\"width=device-width,initial-scale=1\">\n"
                         "<meta http-equiv=Content-Security-Policy "
                         "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n");
    put_element(out, "<title>", title, "</title>\n");
    g_string_append_printf(out, "<style>\n%s</style>\n<main>\n", STYLE);
    put_element(out, "<h1>", title, "</h1>\n");
}

void ui_html_close(GString *out)
{
    g_string_append(out, "<footer>Made by Tailor " TAILOR_VERSION "</footer>\n</main>\n</html>\n");
}

static void put_fields(GString *out, ui_parts fields, ui_part_kind kind)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; i < fields.count; i++) {
        if (fields.parts[i].kind != kind)
            continue;
        const ui_value *value = &fields.parts[i].value;
        bool wide = value->kind == UI_VALUE_TEXT && ui_text_width(value->text) > LONG_VALUE;
        put_element(list, wide ? "<div class=wide><dt>" : "<div><dt>", fields.parts[i].text,
                    "</dt><dd>");
        ui_append_value(list, value, UI_FORMAT_HTML);
        g_string_append(list, "</dd></div>\n");
    }
    if (list->len > 0)
        g_string_append_printf(out, "<dl class=%s>\n%s</dl>\n",
                               kind == UI_PART_HEADLINE ? "headlines" : "fields", list->str);
}

static void put_row(GString *out, const ui_table *table, size_t row)
{
    g_string_append(out, "<tr>");
    for (size_t column = 0; column < table->headings->len; column++) {
        const ui_heading *heading = ui_table_heading(table, column);
        if (!heading->label)
            continue;
        g_string_append(out, heading->numeric ? "<td class=n>" : "<td>");
        ui_append_value(out, ui_table_cell(table, row, column), UI_FORMAT_HTML);
    }
    g_string_append_c(out, '\n');
}

static void put_table(GString *out, const char *title, const ui_table *table)
{
    if (title)
        put_element(out, "<h3>", title, "</h3>\n");
    g_string_append_printf(out, "<div class=\"table%s\"><table>\n<thead><tr>",
                           ui_table_rows(table) > LONG_TABLE ? " long" : "");
    for (size_t column = 0; column < table->headings->len; column++) {
        const ui_heading *heading = ui_table_heading(table, column);
        if (heading->label)
            put_element(out, heading->numeric ? "<th class=n>" : "<th>", heading->label, "");
    }
    g_string_append(out, "\n<tbody>\n");
    for (size_t row = 0; row < ui_table_rows(table); row++)
        put_row(out, table, row);
    g_string_append(out, "</table></div>\n");
}

/* Each name once, over all these charts. */
static void put_legend(GString *out, ui_parts charts)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_string_append(out, "<div class=legend>");
    for (size_t i = 0; i < charts.count; i++)
        for (size_t j = 0; j < charts.parts[i].chart->series->len; j++) {
            const ui_series *series = ui_chart_series(charts.parts[i].chart, j);
            if (!series->name || !g_hash_table_add(seen, (void *)series->name))
                continue;
            ui_svg_swatch(g_string_append(out, "<span>"), series);
            put_element(out, "", series->name, "</span>");
        }
    g_string_append(out, "</div>\n");
}

static void put_charts(GString *out, ui_parts charts)
{
    bool panels = charts.parts->kind == UI_PART_PANEL;
    if (panels)
        put_legend(out, charts);
    g_string_append_printf(out, "<div class=%s>\n", panels ? "panels" : "charts");
    for (size_t i = 0; i < charts.count; i++) {
        put_element(out, "<figure><figcaption>", charts.parts[i].chart->title, "</figcaption>\n");
        ui_svg_chart(out, charts.parts[i].chart, panels);
        if (!panels)
            put_legend(out, (ui_parts){&charts.parts[i], 1});
        g_string_append(out, "</figure>\n");
    }
    g_string_append(out, "</div>\n");
}

/* Whether a section that has something in it starts here. */
static bool opens_section(ui_parts parts, size_t index)
{
    return parts.parts[index].kind == UI_PART_SECTION && index + 1 < parts.count &&
           parts.parts[index + 1].kind != UI_PART_SECTION;
}

static void put_contents(GString *out, ui_parts parts)
{
    g_autoptr(GString) links = g_string_new(NULL);
    int sections = 0;
    for (size_t i = 0; i < parts.count; i++)
        if (opens_section(parts, i)) {
            g_string_append_printf(links, "<a href=\"#s%d\">", ++sections);
            put_element(links, "", parts.parts[i].text, "</a>");
        }
    if (sections >= FEWEST_SECTIONS_LISTED)
        g_string_append_printf(out, "<nav>%s</nav>\n", links->str);
}

void ui_render_html(const ui_report *report, ui_parts parts, GString *out)
{
    ui_html_open(out, report->title ? report->title : "Results");
    put_contents(out, parts);
    for (int sections = 0; parts.count > 0;) {
        bool opens = opens_section(parts, 0);
        ui_parts group = ui_parts_take(&parts);
        const ui_part *first = group.parts;
        if (opens) {
            g_string_append_printf(out, "<h2 id=s%d>", ++sections);
            put_element(out, "", first->text, "</h2>\n");
        } else if (first->kind == UI_PART_NOTE) {
            put_element(out, "<p>", first->text, "</p>\n");
        } else if (first->kind == UI_PART_WARNING) {
            put_element(out, "<p class=warning>", first->text, "</p>\n");
        } else if (first->table) {
            put_table(out, first->text, first->table);
        } else if (first->chart) {
            put_charts(out, group);
        } else if (ui_part_is_field(first)) {
            put_fields(out, group, UI_PART_HEADLINE);
            put_fields(out, group, UI_PART_FIELD);
        }
    }
    ui_html_close(out);
}
