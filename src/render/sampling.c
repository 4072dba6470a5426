// From a sampler's name to what passes need of it.
#include "render/render.h"

bool render_choose_sampler(Renderer *renderer, const char *name, uint32_t seed, RenderSettings *settings,
                           Error *error) {
    (void)renderer;
    settings->sampler = (SamplerSetup){.seed = seed};
    settings->sampler_name = "random";
    settings->sampler_is_independent = true;
    settings->seed = seed;
    return !name || strcmp(name, "random") == 0 || FAIL_INPUT(error, "unknown sampler %s", name);
}
