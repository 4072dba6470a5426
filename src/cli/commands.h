// The commands. Each takes its own name and arguments, and returns the exit status.
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#endif
