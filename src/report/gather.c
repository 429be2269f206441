#include "report/gather.h"

#include <math.h>
#include <string.h>

static void count_costs(su_entry *entry) {
    const su_experiment_results *data = entry->data;
    for (const su_run_result *run = data->runs; run < data->runs + data->run_count; run++) {
        entry->diverged += run->status == SU_RUN_DIVERGED;
        entry->untrained += run->status == SU_RUN_UNTRAINED;
        entry->steps += (double)run->steps;
        entry->episodes += (double)run->episodes;
        entry->seconds += run->seconds;
    }
    const double runs = data->run_count ? (double)data->run_count : NAN;
    entry->steps = entry->is_outside && entry->steps == 0 ? NAN : entry->steps / runs;
    entry->episodes = entry->is_outside ? NAN : entry->episodes / runs;
    entry->seconds = entry->is_outside ? NAN : entry->seconds / runs;
}

static void list_entries(su_report *report) {
    size_t count = 0;
    for (size_t i = 0; i < report->study_count; i++)
        count += report->studies[i]->experiment_count;
    su_entry *entry = SU_SCRATCH(&report->arena, su_entry, count);
    su_group *all = &report->all;
    all->members = SU_SCRATCH(&report->arena, su_entry *, count);
    for (size_t i = 0; entry && all->members && i < report->study_count; i++) {
        const su_results *study = report->studies[i];
        for (size_t j = 0; j < study->experiment_count; j++, entry++) {
            const su_experiment_results *data = &study->experiments[j];
            *entry = (su_entry){.index = all->count,
                                .study = study,
                                .asked = &report->asked[i],
                                .data = data,
                                .label = data->name,
                                .method = data->method,
                                .is_outside = strcmp(data->algorithm, "outside") == 0};
            count_costs(entry);
            all->members[all->count++] = entry;
        }
    }
}

void su_gather_entries(su_report *report) {
    su_arena *arena = &report->arena;
    list_entries(report);
    su_name_entries(report);
    su_measure_entries(report);
    if (arena->failed)
        return;
    report->tasks = su_group_by(arena, &report->all, su_test_key, NULL);
    for (size_t i = 0; i < report->tasks.count; i++) {
        su_group *task = &report->tasks.items[i];
        task->key = su_place_of(arena, task->members[0]->test);
        su_assess_entries(arena, task);
    }
}
