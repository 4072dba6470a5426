// Warnings of light that a render cannot find. Its error says nothing of that light.
#ifndef RENDER_LOST_LIGHT_H
#define RENDER_LOST_LIGHT_H

#include "render/job.h"

// Once the job has settled whether it has light paths.
bool job_warn_of_lost_light(Job *job, const CompiledScene *scene, Error *error);

#endif
