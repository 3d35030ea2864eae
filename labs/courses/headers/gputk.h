// Newer years of ECE408 use wb.h's functions under these names.
#pragma once

#include <wb.h>

#define gpuTKArg_t wbArg_t
#define gpuTKArg_read wbArg_read
#define gpuTKArg_getInputFile wbArg_getInputFile
#define gpuTKImport wbImport
#define gpuTKSolution wbSolution
#define gpuTKLog wbLog
#define gpuTKTime_start wbTime_start
#define gpuTKTime_stop wbTime_stop
