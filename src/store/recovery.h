// Finds out which of a study's runs a folder holds whole, and puts damage right.
#pragma once

#include "store/holdings.h"

// Fills in the holdings, whose keys are known. `manifest` is the one that was just written.
bool su_recover(su_holdings *held, const json_t *manifest, su_error *error);

// Writes the policy files of a record that is in memory, where they are not as they should be.
bool su_write_policies(bool *changed, const su_holdings *held, size_t experiment,
                       const su_text *record, su_error *error);
