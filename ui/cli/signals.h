/* What must happen when a signal ends the process. The handler runs the tidiers, which may make
 * only async-signal-safe calls, and then dies by the same signal so that the shell sees it. */
#ifndef UI_CLI_SIGNALS_H
#define UI_CLI_SIGNALS_H

typedef enum { UI_TIDY_OUTPUTS, UI_TIDY_PROGRESS, UI_TIDY_SCREEN, UI_TIDY_COUNT } ui_tidy;

/* Also turns a closed pipe and the limit on file size into write errors, which can be reported. */
void ui_signals_catch(void);
/* NULL takes the tidier away. */
void ui_signals_set_tidier(ui_tidy slot, void (*tidier)(void));

#endif
