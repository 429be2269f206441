// Gymnasium's Hopper-v5 on MuJoCo's C library, with no Python in the loop. hopper.sh builds it, and
// fetches the model from an installed Gymnasium.
//
//     pip install gymnasium mujoco && sh hopper.sh
//     swingup run hopper.yaml
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <mujoco/mujoco.h>
#include <swingup/plugin.h>

enum { JOINTS = 6, MOTORS = 3, LIMBS = 4, FRAME_SKIP = 4, SNAPSHOT_SIZE = 96 };
// The state is a copy, for `observe`, `draw` and checkpoints. A limb is its ends' x and z.
enum { X, Z, PITCH, SPEEDS = JOINTS, LIMB_ENDS = 2 * JOINTS, SNAPSHOT = LIMB_ENDS + 4 * LIMBS };
enum { FORWARD_WEIGHT, CONTROL_WEIGHT, HEALTHY_REWARD, RESET_NOISE }; // as in .settings below

// Compiling a model takes long, so all environments of one file share it.
typedef struct model {
    struct model *next;
    mjModel *compiled;
    int users;
    char path[];
} model;

static model *models;
static pthread_mutex_t models_lock = PTHREAD_MUTEX_INITIALIZER;

typedef struct {
    model *model;
    mjData *data;
} hopper;

// By default MuJoCo writes a log file, and exits on an error. Its handler is one for the whole
// process, so what arises outside our calls goes to the one that was there before.
static mjfLogHandler earlier_handler;
static _Thread_local const su_plugin_env *caller;
static _Thread_local jmp_buf way_out;

static void hear(const mjLogMessage *message) {
    if (!caller) {
        earlier_handler(message);
    } else if (message->level == mjLOG_ERROR) {
        su_plugin_fail(caller, message->subject);
        longjmp(way_out, 1);
    }
}

__attribute__((constructor)) static void take_over_the_log(void) {
    earlier_handler = mju_setLogHandler(hear);
}

__attribute__((destructor)) static void hand_back_the_log(void) {
    mju_setLogHandler(earlier_handler);
}

// Runs `work`, and fails the environment if MuJoCo raises an error in it.
static void guard(void (*work)(hopper *h), hopper *h, const su_plugin_env *env) {
    caller = env;
    if (setjmp(way_out) == 0)
        work(h);
    caller = NULL;
}

static mjModel *compile(const su_plugin_env *env) {
    char problem[512] = "this plug-in was built for another version of MuJoCo";
    mjModel *m = mj_version() == mjVERSION_HEADER
                     ? mj_loadXML(env->texts[0], NULL, problem, sizeof problem)
                     : NULL;
    if (m && m->nq == JOINTS && m->nv == JOINTS && m->nu == MOTORS && m->ngeom > LIMBS &&
        mj_stateSize(m, mjSTATE_INTEGRATION) <= SNAPSHOT_SIZE) {
        m->opt.disableflags |= mjDSBL_AUTORESET; // or it would start again silently on a NaN
        return m;
    }
    su_plugin_fail(env, m ? "the model is not a hopper with 6 joints and 3 motors" : problem);
    mj_deleteModel(m);
    return NULL;
}

static model *share_model(const su_plugin_env *env) {
    const size_t size = strlen(env->texts[0]) + 1;
    pthread_mutex_lock(&models_lock);
    model *m = models;
    while (m && strcmp(m->path, env->texts[0]) != 0)
        m = m->next;
    mjModel *compiled = m ? NULL : compile(env);
    if (compiled && (m = malloc(sizeof *m + size))) {
        *m = (model){.next = models, .compiled = compiled};
        memcpy(m->path, env->texts[0], size);
        models = m;
    }
    if (m)
        m->users++;
    else
        mj_deleteModel(compiled);
    pthread_mutex_unlock(&models_lock);
    return m;
}

static void leave_model(model *m) {
    pthread_mutex_lock(&models_lock);
    if (m && --m->users == 0) {
        model **link = &models;
        while (*link != m)
            link = &(*link)->next;
        *link = m->next;
        mj_deleteModel(m->compiled);
        free(m);
    }
    pthread_mutex_unlock(&models_lock);
}

static void destroy(void *instance) {
    hopper *h = instance;
    mj_deleteData(h->data);
    leave_model(h->model);
    free(h);
}

static void make_data(hopper *h) {
    h->data = mj_makeData(h->model->compiled);
}

static void *create(const su_plugin_env *env) {
    hopper *h = calloc(1, sizeof *h);
    if (h && (h->model = share_model(env)))
        guard(make_data, h, env);
    if (!h || h->data)
        return h;
    destroy(h);
    return NULL;
}

// The limbs are the capsules that follow the floor. Each lies along its own z axis.
static void copy_state(double *state, const hopper *h) {
    const mjData *d = h->data;
    memcpy(state, d->qpos, JOINTS * sizeof *state);
    memcpy(state + SPEEDS, d->qvel, JOINTS * sizeof *state);
    double *end = state + LIMB_ENDS;
    for (int geom = 1; geom <= LIMBS; geom++) {
        for (int side = -1; side <= 1; side += 2) {
            const double reach = side * h->model->compiled->geom_size[3 * geom + 1];
            *end++ = d->geom_xpos[3 * geom] + reach * d->geom_xmat[9 * geom + 2];
            *end++ = d->geom_xpos[3 * geom + 2] + reach * d->geom_xmat[9 * geom + 8];
        }
    }
}

