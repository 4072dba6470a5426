// The steps that ask a material, in vector lanes: a loop for each usual kind.
#ifndef DEVICE_CPU_LANES_MATERIALS_H
#define DEVICE_CPU_LANES_MATERIALS_H

#include "device/cpu/lanes/bounces.h"

// A kind of material that lanes serve with code of its own.
typedef struct {
    MaterialKind kind;
    uint32_t flags; // RECORD_IS_LAYERED, or none
} Specialty;

// All but the step are constants, so that the lanes take no branch that none of them needs.
typedef struct {
    Step step;
    bool is_echo; // or else the step is STEP_SCATTER
    bool is_guided;
} Question;

LANE_STEP void ask_group(const SceneTables *scene, const Pass *pass, BounceLanes *restrict group,
                         const Lanes *restrict are_served, Specialty specialty, Question question) {
    const BsdfFamily family = specialty.kind == MATERIAL_PRINCIPLED ? FAMILY_PRINCIPLED : FAMILY_BASIC;
    EACH_LANE (lane) {
        Bounce bounce = BOUNCE_IN(group, lane);
        Finish *finish = &bounce.finish;
        finish->record.kind = specialty.kind;
        finish->record.coat_table &= are_served->of[lane];
        finish->principled =
            specialty.flags ? finish->principled : principled_without_layers(finish->principled);
        bounce.guide_cell = question.is_guided ? bounce.guide_cell : GUIDE_NO_CELL;
        const Step next = question.is_echo ? echo_by(scene, pass, &bounce, question.step, family)
                                           : scatter_by(scene, pass, &bounce, family);
        settle_as(group, lane, question.is_echo ? STEP_LENS_ECHO : STEP_SCATTER, are_served->of[lane],
                  &bounce, next);
    }
}

LANE_STEP void ask_specialty(Round *restrict round, Specialty specialty, Question question) {
    const uint32_t telling = RECORD_IS_RARE | RECORD_IS_ANISOTROPIC | RECORD_HAS_DEEP_COAT |
                             RECORD_IS_LAYERED | RECORD_HAS_SUBSURFACE;
    const SceneTables scene = *round->scene;
    const Pass pass = *round->pass;
    for (BounceLanes *group = round->groups; group < round->end; group++) {
        Lanes are_served;
        EACH_LANE (lane) {
            const MaterialRecord record = BOUNCE_IN(group, lane).finish.record;
            const Flag is_alike =
                record.kind == specialty.kind && (record.flags & telling) == specialty.flags;
            are_served.of[lane] = is_alike && group->steps.of[lane] == question.step ? UINT32_MAX : 0;
        }
        if (lanes_with(&are_served, UINT32_MAX)) {
            ask_group(&scene, &pass, group, &are_served, specialty, question);
        }
    }
}

LANE_STEP void ask_opaque(Round *restrict round, Question question) {
    ask_specialty(round, (Specialty){MATERIAL_DIFFUSE, 0}, question);
    ask_specialty(round, (Specialty){MATERIAL_COATED_DIFFUSE, 0}, question);
    ask_specialty(round, (Specialty){MATERIAL_CONDUCTOR, 0}, question);
    if (round->scene->features & FEATURE_PRINCIPLED) {
        ask_specialty(round, (Specialty){MATERIAL_PRINCIPLED, 0}, question);
        ask_specialty(round, (Specialty){MATERIAL_PRINCIPLED, RECORD_IS_LAYERED}, question);
    }
}

LANE_STAGE void scatter_in_lanes(Round *restrict round) {
    const Question unguided = {.step = STEP_SCATTER};
    if (round->pass->guide.steps && !pass_spreads_light(round->pass)) {
        ask_opaque(round, (Question){.step = STEP_SCATTER, .is_guided = true});
    } else {
        ask_opaque(round, unguided);
    }
    ask_specialty(round, (Specialty){MATERIAL_DIELECTRIC, 0}, unguided);
}

// Rough glass is left to be taken singly.
LANE_STAGE void echo_in_lanes(Round *restrict round, Step step) {
    if (round->pass->guide.steps) {
        ask_opaque(round, (Question){.step = step, .is_echo = true, .is_guided = true});
    } else {
        ask_opaque(round, (Question){.step = step, .is_echo = true});
    }
}

static void lens_echo_in_lanes(Round *round) {
    echo_in_lanes(round, STEP_LENS_ECHO);
}

static void onward_echo_in_lanes(Round *round) {
    echo_in_lanes(round, STEP_ONWARD_ECHO);
}

#endif
