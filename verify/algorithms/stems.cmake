# The one list of the algorithms, by the stem of their files, in the order of `scanlab run --help`.
set(scanlab_stems scan reduce segmented_scan recurrence compact run_length reduce_by_key fixup spmv
                  sort top_k sort_records gather_records group word_count word_frequency mapreduce
                  column_scan segmented_reduce)

# Those that run other kernels under `cub_lookback` than under `optimized`.
set(scanlab_cub_lookback_stems scan segmented_scan compact run_length reduce_by_key fixup spmv top_k
                               gather_records group mapreduce column_scan segmented_reduce
                               recurrence)
