/* A progress bar on standard error, if that is a terminal and the work takes a while. */
#ifndef ZOE_CLI_PROGRESS_H
#define ZOE_CLI_PROGRESS_H

#include <stdint.h>

void show_progress(uint64_t done, uint64_t total);

/* Call it before printing anything else. */
void erase_progress(void);

#endif
