"""The framework for interactive figures."""

import gc
import sys

# A chapter's imports and figures allocate objects that stay. At the default threshold of 2,000, they trigger
# a full collection, which stalls a cell or an animation for 0.1 s.
KERNEL_GC_THRESHOLD = 50_000
# glibc returns freed memory to the system until a larger block has been freed. The arrays of every frame
# would then fault in new pages, which takes as long as their arithmetic.
_ALLOCATOR_THRESHOLD_BYTES = 8 * 2**20

bytes(_ALLOCATOR_THRESHOLD_BYTES)
if "ipykernel.kernelapp" in sys.modules and 0 < gc.get_threshold()[0] < KERNEL_GC_THRESHOLD:
    gc.set_threshold(KERNEL_GC_THRESHOLD)
