#include "config/shipped.h"

#include "core/suggest.h"

const su_shipped_config su_shipped_configs[] = {
#include "config/shipped_rows.h"
    {0},
};

const su_shipped_config *su_shipped_config_find(const char *name) {
    for (const su_shipped_config *config = su_shipped_configs; config->name; config++)
        if (su_same_name(name, config->name) || su_same_name(name, config->file))
            return config;
    return NULL;
}
