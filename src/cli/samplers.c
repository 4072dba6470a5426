// `evenray samplers`: lists the samplers and what each is for.
#include "cli/commands.h"
#include "cli/options.h"
#include "sampler/catalog.h"

#include <stdio.h>

int command_samplers(int count, char **arguments) {
    const CommandSyntax syntax = {
        .usage = "evenray samplers",
        .description = "Lists the names that --sampler takes, and what each sampler is for.",
    };
    options_parse(&syntax, count, arguments);
    for (size_t row = 0; row < named_sampler_count; row++) {
        const NamedSampler *sampler = &named_samplers[row];
        SamplerSetup setup = {.kind = sampler->kind};
        Error error;
        const bool usable = sampler_load_tables(&setup, &error);
        printf("%-22s%s%s\n", sampler->name, sampler->purpose, usable ? "" : " (cuRAND is not installed)");
    }
    return 0;
}
