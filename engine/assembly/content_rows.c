#include "assembly/content_rows.h"

#include "design/design.h"

void tailor_blueprint_add_content(const tailor_design *design, tailor_program *program)
{
    if (design->content.usable < design->bank->count) {
        tailor_program_add_row(program, 0, 0, TAILOR_NO_ORIGIN, "exclude");
        for (tailor_item_id item = 0; item < design->bank->count; item++)
            tailor_program_add_term(program, item, design->content.excluded[item] != 0);
    }
    for (const tailor_content_descriptor *const *rule = design->content.in_force; *rule; rule++)
        if ((*rule)->add_rows)
            (*rule)->add_rows(design, program);
}
