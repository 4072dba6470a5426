// A job's pilot. All the samples of a film must follow one plan for their light paths.
#include "render/job.h"
#include "render/lost_light.h"

static const double SECONDS_BETWEEN_REPORTS = 0.1;

// A pilot that takes more of a time limit than this cannot repay it.
static const double MOST_TIME_SHARE = 0.5;

typedef struct {
    Job *job;
    double deadline; // these two in the job's seconds
    double next_report;
} Watch;

static bool goes_on(void *context) {
    Watch *watch = context;
    const double now = job_seconds(watch->job);
    if (now >= watch->next_report) {
        watch->next_report = now + SECONDS_BETWEEN_REPORTS;
        job_report_progress(watch->job);
    }
    return !watch->job->is_over && now < watch->deadline;
}

// Without them the picture's mean would be another.
static bool needs_light_paths(const PilotRequest *request) {
    return request->plan
               ? request->plan->paths_per_item > 0
               : request->light_tracing != USE_OFF && view_has_hidden_caustics(request->view, request->scene);
}

static bool learn_in_time(Job *job, PilotRequest request, Error *error) {
    const double time_limit = job->settings->time_limit;
    Watch watch = {job, time_limit > 0 ? MOST_TIME_SHARE * time_limit : INFINITY, SECONDS_BETWEEN_REPORTS};
    request.goes_on = goes_on;
    request.context = &watch;
    if (!pilot_learn(&request, &job->pass, &job->learnt, error)) {
        return false;
    }
    if (!job->learnt.was_discarded || job->is_over || !needs_light_paths(&request)) {
        return true;
    }
    watch.deadline = INFINITY;
    request.guiding = USE_OFF;
    learnt_release(request.device, &job->learnt);
    return pilot_learn(&request, &job->pass, &job->learnt, error);
}

static bool run_pilot(Job *job, const CompiledScene *scene, const LightPlan *plan, Error *error) {
    const RenderSettings *settings = job->settings;
    const PilotRequest request = {.device = job->film.device,
                                  .scene = scene,
                                  .view = &settings->view,
                                  .guiding = settings->guiding,
                                  .light_tracing = settings->light_tracing,
                                  .plan = plan};
    learnt_release(request.device, &job->learnt);
    // The ranks of a team must all learn the same, so none may stop by itself.
    return settings->team ? pilot_learn(&request, &job->pass, &job->learnt, error)
                          : learn_in_time(job, request, error);
}

// Another kind of device rounds differently, and so may have chosen differently.
static bool follow_leader(Job *job, const CompiledScene *scene, Error *error) {
    LightPlan plan = job->learnt.plan;
    return team_share_plan(job->settings->team, &plan, error) &&
           (memcmp(&plan, &job->learnt.plan, sizeof plan) == 0 || run_pilot(job, scene, &plan, error));
}

bool job_learn(Job *job, const CompiledScene *scene, Error *error) {
    SplatRecord *splats = &job->film.record.splats;
    if (!run_pilot(job, scene, job->resumed_samples > 0 ? &splats->plan : NULL, error) ||
        (job->settings->team && !follow_leader(job, scene, error))) {
        return false;
    }
    if (job->learnt.was_discarded && job->is_over) {
        job->lacks_pilot = true;
        return true;
    }
    splats->plan = job->learnt.plan;
    const View *view = &job->settings->view;
    job->result->was_guided = job->pass.guide.steps != NULL;
    job->result->light_paths = light_plan_paths(splats->plan) / ((double)view->width * view->height);
    return job_warn_of_lost_light(job, scene, error);
}
