/* What the command can do. Each is in the file of its name. */
#ifndef ZOE_CLI_COMMANDS_H
#define ZOE_CLI_COMMANDS_H

#include "cli/options.h"

exit_status run_command(const options *given, zoe_engine *engine);
exit_status replay_command(const options *given, zoe_engine *engine);
exit_status diff_command(const options *given, zoe_engine *engine);

#endif
