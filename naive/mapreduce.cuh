// MapReduce on the naive tier's parts: its scan places the output, and its group sorts it.
//
// The steps are those of core/mapreduce_steps.cuh. Depth: the sort's, and the longest call of map
// or reduce.
#pragma once

#include "../core/steps/mapreduce_steps.cuh"
#include "group.cuh"
