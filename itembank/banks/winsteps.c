/* Winsteps' item file (IFILE): columns aligned by spaces under a heading line ";ENTRY MEASURE ...",
 * with NAME, which may hold spaces, last. The lines of dropped items start with ';' too. */
#include "itembank/banks/bank_reader.h"
#include "itembank/text/words.h"

#include <math.h>

#define BLANKS " \t"

enum { MOST_FIELDS = 64, LARGEST_LOGIT = 30 };

typedef struct {
    int measure, count, score, name;
} field_positions;

bool tailor_is_winsteps(const tailor_source *source)
{
    const char *text = source->data + source->start;
    for (text += strspn(text, BLANKS "\r\n"); *text == ';'; text += strspn(text, BLANKS "\r\n")) {
        text += 1 + strspn(text + 1, BLANKS);
        if (g_ascii_strncasecmp(text, "ENTRY ", 6) == 0)
            return true;
        text += strcspn(text, "\n");
    }
    return false;
}

/* Cuts the line into at most this many fields, of which the last is all the rest. */
static int split(char *line, int most, char **fields)
{
    int count = 0;
    for (line += strspn(line, BLANKS); *line && count < most; line += strspn(line, BLANKS)) {
        fields[count++] = line;
        line += count < most ? strcspn(line, BLANKS) : strlen(line);
        if (*line)
            *line++ = '\0';
    }
    return count;
}

static int position_of(const char *names, char **fields, int count)
{
    for (int i = 0; i < count; i++)
        if (tailor_word_in(fields[i], strlen(fields[i]), names))
            return i;
    return -1;
}

static void read_heading(char *line, field_positions *out)
{
    char *fields[MOST_FIELDS];
    int count = split(line, MOST_FIELDS, fields);
    if (position_of("ENTRY", fields, count) == 0)
        *out = (field_positions){
            position_of("MEASURE", fields, count), position_of("COUNT", fields, count),
            position_of("SCORE", fields, count), position_of("NAME", fields, count)};
}

static double number_at(char **fields, int count, int position)
{
    double value;
    if (position < 0 || position >= count ||
        !tailor_parse_number(fields[position], strlen(fields[position]), &value))
        return NAN;
    return value;
}

static tailor_status read_item(tailor_bank_reader *reader, const tailor_source *source,
                               const field_positions *at, char *line, tailor_error *err)
{
    char *fields[MOST_FIELDS];
    int count = split(line, at->name > 0 ? at->name + 1 : MOST_FIELDS, fields);
    size_t number = source->line - 1;
    double measure = number_at(fields, count, at->measure);
    if (count == 0 || isnan(measure) || count < at->name)
        return tailor_source_fail(source, number, err,
                                  "this line does not fit the Winsteps heading, which must name "
                                  "MEASURE; write the IFILE again, unedited");
    if (fabs(measure) > LARGEST_LOGIT)
        return tailor_source_fail(source, number, err,
                                  "the measure %g is not in logits; write the IFILE with USCALE=1 "
                                  "and UIMEAN=0",
                                  measure);
    if (number_at(fields, count, at->score) > number_at(fields, count, at->count))
        return tailor_source_fail(
            source, number, err,
            "SCORE exceeds COUNT, so this is a rating scale item, whose steps "
            "an IFILE lacks; write a table of id,model,b1,b2,... with model "
            "PCM and the measure plus each Andrich threshold");
    tailor_question part = {
        .labels.id = at->name > 0 && count > at->name ? fields[at->name] : fields[0],
        .item = tailor_item_binary(1, measure, 0, 1),
    };
    return tailor_bank_reader_add(reader, &part, 1, number, err);
}

tailor_status tailor_read_winsteps(tailor_bank_reader *reader, tailor_source *source,
                                   tailor_error *err)
{
    field_positions positions = {-1, -1, -1, -1};
    size_t items = 0;
    size_t dropped = 0;
    char *line;
    tailor_status status;
    while ((status = tailor_source_line(source, &line, err)) == TAILOR_OK) {
        g_strstrip(line);
        if (*line == ';' && positions.measure < 0) {
            read_heading(line + 1, &positions);
        } else if (*line == ';') {
            dropped++;
        } else if (*line) {
            status = read_item(reader, source, &positions, line, err);
            if (status != TAILOR_OK)
                return status;
            items++;
        }
    }
    if (status != TAILOR_DONE)
        return status;
    tailor_read_note(reader->options, "%s: %zu Rasch items from Winsteps", source->name, items);
    if (dropped > 0)
        tailor_read_note(reader->options, "%s: left out %zu that Winsteps had dropped",
                         source->name, dropped);
    return TAILOR_OK;
}
