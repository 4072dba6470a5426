// What an experiment owns.
#include "lab/experiment.h"

#include "base/memory.h"
#include "lab/point_source.h"

Race *experiment_add_race(Experiment *experiment, const char *name, Error *error) {
    Race *race = memory_allocate(1, sizeof *race, error);
    if (race) {
        race->name = name;
        experiment->races[experiment->race_count++] = race;
    }
    return race;
}

void experiment_clear(Experiment *experiment) {
    for (size_t index = 0; index < experiment->race_count; index++) {
        Race *race = experiment->races[index];
        for (size_t lane = 0; lane < ENTRANT_LIMIT; lane++) {
            image_free(&race->lanes[lane].picture);
        }
        image_free(&race->reference);
        free(race);
    }
    for (size_t index = 0; index < experiment->entrant_count; index++) {
        point_source_close(experiment->entrants[index].source);
    }
    experiment->race_count = 0;
    experiment->entrant_count = 0;
}
