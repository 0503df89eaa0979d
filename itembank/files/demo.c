#include "itembank/files/bank_file.h"

/* The build names the file in TAILOR_DEMO_BANK, so that the program holds the shipped bytes. */
__asm__(".pushsection .rodata\n"
        "tailor_demo_bank: .incbin \"" TAILOR_DEMO_BANK "\"\n"
        ".byte 0\n"
        ".popsection");
extern const char tailor_demo_bank[] __attribute__((visibility("hidden")));

tailor_status tailor_questions_demo(tailor_questions **out, tailor_error *err)
{
    return tailor_questions_parse("the demo bank", tailor_demo_bank, strlen(tailor_demo_bank), NULL,
                                  out, err);
}
