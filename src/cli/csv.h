/* --csv: one row for each body, with enough digits to read every number back exactly. */
#ifndef ZOE_CLI_CSV_H
#define ZOE_CLI_CSV_H

#include "cli/census.h"
#include "cli/output.h"

bool open_csv(output *csv, const char *path);
bool write_csv_rows(const output *csv, uint64_t tick, const census *bodies);

#endif
