// LeetGPU supplied this header. It only declared solve, which the file itself defines.
#pragma once
