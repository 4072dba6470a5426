// The steps that draw, for a sampler that is a user's code. All of a round's paths go to it at once.
#ifndef DEVICE_CPU_LANES_DRAWN_H
#define DEVICE_CPU_LANES_DRAWN_H

#include "device/cpu/lanes/bounces.h"
#include "device/drawer.h"

enum {
    MOST_GROUPS = BATCH_SIZE / LANE_COUNT
};

typedef struct {
    Lanes x[MOST_GROUPS], y[MOST_GROUPS], index[MOST_GROUPS], dimension[MOST_GROUPS];
    Lanes draws[EVR_DETAIL_DRAWS * MOST_GROUPS];
} Questions;

// Lanes that do not wait ask for a sample that exists. Returns the number of groups.
LANE_STEP size_t list_questions(Round *restrict round, Step step, Questions *restrict questions) {
    const Pass pass = *round->pass;
    const uint32_t last_dimension = pass.sampler.table.dimensions - EVR_DETAIL_DRAWS;
    size_t count = 0;
    EACH_WAITING (group, round, step) {
        questions->x[count] = *BOUNCE_LANES(group, sample.x);
        questions->y[count] = *BOUNCE_LANES(group, sample.y);
        questions->index[count] = *BOUNCE_LANES(group, sample.index);
        EACH_LANE (lane) {
            const Bounce bounce = BOUNCE_IN(group, lane);
            const uint32_t of_bounce = dimension_of_bounce(&pass.camera, path_depth(&bounce.path));
            const uint32_t dimension = step == STEP_AIM ? (uint32_t)DIMENSION_PIXEL : of_bounce;
            questions->dimension[count].of[lane] = dimension < last_dimension ? dimension : last_dimension;
        }
        count++;
    }
    return count;
}

// The steps' own draws are overwritten, so the compiler leaves them out. `step` is a constant.
LANE_STEP void draw_from_user(Round *restrict round, Step step) {
    const SceneTables scene = *round->scene;
    Pass pass = *round->pass;
    pass.sampler.kind = SAMPLER_EVEN;
    Questions questions;
    const size_t count = list_questions(round, step, &questions);
    const evr_detail_lanes lanes = {
        (uint32_t)count * LANE_COUNT, questions.x->of,         questions.y->of,
        questions.index->of,          questions.dimension->of, (float *)questions.draws->of};
    const Drawer *drawer = pass.sampler.table.drawer;
    drawer->draw_lanes(drawer->context, &lanes);
    const Lanes *answers = questions.draws;
    EACH_WAITING (group, round, step) {
        const Lanes draws[EVR_DETAIL_DRAWS] = {answers[0], answers[count], answers[2 * count],
                                               answers[3 * count]};
        answers++;
        EACH_LANE (lane) {
            Bounce bounce = BOUNCE_IN(group, lane);
            const Step next =
                step == STEP_AIM ? step_aim(&scene, &pass, &bounce) : step_draw(&scene, &pass, &bounce);
            bounce.draws = LANE_GET(Draws, draws, lane);
            settle(group, lane, step, true, &bounce, next);
        }
    }
}

#endif
