#include "device/plan.h"

#include "kernels/camera/camera.h"

SceneTables tables_for_pass(const SceneTables *scene, const Pass *pass) {
    SceneTables tables = *scene;
    tables.features |= camera_features(&pass->camera);
    tables.features |= pass->camera.is_moving ? FEATURE_MOTION : 0;
    tables.shared_features |= pass->camera.is_moving ? FEATURE_LONG_PATHS : 0;
    tables.shared_features |= pass->sights || pass->spots || pass->hides_sky ? FEATURE_LAYERS : 0;
    // A path's depth counts the way to a back face that it has gone through.
    tables.shared_features |= pass->sights && (scene->features & FEATURE_INTERFACES) ? FEATURE_LONG_PATHS : 0;
    tables.shared_features |= pass->guide.steps || pass->guide.log ? FEATURE_GUIDING : 0;
    return tables;
}
