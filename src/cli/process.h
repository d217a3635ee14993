/* What the command needs of its process: arguments, memory, and a tidy end when it is interrupted.
 * It never sets a locale, so its numbers are the same everywhere. */
#ifndef ZOE_CLI_PROCESS_H
#define ZOE_CLI_PROCESS_H

#include "system/file_draft.h"

/* Returns the arguments after the program's name, as UTF-8; or NULL, after complaining. */
char **start_process(int argc, char **argv);

/* In bytes; 0 if it is not known. */
uint64_t machine_memory(void);

/* Until it is forgotten, Ctrl-C and its like discard this draft before they end the process. */
void watch_draft(const file_draft *draft);
void forget_draft(const file_draft *draft);

/* An interrupt between these two takes effect at the second, so that it cannot fall while a draft
 * of `path` is out of sight. A pipe has no draft and may wait for ever, so for one nothing is held.
 */
void hold_interrupts(const char *path);
void allow_interrupts(void);

#endif
