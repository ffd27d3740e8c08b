"""Resource limits for one run of a notebook. Time is CPU time, so that a busy machine changes no grade."""

# One cell, or one batch of calls of an answer.
STEP_CPU_SECONDS = 10.0
# All workers of one run together.
NOTEBOOK_CPU_SECONDS = 45.0
# Enforced by the operating system, for a worker that outlives the grader.
PROCESS_CPU_SECONDS = 60
# Wall-clock time in one worker, excluding computing and waiting for a free core.
IDLE_SECONDS = 10.0
MAX_MEMORY_BYTES = 768 * 2**20
MAX_SCRATCH_BYTES = 200 * 2**20
MAX_SCRATCH_FILE_COUNT = 30_000
MAX_OUTPUT_LENGTH = 1_000_000
MAX_REPLY_BYTES = 8 * 2**20
MAX_RESTART_COUNT = 8