static void settle(hopper *h) {
    mj_forward(h->model->compiled, h->data);
}

static void reset(double *state, const su_plugin_env *env) {
    hopper *h = env->instance;
    const double noise = env->settings[RESET_NOISE];
    mj_resetData(h->model->compiled, h->data);
    for (int i = 0; i < JOINTS; i++) {
        h->data->qpos[i] += su_plugin_uniform(env, -noise, noise);
        h->data->qvel[i] += su_plugin_uniform(env, -noise, noise);
    }
    guard(settle, h, env);
    copy_state(state, h);
}

static void advance(hopper *h) {
    for (int frame = 0; frame < FRAME_SKIP; frame++)
        mj_step(h->model->compiled, h->data);
}

static bool is_healthy(const double *state) {
    bool healthy = state[Z] > 0.7 && fabs(state[PITCH]) < 0.2;
    for (int i = PITCH; i < LIMB_ENDS; i++)
        healthy = healthy && fabs(state[i]) < 100;
    return healthy;
}

static su_plugin_outcome step(double *state, const double *control, const su_plugin_env *env) {
    hopper *h = env->instance;
    const double *s = env->settings, before = state[X];
    double effort = 0;
    for (int i = 0; i < MOTORS; i++) {
        h->data->ctrl[i] = control[i];
        effort += control[i] * control[i];
    }
    guard(advance, h, env);
    copy_state(state, h);
    const mjWarningStat *warnings = h->data->warning;
    if (warnings[mjWARN_CONTACTFULL].number || warnings[mjWARN_CNSTRFULL].number)
        su_plugin_fail(env,
                       "MuJoCo ran out of memory for contacts; raise the model's <size memory>");
    if (warnings[mjWARN_BADQACC].number)
        return (su_plugin_outcome){.reward = NAN};
    const double speed = (state[X] - before) / (FRAME_SKIP * h->model->compiled->opt.timestep);
    const bool healthy = is_healthy(state);
    return (su_plugin_outcome){.reward = s[FORWARD_WEIGHT] * speed + s[HEALTHY_REWARD] * healthy -
                                         s[CONTROL_WEIGHT] * effort,
                               .terminated = !healthy};
}

static void observe(double *observation, const double *state, const double *settings) {
    (void)settings;
    for (int i = Z; i < LIMB_ENDS; i++)
        *observation++ = i < SPEEDS ? state[i] : fmax(-10, fmin(state[i], 10));
}

// This part of MuJoCo's state continues a simulation exactly.
static void save(double *state, const su_plugin_env *env) {
    const hopper *h = env->instance;
    mj_getState(h->model->compiled, h->data, state + SNAPSHOT, mjSTATE_INTEGRATION);
}

static void restore(const double *state, const su_plugin_env *env) {
    const hopper *h = env->instance;
    mj_setState(h->model->compiled, h->data, state + SNAPSHOT, mjSTATE_INTEGRATION);
}

// The view follows the torso, and a mark on the floor passes every two metres.
static void draw(su_canvas *canvas, const double *state, const double *settings) {
    (void)settings;
    su_canvas_line(canvas, SU_INK_GROUND, -1, 0, 1, 0, 0);
    su_canvas_disc(canvas, SU_INK_GROUND, -remainder(state[X], 2), -0.05, 0.03);
    for (const double *end = state + LIMB_ENDS; end < state + SNAPSHOT; end += 4)
        su_canvas_line(canvas, end == state + LIMB_ENDS ? SU_INK_ACCENT : SU_INK_BODY,
                       end[0] - state[X], end[1], end[2] - state[X], end[3], 0.1);
}

const su_plugin su_plugin_task = {
    .abi = SU_PLUGIN_ABI,
    .name = "Hopper-v5",
    .summary = "Hop forward on one leg, without falling",
    .max_steps = 1000,
    .step_seconds = 0.008,
    .state_size = SNAPSHOT + SNAPSHOT_SIZE,
    .observation_size = 2 * JOINTS - 1,
    .observations = {{"height", 0.7, 1.8},
                     {"pitch", -0.2, 0.2},
                     {"hip", -1.5, 0},
                     {"knee", -1.5, 0},
                     {"ankle", -0.8, 0.8},
                     {"forward_speed", -1, 5},
                     {"upward_speed", -3, 3},
                     {"pitch_speed", -5, 5},
                     {"hip_speed", -10, 10},
                     {"knee_speed", -10, 10},
                     {"ankle_speed", -10, 10}},
    .controls = {{"hip_torque", -1, 1}, {"knee_torque", -1, 1}, {"ankle_torque", -1, 1}},
    .settings = {{"forward_reward_weight", 1, 0, 100, "Reward for each m/s forward"},
                 {"ctrl_cost_weight", 1e-3, 0, 100, "Cost of the controls' squares"},
                 {"healthy_reward", 1, 0, 100, "Reward for each step that it has not fallen"},
                 {"reset_noise_scale", 5e-3, 0, 1, "Starts are uniform within this of standing"}},
    .texts = {{"model", "hopper.xml", "The MuJoCo model", .is_path = true}},
    .step_cost = 30,
    .create = create,
    .destroy = destroy,
    .reset = reset,
    .step = step,
    .observe = observe,
    .save = save,
    .restore = restore,
    .draw = draw,
};
