// Every algorithm under the policy `cub_lookback`: the optimized tier, on CUB's own look-back.
//
// Scan and fix-up have kernels of their own. The other kernels that look back take the protocol as
// a template parameter. Reduce, the sorts and the word kernels are the same as under `optimized`.
#pragma once

#include "column_scan.cuh"
#include "compact.cuh"
#include "cub_band_protocol.cuh"
#include "cub_protocol.cuh"
#include "fixup_cub_lookback.cuh"
#include "gather_records.cuh"
#include "group.cuh"
#include "mapreduce.cuh"
#include "recurrence.cuh"
#include "reduce.cuh"
#include "reduce_by_key.cuh"
#include "run_length.cuh"
#include "scan_cub_lookback.cuh"
#include "segmented_reduce.cuh"
#include "segmented_scan.cuh"
#include "sort.cuh"
#include "sort_records.cuh"
#include "spmv.cuh"
#include "top_k.cuh"
#include "word_count.cuh"
#include "word_frequency.cuh"
