// A plug-in task in the units of a process plant: a heated tank must hold its level and its
// temperature while the demand for its water wanders. For the water's mass m and temperature T:
//
//     m′ = inflow − outflow,    outflow = demand √(level / set level)
//     m T′ = inflow (T_inlet − T) + heat / c
//
// The valve and the heater follow their controls with a lag. The level is known only from the
// absolute pressure at the bottom. An episode ends if the tank runs over, runs dry or boils.
//
//     cc -O2 -shared -fPIC $(pkg-config --cflags swingup) tank.c -o tank.so -lm
#include <math.h>

#include <swingup/plugin.h>

enum { LEVEL, TEMPERATURE, INFLOW, HEAT, DEMAND, STATE_SIZE }; // m, K, kg/s, W, kg/s
enum { VALVE, HEATER };
enum { INLET, WANDER };
enum { SUBSTEPS = 5 };

static const double DT = 5, MASS_PER_METRE = 49, HEAT_CAPACITY = 4186, FULL_FLOW = 0.42;
static const double VALVE_LAG = 6, HEATER_LAG = 14, DEMAND_LAG = 150, USUAL_DEMAND = 0.16;
static const double SET_LEVEL = 0.62, SET_TEMPERATURE = 318.15, DRY = 0.08, BRIM = 1.1;

static void reset(double *s, const su_plugin_env *env) {
    s[LEVEL] = su_plugin_uniform(env, 0.4, 0.85);
    s[TEMPERATURE] = su_plugin_uniform(env, 306, 326);
    s[DEMAND] = su_plugin_uniform(env, 0.11, 0.21);
}

static double outflow(const double *s) {
    return s[DEMAND] * sqrt(fmax(s[LEVEL], 0) / SET_LEVEL);
}

// Pays for the water's quality: half of the most at 5 cm or 2 K from the set point.
static su_plugin_outcome step(double *s, const double *control, const su_plugin_env *env) {
    const double h = DT / SUBSTEPS, pull = DT / DEMAND_LAG;
    s[DEMAND] += pull * (USUAL_DEMAND - s[DEMAND]) +
                 env->settings[WANDER] * sqrt(2 * pull) * su_plugin_normal(env);
    s[DEMAND] = fmin(fmax(s[DEMAND], 0), FULL_FLOW);
    for (int i = 0; i < SUBSTEPS; i++) {
        s[INFLOW] += h * (FULL_FLOW * control[VALVE] / 100 - s[INFLOW]) / VALVE_LAG;
        s[HEAT] += h * (control[HEATER] - s[HEAT]) / HEATER_LAG;
        s[TEMPERATURE] +=
            h * (s[INFLOW] * (env->settings[INLET] - s[TEMPERATURE]) + s[HEAT] / HEAT_CAPACITY) /
            (MASS_PER_METRE * s[LEVEL]);
        s[LEVEL] += h * (s[INFLOW] - outflow(s)) / MASS_PER_METRE;
    }
    const double error =
        hypot((s[LEVEL] - SET_LEVEL) / 0.05, (s[TEMPERATURE] - SET_TEMPERATURE) / 2);
    return (su_plugin_outcome){
        .reward = 0.0035 / (1 + error),
        .terminated = s[LEVEL] < DRY || s[LEVEL] > BRIM || s[TEMPERATURE] > 373,
    };
}

static void observe(double *seen, const double *s, const double *settings) {
    (void)settings;
    seen[0] = 101325 + 9790 * s[LEVEL];
    seen[1] = s[TEMPERATURE];
    seen[2] = outflow(s) / 998;
    seen[3] = 3600 * s[INFLOW];
    seen[4] = s[HEAT];
}

static void draw(su_canvas *canvas, const double *s, const double *settings) {
    (void)settings;
    const double mercury = SET_LEVEL + (s[TEMPERATURE] - SET_TEMPERATURE) / 40;
    su_canvas_box(canvas, SU_INK_BODY, 0, 0, 0.5, s[LEVEL]);
    su_canvas_line(canvas, SU_INK_GROUND, 0, BRIM, 0, 0, 0.02);
    su_canvas_line(canvas, SU_INK_GROUND, 0, 0, 0.5, 0, 0.02);
    su_canvas_line(canvas, SU_INK_GROUND, 0.5, 0, 0.5, BRIM, 0.02);
    su_canvas_box(canvas, SU_INK_ACCENT, 0.65, 0, 0.7, fmax(mercury, 0));
    su_canvas_line(canvas, SU_INK_GOAL, -0.1, SET_LEVEL, 0.8, SET_LEVEL, 0);
}

// It declares no ranges for its observations, as is common with a plant that is still new.
const su_plugin su_plugin_task = {
    .abi = SU_PLUGIN_ABI,
    .name = "Tank-v0",
    .summary = "Hold a heated tank at 62 cm and 45 °C, under a wandering demand",
    .max_steps = 120,
    .state_size = STATE_SIZE,
    .observation_size = 5,
    .observations = {{.name = "pressure_pa"},
                     {.name = "temperature_k"},
                     {.name = "outflow_m3_s"},
                     {.name = "inflow_kg_h"},
                     {.name = "heat_w"}},
    .controls = {{"valve_percent", 0, 100}, {"heater_w", 0, 36000}},
    .settings = {{"inlet", 287.4, 274, 310, "Temperature of the inflow, K"},
                 {"wander", 0.025, 0, 0.1, "Deviation of the demand, kg/s"}},
    .reset = reset,
    .step = step,
    .observe = observe,
    .reference_low = 0.0646,
    .reference_high = 0.372,
    .draw = draw,
    .step_seconds = DT,
    .step_cost = 0.1,
};
