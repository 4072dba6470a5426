// The commands. Each takes its own name and arguments, and returns the exit status.
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

int command_render(int count, char **arguments);
int command_merge(int count, char **arguments);
int command_info(int count, char **arguments);
int command_diff(int count, char **arguments);
int command_convert(int count, char **arguments);
int command_compare(int count, char **arguments);
int command_points(int count, char **arguments);
int command_samplers(int count, char **arguments);

#endif
