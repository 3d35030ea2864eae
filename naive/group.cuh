// Group on the naive tier's parts: its record sort, then boundary flags, its scan, and the extents.
//
// The steps after the sort are those of core/group_steps.cuh. They make n comparisons.
#pragma once

#include "../core/steps/group_steps.cuh"
#include "scan.cuh"
#include "sort_records.cuh"
